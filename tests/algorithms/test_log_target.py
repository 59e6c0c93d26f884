"""LOG_TARGET of pnn:trainperceptron and pnn:trainrbf."""

import numpy as np
import pytest

from running import refusal, run
from support import VIPERS, read_raster, write_raster, write_table

DISTANCE = np.linspace(0, 1, 60)
ZINC = 2000 * np.exp(-6 * DISTANCE)
QUICK = {"trainrbf": {"UNITS": 10}, "trainperceptron": {"HIDDEN": "4", "DECAY": 0.01, "STEPS": 30}}


def inputs(folder, zinc):
    table = write_table(folder / "t.csv", distance=DISTANCE, zinc=zinc)
    return {"SAMPLES": table, "FIELDS": ["distance"], "TARGET_FIELDS": ["zinc"]}


def report(name, folder, zinc, **more):
    run(name, **inputs(folder, zinc), **QUICK[name], FOLDS=2, OUTPUT_REPORT=folder / "r.html", **more)
    return (folder / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", QUICK)
def test_the_map_is_in_the_original_units_and_the_report_says_how(name, tmp_path):
    page = report(name, tmp_path, ZINC, LOG_TARGET=True, OUTPUT_MODEL=tmp_path / "m.pnn")
    raster = write_raster(tmp_path / "d.tif", DISTANCE.reshape(6, 10), ["distance"])
    run("predictraster", MODEL=tmp_path / "m.pnn", INPUT=raster, OUTPUT=tmp_path / "zinc.tif")
    assert read_raster(tmp_path / "zinc.tif")[0].ravel() == pytest.approx(ZINC, rel=0.1)
    assert page.count("learned the natural logarithm") == 2  # below the result, and in the methods
    assert "Try learning" not in page
    assert 'download="diagram-of-the-network.svg"' in page


@pytest.mark.parametrize(("zinc", "is_advised"), [(ZINC, True), (ZINC - 100, False), (1 + DISTANCE, False)])
def test_logarithms_are_suggested_for_a_positive_skewed_target(tmp_path, zinc, is_advised):
    assert ("Try learning the logarithms" in report("trainrbf", tmp_path, zinc)) == is_advised


def test_the_report_tells_what_was_added_to_zeros(tmp_path):
    assert "has zeros, 5 was added" in report("trainrbf", tmp_path, ZINC.round(-1) * (ZINC > 8), LOG_TARGET=True)


@pytest.mark.parametrize("name", QUICK)
def test_negative_values_and_classes_have_no_logarithms(name, tmp_path):
    assert "there are some in 'zinc'" in refusal(name, **inputs(tmp_path, ZINC - 100), LOG_TARGET=True)
    assert "need numbers to predict" in refusal(name, **VIPERS, LOG_TARGET=True)
