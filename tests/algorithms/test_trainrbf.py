"""pnn:trainrbf, and with it what all trainers of numbers and clusters share."""

import numpy as np
import pytest
import rasterio

from running import Log, read_table, refusal, run
from sets import DATA
from support import VIPERS, needs_data, point, read_raster, write_layer, write_table

Y = [-0.48, -0.78, -0.83, -0.67, -0.20, 0.70, 1.48, 1.17, 0.20]


@pytest.fixture
def nine(tmp_path):
    table = write_table(tmp_path / "nine.csv", dose=np.linspace(-2, 2, 9), same=[4] * 9, effect=Y)
    return {"SAMPLES": table, "FIELDS": ["dose"], "TARGET_FIELDS": ["effect"], "STANDARDISE": False}


@pytest.fixture
def outputs(tmp_path):
    names = {"MODEL": "model.pnn", "REPORT": "report.html", "SAMPLES": "checked.gpkg", "UNITS": "units.gpkg"}
    return {f"OUTPUT_{name}": tmp_path / file for name, file in names.items()}


@pytest.mark.parametrize(
    ("width", "weights"),
    [
        ({"RADIUS": "1.5"}, [-5.69158, 17.4822, -30.6034, 30.6608, -13.9743]),
        ({"ALPHA": 0.22}, [-5.87982, 18.1217, -31.6404, 31.5940, -14.3604]),
    ],
)
def test_the_nine_point_example_gives_its_weights(nine, outputs, width, weights):
    run("trainrbf", **nine, **outputs, **width, CENTRES="-2, -1, 0, 1, 2")
    assert read_table(outputs["OUTPUT_UNITS"])["weight_effect"] == pytest.approx(weights, rel=1e-5)


def test_the_report_has_the_fit_the_weights_the_design_and_the_curve(nine, outputs):
    run("trainrbf", **nine, **outputs, RADIUS=1.5, CENTRES="-2, -1, 0, 1, 2")
    report = outputs["OUTPUT_REPORT"].read_text(encoding="utf-8")
    for shown in ("9.8 %", "0.06528", "-30.6034", "0.8007", "fitted curve", "Predicted against observed"):
        assert shown in report


def test_given_centres_skip_a_feature_that_was_left_out(nine, outputs):
    run("trainrbf", **{**nine, "FIELDS": ["same", "dose"]}, **outputs, CENTRES="4,-1; 4,1", RADIUS="1; 2")
    units = read_table(outputs["OUTPUT_UNITS"])
    assert (units["centre_dose"], units["radius"]) == ([-1, 1], [1, 2])


def test_the_numbers_are_those_of_the_held_out_samples(nine, outputs):
    results = run("trainrbf", **nine, **outputs, VALIDATION=0)
    checked = read_table(outputs["OUTPUT_SAMPLES"])
    errors = np.array(checked["predicted_effect"]) - Y
    assert checked["error_effect"] == pytest.approx(errors)
    others = [np.delete(Y, row) for row in range(9)]
    at_a_bound = [answer in (own.min(), own.max()) for answer, own in zip(checked["predicted_effect"], others)]
    assert checked["extrapolated"] == [1, *at_a_bound[1:-1], 1]
    assert results["RMSE"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert results["R2"] == pytest.approx(1 - np.mean(errors**2) / np.var(Y))
    assert not results["ACCURACY"]


def test_a_class_model_maps_the_scene(scene, outputs, tmp_path):
    assert run("trainrbf", **scene.inputs, **outputs)["ACCURACY"] == 1
    run("predictraster", MODEL=outputs["OUTPUT_MODEL"], INPUT=scene.raster, OUTPUT=tmp_path / "map.tif")
    assert np.array_equal(read_raster(tmp_path / "map.tif"), scene.truth)


def test_two_targets_give_a_continuous_raster_with_a_flag(scene, outputs, tmp_path):
    cover, depth = scene.bands[2] / 40, 5 - scene.bands[0] / 300
    cells = tuple(np.transpose(scene.cells))
    plots = write_layer(
        tmp_path / "plots.geojson", [point(*cell) for cell in scene.cells], cover=cover[cells], depth=depth[cells]
    )
    run("trainrbf", INPUT=scene.raster, SAMPLES=plots, TARGET_FIELDS=["cover", "depth"], **outputs)
    run("predictraster", MODEL=outputs["OUTPUT_MODEL"], INPUT=scene.raster, OUTPUT=tmp_path / "map.tif")
    with rasterio.open(tmp_path / "map.tif") as dataset:
        assert dataset.descriptions == ("predicted_cover", "predicted_depth", "extrapolated")
        found = dataset.read()
    assert np.abs(found[0] - cover).mean() < 0.01 * np.ptp(cover)
    assert np.abs(found[1] - depth).mean() < 0.01 * np.ptp(depth)
    sampled, pixels = scene.bands[(slice(None), *cells)], scene.bands.transpose(1, 2, 0)
    outside = ((pixels < sampled.min(axis=1)) | (pixels > sampled.max(axis=1))).any(axis=2)
    bounds = [np.float32([own[cells].min(), own[cells].max()]) for own in (cover, depth)]
    assert np.array_equal(found[2], outside | np.isin(found[0], bounds[0]) | np.isin(found[1], bounds[1]))


def test_a_table_gets_a_column_of_numbers_and_a_row_with_a_gap_gets_none(nine, outputs, tmp_path):
    run("trainrbf", **nine, **outputs, RADIUS=1.5, CENTRES="-2 -1 0 1 2")
    queries = write_table(tmp_path / "queries.csv", site="abc", dose=[1, "NA", 30])
    run("predicttable", MODEL=outputs["OUTPUT_MODEL"], INPUT=queries, OUTPUT=tmp_path / "answers.gpkg")
    answers = read_table(tmp_path / "answers.gpkg")
    assert answers["predicted_effect"] == pytest.approx([1.382635, None, 0], abs=1e-6)
    assert answers["extrapolated"] == [0, None, 1]


@pytest.mark.parametrize("validation", [0, 2, 3])
def test_samples_without_labels_are_clustered_and_get_no_accuracy(scene, outputs, tmp_path, validation):
    log = Log()
    inputs = {"INPUT": scene.raster, "SAMPLES": scene.points, "VALIDATION": validation, "DRAWS": 1}
    assert not run("trainrbf", log, **inputs, UNITS=3, **outputs)["ACCURACY"]
    assert "clustered" in log.text
    assert "no accuracy" in outputs["OUTPUT_REPORT"].read_text(encoding="utf-8")
    checked = read_table(outputs["OUTPUT_SAMPLES"])
    pairs = dict(zip(checked["predicted"], checked["cover"]))
    assert [pairs[cluster] for cluster in checked["predicted"]] == checked["cover"]
    run("predictraster", MODEL=outputs["OUTPUT_MODEL"], INPUT=scene.raster, OUTPUT=tmp_path / "map.tif")
    clusters = read_raster(tmp_path / "map.tif")
    assert np.array_equal(np.vectorize(pairs.get)(clusters), np.array(scene.names)[scene.truth - 1])


def test_numbers_from_a_single_site_are_trained_but_not_checked(nine, outputs):
    assert not run("trainrbf", **nine, **outputs, GROUP_FIELD="same")["RMSE"]
    assert read_table(outputs["OUTPUT_SAMPLES"])["predicted_effect"] == [None] * 9
    assert "nothing could be validated" in outputs["OUTPUT_REPORT"].read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"TARGET_FIELDS": ["mass_g"]}, "not both"),
        ({"CENTRES": "60, 80, 75"}, "'tail_mm', 'mass_g'"),
        ({"RADIUS": "1", "ALPHA": 2}, "either a radius"),
        ({"RADIUS": "wide"}, "must hold numbers"),
        ({"CENTRES": "60,80; 60,80", "RADIUS": "1"}, "singular"),
    ],
)
def test_settings_that_cannot_work_are_named(settings, advice):
    assert advice in refusal("trainrbf", **VIPERS, **settings)


@needs_data
def test_zinc_on_the_meuse_is_predicted_far_better_than_by_its_mean():
    inputs = {"INPUT": DATA / "meuse" / "predictors.tif", "SAMPLES": DATA / "meuse" / "meuse.shp"}
    assert run("trainrbf", **inputs, TARGET_FIELDS=["zinc"])["R2"] > 0.4
