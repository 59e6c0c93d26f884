"""Models pass between Python and QGIS, and make the same maps in both."""

import numpy as np
import pytest

from pnn_classifier import PNN, load

from running import run
from support import ITAIPU, ITAIPU_PIXELS, point, read_raster, write_layer, write_raster


def test_python_makes_the_same_map_as_qgis_from_a_file_or_an_array(tmp_path):
    image = read_raster(ITAIPU["INPUT"])
    image[:, :30] = 0
    raster = write_raster(tmp_path / "filled.tif", image, transform=ITAIPU_PIXELS)
    run("train", **ITAIPU, BANDS=[1, 3], OUTPUT_MODEL=tmp_path / "model.pnn")
    expected = read_raster(
        run("predictraster", MODEL=tmp_path / "model.pnn", INPUT=raster, OUTPUT=tmp_path / "a.tif")["OUTPUT"]
    )
    pnn = PNN.load(tmp_path / "model.pnn")
    assert "taken as fill" in pnn.map_raster(raster, tmp_path / "b.tif")[0]
    assert np.array_equal(read_raster(tmp_path / "b.tif"), expected)
    assert np.array_equal(pnn.map_array(image), expected) and (expected[:30] == pnn.map_nodata_).all()


def test_qgis_applies_a_model_from_python(scene):
    PNN().fit([scene.bands[:, row, column] for row, column in scene.cells], scene.labels).save(
        scene.folder / "model.pnn"
    )
    run("predictraster", MODEL=scene.folder / "model.pnn", INPUT=scene.raster, OUTPUT=scene.folder / "map.tif")
    assert np.array_equal(read_raster(scene.folder / "map.tif"), scene.truth)


def test_an_array_is_mapped_with_the_no_data_value_of_training(scene):
    run("train", **scene.inputs, NODATA=-9999, OUTPUT_MODEL=scene.folder / "model.pnn")
    scene.bands[1:, 0, :5], pnn = -9999, PNN.load(scene.folder / "model.pnn")
    assert np.count_nonzero(pnn.map_array(scene.bands) == pnn.map_nodata_) == 5


def test_a_model_of_numbers_from_qgis_gives_its_values_in_python(scene):
    heights = [10.0 * scene.truth[cell] for cell in scene.cells]
    samples = write_layer(scene.folder / "heights.geojson", [point(*cell) for cell in scene.cells], height=heights)
    model, paths = scene.folder / "model.pnn", [scene.folder / name for name in ("qgis.tif", "python.tif")]
    run("trainrbf", INPUT=scene.raster, SAMPLES=samples, TARGET_FIELDS=["height"], OUTPUT_MODEL=model)
    run("predictraster", MODEL=model, INPUT=scene.raster, OUTPUT=paths[0])
    load(model).map_raster(scene.raster, paths[1])
    assert np.array_equal(*map(read_raster, paths))
    assert load(model).predict_values(scene.bands[:, 0].T)["predicted_height"] == pytest.approx(
        10 * scene.truth[0], abs=1
    )
    with pytest.raises(ValueError, match="go to output"):
        load(model).map_raster(scene.raster, paths[1], values=paths[0])
