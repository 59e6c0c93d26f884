"""The figures of accuracy, against scikit-learn and against simulation."""

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, cohen_kappa_score

from pnn_classifier.core.data.classes import NO_CLASS
from pnn_classifier.core.validation.accuracy import Accuracy, Calibration


def test_the_figures_equal_scikit_learns():
    random = np.random.default_rng(0)
    truth = random.choice(4, 300, p=[0.5, 0.3, 0.1, 0.1])
    predicted = np.where(random.random(300) < 0.6, truth, random.integers(4, size=300))
    accuracy = Accuracy(truth, predicted, np.arange(300), 4)
    assert accuracy.kappa == pytest.approx(cohen_kappa_score(truth, predicted))
    assert accuracy.balanced == pytest.approx(balanced_accuracy_score(truth, predicted))
    assert accuracy.users[2] == np.mean(truth[predicted == 2] == 2)
    assert accuracy.gross_errors(np.arange(4))[1] == np.mean(np.abs(truth - predicted) >= 2)


def test_the_interval_covers_the_truth_when_pixels_of_a_polygon_err_together():
    random, covered = np.random.default_rng(0), []
    groups = np.repeat(np.arange(25), random.integers(5, 60, 25))
    for _ in range(300):
        wrong = random.random(len(groups)) > random.beta(2, 0.5, 25)[groups]
        low, high = Accuracy(np.zeros(len(groups), int), wrong.astype(int), groups, 2).interval()
        covered.append(low < 0.8 < high)
    assert 0.92 < np.mean(covered) < 0.995


def test_calibration_measures_overconfidence():
    found = Calibration.of(np.full(10, 0.95), np.arange(10) < 7)
    assert (found.error, found.excess) == pytest.approx((0.25, 0.25))


def test_calibration_is_of_the_answers_that_were_given():
    probabilities = np.array([[0.1, 0.9], [0.9, 0.1], [0.5, 0.5], [0.65, 0.35]])
    found = Calibration.of_answers(probabilities, np.array([1, 0, NO_CLASS, 1]), np.array([1, 0, 0, 0]))
    assert (found.confidence.tolist(), found.hit_rate.tolist(), found.counts.tolist()) == ([0.35, 0.9], [0, 1], [1, 2])
