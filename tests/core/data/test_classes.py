"""Labels as people write them."""

import numpy as np
import pytest

from pnn_classifier.core.data.classes import read_labels
from pnn_classifier.core.runtime.errors import InputError
from pnn_classifier.core.runtime.feedback import Feedback


def read(labels):
    feedback = Feedback()
    classes, numbers = read_labels(labels, "cover", feedback)
    return [classes.names[number] for number in numbers], " ".join(feedback.notes)


@pytest.mark.parametrize(
    ("right", "typed"),
    [
        ("чисто", "чи\N{LATIN SMALL LETTER C}то"),
        ("вода", "\N{LATIN CAPITAL LETTER B}ода"),
        ("очень грязно", "\N{LATIN SMALL LETTER O}чень грязн\N{LATIN SMALL LETTER O}"),
        ("crop", "\N{CYRILLIC CAPITAL LETTER ES}rop"),
        ("pea", "p\N{CYRILLIC SMALL LETTER IE}a"),
        ("C", "\N{CYRILLIC CAPITAL LETTER ES}"),
        ("А2", "\N{LATIN CAPITAL LETTER A}2"),
    ],
)
def test_a_look_alike_letter_of_the_other_alphabet_makes_no_new_class(right, typed):
    names, notes = read([right, typed, right, "other"])
    assert names == [right, right, right, "other"]
    assert "look alike" in notes
    classes, _ = read_labels([right, "other"], "cover", Feedback())
    assert classes.names[classes.find(typed)] == right


def test_a_class_is_named_in_one_alphabet_even_if_the_slip_is_commoner():
    slip = "чи\N{LATIN SMALL LETTER C}то"
    assert read([slip, slip, "чисто", "грязно"])[0] == ["чисто", "чисто", "чисто", "грязно"]


def test_labels_that_look_different_stay_apart_and_in_their_order():
    labels = ["A", "B", "h", "het", "pH-метр", "Б", "вода", "лес", "н", "нет", "роса"]
    assert read_labels(labels, "cover", Feedback())[0].names == tuple(labels)


CORINE = [f"{group}.{item + 1}" for group, items in enumerate((4, 4, 3, 2, 2), 1) for item in range(items)]


@pytest.mark.parametrize(
    "codes",
    [
        CORINE,
        list(map(float, CORINE)),
        [code for code in CORINE if code not in ("1.3", "2.2")],
        [*CORINE[:-2], "5"],
        [f"{code}.1" for code in CORINE],
        [f"3.{item}" for item in range(1, 15)],
    ],
)
def test_the_dotted_codes_of_a_legend_are_classes(codes):
    assert read(codes * 3)[0] == list(map(str, codes)) * 3


@pytest.mark.parametrize(("low", "high", "digits"), [(4, 8, 1), (1, 3, 1), (0, 1, 2), (1, 1.2, 2), (10, 40, 1)])
def test_rounded_measurements_are_no_legend(low, high, digits):
    for seed in range(20):
        values = np.random.default_rng(seed).uniform(low, high, 80).round(digits).tolist()
        for written in (values, [f"{value:.{digits}f}" for value in values]):
            with pytest.raises(InputError, match="holds measurements"):
                read(written)
