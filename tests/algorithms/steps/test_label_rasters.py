"""SAMPLES_RASTER."""

import numpy as np
import pytest
import rasterio
from qgis.core import QgsPalettedRasterRenderer, QgsProject, QgsRasterLayer, QgsRasterRange
from qgis.PyQt.QtGui import QColor
from rasterio.transform import Affine
from rasterio.vrt import WarpedVRT

from pnn_classifier.core.model.file import load_model
from pnn_classifier.core.raster.categories import Category, write_categories

from outcomes import classified, refused
from running import Log, qgis_process, read_table, refusal, run
from support import DATA, TRANSFORM, Landscape, box, needs_data, on_each_library, read_raster, write_layer, write_raster

PLOTS = [(row, column, 4, 6) for row in (2, 17, 30) for column in (5, 27, 46)]


def by_raster(labels):
    return {"SAMPLES": None, "CLASS_FIELD": None, "SAMPLES_RASTER": labels}


def written(scene, labels, **profile):
    return write_raster(scene.folder / "labels.tif", np.asarray(labels, profile.pop("dtype", "uint8")), **profile)


def plots(scene):
    labels = np.zeros_like(scene.truth)
    for row, column, height, width in PLOTS:
        labels[row : row + height, column : column + width] = scene.truth[row, column]
    return labels


def legend(scene):
    classes = load_model(scene.folder / "model.pnn").classes
    return list(zip(classes.codes, classes.titles, classes.colours))


@pytest.mark.parametrize("cap", [0, 20])
def test_a_raster_of_polygons_gives_what_the_polygons_give(scene, cap):
    codes = [scene.truth[row, column] for row, column, *_ in PLOTS]
    layer = write_layer(scene.folder / "plots.geojson", [box(*plot) for plot in PLOTS], cover=codes)
    expected = classified(scene, SAMPLES=layer, MAX_SAMPLES=cap)
    table = scene.folder / "samples.gpkg"
    found = classified(scene, **by_raster(written(scene, plots(scene))), MAX_SAMPLES=cap, OUTPUT_SAMPLES=table)
    assert found == expected and found.accuracy == expected.accuracy
    assert "taken to mean no label: '0'" in found.log and "weighted" not in found.log
    columns = read_table(table)
    assert len(set(columns["patch"])) == len(PLOTS) and columns["class"] == columns["predicted"]


def test_a_patch_is_held_out_whole(scene):
    """Each has a spectrum of its own, which tells nothing of its class."""
    random, patches = np.random.default_rng(0), np.arange(48).reshape(6, 8).repeat(30, 0).repeat(30, 1)
    image = (random.normal(size=(4, 48))[:, patches] + random.normal(0, 0.01, (4, 180, 240))).astype("float32")
    labels = (1 + patches % 2) * (np.indices(patches.shape) % 30 < 25).all(axis=0)
    inputs = {"INPUT": write_raster(scene.folder / "a.tif", image), "SAMPLES_RASTER": written(scene, labels)}
    assert run("validate", **inputs, SIGMA=0.1)["ACCURACY"] < 0.7


def test_a_class_of_one_huge_patch_is_validated_in_blocks(scene):
    table = scene.folder / "samples.gpkg"
    found = classified(scene, **by_raster(written(scene, scene.truth)), OUTPUT_SAMPLES=table)
    assert found.map == scene.truth.tolist() and "each of which is one observation: 3." in found.log
    assert set(read_table(table)["status"]) == {"right"}


def test_the_accuracy_is_that_of_the_new_map_though_the_cap_favours_rare_classes(tmp_path):
    land, report = Landscape(tmp_path, contrast=1, shares=(0.8, 0.1, 0.1)), tmp_path / "report.html"
    outputs = {"OUTPUT": tmp_path / "map.tif", "OUTPUT_SAMPLES": tmp_path / "a.gpkg", "OUTPUT_REPORT": report}
    old = write_raster(tmp_path / "old.tif", land.truth.astype("uint8"), nodata=0)
    results = run("classify", INPUT=land.raster, SAMPLES_RASTER=old, CONTEXT=1, FILTER=2, MAX_SAMPLES=400, **outputs)
    truly = (read_raster(outputs["OUTPUT"]) == land.truth)[land.valid].mean()
    unweighted = np.mean(np.array(read_table(outputs["OUTPUT_SAMPLES"])["status"]) == "right")
    assert abs(results["ACCURACY"] - truly) < 0.04 < abs(unweighted - truly)
    assert "as much as the area" in report.read_text(encoding="utf-8")


@needs_data
def test_the_accuracy_is_honest_on_a_real_map(tmp_path):
    image, truth = (DATA / "nc_landsat7" / name for name in ("landsat7_2000.tif", "truth.tif"))
    reported = run("classify", INPUT=image, SAMPLES_RASTER=truth, OUTPUT=tmp_path / "map.tif")["ACCURACY"]
    found = read_raster(tmp_path / "map.tif", masked=True)
    assert reported == pytest.approx((found == read_raster(truth)).mean(), abs=0.06)


@on_each_library
@pytest.mark.parametrize("grid", ["finer", "coarser", "a part", "wider", "in degrees", "unreferenced"])
def test_any_grid_serves(scene, grid):
    truth, path = scene.truth, scene.folder / "degrees.tif"
    labels, profile = {
        "finer": (truth.repeat(3, 0).repeat(3, 1), {"transform": TRANSFORM * Affine.scale(1 / 3)}),
        "coarser": (truth[::4, ::4], {"transform": TRANSFORM * Affine.scale(4)}),
        "a part": (truth[7:, 9:50], {"transform": TRANSFORM * Affine.translation(9, 7)}),
        "wider": (np.pad(truth, 9, constant_values=7), {"transform": TRANSFORM * Affine.translation(-9, -9)}),
        "in degrees": (plots(scene), {"nodata": 0}),
        "unreferenced": (truth, {"transform": None, "crs": None}),
    }[grid]
    labels = written(scene, labels, **profile)
    if grid == "in degrees":
        with rasterio.open(labels) as source, WarpedVRT(source, crs="EPSG:4326") as warped:
            labels = write_raster(path, warped.read(), crs=warped.crs, transform=warped.transform, nodata=0)
    found = classified(scene, **by_raster(labels))
    assert found.map == truth.tolist() and found.accuracy == 1 and list(found.classes) == [1, 2, 3]


@pytest.mark.parametrize(
    ("codes", "profile", "settings", "classes"),
    [
        ((0, 1, 2), {}, {}, [1, 2]),
        ((0, 1, 1), {}, {}, [0, 1]),
        ((0, 255, 255), {}, {}, [0, 255]),
        ((0, 1, 255), {}, {}, [0, 1]),
        ((0, 1, 2), {"nodata": 9}, {}, [0, 1, 2]),
        ((0, 1, 2), {}, {"NO_LABEL": -1}, [0, 1, 2]),
        ((0, 1, 2), {}, {"NO_LABEL": 2}, [0, 1]),
        ((-9999, 0, 300), {"dtype": "float32"}, {}, [0, 300]),
    ],
)
def test_which_values_are_no_label(scene, codes, profile, settings, classes):
    labels = written(scene, np.take(codes, scene.truth - 1), **profile)
    assert list(classified(scene, **by_raster(labels), **settings).classes) == classes


def test_an_old_map_of_ours_hands_on_its_names_and_colours(scene):
    expected, old = classified(scene), scene.folder / "old.tif"
    colours = rasterio.open((scene.folder / "map.tif").rename(old)).colormap(1)
    found = classified(scene, **by_raster(old))
    assert (found.classes, found.map) == (expected.classes, expected.map)
    assert rasterio.open(scene.folder / "map.tif").colormap(1) == colours


def test_its_codes_stay_where_the_new_image_lacks_a_class(scene):
    classified(scene)
    image = write_raster(
        scene.folder / "east.tif", scene.bands[..., 20:], transform=TRANSFORM * Affine.translation(20, 0)
    )
    found = classified(scene, **by_raster((scene.folder / "map.tif").rename(scene.folder / "old.tif")), INPUT=image)
    assert (found.classes, found.map) == ({2: "forest", 3: "water"}, scene.truth[:, 20:].tolist())


def test_names_and_colours_come_from_an_attribute_table(scene):
    labels = written(scene, np.take([0, 20, 30], scene.truth - 1))
    write_categories(
        labels,
        [Category(0, "sand", (1, 2, 3)), Category(20, "<fen>", (4, 5, 6)), Category(30, "Unclassified", (0, 0, 0))],
    )
    classified(scene, **by_raster(labels))
    assert legend(scene) == [(0, "sand", "#010203"), (20, "<fen>", "#040506")]


def test_colours_come_from_a_palette(scene):
    with rasterio.open(labels := written(scene, scene.truth), "r+") as dataset:
        dataset.write_colormap(1, {code: (code, 0, 0) for code in (1, 2, 3)})
    classified(scene, **by_raster(labels))
    assert legend(scene) == [(code, str(code), f"#0{code}0000") for code in (1, 2, 3)]


@pytest.mark.parametrize("by_path", [False, True])
def test_the_style_and_the_no_data_of_a_layer_apply(scene, by_path):
    layer = QgsRasterLayer(str(labels := written(scene, scene.truth)))
    rows = [(1, "rye", "#aa0000"), (2, "oak", "#00bb00")]
    classes = [QgsPalettedRasterRenderer.Class(code, QColor(colour), title) for code, title, colour in rows]
    layer.setRenderer(QgsPalettedRasterRenderer(layer.dataProvider(), 1, classes))
    layer.dataProvider().setUserNoDataValue(1, [QgsRasterRange(3, 3)])
    layer.saveNamedStyle(str(labels.with_suffix(".qml")))
    classified(scene, **by_raster(labels if by_path else QgsProject.instance().addMapLayer(layer).id()))
    assert legend(scene)[: 2 if by_path else None] == rows  # a style file holds no no-data


@pytest.mark.parametrize(
    ("labels", "profile", "message"),
    [
        (lambda scene: scene.bands[2], {"dtype": "int16"}, "holds measurements"),
        (lambda scene: scene.bands[2] % 60, {}, "holds measurements"),
        (lambda scene: scene.truth / 2, {"dtype": "float32"}, "holds fractions"),
        (lambda scene: scene.bands[:3] % 3, {}, "has 3 bands"),
        (lambda scene: scene.truth * 0 + 5, {}, "All samples are of one class"),
        (lambda scene: scene.truth * 0, {"nodata": 0}, "has no class anywhere"),
        (lambda scene: scene.truth, {"crs": "EPSG:32634"}, "has no class anywhere"),
        (lambda scene: scene.truth[1:], {"crs": None, "transform": None}, "must be of one size"),
    ],
)
def test_what_cannot_be_labels_is_refused(scene, labels, profile, message):
    assert message in refused(scene, **by_raster(written(scene, labels(scene), **profile)))


def test_parameters_that_do_not_go_together_are_refused(scene):
    labels = written(scene, scene.truth)
    assert "either SAMPLES or SAMPLES_RASTER" in refused(scene, SAMPLES_RASTER=labels)
    assert "(SAMPLES) or a raster of classes" in refused(scene, SAMPLES=None)
    assert "(CLASS_FIELD)" in refused(scene, CLASS_FIELD=None)
    assert "has no fields" in refused(scene, **by_raster(labels), GROUP_FIELD="site")
    assert "has no fields" in refusal("trainrbf", INPUT=scene.raster, SAMPLES_RASTER=labels, TARGET_FIELDS=["a"])
    assert "(INPUT)" in refusal("train", SAMPLES_RASTER=labels)
    assert "also an input" in refused(scene, **by_raster(labels), OUTPUT=labels)


@pytest.mark.parametrize(
    "name",
    [
        *("train", "validate", "trainrbf", "trainperceptron", "trainportrait", "trainfuzzy"),
        *("comparesigma", "comparemodels", "selectfeatures", "reduce"),
    ],
)
def test_every_algorithm_with_samples_takes_it(scene, name):
    labels, report = written(scene, np.minimum(scene.truth, 2)), scene.folder / "report.html"
    more = {"FAVOURABLE": "1"} if name == "trainportrait" else {}
    results = run(name, INPUT=scene.raster, SAMPLES_RASTER=labels, MAX_SAMPLES=40, OUTPUT_REPORT=report, **more)
    assert results["BEST_SIGMA"] > 0 if name == "comparesigma" else results["ACCURACY"] > 0.9
    assert "labels" in report.read_text(encoding="utf-8")


def test_the_table_of_components_has_a_row_for_each_sample(scene):
    table = scene.folder / "components.gpkg"
    run("reduce", INPUT=scene.raster, SAMPLES_RASTER=written(scene, scene.truth), MAX_SAMPLES=30, OUTPUT_TABLE=table)
    columns = read_table(table)
    assert np.bincount(columns["class"]).tolist() == [0, 30, 30, 30] and None not in list(columns.values())[-1]


def test_a_test_layer_and_a_buffer_go_with_it(scene):
    classified(scene)
    inputs, log = {"INPUT": scene.raster, "SAMPLES_RASTER": scene.folder / "map.tif", "MAX_SAMPLES": 50}, Log()
    assert run("trainfuzzy", **inputs, TEST_SAMPLES=scene.points, CLASS_FIELD="cover")["TEST_ACCURACY"] > 0.9
    assert run("validate", log, **inputs, VALIDATION=1, BUFFER=50, CLASS_FIELD="cover")["ACCURACY"] == 1
    assert "CLASS_FIELD was not used" in log.text


def test_it_runs_from_the_command_line(scene):
    inputs = {"INPUT": scene.raster, "SAMPLES_RASTER": written(scene, plots(scene)), "OUTPUT": scene.folder / "a.tif"}
    assert np.array_equal(read_raster(qgis_process("pnn:classify", **inputs)["OUTPUT"]), scene.truth)
