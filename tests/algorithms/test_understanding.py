"""pnn:explain, pnn:comparesigma and pnn:suggestsamples."""

import numpy as np
import pytest
from qgis.core import QgsVectorLayer
from scipy.spatial.distance import pdist

from running import read_table, refusal, run
from support import CRS, ITAIPU, SAMPLE_DATA, VIPERS, point, read_raster, write_raster


def test_the_viper_is_explained_layer_by_layer(tmp_path):
    run("train", **VIPERS, SCALING=1, SIGMA=0.3, OUTPUT_MODEL=tmp_path / "model.pnn")
    asked = {"MODEL": tmp_path / "model.pnn", "TABLE": SAMPLE_DATA / "vipers_query.csv"}
    results = run("explain", **asked, OUTPUT_REPORT=tmp_path / "why.html")
    assert (results["PREDICTED"], results["CONFIDENCE"]) == ("m", pytest.approx(0.868998))
    page = (tmp_path / "why.html").read_text(encoding="utf-8")
    # The scaled tail, the nearest kernel, the males' sum, and the two distance sums.
    assert [
        number for number in ("0.590909", "0.656082", "1.4434", "73.5198", "42.2527") if f">{number}<" not in page
    ] == []
    assert "has no row 2" in refusal("explain", **asked, ROW=2)


def test_a_clicked_point_is_explained_as_it_is_mapped(scene):
    run("train", **scene.inputs, OUTPUT_MODEL=scene.folder / "model.pnn")
    asked = {"MODEL": scene.folder / "model.pnn", "INPUT": scene.raster}
    x, y = point(7, 39)["coordinates"]
    assert run("explain", **asked, POINT=f"{x},{y} [{CRS}]")["PREDICTED"] == "forest"
    assert run("explain", **asked, POINT=f"{x + 10},{y}")["PREDICTED"] == "water"
    assert "outside the raster" in refusal("explain", **asked, POINT="0,0")


def test_each_compared_sigma_has_the_accuracy_and_the_map_of_its_own_run(tmp_path):
    outputs = {
        "OUTPUT": tmp_path / "table.gpkg",
        "OUTPUT_FOLDER": tmp_path / "maps",
        "OUTPUT_REPORT": tmp_path / "report.html",
    }
    assert run("comparesigma", **ITAIPU, SIGMAS="0,1; 3", **outputs)["BEST_SIGMA"] == 0.1
    table = read_table(tmp_path / "table.gpkg")
    for row, sigma in enumerate([0.1, 3.0]):
        alone = run("classify", **ITAIPU, SIGMA=sigma, OUTPUT=tmp_path / "alone.tif")
        classes = read_raster(alone["OUTPUT"])
        assert np.array_equal(read_raster(tmp_path / "maps" / f"sigma_{sigma}.tif"), classes)
        assert table["accuracy"][row] == alone["ACCURACY"]
        assert table["ha_water"][row] == pytest.approx(0.09 * (classes == 4).sum())


def test_sigmas_are_compared_on_a_table_without_being_given(tmp_path):
    run("comparesigma", **VIPERS, OUTPUT=tmp_path / "table.gpkg", OUTPUT_REPORT=tmp_path / "report.html")
    assert len(read_table(tmp_path / "table.gpkg")["sigma"]) == 3


def test_suggestions_start_with_what_was_never_labelled_and_keep_apart(scene):
    run("train", **scene.inputs, OUTPUT_MODEL=scene.folder / "model.pnn")
    scene.bands[:, :10, :20] += 1500
    cloudy = write_raster(scene.folder / "cloudy.tif", scene.bands)
    run("suggestsamples", MODEL=scene.folder / "model.pnn", INPUT=cloudy, COUNT=6, OUTPUT=scene.folder / "next.gpkg")
    layer = QgsVectorLayer(str(scene.folder / "next.gpkg"))
    xy = np.array([tuple(feature.geometry().asPoint()) for feature in layer.getFeatures()])
    assert layer.crs().authid() == CRS and len(xy) == 6
    assert xy[0, 0] < 500_200 and xy[0, 1] > 5_999_900
    assert read_table(scene.folder / "next.gpkg")["reason"][0] == "novel"
    assert pdist(xy).min() > 30
