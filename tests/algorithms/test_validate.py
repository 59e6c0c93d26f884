"""The reported accuracy is honest."""

import numpy as np
import pytest

from pnn_classifier.core.model.file import load_model

from running import Log, read_table, run
from support import box, point, write_layer, write_raster, write_table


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
