"""pnn:selectfeatures, alone and in a Processing model."""

import csv

import numpy as np
import pytest
from qgis.core import (
    QgsProcessingContext,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
)

from pnn_classifier.core.data.settings import ValidationKind
from pnn_classifier.core.model.file import load_model

from running import Log, plain, refusal, run
from support import VIPERS, point, read_raster, write_layer, write_raster, write_table


def test_random_labels_report_chance_although_the_selected_features_seem_good(tmp_path):
    random = np.random.default_rng(0)
    noise = {f"taxon{number}": random.normal(size=80) for number in range(100)}
    inputs = {"SAMPLES": write_table(tmp_path / "t.csv", state=[0, 1] * 40, **noise), "CLASS_FIELD": "state"}
    results = run(
        "selectfeatures", **inputs, FIELDS=list(noise), METHOD=1, POPULATION=40, OUTPUT_REPORT=tmp_path / "r.html"
    )
    flattered = run("validate", **inputs, FIELDS=results["SELECTED_FIELDS"], SIGMA_RULE=1)
    assert 0.35 < results["ACCURACY"] < 0.65
    assert flattered["ACCURACY"] > 0.75
    for words in ("Selected predictors", "Error plus penalty", "All predictors"):
        assert words in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_the_table_and_the_report_rank_the_taxa_with_their_class_and_direction(tmp_path):
    random, state = np.random.default_rng(0), np.array(["clean", "fair", "foul"] * 30)
    means = {"a stray": 3, "mayfly": np.where(state == "foul", 1, 4), "<worm>": np.where(state == "fair", 30, 2)}
    taxa = {name: random.poisson(mean, 90) for name, mean in means.items()}
    table, report = tmp_path / "ranks.csv", tmp_path / "r.html"
    inputs = {"SAMPLES": write_table(tmp_path / "t.csv", state=state, **taxa), "CLASS_FIELD": "state"}
    results = run("selectfeatures", **inputs, FIELDS=[*taxa], FOLDS=2, OUTPUT=table, OUTPUT_REPORT=report)
    rows = list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines()))
    assert [list(row.values())[:5] for row in rows[:2]] == [
        ["<worm>", "1", "1", "fair", "more"],
        ["mayfly", "1", "2", "foul", "less"],
    ]
    assert (rows[2]["selected"], results["SELECTED_FIELDS"]) == ("0", "mayfly;<worm>")
    assert float(rows[1]["chosen"]) > 0.8 > float(rows[2]["chosen"])
    shown = report.read_text(encoding="utf-8").partition("Selected (1) or not (0)")[2]
    assert shown.index("&lt;worm&gt;") < shown.index("mayfly") < shown.index("less") < shown.index("a stray")


@pytest.mark.parametrize(("shift", "count", "words"), [(0, 1, "Only the first in rank"), (1.5, 3, "all were kept")])
def test_keeping_nothing_clear_or_everything_is_said(tmp_path, shift, count, words):
    random, state, log = np.random.default_rng(0), np.arange(120) % 2, Log()
    taxa = {name: np.repeat(random.normal(size=60), 2) + shift * state for name in "abc"}
    inputs = {"SAMPLES": write_table(tmp_path / "t.csv", state=state, **taxa), "CLASS_FIELD": "state"}
    assert run("selectfeatures", log, **inputs, FIELDS=[*taxa], FOLDS=2)["SELECTED_COUNT"] == count
    assert words in log.text


def test_a_selection_that_loses_accuracy_says_so(tmp_path):
    """Every one of many taxa tells a little, so any few of them tell less."""
    random, state, log = np.random.default_rng(0), np.arange(120) % 2, Log()
    taxa = {f"taxon{number}": random.normal(size=120) + 0.7 * state for number in range(40)}
    inputs = {
        "SAMPLES": write_table(tmp_path / "t.csv", state=state, **taxa),
        "CLASS_FIELD": "state",
        "FIELDS": [*taxa],
    }
    selected = run(
        "selectfeatures", log, **inputs, METHOD=1, PENALTY=0.03, POPULATION=20, OUTPUT_REPORT=tmp_path / "r.html"
    )
    whole = run("validate", **inputs, VALIDATION=ValidationKind.K_FOLD.value)
    figures = f"by {100 * (selected['ACCURACY'] - whole['ACCURACY']):+.1f} percentage points"
    for text in (log.text, (tmp_path / "r.html").read_text(encoding="utf-8")):
        assert figures in text and "does harm" in text


@pytest.fixture
def mixed(tmp_path):
    """Eight classes from three yes-or-no predictors: bands 3 and 5, and the field "depth, m". Band 1 is constant."""
    random = np.random.default_rng(0)
    bands, fields = random.normal(50, 1, (5, 8, 12)), random.normal(size=(2, 96))
    bits = np.arange(96) >> np.arange(3)[:, None] & 1
    bands[0] = 7
    bands[[2, 4]] += 12 * bits[:2].reshape(2, 8, 12)
    columns = {"state": np.arange(96) % 8, "noise": fields[0], "depth, m": fields[1] + 12 * bits[2]}
    return {
        "INPUT": write_raster(tmp_path / "scene.tif", bands),
        "SAMPLES": write_layer(tmp_path / "points.geojson", [point(*cell) for cell in np.ndindex(8, 12)], **columns),
        "CLASS_FIELD": "state",
    }


def run_chain(folder, selecting, algorithm, **training):
    """Selection and then a trainer as a Processing model, saved and opened again. The predictors of the model made."""
    model, source = QgsProcessingModelAlgorithm("chain"), QgsProcessingModelChildParameterSource
    training["OUTPUT_MODEL"] = folder / "m.pnn"
    for name, parameters in (("selectfeatures", {**selecting, "FOLDS": 2}), (algorithm, training)):
        child = QgsProcessingModelChildAlgorithm(f"pnn:{name}")
        child.setChildId(name)
        for parameter, value in plain(parameters).items():
            child.addParameterSources(parameter, [source.fromStaticValue(value)])
        model.addChildAlgorithm(child)
    for parameter in ("BANDS", "FIELDS"):
        link = source.fromChildOutput("selectfeatures", f"SELECTED_{parameter}")
        model.childAlgorithm(algorithm).addParameterSources(parameter, [link])
    opened, log = QgsProcessingModelAlgorithm(), Log()
    assert model.toFile(str(folder / "chain.model3"))
    assert opened.fromFile(str(folder / "chain.model3"))
    assert opened.run({}, QgsProcessingContext(), log)[1], log.text
    return load_model(folder / "m.pnn").predictors


def test_in_a_processing_model_the_selection_feeds_bands_and_fields_at_once(mixed, tmp_path):
    predictors = run_chain(tmp_path, {**mixed, "FIELDS": ["noise", "depth, m"]}, "train", **mixed)
    assert predictors.names == ("band_3", "band_5", "depth, m")


def test_in_a_processing_model_the_selected_bands_make_a_map(mixed, tmp_path):
    inputs = {**mixed, "SAMPLES": tmp_path / "four.geojson"}
    write_layer(inputs["SAMPLES"], [point(*cell) for cell in np.ndindex(8, 12)], state=np.arange(96) % 4)
    predictors = run_chain(tmp_path, inputs, "classify", **inputs, FILTER=2, OUTPUT=tmp_path / "map.tif")
    assert predictors.names == ("band_3", "band_5")
    assert (read_raster(tmp_path / "map.tif").ravel() == np.arange(96) % 4).all()


def test_in_a_processing_model_the_selected_fields_of_a_table_feed_a_trainer(mixed, tmp_path):
    random, state = np.random.default_rng(0), np.arange(60) % 4
    columns = dict(
        zip("abcd", random.normal(size=(4, 60)) + 12 * np.array([0 * state, state % 2, 0 * state, state // 2]))
    )
    inputs = {"SAMPLES": write_table(tmp_path / "t.csv", state=state, **columns), "CLASS_FIELD": "state"}
    assert run_chain(tmp_path, {**inputs, "FIELDS": list(columns)}, "train", **inputs).names == ("b", "d")


def test_bands_keep_their_numbers_and_what_bands_cannot_say_is_a_warning(mixed, tmp_path):
    further = write_raster(tmp_path / "winter.tif", np.random.default_rng(1).normal(size=(8, 12)), ["snow"])
    log = Log()
    results = run(
        "selectfeatures", log, **mixed, BANDS=[2, 3, 5], EXTRA_RASTERS=[further], FIELDS=["depth, m"], FOLDS=2
    )
    assert (results["SELECTED_BANDS"], results["SELECTED_FIELDS"], results["SELECTED_COUNT"]) == ("3;5", "depth, m", 3)
    assert "additional rasters were not selected: 'snow" in log.text
    results = run(
        "selectfeatures",
        log,
        **mixed,
        BANDS=[2],
        FIELDS=["depth, m"],
        METHOD=1,
        PENALTY=0.02,
        SEARCH_SAMPLES=80,
        FOLDS=2,
    )
    assert results["SELECTED_BANDS"] == ""
    assert "an empty BANDS means all of them" in log.text
    assert "80 of the 96 samples" in log.text


def test_samples_that_cannot_be_held_out_are_refused():
    assert "separate places" in refusal("selectfeatures", **VIPERS, GROUP_FIELD="sex")
