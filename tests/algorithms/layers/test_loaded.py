"""What the project shows of the layers that a run has replaced."""

import numpy as np
import pytest
from qgis.core import (
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
)

from running import in_background, refusal, run
from support import ITAIPU, VIPERS, read_raster


def shown(layer):
    block = layer.dataProvider().block(1, layer.extent(), layer.width(), layer.height())
    return np.frombuffer(bytes(block.data()), np.uint8).reshape(layer.height(), layer.width())


@pytest.mark.parametrize("start", [lambda name, inputs: run(name, **inputs), lambda *job: in_background(job)])
def test_a_loaded_map_shows_its_new_pixels_and_legend(scene, start):
    path = run("classify", **ITAIPU, SIGMA=1, OUTPUT=scene.folder / "map.tif")["OUTPUT"]
    layer = QgsProject.instance().addMapLayer(QgsRasterLayer(path, "my map"))
    assert np.array_equal(shown(layer), read_raster(path))
    assert layer.dataProvider().bandStatistics(1).maximumValue == 4
    start("classify", {**scene.inputs, "SIGMA": 1, "OUTPUT": path})
    assert np.array_equal(shown(layer), scene.truth)
    assert [row.label for row in layer.renderer().classes()] == list(scene.names)
    assert (layer.name(), layer.crs().authid()) == ("my map", "EPSG:32633")
    assert layer.dataProvider().bandStatistics(1).maximumValue == 3


@pytest.mark.parametrize("suffix", ["gpkg", "csv", "geojson", "xlsx"])
def test_a_loaded_table_shows_its_new_rows_and_columns(scene, suffix):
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
