"""The fast path against the formula, on the cases that could break its bounds."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

from pnn_classifier.core.networks.pnn.fast import cascade
from pnn_classifier.core.networks.pnn.fast.distinct import distinct_colours
from pnn_classifier.core.networks.pnn.fast.full import full_sums
from pnn_classifier.core.networks.pnn.fast.ledger import Ledger
from pnn_classifier.core.networks.pnn.fast.nearest import nearest_bounds
from pnn_classifier.core.networks.pnn.fast.rings import ring_sums
from pnn_classifier.core.networks.pnn.fast.tangents import tangent_bounds
from pnn_classifier.core.networks.pnn.network import PNNNetwork
from pnn_classifier.core.numerics.exponentials import EXACT, ROUGH
from pnn_classifier.core.numerics.scaling import Scaling
from pnn_classifier.core.runtime.feedback import Feedback

from model_files import saved
from oracle import log_scores

RINGS = partial(ring_sums, cell_size=150, overhead=-np.inf)
# Each step is made to go first, however few the pixels are, and never gives up.
STEPS = {
    "tangents": partial(tangent_bounds, cell_size=150, overhead=-np.inf),
    "rough rings": partial(RINGS, ends=[5, 20, 60], exp=ROUGH),
    "exact rings": partial(RINGS, ends=[30, 60, 100], exp=EXACT),
    "nearest": nearest_bounds,
    "rough sums": partial(full_sums, dtype=np.float32, exp=ROUGH),
    "float32 sums": cascade.PLAIN[0][1],
}


def problem(seed, bands=4, classes=3, sigma=0.3, offset=0.0, whole=False, matrix=False, count=120, pixels=3000):
    """A network, and pixels around its exemplars, between them, on them and far from them."""
    random = np.random.default_rng(seed)
    labels = np.append(np.arange(classes), random.choice(classes, count - classes, p=random.dirichlet([1] * classes)))
    exemplars = 5 * (2 * random.normal(size=(classes, bands))[labels] + random.normal(size=(count, bands))) + offset
    near, other = exemplars[random.integers(count, size=(2, pixels))]
    queries = near + random.normal(size=near.shape) * random.choice([0, 1, 1, 5], (pixels, 1))
    queries[:200] = (near + other)[:200] / 2
    queries[200:220] += random.normal(size=(20, bands)) * np.geomspace(10, 1e5, 20)[:, None]
    if whole:  # a coarse grid, for duplicates and exact ties
        exemplars, queries = (np.round(values / 4) for values in (exemplars, queries))
    shape = random.normal(size=(bands, bands)) if matrix else random.lognormal(size=bands)
    priors = np.ones(classes) if whole else random.lognormal(sigma=3, size=classes)
    return PNNNetwork(Scaling.z_score(exemplars), shape, sigma, exemplars, labels, priors / priors.sum()), queries


def assert_exact(network, queries, answer, priors=1):
    scores = log_scores(saved(network), queries) + np.log(priors)
    best = scores.max(axis=1)
    assert (best - scores[np.arange(len(scores)), answer.labels] <= 1e-9 + 1e-14 * np.abs(best)).all()
    if answer.probabilities is not None:
        resolved = np.abs(best) < 1e9  # beyond that, float64 itself has no four digits to give
        assert np.abs(answer.probabilities - softmax(scores, axis=1))[resolved].max() <= 1e-4


@pytest.mark.usefixtures("each_blas")
@pytest.mark.parametrize("step", STEPS)
@settings(max_examples=40)
@given(
    case=st.builds(
        problem,
        seed=st.integers(0, 999),
        bands=st.sampled_from([1, 2, 3, 6, 13]),
        classes=st.sampled_from([2, 3, 7, 40]),
        sigma=st.sampled_from([1e-4, 0.02, 0.1, 0.3, 1, 30, 1e4]),
        offset=st.sampled_from([0, 3e4, -1e7]),
        whole=st.booleans(),
        matrix=st.booleans(),
    ),
    probabilities=st.booleans(),
    leeway=st.sampled_from([None, None, 0, 6, 30]),
)
def test_each_step_gives_the_formulas_answer(step, case, probabilities, leeway):
    """With a `leeway`, each pixel has priors of its own, down to exp(-leeway)."""
    network, queries = case
    logs = np.random.default_rng(0).random((len(queries), len(network.priors))) * -(leeway or 0)
    priors, steps = None if leeway is None else np.exp(logs), [(1, STEPS[step]), *cascade.PLAIN]
    assert_exact(
        network, queries, network.predict_pixels(queries, probabilities, Feedback(), steps, priors), np.exp(logs)
    )


@pytest.mark.parametrize("step", STEPS)
def test_priors_that_undo_the_evidence_leave_near_ties_that_are_still_decided_rightly(step):
    network, queries = problem(4, sigma=0.7)
    scores = log_scores(saved(network), queries)
    noise = np.random.default_rng(0).normal(size=scores.shape) * np.geomspace(1e-8, 1, len(scores))[:, None]
    logs = (scores.min(axis=1, keepdims=True) - scores).clip(-25) - abs(noise)
    for probabilities in (False, True):
        answer = network.predict_pixels(
            queries, probabilities, Feedback(), [(1, STEPS[step]), *cascade.PLAIN], np.exp(logs)
        )
        assert_exact(network, queries, answer, np.exp(logs))


@pytest.mark.parametrize("step", STEPS)
def test_each_step_settles_much_of_an_ordinary_scene(step):
    network, queries = problem(1, sigma=0.05 if step == "nearest" else 0.7)
    ledger = Ledger(network.space, queries, False)
    cascade.settle(ledger, Feedback(), [(1, STEPS[step])])
    assert len(ledger.unsettled()) < 0.75 * len(queries)


@pytest.mark.parametrize("probabilities", [False, True])
@pytest.mark.parametrize("dtype", ["int16", "float32"])
def test_the_planned_steps_give_the_formulas_answer(dtype, probabilities):
    network, queries = problem(2, count=1500, pixels=40_000, classes=5, matrix=True)
    queries = queries.clip(-30_000, 30_000).astype(dtype)
    assert len(cascade.plan(network.space, probabilities)) > len(cascade.PLAIN)
    answer = network.predict_pixels(queries, probabilities, Feedback())
    assert_exact(network, queries[:8000], answer[np.arange(8000)])


@pytest.mark.parametrize(("dtype", "bands"), [("uint8", 3), ("int8", 2), ("int16", 1)])
def test_repeated_colours_get_the_formulas_answer(dtype, bands):
    network, queries = problem(3, bands, offset=60, pixels=70_000)
    queries = queries.clip(-100, 127).astype(np.int64).astype(dtype)
    assert len(distinct_colours(queries)[0]) == len(np.unique(queries, axis=0)) < 50_000
    assert_exact(network, queries[:5000], network.predict_pixels(queries, True, Feedback())[np.arange(5000)])


def test_a_tie_goes_to_the_first_class():
    exemplars = np.array([[2.0], [0.0]])
    network = PNNNetwork(Scaling.none(exemplars), np.ones(1), 1.0, exemplars, np.array([1, 0]), np.array([0.5, 0.5]))
    assert not network.predict_pixels(np.ones((20_000, 1), np.uint8), False, Feedback()).labels.any()


def test_the_rough_exponential_keeps_within_its_stated_error():
    logs = np.linspace(-79, 79, 1_000_001)
    found = ROUGH((logs * ROUGH.scale + ROUGH.bias).astype(np.float32))
    assert np.abs(np.log(found.astype(float)) - logs).max() < ROUGH.error
