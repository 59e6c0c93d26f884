"""What the project shows of the layers that a run has replaced."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from qgis.core import (
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsMapRendererParallelJob,
    QgsMapSettings,
    QgsProcessingContext,
    QgsProject,
    QgsRasterBandStats,
    QgsRasterLayer,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QSize

from pnn_classifier.algorithms.layers import loaded
from pnn_classifier.core.runtime import moves

from running import Log, in_background, plain, refusal, run
from support import ITAIPU, VIPERS, read_raster

pytestmark = pytest.mark.filterwarnings("ignore:.*bandStatistics")  # its successor is missing on QGIS 3.22
STARTS = [lambda name, inputs: run(name, **inputs), lambda *job: in_background(job)]


@pytest.fixture
def as_on_windows(monkeypatch):
    """A file that this process has open cannot be moved or replaced."""
    replace = os.replace

    def checked(*paths):
        if {os.path.realpath(link) for link in Path("/proc/self/fd").glob("*")} & set(map(str, paths)):
            raise PermissionError(errno.EACCES, "It is used by another process")
        replace(*paths)

    monkeypatch.setattr(os, "replace", checked)
    monkeypatch.setattr(moves, "PAUSES", ())


def drawn(layer):
    """Added to the project and drawn, for which QGIS opens further connections."""
    settings = QgsMapSettings()
    settings.setLayers([QgsProject.instance().addMapLayer(layer)])
    settings.setExtent(layer.extent())
    settings.setOutputSize(QSize(50, 50))
    job = QgsMapRendererParallelJob(settings)
    job.start()
    job.waitForFinished()
    return layer


def maximum(layer):
    """Asked for in this way, it is GDAL that works it out and saves it."""
    return layer.dataProvider().bandStatistics(1, QgsRasterBandStats.Stats.Max).maximumValue


def older_map(scene):
    """Loaded, with statistics that GDAL has yet to save."""
    layer = drawn(QgsRasterLayer(run("classify", **ITAIPU, SIGMA=1, OUTPUT=scene.folder / "map.tif")["OUTPUT"]))
    assert maximum(layer) == 4
    return layer


def while_the_main_thread_waits(name, inputs):
    algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"pnn:{name}")
    context, log = QgsProcessingContext(), Log()
    assert algorithm.prepare(plain(inputs), context, log)
    with ThreadPoolExecutor() as pool:
        pool.submit(algorithm.runPrepared, plain(inputs), context, log).result()
    algorithm.postProcess(context, log)
    QgsApplication.processEvents()


def shown(layer):
    block = layer.dataProvider().block(1, layer.extent(), layer.width(), layer.height())
    return np.frombuffer(bytes(block.data()), np.uint8).reshape(layer.height(), layer.width())


@pytest.mark.parametrize("start", STARTS)
def test_a_loaded_map_shows_its_new_pixels_and_legend(scene, start, as_on_windows):
    path = run("classify", **ITAIPU, SIGMA=1, OUTPUT=scene.folder / "map.tif")["OUTPUT"]
    layer = drawn(QgsRasterLayer(path, "my map"))
    assert np.array_equal(shown(layer), read_raster(path))
    assert maximum(layer) == 4
    start("classify", {**scene.inputs, "SIGMA": 1, "OUTPUT": path})
    assert np.array_equal(shown(layer), scene.truth)
    assert [row.label for row in layer.renderer().classes()] == list(scene.names)
    assert (layer.name(), layer.crs().authid()) == ("my map", "EPSG:32633")
    assert maximum(layer) == 3


@pytest.mark.parametrize("start", [*STARTS, while_the_main_thread_waits])
def test_the_sidecar_of_a_new_map_outlives_the_loaded_one(scene, start, monkeypatch):
    layers = [older_map(scene), drawn(QgsRasterLayer(str(scene.folder / "map.tif")))]
    if start is while_the_main_thread_waits:
        monkeypatch.setattr(loaded, "PATIENCE", 0)
    start("classify", {**scene.inputs, "SIGMA": 1, "OUTPUT": scene.folder / "map.tif"})
    assert all(np.array_equal(shown(layer), scene.truth) for layer in layers)
    assert list(map(maximum, layers)) == [3, 3]
    QgsProject.instance().clear()
    [band] = gdal.Info(str(scene.folder / "map.tif"), format="json")["bands"]
    assert band["categories"] == ["", *scene.names] and band["maximum"] == 3


def test_a_map_that_is_loaded_during_the_run_is_replaced_too(scene, as_on_windows):
    project, log = QgsProject.instance(), Log()
    path = run("classify", **ITAIPU, SIGMA=1, OUTPUT=scene.folder / "map.tif")["OUTPUT"]
    project.addMapLayer(QgsRasterLayer(str(scene.raster)))
    log.progressChanged.connect(lambda _: project.count() > 1 or project.addMapLayer(QgsRasterLayer(path, "late")))
    run("classify", log, **scene.inputs, SIGMA=1, OUTPUT=path)
    assert np.array_equal(shown(*project.mapLayersByName("late")), scene.truth)


def test_when_another_program_holds_the_map_the_layer_stays_as_it_was(scene, as_on_windows):
    layer, path = older_map(scene), scene.folder / "map.tif"
    layer.renderer().setLabel(1, "mine")
    layer.setCrs(QgsCoordinateReferenceSystem("EPSG:32722"))
    before = shown(layer).copy()
    with path.open("rb"):
        message = refusal("classify", **scene.inputs, SIGMA=1, OUTPUT=path)
    assert np.array_equal(shown(layer), before)
    assert (layer.renderer().label(1), layer.crs().authid()) == ("mine", "EPSG:32722")
    [kept] = scene.folder.glob("pnn-finished-*")
    assert str(kept) in message
    finished = QgsRasterLayer(str(kept / "map.tif"))
    assert np.array_equal(shown(finished), scene.truth)
    assert [row.label for row in finished.renderer().classes()] == list(scene.names)


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("suffix", ["shp", "geojson", "fgb"])
def test_a_loaded_layer_is_replaced_and_keeps_its_filter(scene, suffix, start, as_on_windows):
    path = run("train", **ITAIPU, SIGMA=1, OUTPUT_SAMPLES=scene.folder / f"checked.{suffix}")["OUTPUT_SAMPLES"]
    layer = drawn(QgsVectorLayer(f"{path}|subset=predicted = 'field'"))
    start("train", {**scene.inputs, "SIGMA": 1, "OUTPUT_SAMPLES": path})
    assert [feature["cover"] for feature in layer.getFeatures()] == ["field"] * 12


def test_a_table_that_is_loaded_as_delimited_text_is_replaced(scene, as_on_windows):
    path = Path(run("train", **VIPERS, OUTPUT_SAMPLES=scene.folder / "checked.csv")["OUTPUT_SAMPLES"])
    layer = drawn(QgsVectorLayer(f"{path.as_uri()}?type=csv&geomType=none", "checked", "delimitedtext"))
    run("train", **scene.inputs, SIGMA=1, OUTPUT_SAMPLES=path)
    assert [feature["cover"] for feature in layer.getFeatures()] == scene.labels


@pytest.mark.parametrize("suffix", ["gpkg", "csv", "geojson", "xlsx"])
def test_a_loaded_table_shows_its_new_rows_and_columns(scene, suffix, as_on_windows):
    path = scene.folder / f"checked.{suffix}"
    layer = QgsProject.instance().addMapLayer(
        QgsVectorLayer(run("train", **VIPERS, OUTPUT_SAMPLES=path)["OUTPUT_SAMPLES"])
    )
    assert len(list(layer.getFeatures())) == 6
    run("train", **scene.inputs, SIGMA=1, OUTPUT_SAMPLES=path)
    assert [feature["cover"] for feature in layer.getFeatures()] == scene.labels
    assert layer.featureCount() == len(scene.labels)


def test_the_other_layers_of_a_loaded_package_go_on_working_and_keep_their_edits(scene):
    path = run("train", **scene.inputs, SIGMA=1, OUTPUT_SAMPLES=scene.folder / "work.gpkg")["OUTPUT_SAMPLES"]
    layer = QgsProject.instance().addMapLayer(QgsVectorLayer(path, "first"))
    assert layer.startEditing() and layer.deleteFeature(1)
    assert "unsaved edits" in refusal("train", **VIPERS, OUTPUT_SAMPLES=path)
    second = run("train", **VIPERS, OUTPUT_SAMPLES=f"{path}|layername=second")["OUTPUT_SAMPLES"]
    assert QgsVectorLayer(second).featureCount() == 6
    assert layer.commitChanges() and layer.setSubsetString("cover = 'field'")
    assert [feature["cover"] for feature in layer.getFeatures()] == ["field"] * 11
