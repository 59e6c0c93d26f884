"""Sensitivity, against the plain formula."""

from dataclasses import replace

import numpy as np
import pytest

from pnn_classifier.core.data.classes import Classes
from pnn_classifier.core.data.samples import Task
from pnn_classifier.core.networks.perceptron import PerceptronTrainer
from pnn_classifier.core.networks.pnn.trainer import PNNTrainer
from pnn_classifier.core.runtime.feedback import Feedback
from pnn_classifier.core.validation.schemes import Scheme
from pnn_classifier.core.validation.sensitivity import Ranking, sensitivity

from sets import from_arrays

VALUES = np.random.default_rng(0).normal(5, 1, (80, 3))
LABELS = (VALUES[:, 1] > 5).astype(int)


def measured(trainer, samples):
    return sensitivity(trainer, samples, trainer.fit(samples, Feedback()), Scheme(), Feedback())


def test_both_sets_equal_the_plain_formula():
    samples, trainer = from_arrays(VALUES, LABELS.tolist()), PNNTrainer(sigma=0.5)

    def misses(learned, asked, predictor):
        values = VALUES[asked].copy()
        values[:, predictor] = VALUES[learned].mean(axis=0)[predictor]
        return trainer.fit(samples[learned], Feedback()).predict(values).probabilities - np.eye(2)[LABELS[asked]]

    everyone, found = np.arange(80), measured(trainer, samples)
    folds = [(np.setdiff1d(everyone, fold), fold) for fold in samples.holdout.folds(samples.labels, 5, 0)]
    for ranking, splits in ((found.training, [(everyone, everyone)]), (found.control, folds)):
        baseline, *errors = (
            np.sqrt(np.mean(np.vstack([misses(*split, predictor) for split in splits]) ** 2))
            for predictor in ([], [0], [1], [2])
        )
        assert ranking.errors == pytest.approx(errors, abs=1e-4)
        assert ranking.ratios == pytest.approx(np.array(errors) / baseline, abs=1e-3)


def test_the_error_of_a_number_is_in_its_standard_deviations():
    samples = from_arrays(VALUES, [0] * 80)
    samples = replace(
        samples, task=Task.REGRESS, classes=Classes(), targets=VALUES @ [[0], [400], [300]], target_names=("zinc",)
    )
    found = measured(PerceptronTrainer(hidden=()), samples)
    assert found.training.errors == pytest.approx([0, 0.8, 0.6], abs=0.08)
    assert found.control.ranks.tolist() == [3, 1, 2]


def test_equal_errors_share_a_rank_and_a_flawless_network_has_no_ratio():
    ranking = Ranking(0.0, np.array([0.0, 0.3, 0.0, 0.1]))
    assert ranking.ranks.tolist() == [3, 1, 3, 2]
    assert np.isnan(ranking.ratios).all()
