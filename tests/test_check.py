"""The reported accuracy is honest, and the automatic rule earns it."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import balanced_accuracy_score, cohen_kappa_score

from pnn_classifier import PNN
from pnn_classifier.core.data.holdout import Holdout
from pnn_classifier.core.model.file import load_model
from pnn_classifier.core.model.settings import Priors
from pnn_classifier.core.networks.pnn.trainer import PNNTrainer
from pnn_classifier.core.runtime.feedback import Feedback
from pnn_classifier.core.validation.accuracy import Accuracy, Calibration

from sets import from_arrays
from support import Log, box, log_scores, point, read_table, run, write_layer, write_raster, write_table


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
        expected = softmax(log_scores(refit, samples.values[groups == group]), axis=1)
        assert held_out.probabilities[groups == group] == pytest.approx(expected, abs=1e-12)


@pytest.fixture
def patches(tmp_path):
    """100 patches of 4 × 4 like pixels, and a random label for each."""
    random = np.random.default_rng(0)
    bands = random.normal(size=(3, 10, 10)).repeat(4, axis=1).repeat(4, axis=2) + random.normal(0, 0.01, (3, 40, 40))
    return write_raster(tmp_path / "patches.tif", bands), random.permutation(np.arange(100) % 2).reshape(10, 10)


@pytest.mark.parametrize(
    "settings", [{}, {"SIGMA_RULE": 1}, {"SIGMA": 0.05, "VALIDATION": 2}, {"SIGMA": 0.05, "VALIDATION": 3}]
)
def test_polygons_with_random_labels_score_near_chance(tmp_path, patches, settings):
    raster, labels = patches
    boxes = [box(4 * row, 4 * column, 2, 3) for row, column in np.ndindex(10, 10)]
    layer = write_layer(tmp_path / "polygons.geojson", boxes, kind=labels.ravel())
    assert 0.3 < run("validate", INPUT=raster, SAMPLES=layer, CLASS_FIELD="kind", **settings)["ACCURACY"] < 0.68


def test_neighbouring_points_vouch_for_each_other_unless_grouped_or_buffered(tmp_path, patches):
    raster, labels = patches
    cells = [(4 * row, 4 * column + step) for row, column in np.ndindex(10, 10) for step in (0, 1)]
    points = [point(*cell) for cell in cells]
    layer = write_layer(tmp_path / "points.geojson", points, kind=labels.repeat(2), site=np.arange(200) // 2)

    def accuracy(**settings):
        return run("validate", INPUT=raster, SAMPLES=layer, CLASS_FIELD="kind", SIGMA=0.05, **settings)["ACCURACY"]

    assert accuracy(VALIDATION=4) == accuracy(VALIDATION=1, BUFFER=9) > 0.95
    assert accuracy(GROUP_FIELD="site") == accuracy(VALIDATION=1, BUFFER=11) < 0.68


def test_the_buffer_is_in_metres_on_a_geographic_layer(tmp_path):
    # At 60° N, 0.001° of longitude is 55.8 m. Twins are that far apart, and the pairs much farther.
    places = [{"type": "Point", "coordinates": [30 + pair + twin / 1000, 60]} for pair in range(8) for twin in (0, 1)]
    pairs = np.arange(16) // 2
    layer = write_layer(tmp_path / "twins.geojson", places, "EPSG:4326", kind=pairs % 2, size=pairs)
    settings = {"SAMPLES": layer, "CLASS_FIELD": "kind", "FIELDS": ["size"], "SIGMA": 0.05, "VALIDATION": 1}
    assert [run("validate", **settings, BUFFER=metres)["ACCURACY"] for metres in (55, 57)] == [1, 0]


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


def test_a_class_with_one_observation_is_named_and_left_out_of_the_accuracy(tmp_path):
    table, log = write_table(tmp_path / "table.csv", v=[1, 2, 11, 12, 30], kind=list("aabbc")), Log()
    results = run(
        "validate", log, SAMPLES=table, CLASS_FIELD="kind", FIELDS=["v"], OUTPUT_REPORT=tmp_path / "report.html"
    )
    assert results["ACCURACY"] == 1
    assert "cannot be validated, and are not in the accuracy: 'c'" in log.text
    assert "cannot be validated" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_wrong_label_stands_out_among_the_checked_samples(scene):
    write_layer(scene.points, [point(*cell) for cell in scene.cells], cover=["water", *scene.labels[1:]])
    run("validate", **scene.inputs, OUTPUT_SAMPLES=scene.folder / "checked.gpkg")
    checked = read_table(scene.folder / "checked.gpkg")
    assert checked["status"] == ["suspect"] + ["right"] * 35
    assert (checked["cover"][0], checked["predicted"][0]) == ("water", "field")


def test_the_figures_equal_scikit_learns():
    random = np.random.default_rng(0)
    truth = random.choice(4, 300, p=[0.5, 0.3, 0.1, 0.1])
    predicted = np.where(random.random(300) < 0.6, truth, random.integers(4, size=300))
    accuracy = Accuracy(truth, predicted, np.arange(300), 4)
    assert accuracy.kappa == pytest.approx(cohen_kappa_score(truth, predicted))
    assert accuracy.balanced == pytest.approx(balanced_accuracy_score(truth, predicted))
    assert accuracy.users[2] == np.mean(truth[predicted == 2] == 2)
    assert accuracy.gross_errors(np.arange(4))[1] == np.mean(np.abs(truth - predicted) >= 2)


def test_the_interval_covers_the_truth_when_pixels_of_a_polygon_err_together():
    random, covered = np.random.default_rng(0), []
    groups = np.repeat(np.arange(25), random.integers(5, 60, 25))
    for _ in range(300):
        wrong = random.random(len(groups)) > random.beta(2, 0.5, 25)[groups]
        low, high = Accuracy(np.zeros(len(groups), int), wrong.astype(int), groups, 2).interval()
        covered.append(low < 0.8 < high)
    assert 0.92 < np.mean(covered) < 0.995


def test_calibration_measures_overconfidence():
    found = Calibration.of(np.full(10, 0.95), np.arange(10) < 7)
    assert (found.error, found.excess) == pytest.approx((0.25, 0.25))


def test_the_parts_of_a_feature_do_not_vouch_for_each_other_by_its_fields(tmp_path):
    random = np.random.default_rng(0)
    raster = write_raster(tmp_path / "noise.tif", random.normal(size=(60, 4)))
    twins = [
        {"type": "MultiPoint", "coordinates": [point(row, column)["coordinates"] for column in range(4)]}
        for row in range(60)
    ]
    layer = write_layer(tmp_path / "twins.geojson", twins, kind=random.permutation(60) % 2, size=np.arange(60) * 100)
    settings = {"CLASS_FIELD": "kind", "FIELDS": ["size"], "SCALING": 3, "SIGMA": 1}
    assert run("validate", INPUT=raster, SAMPLES=layer, **settings)["ACCURACY"] < 0.7


@pytest.mark.parametrize(("origin", "predictors"), [(500_000, ("depth",)), (0, ("x", "y", "depth"))])
def test_map_coordinates_in_a_plain_table_stay_out_of_the_model(tmp_path, origin, predictors):
    rows, log = np.arange(8), Log()
    table = write_table(tmp_path / "plots.csv", x=origin + rows, y=12 * origin - rows, depth=rows % 2, kind=rows % 2)
    run(
        "train", log, SAMPLES=table, CLASS_FIELD="kind", FIELDS=["x", "y", "depth"], OUTPUT_MODEL=tmp_path / "model.pnn"
    )
    assert load_model(tmp_path / "model.pnn").predictors.names == predictors
    assert "coordinates" in log.text
