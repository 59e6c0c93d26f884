"""The autoassociative network."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA

from pnn_classifier.core.model.file import load_model
from pnn_classifier.core.networks.encoder.network import EncoderNetwork
from pnn_classifier.core.networks.encoder.trainer import EncoderTrainer
from pnn_classifier.core.runtime.feedback import Feedback

from sets import from_arrays
from support import ROOT


@pytest.fixture(scope="module")
def arc():
    """Three taxa that peak one after another along a gradient: a curve, which one straight axis cannot follow."""
    random = np.random.default_rng(0)
    gradient = random.uniform(-1, 1, 160)
    values = np.exp(-((gradient[:, None] - [-1, 0, 1]) ** 2) * 2) + random.normal(0, 0.01, (160, 3))
    return from_arrays(values, np.digitize(gradient, [-0.3, 0.3]).tolist())


@pytest.fixture(scope="module")
def chained(arc):
    return EncoderTrainer(2).fit(arc, Feedback())


def test_the_linear_network_gives_ordinary_principal_components(arc):
    encoder = EncoderTrainer(2, hidden=0).fit(arc, Feedback()).encoder
    expected = PCA(2).fit_transform(encoder.scaling(arc.values))
    assert np.abs(encoder.predict(arc.values).values) == pytest.approx(np.abs(expected), abs=1e-9)


def test_one_non_linear_component_follows_a_curve_that_pca_cannot(arc):
    assert EncoderTrainer(1).variation_kept(arc, Feedback()) > 0.97
    assert EncoderTrainer(1, hidden=0).variation_kept(arc, Feedback()) < 0.7


@pytest.mark.parametrize("seed", range(3))
def test_two_non_linear_components_unfold_a_sheet_that_pca_cannot(seed):
    random = np.random.default_rng(7)
    sites, optima = random.uniform(-1, 1, (300, 2)), random.uniform(-1, 1, (10, 2))
    taxa = np.exp(-1.5 * np.square(sites[:, None] - optima).sum(axis=2)) + random.normal(0, 0.02, (300, 10))
    samples = from_arrays(taxa, [0, 1] * 150)
    assert EncoderTrainer(2, seed=seed).variation_kept(samples, Feedback()) > 0.97
    assert EncoderTrainer(2, 0, seed).variation_kept(samples, Feedback()) < 0.85


def test_samples_too_few_for_a_control_set_still_give_components():
    samples = from_arrays(np.random.default_rng(0).normal(size=(3, 4)), [0, 1, 2])
    assert EncoderTrainer(2).variation_kept(samples, Feedback()) is None
    assert (EncoderTrainer(2).fit(samples, Feedback()).predict(samples.values).values.std(axis=0) > 0.1).all()


def test_where_bending_only_learns_noise_the_components_are_pca_and_the_user_is_told():
    samples, feedback = from_arrays(np.random.default_rng(0).normal(size=(60, 30)), [0, 1] * 30), Feedback()
    found, linear = EncoderTrainer(2).fit(samples, feedback), EncoderTrainer(2, hidden=0).fit(samples, Feedback())
    assert found.predict(samples.values).values == pytest.approx(linear.predict(samples.values).values)
    assert "ordinary principal components" in feedback.notes[0]


def test_components_are_centred_uncorrelated_and_fall_in_variance(arc, chained):
    components = chained.predict(arc.values).values
    covariance = np.cov(components.T)
    assert [*components.mean(axis=0), covariance[0, 1]] == pytest.approx([0, 0, 0], abs=1e-9)
    assert covariance[0, 0] > covariance[1, 1] > 0


def test_the_first_component_is_the_gradient_that_most_features_follow():
    gradients = np.random.default_rng(0).normal(size=(100, 2))
    samples = from_arrays(gradients @ [[1, 1, 1, 1, 0], [0, 0.1, 0, -0.1, 1]], [0, 1] * 50)
    components = EncoderTrainer(2).fit(samples, Feedback()).predict(samples.values).values
    assert np.corrcoef(components[:, 0], gradients[:, 0])[0, 1] > 0.98


def test_the_chain_is_the_classifier_applied_to_the_components(arc, chained):
    answer = chained.predict(arc.values)
    assert answer.probabilities == pytest.approx(chained.classifier[0].predict(answer.values).probabilities, abs=1e-9)
    assert np.mean(answer.labels == arc.labels) > 0.95
    fast = chained.predict_pixels(arc.values, True, Feedback())
    assert (fast.labels == answer.labels).all()
    assert fast.values == pytest.approx(answer.values, abs=1e-4)


def test_parts_that_do_not_agree_are_refused(chained):
    for classifier in (chained.classifier * 2, (chained.encoder,)):
        with pytest.raises(ValueError, match="do not agree"):
            replace(chained, classifier=classifier)
    with pytest.raises(ValueError, match="do not agree"):
        EncoderNetwork(chained.classifier[0])


def test_a_model_file_of_version_1_keeps_its_answers():
    answer = load_model(ROOT / "tests/models/v1/encoder.pnn").network.predict(np.array([[73.0, 70]]))
    assert answer.labels.tolist() == [1]
    assert [answer.values[0, 0], answer.probabilities[0, 1]] == pytest.approx([0.654946, 0.907607], abs=1e-6)
