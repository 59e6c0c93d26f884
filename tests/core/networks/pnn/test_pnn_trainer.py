"""Holding out equals training without, and the automatic rule earns its accuracy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

from pnn_classifier import PNN
from pnn_classifier.core.data.holdout import Holdout
from pnn_classifier.core.model.settings import Priors
from pnn_classifier.core.networks.pnn.trainer import PNNTrainer
from pnn_classifier.core.runtime.feedback import Feedback

from model_files import saved
from oracle import log_scores
from sets import from_arrays


@pytest.mark.parametrize("priors", [Priors.EQUAL, Priors.PROPORTIONAL])
def test_switching_off_an_observation_equals_training_without_it(priors):
    random = np.random.default_rng(0)
    groups = random.integers(15, size=80)
    samples = replace(from_arrays(random.normal(size=(80, 3)), (groups % 3).tolist()), holdout=Holdout(groups))
    trainer = PNNTrainer(sigma=0.5, priors=priors)
    network = trainer.fit(samples, Feedback())
    held_out = trainer.leave_out(samples, network, np.arange(80), Feedback())
    for group in np.unique(groups):
        refit = replace(trainer.fit(samples[groups != group], Feedback()), scaling=network.scaling)
        expected = softmax(log_scores(saved(refit), samples.values[groups == group]), axis=1)
        assert held_out.probabilities[groups == group] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("rule", ["automatic", "per_feature"])
def test_random_labels_on_100_noise_features_score_near_chance(rule):
    random = np.random.default_rng(0)
    scores = [
        PNN(sigma_rule=rule).fit(random.normal(size=(120, 100)), np.arange(120) % 2).check().overall for _ in range(3)
    ]
    assert 0.4 < np.mean(scores) < 0.58


@pytest.mark.parametrize("hidden", ["among noise", "in a difference"])
def test_the_automatic_rule_finds_what_one_width_cannot(hidden):
    random = np.random.default_rng(0)
    labels, values = np.arange(1200) % 2, random.normal(size=(1200, 20))
    if hidden == "among noise":
        labels = (values[:, 0] * values[:, 1] > 0).astype(int)
    else:
        values[:, 0] += 4 * labels
        values += 30 * random.normal(size=(1200, 1))
    automatic, round_kernel = (
        PNN(sigma_rule=rule).fit(values[:200], labels[:200]).score(values[200:], labels[200:])
        for rule in ("automatic", "one_width")
    )
    assert automatic > max(0.85, round_kernel + 0.1)
