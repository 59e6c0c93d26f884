"""How an accuracy is judged, and which works a methods paragraph lists."""

import numpy as np
import pytest

from pnn_classifier.core.report import methods
from pnn_classifier.core.report.accuracy import verdict
from pnn_classifier.core.validation.accuracy import Accuracy


def accuracy_of(count, wrong):
    truth = np.arange(count) % 2
    return Accuracy(truth, np.where(np.arange(count) < wrong, 1 - truth, truth), np.arange(count), 2)


@pytest.mark.parametrize(
    ("count", "wrong", "tone", "words"),
    [
        (400, 200, "bad", "does not beat"),
        (8, 2, "doubt", "chance"),
        (400, 140, "doubt", "remain"),
        (400, 60, "good", ""),
    ],
)
def test_another_network_is_judged_against_a_guess(count, wrong, tone, words):
    judged = verdict(accuracy_of(count, wrong), "rbf")
    assert judged.tone == tone and words in judged.text and "0.90" not in judged.text


def test_a_pnn_is_judged_against_what_its_authors_ask_for():
    judged = verdict(accuracy_of(400, 60), "pnn")
    assert judged.tone == "bad" and "0.90" in judged.text


def test_just_the_works_that_are_cited_are_listed():
    works = [work for work in vars(methods).values() if isinstance(work, methods.Work)]
    for work in works:
        paragraph, references = methods.methods_section([f"As in {methods.cite(work)}."], "QGIS").blocks
        assert references.items == [work.reference] and paragraph.text.endswith("in QGIS.")
    assert {methods.OLOFSSON, methods.STEHMAN} < set(works)


@pytest.mark.parametrize(
    ("large", "small", "cause"),
    [
        ([0] * 60 + [-1] * 30, [1] * 10, "30.0 % were left unclassified"),
        ([0] * 70 + [1] * 20, [1] * 9 + [0], "the balanced accuracy is 83.9 %, where that guess has 50.0 %"),
        ([0] * 80 + [1] * 10, [1] + [0] * 9, "hardly told apart"),
        ([0] * 8 + [1] * 2, [], "of one class"),
    ],
)
def test_an_accuracy_below_the_guess_comes_with_its_cause(large, small, cause):
    truth = np.repeat([0, 1], [len(large), len(small)])
    judged = verdict(Accuracy(truth, np.array(large + small), np.arange(len(truth)), 2), "rbf")
    assert judged.tone == "bad" and cause in judged.text
