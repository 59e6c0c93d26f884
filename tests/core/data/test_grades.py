"""Grades, in the ways that people write them."""

import numpy as np
import pytest

from pnn_classifier.core.data import NO_CLASS, Stream, Table, read_labels
from pnn_classifier.core.data.grades import grade_column, grade_of, grades_of, in_grade_order
from pnn_classifier.core.runtime import Feedback, InputError


def classes_of(labels):
    return read_labels(labels, "grade", Feedback())[0]


@pytest.mark.parametrize(
    ("codes", "steps"),
    [((1, 5), [4]), ((3, 6), [3]), ((1, 3, 5), [2, 2]), ((2, 3, 4), [1, 1]), ((10, 20, 40), [1, 2]), ((0, 25), [1])],
)
def test_grades_are_the_codes_unless_those_count_in_large_steps(codes, steps):
    assert np.diff(grades_of(classes_of(codes))).tolist() == steps


@pytest.mark.parametrize(
    "label", ["9", "9,0", "IX", "ix", " IX. ", "Ⅸ", "IХ", "ІХ", "class IX", "IX класс", "9 (dirty)"]
)
def test_a_grade_is_the_one_number_in_its_label(label):
    assert grade_of(label) == 9


@pytest.mark.parametrize("label", ["II–III", "2.5", "0.123456789012", "1e-05", "3a", "mix", "IIII", "clean", ""])
def test_no_grade_is_guessed(label):
    assert grade_of(label) is None


def test_roman_grades_keep_their_distances_and_get_their_codes_in_order():
    written = ["IX", "V", "", "X", "II", "V"]
    classes, labels = in_grade_order(*read_labels(written, "grade", Feedback()), [], Feedback())
    assert (classes.names, classes.codes) == (("II", "V", "IX", "X"), (1, 2, 3, 4))
    assert labels.tolist() == [2, 1, NO_CLASS, 3, 0, 1]
    assert grades_of(classes) == (2, 5, 9, 10)


def test_a_given_order_counts_the_grades_that_no_sample_has():
    assert grades_of(classes_of(["bad", "high"]), ["High", "Good", "Moderate", "Poor", "Bad"]) == (5, 1)


def test_a_column_of_grades_has_gaps_and_refuses_what_is_no_grade():
    def column(cells, order=()):
        return grade_column(Table("t", ["grade"], Stream.held([[cell] for cell in cells], Feedback())), "grade", order)

    np.testing.assert_equal(column(["IV", None, 2.0, "-", "iv"]), [4, np.nan, 2, np.nan, 4])
    np.testing.assert_equal(column(["dirty", "clean"], ["clean", "fair", "dirty"]), [3, 1])
    with pytest.raises(InputError, match="no grade: 'II-III'"):
        column(["I", "II-III"])
