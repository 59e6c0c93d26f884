"""pnn:trainperceptron, and its models in the algorithms that apply them."""

import numpy as np
import pytest
from qgis.core import QgsApplication, QgsProcessingParameterDefinition

from pnn_classifier import load
from pnn_classifier.core.model.file import load_model

from running import Log, read_table, refusal, run
from support import SAMPLE_DATA, VIPERS, Landscape, read_raster, write_raster, write_table


def test_a_saved_perceptron_maps_the_scene(scene, tmp_path):
    model, report = tmp_path / "m.pnn", tmp_path / "r.html"
    results = run("trainperceptron", **scene.inputs, STEPS=20, OUTPUT_MODEL=model, OUTPUT_REPORT=report)
    run("predictraster", MODEL=model, INPUT=scene.raster, OUTPUT=tmp_path / "map.tif")
    assert results["ACCURACY"] == 1
    assert (read_raster(tmp_path / "map.tif") == scene.truth).all()
    for words in ("Training set", "Control set", "4 → 24 → 3", "Levenberg–Marquardt"):
        assert words in report.read_text(encoding="utf-8")


def test_six_vipers_are_enough_to_sex_the_query(tmp_path):
    run("trainperceptron", **VIPERS, OUTPUT_MODEL=tmp_path / "m.pnn")
    run("predicttable", MODEL=tmp_path / "m.pnn", INPUT=SAMPLE_DATA / "vipers_query.csv", OUTPUT=tmp_path / "o.gpkg")
    assert read_table(tmp_path / "o.gpkg")["predicted"] == ["m"]


def test_answers_within_the_band_are_unclassified_in_tables_maps_and_the_report(tmp_path):
    index = np.random.default_rng(0).normal(np.repeat([-1, 1], 60))
    table = write_table(tmp_path / "t.csv", index=index, water=np.repeat(["clean", "dirty"], 60))
    model, report, log = tmp_path / "m.pnn", tmp_path / "r.html", Log()
    inputs = {"SAMPLES": table, "CLASS_FIELD": "water", "FIELDS": ["index"], "HIDDEN": "3 logistic, 2 linear"}
    run("trainperceptron", **inputs, STEPS=20, REJECT=0.2, ACCEPT=0.8, OUTPUT_MODEL=model, OUTPUT_REPORT=report)
    run("predicttable", MODEL=model, INPUT=table, OUTPUT=tmp_path / "o.gpkg")
    answers = read_table(tmp_path / "o.gpkg")
    expected = ["clean" if p < 0.2 else "dirty" if p >= 0.8 else "unclassified" for p in answers["p_dirty"]]
    assert answers["predicted"] == expected
    assert len(set(expected)) == 3
    raster = write_raster(tmp_path / "index.tif", index.reshape(10, 12), ["index"])
    run("predictraster", log, MODEL=model, INPUT=raster, FILTER=2, OUTPUT=tmp_path / "map.tif")
    assert f"unclassified: {expected.count('unclassified')}." in log.text
    assert "Logistic, Linear" in report.read_text(encoding="utf-8")


def test_a_numeric_target_gives_a_continuous_raster(tmp_path):
    red = np.linspace(0, 1, 60)
    table = write_table(tmp_path / "t.csv", red=red, cover=100 * red**2)
    outputs = {"OUTPUT_MODEL": tmp_path / "m.pnn", "OUTPUT_REPORT": tmp_path / "r.html"}
    results = run("trainperceptron", SAMPLES=table, FIELDS=["red"], TARGET_FIELDS=["cover"], STEPS=30, **outputs)
    raster = write_raster(tmp_path / "red.tif", red.reshape(6, 10), ["red"])
    run("predictraster", MODEL=tmp_path / "m.pnn", INPUT=raster, OUTPUT=tmp_path / "cover.tif")
    assert results["R2"] > 0.99
    assert read_raster(tmp_path / "cover.tif")[0].ravel() == pytest.approx(100 * red**2, abs=4)


def test_settings_that_cannot_work_say_what_to_change(scene):
    assert "the lower one first" in refusal("trainperceptron", **VIPERS, REJECT=0.8)
    assert "exactly two classes" in refusal("trainperceptron", **scene.inputs, ACCEPT=0.8)
    assert "14 logistic" in refusal("trainperceptron", **VIPERS, HIDDEN="wide")
    assert "the limit is" in refusal("trainperceptron", **VIPERS, HIDDEN="1000,1000,1000")
    assert "TARGET_FIELDS" in refusal("trainperceptron", SAMPLES=VIPERS["SAMPLES"], FIELDS=VIPERS["FIELDS"])


def test_one_observation_of_each_class_trains_without_a_control_set_and_says_so(tmp_path):
    log, model = Log(), tmp_path / "m.pnn"
    results = run(
        "trainperceptron", log, **VIPERS, GROUP_FIELD="sex", OUTPUT_MODEL=model, OUTPUT_REPORT=tmp_path / "r.html"
    )
    assert results["ACCURACY"] is None
    assert "too few observations for a control set" in log.text
    assert load_model(model).network.predict(np.array([[60.0, 80], [80, 80]])).labels.tolist() == [0, 1]


def test_its_priors_follow_the_scene_unless_they_are_chosen(tmp_path):
    land, model = Landscape(tmp_path, river=0, contrast=1.5), tmp_path / "model.pnn"
    inputs, shares = land.inputs(land.middles(60)), []
    for priors in ({}, {"PRIORS": 1}, {"PRIORS": 2, "CLASS_PRIORS": "1=1;2=1;3=9"}):
        run("trainperceptron", **inputs, **priors, OUTPUT_MODEL=model)
        shares.append(np.mean(load(model).predict(land.bands[:, land.valid].T) == 3))
    assert shares[0] < 0.15 < shares[1] < 0.4 < shares[2]  # the rare class covers 6 %


def test_a_processing_model_that_was_saved_without_the_priors_is_still_valid():
    algorithm = QgsApplication.processingRegistry().algorithmById("pnn:trainperceptron")
    assert algorithm.parameterDefinition("PRIORS").checkValueIsAcceptable(None)
    assert algorithm.parameterDefinition("PRIORS").flags() & QgsProcessingParameterDefinition.Flag.FlagOptional
