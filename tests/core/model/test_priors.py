"""Automatic priors, from a scene and from samples alone."""

import numpy as np
import pytest
from scipy.special import softmax

from pnn_classifier import PNN, Perceptron
from pnn_classifier.core.model.priors import scene_shares

EQUAL = np.ones(3) / 3


def probabilities(shares):
    """The true ones under equal priors, for pixels of three overlapping classes."""
    random = np.random.default_rng(0)
    values = 3 * np.eye(3)[random.choice(3, 20_000, p=shares)] + random.normal(size=(20_000, 3))
    return softmax(3 * values, axis=1)


@pytest.mark.parametrize("shares", [[0.8, 0.15, 0.05], [0.5, 0.5, 0], EQUAL])
def test_a_scenes_shares_are_found_and_no_class_vanishes(shares):
    found = scene_shares(probabilities(shares), EQUAL, EQUAL, known=0.9)
    assert found == pytest.approx(0.9 * np.array(shares) + 0.1 * EQUAL, abs=0.015)
    assert found.min() > 0.033


def test_a_scene_of_which_nothing_is_known_gets_the_fallback():
    fallback = np.array([0.2, 0.2, 0.6])
    assert scene_shares(np.empty((0, 3)), EQUAL, fallback, known=0) == pytest.approx(fallback)


@pytest.mark.parametrize("estimator", [PNN, Perceptron])
@pytest.mark.parametrize("classes", [2, 3])
def test_in_a_table_automatic_priors_find_more_of_a_rare_class_than_proportional_ones(estimator, classes):
    random = np.random.default_rng(0)
    labels = np.repeat(np.arange(classes), [40, 400, 400][:classes])
    X, rare = 1.2 * np.eye(3)[labels] + random.normal(size=(len(labels), 3)), random.normal([1.2, 0, 0], size=(500, 3))
    rules = "proportional", "automatic", "equal", dict(enumerate([5, 1, 1][:classes]))
    found = [np.mean(estimator(priors=rule).fit(X, labels).predict(rare) == 0) for rule in rules]
    assert (np.diff(found) > 0.1).all()
    assert np.mean(estimator().fit(X, labels).predict(rare) == 0) == found[1]


@pytest.mark.parametrize("priors", ["automatic", "equal", {"a": 1.0, "b": 3.0}])
def test_a_saved_perceptron_remembers_its_priors(tmp_path, priors):
    Perceptron(priors=priors).fit([[0], [1], [2], [3]], list("aabb")).save(tmp_path / "model.pnn")
    assert Perceptron.load(tmp_path / "model.pnn").priors == priors
