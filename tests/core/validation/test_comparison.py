"""The ranking of networks, and the gaps between them."""

from dataclasses import dataclass

import numpy as np
import pytest
from scipy import stats

from pnn_classifier.core.data.settings import ValidationKind
from pnn_classifier.core.model.interface import Network, Prediction, Trainer
from pnn_classifier.core.runtime.feedback import Feedback
from pnn_classifier.core.validation.comparison import compare
from pnn_classifier.core.validation.schemes import Scheme

from sets import from_arrays


@dataclass(frozen=True)
class ColumnReader(Network, Trainer):
    """Its answers are written in one of the predictors."""

    column: int
    title: str = ""
    seed: int = 0

    def fit(self, samples, feedback):
        return self

    def predict(self, values):
        return Prediction(values[:, self.column].astype(int))


def compare_answers(truth, answers, balanced=False):
    samples = from_arrays(np.column_stack(list(answers.values())), truth)
    trainers = [ColumnReader(place, name) for place, name in enumerate(answers)]
    return compare(trainers, samples, Scheme(ValidationKind.K_FOLD), balanced, Feedback())


def test_the_gap_has_the_interval_of_a_paired_t_test():
    random, truth = np.random.default_rng(0), np.arange(200) % 2
    answers = {
        name: truth ^ (random.random(200) < wrong) for name, wrong in (("poor", 0.4), ("good", 0.1), ("fair", 0.12))
    }
    found = compare_answers(truth, answers)
    lead = (answers[found.best.trainer.title] == truth) * 1.0 - (answers["poor"] == truth)
    gap, interval = found.gap(found.entries[-1])
    assert gap == pytest.approx(lead.mean())
    assert interval == pytest.approx(stats.t.interval(0.95, 199, lead.mean(), stats.sem(lead)))
    assert [found.is_close(entry) for entry in found.entries[1:]] == [True, False]


def test_the_balanced_ranking_prefers_the_network_that_finds_the_rare_class():
    truth = (np.arange(100) < 10) * 1
    answers = {"lazy": np.zeros(100), "eager": (np.arange(100) < 28) * 1}
    assert compare_answers(truth, answers).best.trainer.title == "lazy"
    found = compare_answers(truth, answers, balanced=True)
    assert (found.best.trainer.title, found.gap(found.entries[1])[0]) == ("eager", pytest.approx(0.4))
