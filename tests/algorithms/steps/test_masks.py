"""MASK_RASTER, INVERT_MASK and CROP_TO_MASK."""

import numpy as np
import pytest
import rasterio
from rasterio.transform import Affine

from outcomes import classified, expected, refused
from running import Log, read_table, run
from support import TRANSFORM, Landscape, box, on_each_library, read_raster, write_layer, write_raster

AREA = np.s_[8:28, 12:48]
INSIDE = np.zeros((40, 60), bool)
INSIDE[AREA] = True


def mask_raster(scene, values, name="mask.tif", **profile):
    return write_raster(scene.folder / name, np.asarray(values, "uint16"), **profile)


def polygon(scene, *cells):
    return write_layer(scene.folder / "mask.geojson", [box(*cells)], number=[1])


@on_each_library
@pytest.mark.parametrize(
    ("values", "profile"),
    [
        (INSIDE * 7, {}),
        (np.where(INSIDE, 1, 255), {"nodata": 255}),
        (INSIDE[::4, ::4], {"transform": TRANSFORM * Affine.scale(4)}),
        (INSIDE[AREA], {"transform": TRANSFORM * Affine.translation(12, 8)}),
        (INSIDE, {"transform": None, "crs": None}),
    ],
)
def test_what_is_neither_zero_nor_no_data_is_mapped(scene, values, profile):
    assert classified(scene, MASK_RASTER=mask_raster(scene, values, **profile)) == expected(scene, hole=~INSIDE)


@pytest.mark.parametrize("kind", ["polygons", "raster", "0 as no-data", "named after its source"])
def test_an_inverted_mask_hides_pixels_and_samples(scene, kind):
    name, nodata = "fmask.tif" if "named" in kind else "clouds.tif", 0 if "0" in kind else None
    mask = {"MASK_RASTER": mask_raster(scene, INSIDE, name, nodata=nodata)}
    found = classified(
        scene, **{"MASK": polygon(scene, 8, 12, 20, 36)} if kind == "polygons" else mask, INVERT_MASK=True
    )
    assert found == expected(scene, [cell for cell in scene.cells if not INSIDE[cell]], hole=INSIDE)
    assert "the mask hides their pixel: 12." in found.log


@pytest.mark.parametrize("inverted", [False, True])
@pytest.mark.parametrize(("name", "clear", "cloud"), [("T33_SCL_20m.tif", 4, 9), ("LE07_fmask.tif", 0, 4)])
def test_a_quality_band_hides_its_clouds(scene, name, clear, cloud, inverted):
    mask = mask_raster(scene, np.where(INSIDE, cloud, clear), name)
    found = classified(scene, MASK_RASTER=mask, INVERT_MASK=inverted)
    assert found.map == expected(scene, hole=INSIDE).map and "read as the quality band" in found.log


def test_the_cap_is_filled_from_what_a_label_raster_has_beside_the_clouds(scene):
    labels = {"SAMPLES": None, "CLASS_FIELD": None, "SAMPLES_RASTER": mask_raster(scene, scene.truth, "old.tif")}
    found = classified(scene, **labels, MASK_RASTER=mask_raster(scene, INSIDE), INVERT_MASK=True, MAX_SAMPLES=50)
    assert len(found.samples) == 150 and f"hides their pixel: {INSIDE.sum()}." in found.log
    clouds = mask_raster(scene, scene.truth[:20], "clouds.tif")
    labels["SAMPLES_RASTER"] = mask_raster(scene, scene.truth[:10], "old.tif")
    assert "The mask hides all" in refused(scene, **labels, MASK_RASTER=clouds, INVERT_MASK=True)


def test_a_quality_band_is_found_in_a_stack(scene):
    mask = mask_raster(scene, [scene.bands[0], INSIDE * 1024], names=["B2", "QA60"])
    assert classified(scene, MASK_RASTER=mask).map == expected(scene, hole=INSIDE).map


def test_what_cannot_be_a_mask_is_refused(scene):
    assert "has 4 bands" in refused(scene, MASK_RASTER=scene.raster)
    assert "No valid pixel lies inside" in refused(scene, MASK_RASTER=mask_raster(scene, INSIDE * 0))
    assert "No valid pixel lies inside" in refused(scene, MASK_RASTER=mask_raster(scene, INSIDE, crs="EPSG:32634"))
    mask = mask_raster(scene, INSIDE)
    assert "either MASK or MASK_RASTER" in refused(scene, MASK_RASTER=mask, MASK=polygon(scene, 0, 0, 5, 5))
    assert "also an input" in refused(scene, MASK_RASTER=mask, OUTPUT=mask)


def test_cropping_without_a_mask_is_noted(scene):
    found = classified(scene, CROP_TO_MASK=True)
    assert found == expected(scene) and "CROP_TO_MASK was not used" in found.log


@on_each_library
@pytest.mark.parametrize("kind", ["MASK", "MASK_RASTER"])
def test_cropped_outputs_are_the_same_window_of_the_whole_ones(tmp_path, kind):
    land, log = Landscape(tmp_path, tiled=True, blockxsize=64, blockysize=64), Log()
    model = run("train", log, **land.inputs(land.middles()), OUTPUT_MODEL=tmp_path / "a.pnn")["OUTPUT_MODEL"]
    assert "surroundings help" in log.text
    window, marks = np.s_[..., 37:260, 21:290], np.zeros_like(land.truth)
    marks[window] = 1
    marks[50:90, 50:90] = 0
    mask = polygon(land, 37, 21, 223, 269) if kind == "MASK" else mask_raster(land, marks)
    names = ["OUTPUT", "OUTPUT_CONFIDENCE", "OUTPUT_PROBABILITIES", "OUTPUT_NOVELTY"]
    for crop in (False, True):
        outputs = {name: tmp_path / f"{name}_{crop}.tif" for name in names}
        run("predictraster", MODEL=model, INPUT=land.raster, **{kind: mask}, CROP_TO_MASK=crop, **outputs)
    for name, path in outputs.items():
        np.testing.assert_allclose(read_raster(path), read_raster(tmp_path / f"{name}_False.tif")[window], atol=1e-4)
        assert rasterio.open(path).transform == TRANSFORM * Affine.translation(21, 37)


def test_the_maps_of_a_comparison_are_cropped(scene):
    outputs = {"OUTPUT_FOLDER": scene.folder / "maps", "OUTPUT_REPORT": scene.folder / "a.html"}
    run(
        "comparesigma",
        **scene.inputs,
        SIGMAS="0.5",
        MASK_RASTER=mask_raster(scene, INSIDE),
        CROP_TO_MASK=True,
        **outputs,
    )
    assert np.array_equal(read_raster(scene.folder / "maps" / "sigma_0.5.tif"), scene.truth[AREA])


@pytest.mark.parametrize("kind", ["layer", "raster"])
def test_a_cropped_map_still_knows_its_training_data(scene, kind):
    labels, log = mask_raster(scene, scene.truth, "labels.tif"), Log()
    samples = {"SAMPLES": None, "CLASS_FIELD": None, "SAMPLES_RASTER": labels} if kind == "raster" else {}
    reference = {"REFERENCE_RASTER": labels} if samples else {"REFERENCE": scene.points, "CLASS_FIELD": "cover"}
    classified(scene, **samples, MASK_RASTER=mask_raster(scene, INSIDE), CROP_TO_MASK=True)
    smoothed = run("smooth", INPUT=scene.folder / "map.tif", OUTPUT=scene.folder / "smooth.tif")["OUTPUT"]
    results = run("assess", log, INPUT=smoothed, **reference, OUTPUT_DISAGREEMENT=scene.folder / "a.tif")
    assert (results["ACCURACY"], results["SAMPLE_COUNT"]) == (1, INSIDE.sum() if samples else 12)
    assert "This is no assessment" in log.text and read_raster(scene.folder / "a.tif").shape == (20, 36)


def test_suggestions_keep_to_the_mask(scene):
    classified(scene)
    table, mask = scene.folder / "points.csv", mask_raster(scene, scene.truth != 2)
    inputs = {"MODEL": scene.folder / "model.pnn", "INPUT": scene.raster, "MASK_RASTER": mask, "INVERT_MASK": True}
    run("suggestsamples", **inputs, COUNT=5, OUTPUT=table)
    assert read_table(table)["predicted"] == ["forest"] * 5
