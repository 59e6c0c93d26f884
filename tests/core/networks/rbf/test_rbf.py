"""The RBF network as mathematics."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pnn_classifier.core.data.classes import Classes
from pnn_classifier.core.data.holdout import Holdout
from pnn_classifier.core.data.samples import Task
from pnn_classifier.core.data.settings import ValidationKind
from pnn_classifier.core.model.file import load_model
from pnn_classifier.core.networks.rbf import RBFTrainer
from pnn_classifier.core.networks.rbf.settings import CentreRule, RadiusRule
from pnn_classifier.core.runtime.errors import Cancelled, InputError
from pnn_classifier.core.runtime.feedback import Feedback
from pnn_classifier.core.validation.schemes import Scheme, validate

from sets import from_arrays
from support import ROOT

X = np.linspace(-2, 2, 9)[:, None]
Y = np.array([-0.48, -0.78, -0.83, -0.67, -0.20, 0.70, 1.48, 1.17, 0.20])


def unlabelled(values):
    return replace(from_arrays(values, [1] * len(values)), task=Task.CLUSTER, classes=Classes())


def with_targets(values, *targets):
    names = tuple(f"y{place}" for place in range(len(targets)))
    return replace(unlabelled(values), task=Task.REGRESS, targets=np.column_stack(targets), target_names=names)


def blobs(count=150, spread=1.0, predictors=3, seed=0):
    labels = np.arange(count) % 3
    return from_arrays(np.random.default_rng(seed).normal(labels[:, None] * 4.0, spread, (count, predictors)), labels)


def fit(samples, **settings):
    return RBFTrainer(**settings).fit(samples, Feedback())


def check(samples):
    return validate(RBFTrainer(), samples, fit(samples), Scheme(ValidationKind.K_FOLD), Feedback())


def plain_design(network, queries):
    differences = (queries[:, None] - network.centres) * network.scaling.factor
    return np.exp(-(differences**2).sum(axis=2) / (2 * network.radii**2))


@pytest.mark.usefixtures("each_blas")
def test_a_unit_on_every_row_interpolates_exactly_though_the_design_is_ill_conditioned():
    network = fit(with_targets(X, Y), centre_rule=CentreRule.ALL_SAMPLES, radii=np.array([1.5]), standardise=False)
    assert np.linalg.cond(network.design(X)) == pytest.approx(9.4e7, rel=0.01)
    assert network.approximate(X)[:, 0] == pytest.approx(Y, abs=1e-7)


def test_a_searched_radius_without_a_ridge_still_interpolates():
    values = np.linspace(0, 1, 60)[:, None]
    wanted = np.sin(9 * values[:, 0]) + 3
    network = fit(with_targets(values, wanted), centre_rule=CentreRule.ALL_SAMPLES, ridge=0.0)
    assert network.approximate(values)[:, 0] == pytest.approx(wanted, abs=1e-7)


@pytest.mark.parametrize("ridge", [0.0, 0.3])
def test_the_weights_of_many_rows_solve_the_normal_equations(ridge):
    values = np.random.default_rng(0).normal(size=(2500, 2))
    samples = with_targets(values, values.prod(axis=1) + 5, values[:, 0] * 100)
    network = fit(samples, units=12, radii=np.array([1.0]), ridge=ridge)
    design, bias = plain_design(network, values), samples.targets.mean(axis=0) * bool(ridge)
    expected = np.linalg.solve(design.T @ design + ridge * np.eye(12), design.T @ (samples.targets - bias))
    assert network.weights == pytest.approx(expected)
    assert network.approximate(values) == pytest.approx(design @ expected + bias)


def test_targets_of_very_different_sizes_are_all_recovered():
    values = np.random.default_rng(0).uniform(-2, 2, (300, 2))
    errors = check(with_targets(values, 1e-4 * np.sin(2 * values[:, 0]), 1e6 + values.prod(axis=1))).errors
    assert errors.r2.min() > 0.98


def test_rings_are_told_apart_and_random_labels_are_not():
    random = np.random.default_rng(0)
    values = random.normal(size=(300, 2))
    assert check(from_arrays(values, (np.hypot(*values.T) > 1.2) * 1)).accuracy.overall > 0.93
    assert check(from_arrays(values, random.integers(2, size=300))).accuracy.overall < 0.6


def test_a_class_with_one_polygon_does_not_mislead_the_search():
    samples = blobs()
    network = fit(replace(samples, holdout=Holdout(samples.labels)))
    fresh = blobs(seed=1)
    assert np.mean(network.predict(fresh.values).labels == fresh.labels) > 0.97


def test_with_a_unit_for_each_class_the_centres_are_the_class_means():
    samples = blobs()
    means = [samples.values[samples.labels == label].mean(axis=0) for label in range(3)]
    assert fit(samples, units=3).centres == pytest.approx(np.array(means))


def test_random_centres_are_samples_and_follow_the_seed():
    samples = blobs()
    first, again, other = (
        fit(samples, centre_rule=CentreRule.RANDOM_SAMPLES, units=7, seed=seed) for seed in (1, 1, 2)
    )
    assert len(first.centres) == 7
    assert set(map(tuple, first.centres)) <= set(map(tuple, samples.values))
    assert np.array_equal(first.weights, again.weights)
    assert not np.array_equal(first.centres, other.centres)


def test_a_radius_from_neighbours_ignores_the_samples_on_its_centre():
    values = np.array([[0.0], [0], [1], [2], [6], [20]])
    settings = {"centres": np.array([[0.0], [5]]), "radius_rule": RadiusRule.NEIGHBOURS, "standardise": False}
    assert fit(with_targets(values, np.arange(6.0)), **settings).radii == pytest.approx([9 / 3, 8 / 3])


def test_clusters_are_the_blobs_and_a_remote_query_joins_the_nearest():
    samples = blobs(spread=0.5)
    network = fit(unlabelled(samples.values), units=3)
    assert np.array_equal(network.predict(samples.values).labels, samples.labels)
    assert network.predict(np.full((1, 3), 1e4)).labels.tolist() == [2]


def test_a_query_beyond_the_range_of_any_feature_is_flagged():
    values = np.array([[0.0, 10], [1, 30], [2, 20]])
    queries = np.array([[0, 30], [1, 15], [2.1, 20], [1, 9]])
    assert fit(with_targets(values, np.arange(3.0))).predict(queries).values[:, -1].tolist() == [0, 0, 1, 1]


def test_a_fold_may_lack_a_class_and_have_a_constant_feature():
    samples = blobs()
    samples = replace(samples, values=samples.values * [1, 0, 1] + 7)[samples.labels != 1]
    assert np.array_equal(fit(samples).predict(samples.values).labels, samples.labels)


@pytest.mark.usefixtures("each_blas")
@given(st.integers(0, 99), st.sampled_from(list(RadiusRule)), st.booleans(), st.sampled_from(["int16", "float32"]))
def test_pixels_get_the_class_of_the_float64_formula(seed, rule, standardise, dtype):
    samples = blobs(45, 3.0, seed=seed)
    samples = replace(samples, values=samples.values * 100 + 9000)
    network = fit(samples, units=9, radius_rule=rule, standardise=standardise)
    random = np.random.default_rng(seed)
    pixels = (9400 + random.normal(size=(500, 3)) * random.choice([300, 5000], (500, 1))).astype(dtype)
    fast, exact = network.predict_pixels(pixels, False, Feedback()), network.predict(pixels.astype(float))
    assert np.array_equal(fast.labels, exact.labels)
    assert np.array_equal(fast.values, exact.values)
    outputs = plain_design(network, pixels.astype(float)) @ network.weights
    reached = np.abs(outputs).max(axis=1) > 1e-200
    assert np.array_equal(exact.labels[reached], outputs.argmax(axis=1)[reached])


def test_pixels_on_a_class_border_or_of_absurd_size_are_left_to_float64():
    network = fit(blobs(spread=2.0))
    ends = np.array([[0.0] * 3, [4.0] * 3])
    for _ in range(40):
        middle = ends.mean(axis=0)
        ends[min(network.predict(middle[None]).labels[0], 1)] = middle
    pixels = np.vstack([middle + np.linspace(-1e-6, 1e-6, 200)[:, None], np.full(3, -3e38)])
    labels = network.predict_pixels(pixels, False, Feedback()).labels
    assert set(labels[:200]) == {0, 1}
    assert np.array_equal(labels, network.predict(pixels).labels)


@pytest.mark.parametrize("settings", [{}, {"centre_rule": CentreRule.ALL_SAMPLES, "radii": np.array([1.3])}])
def test_numbers_in_a_raster_are_within_a_thousandth_of_their_range_even_with_huge_weights(settings):
    network = fit(with_targets(X, Y), **settings)
    pixels = np.linspace(-3, 3, 40_000, dtype=np.float32)[:, None]
    expected = network.predict(pixels.astype(float)).values
    assert np.abs(network.predict_pixels(pixels, False, Feedback()).values - expected).max() < 1e-3 * np.ptp(Y)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"centres": np.array([[0.0], [0.0]]), "radii": np.array([1.0])}, "singular"),
        ({"centre_rule": CentreRule.ALL_SAMPLES, "radii": np.array([100.0])}, "RIDGE"),
        ({"centres": np.array([[500.0]])}, "No unit reaches"),
        ({"radii": np.array([0.0])}, "above 0"),
        ({"radii": np.array([1.0, 2.0])}, "one for each"),
        ({"centres": np.zeros((1001, 1))}, "limit is 1000"),
    ],
)
def test_training_that_cannot_succeed_says_what_to_change(settings, advice):
    with pytest.raises(InputError, match=advice):
        fit(with_targets(X, Y), **settings)


def test_training_stops_when_cancelled():
    with pytest.raises(Cancelled):
        RBFTrainer().fit(blobs(), Feedback(is_cancelled=lambda: True))


@pytest.mark.parametrize("part", ["centres", "radii", "weights", "low", "bias", "spans"])
def test_parts_that_do_not_agree_are_refused(part):
    network = fit(with_targets(X, Y))
    with pytest.raises(ValueError, match="do not agree"):
        replace(network, **{part: getattr(network, part)[1:]})


def test_a_model_of_the_first_format_still_gives_the_nine_point_fit():
    network = load_model(ROOT / "tests" / "models" / "v1" / "rbf.pnn").network
    assert network.approximate(X[:3])[:, 0] == pytest.approx([-0.524069, -0.681643, -0.866759], abs=1e-6)


def test_a_trend_over_many_features_gets_units_enough():
    values = np.random.default_rng(0).normal(size=(200, 50))
    assert check(with_targets(values, values.sum(axis=1))).errors.r2[0] > 0.9


def test_a_class_that_covers_most_of_a_sampled_map_wins_where_the_classes_overlap():
    labels = np.arange(400) % 2
    samples = from_arrays(np.random.default_rng(0).normal(labels)[:, None], labels.tolist())
    of_map, query = replace(samples, areas=np.where(labels, 1.0, 25.0)), np.array([[1.0]])
    assert RBFTrainer(units=6).fit(samples, Feedback()).predict(query).labels.tolist() == [1]
    assert RBFTrainer(units=6).fit(of_map, Feedback()).predict(query).labels.tolist() == [0]
