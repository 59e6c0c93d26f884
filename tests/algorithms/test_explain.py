"""pnn:explain"""

import pytest

from running import refusal, run
from support import CRS, SAMPLE_DATA, VIPERS, point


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
