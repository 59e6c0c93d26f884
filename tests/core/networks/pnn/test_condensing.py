"""A few kernels in place of the exemplars."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import softmax

from pnn_classifier.core.data import Classes, Predictors, Samples
from pnn_classifier.core.networks.pnn import trainer
from pnn_classifier.core.networks.pnn.condensed import Condensed
from pnn_classifier.core.networks.pnn.condensing import Condenser
from pnn_classifier.core.networks.pnn.imitation import gradient
from pnn_classifier.core.networks.pnn.network import PNNNetwork
from pnn_classifier.core.networks.pnn.settings import SigmaRule
from pnn_classifier.core.networks.pnn.trainer import PNNTrainer
from pnn_classifier.core.numerics import Scaling
from pnn_classifier.core.runtime import Feedback
from pnn_classifier.core.validation.schemes import Scheme, validate

from model_files import saved
from oracle import log_scores


def as_samples(values, labels):
    count, bands = labels.max() + 1, values.shape[1]
    classes = Classes(tuple(map(str, range(count))), tuple(range(count)))
    return Samples.labelled(
        values, labels, classes, Predictors(("",) * bands, tuple(range(bands))), np.arange(len(labels))
    )


def clouds(seed, count=600, bands=5, classes=4):
    """Classes of two overlapping clouds each, which are the same for any seed."""
    random, means = (
        np.random.default_rng(seed),
        np.random.default_rng(0).normal(0, 3 / bands**0.5, (2 * classes, bands)),
    )
    cloud = np.arange(count) % len(means)
    return as_samples(1000 + 50 * (means[cloud] + random.normal(size=(count, bands))), cloud % classes)


def round_network(samples, sigma):
    count, values = len(samples.classes), samples.values
    return PNNNetwork(
        Scaling.z_score(values), np.ones(values.shape[1]), sigma, values, samples.labels, np.ones(count) / count
    )


def condensed(samples, sigma):
    network = round_network(samples, sigma)
    return replace(network, condensed=Condenser(network, samples, 0, Feedback()).cheapest())


@pytest.mark.parametrize("bands", [1, 5, 40])
def test_few_kernels_in_few_directions_are_as_accurate_as_all_exemplars(bands):
    network, unseen = PNNTrainer().fit(clouds(1, bands=bands), Feedback()), clouds(2, 4000, bands)
    few, all_ = (one.predict(unseen.values) for one in (network, replace(network, condensed=None)))
    assert len(network.condensed.centres) <= 48 and len(network.condensed.axes) <= min(bands, 22)
    assert np.mean(few.labels == unseen.labels) > np.mean(all_.labels == unseen.labels) - 0.01
    assert few.confidence.mean() == pytest.approx(all_.confidence.mean(), abs=0.05)


def test_the_exemplars_stay_where_few_kernels_cannot_follow_them():
    values = np.random.default_rng(0).random((1500, 4))
    assert condensed(as_samples(values, (values * 4).astype(int).sum(axis=1) % 2), 0.1).condensed is None


def test_a_class_of_three_samples_among_thousands_is_kept():
    common = clouds(1, 2000)
    rare = common.values.max(axis=0) + np.random.default_rng(0).normal(0, 10, (3, 5))
    network = condensed(as_samples(np.vstack([common.values, rare]), np.append(common.labels, [4] * 3)), 0.4)
    assert network.condensed and network.predict(rare + 5).labels.tolist() == [4] * 3
    assert np.mean(network.predict(common.values).labels == 4) < 0.002


@pytest.mark.parametrize(
    "published", [{"sigma": 0.4}, {"sigma_rule": SigmaRule.ONE_WIDTH}, {"sigma_rule": SigmaRule.SILVERMAN}]
)
def test_a_published_network_keeps_every_sample_as_a_neuron(published):
    assert PNNTrainer(**published).fit(clouds(1), Feedback()).condensed is None


def test_the_numbers_of_the_classes_change_no_kernel():
    samples, order = clouds(1), np.array([2, 0, 3, 1])
    one, other = (condensed(some, 0.4).condensed for some in (samples, replace(samples, labels=order[samples.labels])))
    assert other.weights[:, order] == pytest.approx(one.weights, rel=1e-3)


@pytest.mark.usefixtures("each_blas")
@settings(max_examples=12)
@given(
    bands=st.sampled_from([1, 3, 20]),
    classes=st.sampled_from([2, 15]),
    sigma=st.sampled_from([1e-3, 0.4, 100]),
    stray=st.sampled_from([0, 1e6, -3e38]),
    step=st.sampled_from([1, 200]),
    dtype=st.sampled_from(["int16", "float32", "float64"]),
)
def test_any_samples_give_kernels_whose_pixels_get_the_plain_formulas_answer(bands, classes, sigma, stray, step, dtype):
    """With a large `step` most samples are equal, and the scene has a `stray` value."""
    samples = clouds(1, 150, bands, classes)
    samples = replace(samples, values=np.round(samples.values / step) * step, unlabelled=samples.values.copy())
    samples.unlabelled[:3] += stray
    network = round_network(samples, sigma)
    network = replace(network, condensed=Condenser(network, samples, 0, Feedback()).kernels(30))
    pixels = np.vstack([clouds(2, 12_000, bands, classes).values, np.full((2, bands), [[0], [30_000]])]).astype(dtype)
    scores, answer = log_scores(saved(network), pixels), network.predict_pixels(pixels, True, Feedback())
    assert (scores.max(axis=1) - scores[np.arange(len(pixels)), answer.labels] < 1e-9).all()
    assert abs(answer.probabilities - softmax(scores, axis=1)).max() < 1e-9


def test_the_gradient_is_that_of_the_cross_entropy():
    random = np.random.default_rng(0)
    values, start = random.normal(size=(20, 2)), random.normal(0, 0.3, 5 * 6)
    priors, wanted = random.random((3, 20)), random.dirichlet([1] * 3, 20).T

    def kernels(numbers):
        table = numbers.reshape(5, 6)
        return Condensed(np.zeros(2), np.eye(2), table[:, :2], np.exp(table[:, 2]), np.exp(table[:, 3:]))

    def loss(numbers):
        scores = kernels(numbers).densities(values) * priors
        return -(wanted * np.log(scores / scores.sum(axis=0))).sum()

    at = kernels(start)
    found = gradient(at.centres, at.widths, at.weights, at.columns(values), priors, wanted)
    assert found.ravel() == pytest.approx(approx_fprime(start, loss, 1e-7), abs=1e-4)


def test_the_check_is_of_condensed_kernels_that_have_not_seen_the_sample(monkeypatch):
    samples, pnn = clouds(1), PNNTrainer()
    network, taught = pnn.fit(samples, Feedback()), []
    honest, unseen = validate(pnn, samples, network, Scheme(), Feedback()).accuracy.overall, clouds(2, 4000)
    assert honest == pytest.approx(np.mean(network.predict(unseen.values).labels == unseen.labels), abs=0.05)

    class Spoiled(Condenser):
        def kernels(self, count):
            taught.append(self.samples.rows)
            kernels = super().kernels(count)
            return replace(kernels, weights=kernels.weights[:, ::-1])

    monkeypatch.setattr(trainer, "Condenser", Spoiled)
    assert validate(pnn, samples, network, Scheme(), Feedback()).accuracy.overall < honest / 2
    assert set(np.bincount(np.concatenate(taught))) == {len(taught) - 1}
