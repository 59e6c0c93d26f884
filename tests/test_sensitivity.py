"""The sensitivity table, for networks with probabilities, without them, and of numbers."""

import re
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
from support import VIPERS, Log, run, write_table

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


@pytest.mark.parametrize(
    "algorithm", ["train", "validate", "trainperceptron", "trainrbf", "trainportrait", "trainfuzzy"]
)
def test_every_trainer_ranks_the_one_feature_that_matters_first(algorithm, tmp_path):
    table = write_table(tmp_path / "t.csv", a=VALUES[:, 0], key=VALUES[:, 1] + LABELS, c=VALUES[:, 2], state=LABELS)
    inputs = {"SAMPLES": table, "CLASS_FIELD": "state", "FIELDS": ["a", "key", "c"], "FOLDS": 2}
    run(algorithm, **inputs, SENSITIVITY=True, OUTPUT_REPORT=tmp_path / "r.html")
    section = (tmp_path / "r.html").read_text(encoding="utf-8").split("<h2>Sensitivity</h2>")[1]
    assert re.findall("<th>(.+?)</th>", section)[:2] == ["With all predictors", "key"]
    assert "η, control" in section


def test_the_table_is_made_only_on_request_and_its_absence_is_explained(tmp_path):
    log, report = Log(), tmp_path / "r.html"
    run("train", **VIPERS, OUTPUT_REPORT=report)
    assert "<h2>Sensitivity" not in report.read_text(encoding="utf-8")
    run("train", log, **VIPERS, SENSITIVITY=True)
    assert "Ask for one (OUTPUT_REPORT)" in log.text
    run("trainrbf", log, SAMPLES=VIPERS["SAMPLES"], FIELDS=VIPERS["FIELDS"], SENSITIVITY=True, OUTPUT_REPORT=report)
    assert "no error to measure" in log.text


def test_samples_that_cannot_be_held_out_give_the_training_columns_alone(tmp_path):
    run("train", **VIPERS, GROUP_FIELD="sex", SENSITIVITY=True, OUTPUT_REPORT=tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "η, training" in page
    assert "η, control" not in page
