"""Runs in the background, as the desktop starts them, and in long batches."""

import gc
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest
from qgis.core import QgsApplication, QgsProcessingContext, QgsProject, QgsRasterLayer, QgsVectorLayer
from qgis.PyQt.QtCore import QEvent

from pnn_classifier.core.data.tables import Table

from outcomes import cells_of, classified, expected, memory_layer, wkt
from running import Log, in_background, plain, run
from support import read_raster, write_raster

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def test_two_runs_at_once_on_the_same_project_layers_keep_to_their_own_results(scene):
    large = write_raster(scene.folder / "large.tif", np.tile(scene.bands, (1, 10, 10)))
    raster = QgsProject.instance().addMapLayer(QgsRasterLayer(str(large)))
    points, codes = [wkt("Point ({})", cell) for cell in scene.cells], np.array([[1, 2, 3], [30, 20, 10]])
    runs = []
    for own in codes:
        labels = [str(own[scene.names.index(label)]) for label in scene.labels]
        layer = QgsProject.instance().addMapLayer(memory_layer(points, labels))
        outputs = dict.fromkeys(["OUTPUT", "OUTPUT_SAMPLES", "OUTPUT_REPORT"], "TEMPORARY_OUTPUT")
        runs.append(("classify", {"INPUT": raster.id(), "SAMPLES": layer.id(), "CLASS_FIELD": "cover", **outputs}))
    for own, (results, context) in zip(codes, in_background(*runs)):
        assert np.array_equal(read_raster(results["OUTPUT"]), np.tile(own[scene.truth - 1], (10, 10)))
        checked = context.getMapLayer(results["OUTPUT_SAMPLES"])
        assert {feature["predicted"] for feature in checked.getFeatures()} == set(own.tolist())


def test_the_other_algorithms_run_in_the_background_too(scene):
    classified(scene)
    model, classmap, output = scene.folder / "model.pnn", scene.folder / "map.tif", {"OUTPUT": "TEMPORARY_OUTPUT"}
    (mapped, _), (smoothed, _), (assessed, _), (answered, _) = in_background(
        ("predictraster", {"MODEL": model, "INPUT": scene.raster, **output}),
        ("smooth", {"INPUT": classmap, **output}),
        ("assess", {"INPUT": classmap, "REFERENCE": scene.points, "CLASS_FIELD": "cover"}),
        (
            "predicttable",
            {"MODEL": model, "INPUT": scene.points, "RASTER": scene.raster, "OUTPUT": scene.folder / "a.gpkg"},
        ),
    )
    assert cells_of(mapped["OUTPUT"]) == cells_of(smoothed["OUTPUT"]) == expected(scene).map
    assert assessed["ACCURACY"] == 1 and Path(answered["OUTPUT"]).is_file()


def test_a_finished_run_lets_go_of_its_context_without_the_garbage_collector(scene):
    algorithm, context = QgsApplication.processingRegistry().createAlgorithmById("pnn:train"), QgsProcessingContext()
    gc.disable()
    try:
        assert algorithm.run(plain({**scene.inputs, "SIGMA": 1}), context, Log())[1]
        context = weakref.ref(context)
        assert context() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("fault", [{"BANDS": [9]}, {"SAMPLES": "lost.gpkg"}], ids=["in the run", "before it"])
def test_a_failed_run_lets_go_of_its_layers_and_arrays(scene, fault):
    def tables():
        gc.collect()
        return sum(type(found) is Table for found in gc.get_objects())

    algorithm, before = QgsApplication.processingRegistry().createAlgorithmById("pnn:train"), tables()
    raster = QgsRasterLayer(str(scene.raster))
    assert not algorithm.run(plain({**scene.inputs, "INPUT": raster, **fault}), QgsProcessingContext(), Log())[1]
    raster = weakref.ref(raster)
    assert (tables(), raster()) == (before, None)


def in_use():
    """Resident megabytes, open files and threads."""
    gc.collect()
    QgsApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as the desktop's event loop does
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return np.array([pages / 256, *(len(list(Path("/proc/self", kind).iterdir())) for kind in ("fd", "task"))])


@on_linux
def test_a_batch_of_fifty_takes_no_more_memory_or_open_files_than_its_first_runs(scene):
    raster = write_raster(scene.folder / "large.tif", np.tile(scene.bands, (1, 5, 5)))  # 40 kept copies would be 19 MB
    for number in range(50):
        if number == 10:
            early = in_use()
        outputs = {"OUTPUT": scene.folder / f"{number}.tif", "OUTPUT_SAMPLES": scene.folder / f"{number}.gpkg"}
        assert run("classify", **{**scene.inputs, "INPUT": raster}, SIGMA=1, **outputs)["ACCURACY"] == 1
    assert (in_use() - early <= [10, 0, 0]).all()


def test_qgis_3_and_4_are_offered_geotiff_alone(plugin):
    assert plugin.provider.supportedOutputRasterLayerExtensions() == ["tif", "tiff"]
    assert plugin.provider.supportedOutputRasterLayerFormatAndExtensions() == [("GTiff", "tif"), ("GTiff", "tiff")]


@pytest.mark.parametrize(
    ("name", "labels"), [("classify", "SAMPLES"), ("trainrbf", "SAMPLES"), ("assess", "REFERENCE")]
)
def test_a_dialog_opens_with_a_layer_of_labels_though_a_raster_could_replace_it(scene, name, labels):
    layer = QgsProject.instance().addMapLayer(QgsVectorLayer(str(scene.points), "points"))
    algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"pnn:{name}")
    assert algorithm.createCustomParametersWidget(None) is None
    assert algorithm.parameterDefinition(labels).defaultValueForGui() == layer.id()
