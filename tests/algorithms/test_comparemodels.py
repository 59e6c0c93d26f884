"""pnn:comparemodels"""

import numpy as np
import pytest

from pnn_classifier.core.model.file import load_model

from running import read_table, refusal, run
from support import VIPERS, read_raster, write_table


@pytest.fixture
def outputs(tmp_path):
    files = {"OUTPUT": "table.gpkg", "OUTPUT_MODEL": "best.pnn", "OUTPUT_REPORT": "report.html"}
    return {name: tmp_path / file for name, file in files.items()}


def rows(outputs):
    table = read_table(outputs["OUTPUT"])
    return {row["network"]: row for row in (dict(zip(table, cells)) for cells in zip(*table.values()))}


def test_each_network_scores_as_in_its_own_algorithm_and_the_best_is_saved(tmp_path, outputs):
    x, y = np.random.default_rng(0).normal(size=(2, 80))
    table = write_table(tmp_path / "in.csv", x1=x, x2=y, side=(x + 0.6 * y**2 > 0.5) * 1)
    inputs = {"SAMPLES": table, "CLASS_FIELD": "side", "FIELDS": ["x1", "x2"], "VALIDATION": 2, "FOLDS": 3, "SEED": 4}
    results = run("comparemodels", **inputs, **outputs)
    found = rows(outputs)
    assert found.keys() == {"pnn", "rbf", "perceptron", "portrait", "fuzzy"}
    for name, row in found.items():
        assert row["accuracy"] == run("train" + name.replace("pnn", ""), **inputs)["ACCURACY"]
        assert row["ci95_low"] < row["accuracy"] <= row["ci95_high"]
        assert row["gap"] == pytest.approx(results["ACCURACY"] - row["accuracy"])
        assert min(row["train_s"], row["check_s"]) > 0
    assert results["ACCURACY"] == max(row["accuracy"] for row in found.values()) > found["portrait"]["accuracy"]
    assert results["BEST_NETWORK"] == next(iter(found))
    assert type(load_model(outputs["OUTPUT_MODEL"]).network).__name__.lower() == results["BEST_NETWORK"] + "network"


def test_with_three_classes_the_portrait_is_listed_with_its_reason(scene, outputs, tmp_path):
    run("comparemodels", **scene.inputs, **outputs, FOLDS=2)
    found = rows(outputs)
    assert [name for name, row in found.items() if row["accuracy"] is None] == ["portrait"]
    assert "FAVOURABLE" in found["portrait"]["failure"]
    assert "FAVOURABLE" in outputs["OUTPUT_REPORT"].read_text(encoding="utf-8")
    run("predictraster", MODEL=outputs["OUTPUT_MODEL"], INPUT=scene.raster, OUTPUT=tmp_path / "map.tif")
    assert np.array_equal(read_raster(tmp_path / "map.tif"), scene.truth)


def test_with_favourable_classes_all_five_learn_the_two_sides(scene, outputs):
    run("comparemodels", **scene.inputs, **outputs, FOLDS=2, FAVOURABLE="forest, field")
    assert [row["failure"] for row in rows(outputs).values()] == [None] * 5
    model = load_model(outputs["OUTPUT_MODEL"])
    answers = model.network.predict(scene.bands[:, 0, [0, 30, 59]].T.astype(float)).labels
    assert [model.classes.names[label] for label in answers] == ["favourable", "favourable", "crisis"]


def test_samples_that_cannot_be_checked_give_no_winner():
    samples = {**VIPERS, "GROUP_FIELD": "sex"}
    assert "two separate places" in refusal("comparemodels", **samples)
