"""The published mode: rules on all predictors, grown without the labels."""

import numpy as np
import pytest

from pnn_classifier.core.data.classes import NO_CLASS
from pnn_classifier.core.model.file import load_model, save_model
from pnn_classifier.core.model.model import train
from pnn_classifier.core.networks.fuzzy import FuzzyTrainer
from pnn_classifier.core.runtime.feedback import Feedback

from sets import from_arrays

PUBLISHED = {"guided": False, "most_features": 0}


def spectra(random, labels):
    """511 ordinates, of which the first 56 differ by class."""
    values = random.normal(size=(len(labels), 511))
    values[:, :56] += 2 * random.normal(size=(4, 56))[labels]
    return values


def taxa(random, labels):
    """Nine cells in ten are 0."""
    chances = random.beta(0.2, 1.8, (4, 300))[labels]
    return (random.random(chances.shape) < chances) * random.geometric(0.2, chances.shape).astype(float)


@pytest.mark.parametrize("guided", [False, True])
@pytest.mark.parametrize("survey", [spectra, taxa])
def test_hundreds_of_predictors_are_classified_and_seldom_refused(survey, guided):
    random = np.random.default_rng(0)
    labels = random.integers(4, size=300)
    values = survey(random, labels)
    network = FuzzyTrainer(guided=guided, most_features=0).fit(from_arrays(values[:100], labels[:100]), Feedback())
    assert NO_CLASS not in network.labels(values[:100])
    assert np.mean(network.labels(values[100:]) == labels[100:]) > 0.85


def test_labels_that_the_predictors_do_not_explain_give_the_largest_class():
    random = np.random.default_rng(0)
    values, labels = random.normal(size=(600, 30)), (random.random(300) < 0.35).astype(int)
    network = FuzzyTrainer(**PUBLISHED).fit(from_arrays(values[:300], labels), Feedback())
    assert np.mean(network.labels(values[300:]) == 1) < 0.05


def test_a_saved_rule_is_a_half_plus_its_points_less_its_quorum(tmp_path):
    labels = np.arange(60) % 4
    values = taxa(np.random.default_rng(0), labels)
    save_model(train(FuzzyTrainer(**PUBLISHED, levels=1), from_arrays(values, labels), Feedback()), tmp_path / "m.pnn")
    network = load_model(tmp_path / "m.pnn").network

    def points(condition):
        u = np.clip((values[:, condition.predictor] - condition.low) / (condition.high - condition.low), 0, 1)
        terms = [np.maximum(0, 1 - 2 * u), 1 - abs(2 * u - 1), np.maximum(0, 2 * u - 1)]
        return condition.weight * sum(terms[condition.first : condition.last + 1])

    expected = np.clip([0.5 + sum(map(points, rule.conditions)) - rule.quorum for rule in network.rules], 0, 1)
    answer = network.predict_pixels(values.astype(np.uint16), False, Feedback())
    assert answer.values[:, 0] == pytest.approx(expected.max(axis=0))
    assert answer.labels.tolist() == [network.rules[place].label for place in expected.argmax(axis=0)]


@pytest.mark.parametrize("given", [{"deviation": (0.2,)}, {"least_rows": (3,)}, {"least_membership": 0.4}])
def test_a_given_threshold_keeps_the_plain_formulas(given):
    values = np.repeat([[0.0] * 9, [1] * 9], 5, axis=0)
    for most_features in (0, 4):
        network = FuzzyTrainer(**given, most_features=most_features).fit(from_arrays(values, "aaaaabbbbb"), Feedback())
        assert not network.in_order and [rule.quorum for rule in network.rules] == [None, None]
