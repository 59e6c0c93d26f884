"""pnn:comparesigma"""

import numpy as np
import pytest

from running import read_table, run
from support import ITAIPU, VIPERS, read_raster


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
