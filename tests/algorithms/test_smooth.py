import numpy as np
import pytest
import rasterio
from qgis.core import QgsPalettedRasterRenderer, QgsRasterLayer
from qgis.PyQt.QtGui import QColor
from scipy.ndimage import label, median_filter

from pnn_classifier.core.raster.settings import FINISHING_TAG

from running import Log, refusal, run
from support import box, on_each_library, read_raster, write_layer, write_raster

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
        tags = smoothed.tags()
        assert "3 × 3 median" in tags.pop(FINISHING_TAG) and tags == filtered.tags()


def test_smoothing_keeps_the_colours_that_the_layer_was_given(tmp_path):
    layer = QgsRasterLayer(str(write_raster(tmp_path / "map.tif", np.array([[1, 1, 2, 2]], "uint8"))))
    rows = [(1, "#123456", "1"), (2, "#abcdef", "bog")]
    classes = [QgsPalettedRasterRenderer.Class(code, QColor(colour), title) for code, colour, title in rows]
    layer.setRenderer(QgsPalettedRasterRenderer(layer.dataProvider(), 1, classes))
    assert legend_of(run("smooth", INPUT=layer, OUTPUT=tmp_path / "smooth.tif")["OUTPUT"]) == rows


def test_an_even_window_and_an_image_are_refused(scene):
    output = scene.folder / "smooth.tif"
    assert "odd number" in refusal("smooth", INPUT=scene.raster, FILTER_SIZE=4, OUTPUT=output)
    assert "a class map has one" in refusal("smooth", INPUT=scene.raster, OUTPUT=output)


def legend_of(path):
    layer = QgsRasterLayer(str(path))
    return [(row.value, row.color.name(), row.label) for row in layer.renderer().classes()]


@pytest.fixture
def speckled(scene):
    """The inputs of a map of stripes with small patches of the other covers."""
    speckle = np.random.default_rng(0).random(scene.truth.shape) < 0.4
    noisy = write_raster(scene.folder / "noisy.tif", np.where(speckle, np.roll(scene.bands, 20, axis=2), scene.bands))
    run("train", **scene.inputs, OUTPUT_MODEL=scene.folder / "model.pnn")
    return {"MODEL": scene.folder / "model.pnn", "INPUT": noisy}


def test_a_least_patch_later_equals_one_at_once_and_the_map_can_be_assessed(scene, speckled):
    raw, later, at_once = (scene.folder / f"{name}.tif" for name in ("raw", "later", "at_once"))
    run("predictraster", **speckled, OUTPUT=raw)
    run("smooth", log := Log(), INPUT=raw, FILTER=2, MIN_PATCH=30, OUTPUT=later)
    run("predictraster", **speckled, MIN_PATCH=30, OUTPUT=at_once)
    codes = read_raster(later)
    assert np.array_equal(codes, read_raster(at_once))
    assert min(np.bincount(label(codes == code)[0].ravel())[1:].min() for code in (1, 2, 3)) >= 30
    assert f"least patch: {np.count_nonzero(codes != read_raster(raw))}." in log.text and "patch: 0" not in log.text
    assert log.steps == sorted(log.steps) and legend_of(later) == legend_of(raw)
    with rasterio.open(raw) as before, rasterio.open(later) as after:
        assert before.tags().items() < after.tags().items()
    right = np.mean([codes[cell] == scene.truth[cell] for cell in scene.cells])
    assert run("assess", INPUT=later, REFERENCE=scene.points, CLASS_FIELD="cover")["ACCURACY"] == pytest.approx(right)


def test_the_least_patch_keeps_to_a_mask_and_counts_islands(scene):
    mask = write_layer(scene.folder / "mask.geojson", [box(5, 17, 6, 20), box(30, 30, 2, 2)])
    output = scene.folder / "map.tif"
    run("classify", log := Log(), **scene.inputs, MASK=mask, CROP_TO_MASK=True, MIN_PATCH=19, OUTPUT=output)
    assert read_raster(output, masked=True).compressed().tolist() == [2] * 124
    assert "least patch: 18." in log.text and "no classified neighbour: 1." in log.text


@pytest.mark.parametrize(
    "merge",
    ["field,open land,3,Open Land", "field=open land; water=open land", ["field", "open land", 3, "open land", "", ""]],
)
def test_classes_are_merged_with_no_filter_and_assessed(scene, merge):
    raw, merged = scene.folder / "raw.tif", scene.folder / "merged.tif"
    run("classify", **scene.inputs, OUTPUT=raw)
    run("smooth", INPUT=raw, FILTER=2, MERGE=merge, OUTPUT=merged)
    field, forest, _ = legend_of(raw)
    assert legend_of(merged) == [(*field[:2], "open land"), forest]
    assert np.array_equal(read_raster(merged), np.where(scene.truth == 2, 2, 1))
    reference = {"REFERENCE": scene.points, "CLASS_FIELD": "cover", "CLASS_MATCHES": "field,open land,water,1"}
    assert run("assess", INPUT=merged, **reference)["ACCURACY"] == 1


def test_classes_are_merged_before_the_least_patch(tmp_path):
    path = write_raster(tmp_path / "map.tif", np.array([[1, 1, 1, 1, 2, 2, 3, 3, 0, 4]], "uint8"), nodata=0)
    run("smooth", INPUT=path, FILTER=2, MIN_PATCH=4, MERGE=[2, 20, 3, 20], OUTPUT=tmp_path / "final.tif")
    assert read_raster(tmp_path / "final.tif").tolist() == [[1, 1, 1, 1, 20, 20, 20, 20, 0, 4]]


@pytest.mark.parametrize("merge", [["1", "", "2", ""], [[1, None], [2, None]], "1,,2,"])
def test_rows_without_a_new_class_are_not_taken_for_a_pair(tmp_path, merge):
    path = write_raster(tmp_path / "map.tif", np.array([[1, 2]], "uint8"))
    assert "row of '1' has an empty cell" in refusal("smooth", INPUT=path, MERGE=merge, OUTPUT=tmp_path / "final.tif")
