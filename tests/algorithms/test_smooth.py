import numpy as np
import pytest
import rasterio
from qgis.core import QgsPalettedRasterRenderer, QgsRasterLayer
from qgis.PyQt.QtGui import QColor
from scipy.ndimage import median_filter

from running import refusal, run
from support import on_each_library, read_raster, write_raster

pytestmark = on_each_library


@pytest.mark.parametrize(
    ("dtype", "codes"), [("uint8", [0, 3, 7]), ("int32", [-1, 0, 270, 70_000]), ("float32", [1, 2, 9])]
)
def test_smoothing_a_foreign_map_is_scipys_median_without_seams(tmp_path, dtype, codes):
    classes = np.random.default_rng(0).choice(codes, (700, 600)).astype(dtype)
    write_raster(tmp_path / "map.tif", classes, tiled=True, blockxsize=64, blockysize=64)
    run("smooth", INPUT=tmp_path / "map.tif", FILTER=3, FILTER_SIZE=5, OUTPUT=tmp_path / "smooth.tif")
    assert np.array_equal(read_raster(tmp_path / "smooth.tif")[2:-2, 2:-2], median_filter(classes, 5)[2:-2, 2:-2])


def test_the_default_filter_does_not_depend_on_the_codes(tmp_path):
    labels, smoothed = np.random.default_rng(0).choice(4, (60, 60), p=[0.5, 0.2, 0.2, 0.1]), []
    for codes in np.array([[1, 2, 3, 4], [3, 4, 1, 2]], "uint8"):
        run("smooth", INPUT=write_raster(tmp_path / "map.tif", codes[labels]), OUTPUT=tmp_path / "smooth.tif")
        smoothed.append(np.argsort(codes)[read_raster(tmp_path / "smooth.tif") - 1])
    assert np.array_equal(*smoothed) and not np.array_equal(smoothed[0], labels)


def test_no_data_neither_spreads_nor_is_filled(tmp_path):
    write_raster(tmp_path / "map.tif", np.array([[4, 4, 4], [4, 0, 9], [4, 4, 4]], "uint8"), nodata=0)
    run("smooth", INPUT=tmp_path / "map.tif", FILTER=1, OUTPUT=tmp_path / "smooth.tif")
    assert read_raster(tmp_path / "smooth.tif", masked=True).tolist() == [[4, 4, 4], [4, None, 4], [4, 4, 4]]


def test_smoothing_later_equals_filtering_at_once_and_keeps_the_names(scene):
    paths = [scene.folder / f"{name}.tif" for name in ("raw", "later", "at_once")]
    noisy = write_raster(scene.folder / "noisy.tif", np.random.default_rng(0).permuted(scene.bands, axis=2))
    run("train", **scene.inputs, OUTPUT_MODEL=scene.folder / "model.pnn")
    run("predictraster", MODEL=scene.folder / "model.pnn", INPUT=noisy, FILTER=2, OUTPUT=paths[0])
    run("smooth", INPUT=paths[0], OUTPUT=paths[1])
    run("predictraster", MODEL=scene.folder / "model.pnn", INPUT=noisy, OUTPUT=paths[2])
    raw, later, at_once = map(read_raster, paths)
    assert np.array_equal(later, at_once) and not np.array_equal(raw, later)
    with rasterio.open(paths[1]) as smoothed, rasterio.open(paths[2]) as filtered:
        assert smoothed.tags() == filtered.tags()


def test_smoothing_keeps_the_colours_that_the_layer_was_given(tmp_path):
    layer = QgsRasterLayer(str(write_raster(tmp_path / "map.tif", np.array([[1, 1, 2, 2]], "uint8"))))
    rows = [(1, "#123456", "1"), (2, "#abcdef", "bog")]
    classes = [QgsPalettedRasterRenderer.Class(code, QColor(colour), label) for code, colour, label in rows]
    layer.setRenderer(QgsPalettedRasterRenderer(layer.dataProvider(), 1, classes))
    smoothed = QgsRasterLayer(run("smooth", INPUT=layer, OUTPUT=tmp_path / "smooth.tif")["OUTPUT"])
    assert [(row.value, row.color.name(), row.label) for row in smoothed.renderer().classes()] == rows


def test_an_even_window_and_an_image_are_refused(scene):
    output = scene.folder / "smooth.tif"
    assert "odd number" in refusal("smooth", INPUT=scene.raster, FILTER_SIZE=4, OUTPUT=output)
    assert "a class map has one" in refusal("smooth", INPUT=scene.raster, OUTPUT=output)
