"""The main job: from a raster and labels to a checked, filtered and styled map."""

import re

import numpy as np
import pytest
import rasterio
from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsMarkerSymbol,
    QgsProcessingContext,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsProject,
    QgsRasterLayer,
    QgsRendererCategory,
    QgsVectorLayer,
)
from scipy.ndimage import median_filter, minimum_filter
from scipy.special import softmax

from pnn_classifier.core.model.file import load_model
from pnn_classifier.core.raster import stack

from oracle import doubted, filled, map_scores
from running import Log, plain, qgis_process, refusal, run
from sets import DATA, SCENES
from support import ITAIPU, box, needs_data, on_each_library, point, read_raster, write_layer, write_raster

pytestmark = on_each_library


def legend(path):
    layer = QgsRasterLayer(str(path))
    return {int(row.value): row.label for row in layer.renderer().classes()}


def test_four_parameters_make_a_checked_map_through_qgis_process(scene):
    results = qgis_process("pnn:classify", **scene.inputs, OUTPUT=scene.folder / "map.tif")
    assert np.array_equal(read_raster(results["OUTPUT"]), scene.truth)
    assert (results["ACCURACY"], results["KAPPA"], results["SAMPLE_COUNT"]) == (1, 1, 36)
    assert results["SIGMA_USED"] > 0


def test_the_map_is_a_tiled_compressed_geotiff_on_the_same_grid_with_a_named_legend(scene):
    path = run("classify", **scene.inputs, OUTPUT=scene.folder / "map.tif")["OUTPUT"]
    with rasterio.open(path) as made, rasterio.open(scene.raster) as given:
        assert (made.crs, made.transform, made.shape) == (given.crs, given.transform, given.shape)
        assert (made.block_shapes, made.profile["compress"]) == ([(256, 256)], "deflate")
    assert legend(path) == {1: "field", 2: "forest", 3: "water"}


def test_the_map_takes_the_names_and_colours_of_a_categorised_label_layer(scene):
    points = QgsVectorLayer(str(scene.points))
    categories = [
        QgsRendererCategory(name, QgsMarkerSymbol.createSimple({"color": colour}), title)
        for name, title, colour in [("water", "Lakes", "#000080"), ("forest", "Old spruce", "#004000")]
    ]
    points.setRenderer(QgsCategorizedSymbolRenderer("cover", categories))
    layer = QgsRasterLayer(
        run("classify", **{**scene.inputs, "SAMPLES": points}, OUTPUT=scene.folder / "map.tif")["OUTPUT"]
    )
    rows = [(row.label, row.color.name()) for row in layer.renderer().classes()]
    assert rows[1:] == [("Old spruce", "#004000"), ("Lakes", "#000080")] and rows[0][0] == "field"


def test_a_temporary_map_is_styled_as_it_loads_into_the_project(scene, plugin):
    output, context = (
        QgsProcessingOutputLayerDefinition("TEMPORARY_OUTPUT", QgsProject.instance()),
        QgsProcessingContext(),
    )
    results, _ = plugin.provider.algorithm("classify").run(plain({**scene.inputs, "OUTPUT": output}), context, Log())
    layer = QgsProcessingUtils.mapLayerFromString(results["OUTPUT"], context)
    context.layerToLoadOnCompletionDetails(results["OUTPUT"]).postProcessor().postProcessLayer(layer, context, Log())
    assert [row.label for row in layer.renderer().classes()] == list(scene.names)


def test_outputs_that_a_batch_leaves_empty_are_not_made_or_loaded(scene, plugin):
    names = {"OUTPUT": str(scene.folder / "map.tif"), "OUTPUT_CONFIDENCE": "", "OUTPUT_SAMPLES": ""}
    outputs = {name: QgsProcessingOutputLayerDefinition(path, QgsProject.instance()) for name, path in names.items()}
    context = QgsProcessingContext()
    assert plugin.provider.algorithm("classify").run(plain({**scene.inputs, **outputs}), context, Log())[1]
    assert list(context.layersToLoadOnCompletion()) == [names["OUTPUT"]]


def test_the_report_works_offline_and_gives_a_verdict(scene):
    run("classify", **scene.inputs, OUTPUT=scene.folder / "map.tif", OUTPUT_REPORT=scene.folder / "report.html")
    page = (scene.folder / "report.html").read_text(encoding="utf-8")
    assert not re.search(r"(src|href)=.?(https?:)?//|<script", page) and len(page) < 100_000
    assert all(text in page for text in ("0.90", "forest", "Kappa", "data:image/png", "<svg"))
    assert str(scene.folder) not in page


def assert_formula(folder, inputs, most):
    """Every pixel of the map, or `most` of them."""
    paths = {name: folder / f"{name}.tif" for name in ("raw", "median", "shares", "again")}
    run("classify", **inputs, MAX_SAMPLES=100, FILTER=2, OUTPUT=paths["raw"], OUTPUT_MODEL=folder / "model.pnn")
    applied = {"MODEL": folder / "model.pnn", "INPUT": inputs["INPUT"]}
    run("predictraster", **applied, FILTER=3, OUTPUT=paths["median"])
    run("predictraster", **applied, FILTER=2, OUTPUT=paths["again"], OUTPUT_PROBABILITIES=paths["shares"])
    model, raw = load_model(folder / "model.pnn"), read_raster(paths["raw"], masked=True)
    image = read_raster(inputs["INPUT"], masked=True)[list(model.predictors.bands)]
    # The collar of a picture is a pure colour, which its no-data tag touches in one band.
    is_fill = np.ma.getmaskarray(image).any(axis=0) if image.itemsize == 1 else ~image.data.any(axis=0)
    image = image.astype(float).filled(np.nan)
    valid = (np.isnan(image).mean(axis=0) < 0.5) & ~is_fill  # these scenes lack a band or two, or most
    assert np.array_equal(~np.ma.getmaskarray(raw), valid)
    assert np.array_equal(read_raster(paths["again"]), raw.data)

    some = slice(None, None, valid.sum() // most + 1)
    scores = map_scores(folder / "model.pnn", image, valid, some)
    assert np.array_equal(raw.data[valid][some], np.array(model.classes.codes)[scores.argmax(axis=1)])
    shares = doubted(softmax(scores, axis=1), filled(folder / "model.pnn", image[:, valid].T[some])[1])
    assert np.abs(read_raster(paths["shares"])[:, valid].T[some] - shares).max() < 1e-4
    complete = minimum_filter(valid, 3, mode="constant")
    assert np.array_equal(read_raster(paths["median"])[complete], median_filter(raw.data, 3)[complete])


def test_the_map_of_the_sample_data_is_the_formula_and_scipys_median(tmp_path):
    assert_formula(tmp_path, ITAIPU, 50_000)


@needs_data
@pytest.mark.parametrize("name", ["gewata", "nc points", "leipzig", "historical map", "enmap"])
def test_the_maps_of_real_scenes_are_the_formula_and_scipys_median(tmp_path, name):
    raster, labels, field = SCENES[name]
    assert_formula(tmp_path, {"INPUT": DATA / raster, "SAMPLES": DATA / labels, "CLASS_FIELD": field}, 40_000)


def test_block_size_and_threads_do_not_change_the_map(tmp_path, monkeypatch):
    run("classify", **ITAIPU, FILTER_SIZE=5, OUTPUT=tmp_path / "usual.tif", OUTPUT_MODEL=tmp_path / "model.pnn")
    monkeypatch.setattr(stack, "WINDOW_PIXELS", 3000)
    monkeypatch.setattr(stack, "core_count", lambda: 5)
    log = Log()
    run(
        "predictraster",
        log,
        MODEL=tmp_path / "model.pnn",
        INPUT=ITAIPU["INPUT"],
        FILTER_SIZE=5,
        OUTPUT=tmp_path / "small.tif",
    )
    assert np.array_equal(read_raster(tmp_path / "usual.tif"), read_raster(tmp_path / "small.tif"))
    assert log.steps == sorted(log.steps) and log.steps[-1] == 100 and np.diff(log.steps).max() < 30


def test_the_same_inputs_give_the_same_files(tmp_path):
    for name in "ab":
        run(
            "classify", **ITAIPU, MAX_SAMPLES=20, OUTPUT=tmp_path / f"{name}.tif", OUTPUT_MODEL=tmp_path / f"{name}.pnn"
        )
    for kind in ("tif", "pnn"):
        assert (tmp_path / f"a.{kind}").read_bytes() == (tmp_path / f"b.{kind}").read_bytes()


def test_named_bands_may_come_in_another_order_but_not_be_others(scene):
    applied = {"MODEL": scene.folder / "model.pnn", "OUTPUT": scene.folder / "map.tif"}
    run("train", **scene.inputs, OUTPUT_MODEL=applied["MODEL"])
    turned = write_raster(scene.folder / "turned.tif", scene.bands[::-1], ["SWIR", "nir", "red", "blue"])
    assert np.array_equal(read_raster(run("predictraster", **applied, INPUT=turned)["OUTPUT"]), scene.truth)
    other = write_raster(scene.folder / "other.tif", scene.bands, ["blue", "red", "nir", "thermal"])
    assert "The model needs 'swir'" in refusal("predictraster", **applied, INPUT=other)


@pytest.fixture
def cloudy(scene):
    """The parameters that map the scene with a cloud over its first two rows, which no sample lies under."""
    scene.bands[:, :2] = 6000
    write_raster(scene.raster, scene.bands)
    return {**scene.inputs, "OUTPUT": scene.folder / "map.tif"}


def test_a_cloud_gets_a_confident_class_but_shows_as_novel(scene, cloudy):
    run("classify", **cloudy, OUTPUT_CONFIDENCE=scene.folder / "sure.tif", OUTPUT_NOVELTY=scene.folder / "novel.tif")
    confidence, novelty = read_raster(scene.folder / "sure.tif"), read_raster(scene.folder / "novel.tif")
    assert confidence[:2].min() > 0.99 and novelty[:2].min() > 10
    assert np.mean(novelty[2:] <= 1) > 0.9


def test_novel_pixels_can_be_left_unclassified(cloudy):
    run("classify", **cloudy, REJECT_NOVEL=True)
    classes = read_raster(cloudy["OUTPUT"], masked=True)
    assert classes.count() == classes.size
    assert {legend(cloudy["OUTPUT"])[code] for code in classes[:2].ravel().tolist()} == {"unclassified"}


def test_pixels_below_the_least_confidence_are_unclassified(tmp_path):
    outputs = {name: tmp_path / f"{name}.tif" for name in ("OUTPUT", "OUTPUT_CONFIDENCE", "OUTPUT_PROBABILITIES")}
    run("classify", **ITAIPU, SIGMA=0.3, MIN_CONFIDENCE=0.8, **outputs)
    classes, confidence, shares = map(read_raster, outputs.values())
    clear = np.abs(confidence - 0.8) > 1e-4
    assert np.array_equal((classes == 254)[clear], (confidence < 0.8)[clear]) and (classes == 254).any()
    assert np.array_equal(confidence, shares.max(axis=0))
    with rasterio.open(outputs["OUTPUT_PROBABILITIES"]) as dataset:
        assert [*dataset.descriptions, "unclassified"] == list(legend(outputs["OUTPUT"]).values())


def test_a_mask_limits_the_map(scene):
    mask = write_layer(scene.folder / "mask.geojson", [box(5, 10, 20, 30)], name=["reserve"])
    expected = np.zeros_like(scene.truth)
    expected[5:25, 10:40] = scene.truth[5:25, 10:40]
    run("classify", **scene.inputs, MASK=mask, OUTPUT=scene.folder / "map.tif")
    assert np.array_equal(read_raster(scene.folder / "map.tif", masked=True).filled(0), expected)
    write_layer(mask, [box(500, 500, 2, 2)], name=["elsewhere"])
    assert "inside the mask" in refusal("classify", **scene.inputs, MASK=mask, OUTPUT=scene.folder / "map.tif")


def test_bands_with_dated_names_can_be_matched_by_order(scene):
    applied = {"MODEL": scene.folder / "model.pnn", "OUTPUT": scene.folder / "map.tif"}
    run("train", **scene.inputs, OUTPUT_MODEL=applied["MODEL"])
    later = write_raster(scene.folder / "later.tif", scene.bands, [f"B{band}_2021" for band in range(4)])
    assert np.array_equal(
        read_raster(run("predictraster", **applied, INPUT=later, BY_ORDER=True)["OUTPUT"]), scene.truth
    )
    fewer = write_raster(scene.folder / "fewer.tif", scene.bands[:3])
    assert "The bands differ" in refusal("predictraster", **applied, INPUT=fewer, BY_ORDER=True)


def test_a_model_of_numbers_leaves_novel_pixels_empty(scene, cloudy):
    write_layer(scene.points, [point(*cell) for cell in scene.cells], cover=[len(name) for name in scene.labels])
    run(
        "trainrbf",
        INPUT=scene.raster,
        SAMPLES=scene.points,
        TARGET_FIELDS=["cover"],
        OUTPUT_MODEL=scene.folder / "model.pnn",
    )
    run(
        "predictraster",
        MODEL=scene.folder / "model.pnn",
        INPUT=scene.raster,
        REJECT_NOVEL=True,
        OUTPUT=cloudy["OUTPUT"],
    )
    empty = np.isnan(read_raster(cloudy["OUTPUT"])[0])
    assert empty[:2].all() and empty[2:].mean() < 0.1
