"""The sample data."""

from pathlib import Path

from qgis.core import QgsApplication, QgsProject

from pnn_classifier.desktop.sample import sample_copy, sample_layers

from running import run
from support import ITAIPU, SAMPLE_DATA, read_raster


def test_the_sample_data_are_a_copy_that_keeps_its_edits():
    points = sample_copy() / "itaipu_points.geojson"
    installed = (SAMPLE_DATA / points.name).read_bytes()
    assert Path(QgsApplication.qgisSettingsDirPath()) in points.parents
    points.write_text("edited")
    assert (sample_copy() / points.name).read_text() == "edited"
    points.unlink()
    assert (sample_copy() / points.name).read_bytes() == (SAMPLE_DATA / points.name).read_bytes() == installed


def test_its_layers_are_loaded_once_and_their_squares_give_the_map_of_the_points(tmp_path):
    raster, labels = sample_layers()
    assert sample_layers() == (raster, labels) and QgsProject.instance().count() == 2
    of_squares = run("classify", INPUT=raster, SAMPLES=labels, CLASS_FIELD="class", OUTPUT=tmp_path / "a.tif")
    of_points = run("classify", **ITAIPU, OUTPUT=tmp_path / "b.tif")
    assert (read_raster(of_squares["OUTPUT"]) == read_raster(of_points["OUTPUT"])).all()
