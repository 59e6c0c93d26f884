"""The generalized portrait, without QGIS."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, minmax_scale
from sklearn.svm import SVC, LinearSVC

from pnn_classifier import Portrait, load
from pnn_classifier.core.data import Holdout
from pnn_classifier.core.data.settings import ValidationKind
from pnn_classifier.core.model.file import load_model
from pnn_classifier.core.model.settings import Priors
from pnn_classifier.core.networks.portrait import PortraitTrainer
from pnn_classifier.core.networks.portrait.encoding import Coordinates
from pnn_classifier.core.networks.portrait.plane import SOFTNESS, signed_rows, soft_plane
from pnn_classifier.core.networks.portrait.profile import Profile, Stations
from pnn_classifier.core.networks.portrait.settings import Encoding, Margin
from pnn_classifier.core.networks.portrait.sides import two_sides
from pnn_classifier.core.networks.portrait.soft_margin import soft_margin
from pnn_classifier.core.runtime.errors import Cancelled, InputError
from pnn_classifier.core.runtime.feedback import Feedback
from pnn_classifier.core.validation.schemes import Scheme, validate

import sets
from sets import from_arrays
from support import ROOT, needs_data

VIPERS = from_arrays(np.array([[61, 82], [60, 50], [60, 100], [75, 90], [75, 83], [82, 70]]), "fffmmm")


def fit(samples, **settings):
    return PortraitTrainer(**settings).fit(samples, Feedback())


def held_out(samples, **settings):
    folds = samples.holdout.folds(samples.labels, 5, 0)
    return np.mean(PortraitTrainer(**settings).cross_predict(samples, folds, Feedback()).labels == samples.labels)


def overlapping(count=120, predictors=3, noise=0.5, seed=0):
    random = np.random.default_rng(seed)
    values = random.normal(size=(count, predictors))
    return from_arrays(values, (values[:, 0] - values[:, 1] + random.normal(0, noise, count) > 0).astype(int))


def svm_distances(points, labels, rows=slice(None)):
    svm = SVC(kernel="linear", C=1e9, tol=1e-9).fit(points[rows], labels[rows])
    return svm.decision_function(points) / np.linalg.norm(svm.coef_)


@pytest.mark.parametrize("margin", [Margin.AUTOMATIC, Margin.HARD])
def test_the_vipers_give_the_worked_plane(margin):
    network = fit(VIPERS, margin=margin)
    assert network.plane.portrait == pytest.approx([0.999506, 0.0314131], abs=1e-6)
    assert (network.plane.threshold, network.plane.gap) == pytest.approx((0.383875, 0.636678), abs=1e-6)
    assert network.index(np.array([[73, 70]])) == pytest.approx(0.219307, abs=1e-6)


@pytest.mark.parametrize("margin", [Margin.AUTOMATIC, Margin.HARD])
def test_the_worked_overlap_drops_one_row(margin):
    samples = from_arrays(np.array([[0, 0.1, 0.2, 0.9, 0.6, 0.7, 0.8, 1]]).T, "00001111")
    network = fit(samples, margin=margin)
    assert np.flatnonzero(network.dropped(samples)).tolist() == [3]
    assert (*network.plane.portrait, network.plane.threshold, network.plane.gap) == pytest.approx((1, 0.4, 0.4))


@pytest.mark.usefixtures("each_blas")
@pytest.mark.parametrize("encoding", Encoding)
@pytest.mark.parametrize(("count", "predictors"), [(40, 30), (25, 200), (60, 45)])
def test_it_is_the_hard_margin_svm_on_separable_data(encoding, count, predictors):
    samples = overlapping(count, predictors)
    samples = samples[np.r_[:count, :5]]  # repeated rows make the problem degenerate
    network = fit(samples, encoding=encoding, margin=Margin.HARD)
    assert not network.dropped(samples).any()
    expected = svm_distances(network.coordinates(samples.values), samples.labels)
    assert network.index(samples.values) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("count", [120, 1300])
def test_it_is_the_hard_margin_svm_of_the_rows_that_it_keeps(count):
    samples = overlapping(count)
    network = fit(samples, margin=Margin.HARD)
    kept = ~network.dropped(samples)
    assert 0.8 < kept.mean() < 1
    assert network.plane.gap >= 0.01
    expected = svm_distances(minmax_scale(samples.values), samples.labels, kept)
    assert network.index(samples.values) == pytest.approx(expected, abs=2e-4)


def test_the_soft_plane_solves_the_problem_of_the_hulls():
    samples = overlapping(noise=2)
    sides = 2.0 * samples.labels - 1
    rows = signed_rows(minmax_scale(samples.values), sides)
    shares = np.maximum(1 - rows @ soft_plane(rows, SOFTNESS, np.zeros(4), Feedback()), 0)
    shares /= shares[sides > 0].sum()
    assert shares[sides < 0].sum() == pytest.approx(1)
    # At the minimum of ‖v‖² + ε·Σa², the rows in use have the least gradient of their side.
    gradient = rows[:, :-1] @ (shares @ rows[:, :-1]) + SOFTNESS * shares
    for side in (sides > 0, sides < 0):
        assert gradient[side & (shares > 0)] == pytest.approx(gradient[side].min(), abs=1e-12)


@pytest.mark.parametrize(("count", "predictors"), [(120, 3), (30, 50)])
def test_the_soft_margin_is_the_balanced_svm_with_a_squared_hinge(count, predictors):
    samples, softness = overlapping(count, predictors, noise=2), 0.01
    points = minmax_scale(samples.values)
    plane = soft_margin(points, 2.0 * samples.labels - 1, softness, 0, Feedback())
    svm = LinearSVC(C=0.5 / softness / count, class_weight="balanced", dual=False, intercept_scaling=300, tol=1e-12)
    distances = svm.fit(points, samples.labels).decision_function(points) / np.linalg.norm(svm.coef_)
    assert plane.heights(points) == pytest.approx(distances, abs=1e-4)


def unequal(count, seed):
    """A fifth are in crisis, and lie 1 sd from the others."""
    labels = (np.arange(count) % 5 > 0).astype(int)
    return from_arrays(np.random.default_rng(seed).normal(size=(count, 3)) + np.outer(labels, [1, 0, 0]), labels)


def crisis_found(**settings):
    fresh = unequal(5000, 1)
    return np.mean(fit(unequal(500, 0), **settings).predict(fresh.values).labels[fresh.labels == 0] == 0)


def test_the_smaller_of_overlapping_sides_is_found():
    assert crisis_found() > 0.5 > crisis_found(margin=Margin.HARD, most_dropped=1)


@pytest.mark.parametrize(
    ("priors", "given", "best"),  # by Bayes' rule, Φ(0.5 + log odds)
    [(Priors.EQUAL, None, 0.69), (Priors.PROPORTIONAL, None, 0.19), (Priors.GIVEN, (4, 1), 0.97)],
)
@pytest.mark.parametrize("favourable", [0, 1])
def test_priors_move_the_plane_as_bayes_rule_does(priors, given, best, favourable):
    assert crisis_found(priors=priors, class_priors=given, favourable=favourable) == pytest.approx(best, abs=0.1)


def test_a_side_of_one_polygon_gets_a_fair_plane():
    samples = overlapping(noise=1)
    samples = replace(samples, holdout=Holdout(np.where(samples.labels, -1, samples.rows) + 1))
    assert np.mean(fit(samples, margin=Margin.SOFT).predict(samples.values).labels == samples.labels) > 0.75


def test_a_hard_margin_that_fails_says_how_many_rows_would_have_to_go():
    samples = overlapping(noise=100)
    share = fit(samples, margin=Margin.HARD, most_dropped=1).dropped(samples).mean()
    with pytest.raises(InputError, match=rf"do not separate.*{share:.3f}.*MAX_DROPPED.*MARGIN"):
        fit(samples, margin=Margin.HARD)
    with pytest.raises(InputError, match="MIN_GAP"):
        fit(VIPERS, margin=Margin.HARD, least_gap=5)


def test_losing_most_of_a_rare_class_is_noted():
    values, feedback = np.random.default_rng(0).random((200, 2)), Feedback()
    values[0] = 3
    PortraitTrainer(margin=Margin.HARD).fit(from_arrays(values, ["rare"] * 10 + ["common"] * 190), feedback)
    assert "Most samples of the class 'rare'" in feedback.notes[-1]


@pytest.mark.parametrize("kind", [ValidationKind.K_FOLD, ValidationKind.RESAMPLING])
def test_a_fold_answers_however_many_rows_it_drops(kind):
    samples, trainer = overlapping(40, noise=100), PortraitTrainer(margin=Margin.HARD, most_dropped=0)
    check = validate(trainer, samples, None, Scheme(kind, draws=2, draw_size=20), Feedback())
    assert check.accuracy.refused == 0
    assert check.accuracy.overall < 0.8


def test_a_fold_of_one_class_answers_with_it():
    assert fit(VIPERS[np.arange(3)]).predict(VIPERS.values).labels.tolist() == [0] * 6


def test_intervals_hold_equal_numbers_and_a_value_on_a_cut_goes_below():
    values = np.column_stack([np.arange(11.0), [0] * 10 + [7], [0] + [1] * 10])
    coordinates = Coordinates.of(values, [Encoding.INTERVALS] * 3, 5)
    assert [cuts.tolist() for cuts in coordinates.cuts] == [pytest.approx([2, 4, 6, 8]), [0], [0]]
    assert coordinates(np.array([[2, 0, 1], [99, 0.1, -5]])).tolist() == [
        [1, 0, 0, 0, 0, 1, 0, 0, 1],
        [0, 0, 0, 0, 1, 0, 1, 1, 0],
    ]


def test_intervals_find_an_optimum_in_the_middle_of_a_range():
    values = np.linspace(0, 1, 100)[:, None]
    weights = fit(from_arrays(values, (abs(values[:, 0] - 0.5) < 0.3) * 1), encoding=Encoding.INTERVALS).plane.portrait
    assert np.sign(weights).tolist() == [-1, 1, 1, 1, -1]


@pytest.mark.parametrize("named", [{}, {"x1": Encoding.PRESENCE}])
def test_an_index_that_is_never_absent_gets_intervals_and_a_note(named):
    values, feedback = np.column_stack([np.arange(60) % 3, np.arange(1, 61)]), Feedback()
    samples = from_arrays(values, (values[:, 1] > 24) * 1)
    network = PortraitTrainer(encoding=Encoding.PRESENCE, encodings=named).fit(samples, feedback)
    assert network.coordinates.encodings == (Encoding.PRESENCE, Encoding.INTERVALS)
    assert (network.predict(samples.values).labels == samples.labels).all()
    assert "intervals" in feedback.notes[0] and "1 ('x1')" in feedback.notes[0]


def test_one_zero_makes_no_taxon_unless_the_user_says_so():
    samples = from_arrays(np.arange(60)[:, None], [0] * 24 + [1] * 36)
    assert fit(samples, encoding=Encoding.PRESENCE).coordinates.encodings == (Encoding.INTERVALS,)
    assert fit(samples, encodings={"x0": Encoding.PRESENCE}).coordinates.encodings == (Encoding.PRESENCE,)


def test_the_estimator_takes_encodings_by_name_or_position_and_saves_them(tmp_path):
    samples = overlapping()
    portrait = Portrait(encodings={"B": "intervals", 2: "presence"}, margin="soft", priors={0: 1, 1: 3})
    portrait.fit(samples.values, samples.labels, feature_names=["a", "b", "c"]).save(tmp_path / "model.pnn")
    loaded = load(tmp_path / "model.pnn")
    assert loaded.get_params() == {**portrait.get_params(), "encodings": {1: "intervals", 2: "presence"}}
    network = portrait.model_.network
    by_formula = network.plane.heights(network.coordinates(samples.values))
    assert loaded.predict_values(samples.values)["distance"] == pytest.approx(by_formula)
    with pytest.raises(ValueError, match="'3', which is not among"):
        Portrait(encodings={3: "presence"}).fit(samples.values, samples.labels)


def test_stepwise_selection_keeps_a_graded_scale_of_many_weak_indicators():
    random, labels = np.random.default_rng(0), np.arange(2200) % 2
    strengths = np.append(np.linspace(-0.2, 0.2, 30), np.zeros(30))
    taxa = random.random((2200, 60)) < 0.3 + np.outer(labels - 0.5, strengths)
    samples, fresh = from_arrays(taxa[:200], labels[:200]), from_arrays(taxa[200:], labels[200:])
    whole, selected = (fit(samples, encoding=Encoding.PRESENCE, stepwise=stepwise) for stepwise in (False, True))
    kept = selected.plane.portrait != 0
    assert 10 < len(set(selected.plane.portrait[kept].round(6))) == kept.sum() < 60
    assert np.corrcoef(selected.plane.portrait[kept], strengths[kept])[0, 1] > 0.7
    right = [np.mean(network.predict(fresh.values).labels == fresh.labels) for network in (whole, selected)]
    assert right[1] > right[0] - 0.03


def test_stepwise_selection_finds_the_telling_features():
    found = [fit(overlapping(150, 15, noise=0.05), stepwise=True, seed=seed).plane.portrait for seed in range(5)]
    assert all(weights[0] > 0.5 > -0.5 > weights[1] for weights in found)
    assert np.median(np.count_nonzero(found, axis=1)) <= 4  # the folds decide on a noise predictor or two


def test_selection_among_noise_is_checked_at_chance():
    random = np.random.default_rng(0)
    assert held_out(from_arrays(random.normal(size=(60, 30)), [0, 1] * 30), stepwise=True) < 0.65


def test_the_other_favourable_class_turns_the_index_round_and_keeps_the_answers():
    samples = overlapping()
    usual, turned = (fit(samples, favourable=label).predict(samples.values) for label in (1, 0))
    assert turned.values == pytest.approx(-usual.values)
    assert (turned.labels == usual.labels).all()


def test_grades_are_a_rounded_and_clamped_line_through_the_known_ones():
    grades = np.array([5, np.nan, 6, 2, 2, 1])
    network = fit(VIPERS, grades=grades)
    queries = np.column_stack([np.arange(20.0, 140), np.full(120, 80)])
    known = ~np.isnan(grades)
    line = np.polyfit(network.index(VIPERS.values)[known], grades[known], 1)
    index, found = network.predict(queries).values.T
    assert found.tolist() == np.clip(np.rint(np.polyval(line, index)), 1, 6).tolist()


def test_the_trend_recovers_a_cubic_far_from_the_origin():
    kilometres = np.repeat(np.arange(2000.0, 2010), 2)
    index = (kilometres - 2004) ** 3 / 50
    profile = Profile.of(Stations(kilometres), index + np.tile([-1, 1], 10))
    assert profile.trend(profile.positions) == pytest.approx(index[::2])


def test_named_stations_keep_the_order_of_the_table():
    stations = Stations.read(["source", "Bridge", None, "bridge ", "mouth"], "station")
    assert stations.names == ("source", "Bridge", "mouth")
    assert stations.positions == pytest.approx([0, 1, np.nan, 1, 2], nan_ok=True)


def test_training_stops_on_cancel():
    with pytest.raises(Cancelled):
        PortraitTrainer().fit(overlapping(), Feedback(is_cancelled=lambda: True))


def test_parts_that_disagree_are_refused():
    network = fit(VIPERS)
    with pytest.raises(ValueError, match="do not agree"):
        replace(network, plane=replace(network.plane, portrait=np.ones(3)))
    with pytest.raises(ValueError, match="do not agree"):
        replace(network.coordinates, cuts=(np.ones(1), np.ones(1)))


def test_a_model_of_the_first_format_gives_its_answers():
    answer = load_model(ROOT / "tests/models/v1/portrait.pnn").network.predict(np.array([[73.0, 70], [60, 82]]))
    assert answer.labels.tolist() == [1, 0]
    assert answer.values[0] == pytest.approx([0.219307], abs=1e-6)


@needs_data
def test_it_is_level_with_a_linear_svm_on_real_sets():
    pytest.importorskip("osgeo")  # for the labels of the scenes
    gaps = []
    for name in ("leipzig", "meuse", "sonar", "benthos families", "everglades"):
        samples = sets.load(name)
        samples, right = two_sides(samples, [samples.class_sizes.argmax()]), 0
        for fold in samples.holdout.folds(samples.labels, 5, 0):
            rest = samples[samples.holdout.apart_from(fold)]
            svm = make_pipeline(StandardScaler(), LinearSVC(dual=False)).fit(rest.values, rest.labels)
            right += np.sum(svm.predict(samples.values[fold]) == samples.labels[fold])
        gaps.append(right / len(samples) - held_out(samples))
    assert np.mean(gaps) < 0.01
