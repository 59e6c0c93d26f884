"""pnn:trainfuzzy in QGIS."""

import re

import numpy as np
import pytest

from pnn_classifier.core.model.file import load_model

from running import Log, read_table, refusal, run
from support import ROOT, VIPERS, point, read_raster, write_layer, write_table


@pytest.fixture
def worked(tmp_path):
    columns = {"a": [0, 1, 0.1, 0.9, 0, 0.2, 1], "<b>": [0, 1, 0.1, 0.8, 1, 0, 0.9], "kind": "lhlhllh"}
    return {"SAMPLES": write_table(tmp_path / "worked.csv", **columns), "FIELDS": ["a", "<b>"], "P1": "0,25"}


def test_the_worked_example_comes_out_as_text_tables_and_a_report(worked, tmp_path):
    names = {"RULES": "txt", "CONDITIONS": "csv", "MEMBERS": "csv", "SAMPLES": "csv", "REPORT": "html"}
    outputs = {f"OUTPUT_{name}": tmp_path / f"{name}.{suffix}" for name, suffix in names.items()}
    results = run("trainfuzzy", **worked, **outputs)
    assert (results["RULE_COUNT"], results["UNCLASSIFIED_COUNT"], results["ACCURACY"]) == (2, 1, None)
    assert outputs["OUTPUT_RULES"].read_text(encoding="utf-8").splitlines() == [
        "1  IF a is low (≤ 0.25) AND <b> is low (≤ 0.25) THEN 1  [rows: 3]",
        "2  IF a is high (≥ 0.75) AND <b> is high (≥ 0.75) THEN 2  [rows: 3]",
    ]
    conditions = read_table(outputs["OUTPUT_CONDITIONS"])
    assert (conditions["terms"], conditions["to"][:2]) == (["low", "low", "high", "high"], ["0.25", "0.25"])
    assert read_table(outputs["OUTPUT_MEMBERS"])["predicted"] == ["1", "2", "1", "2", "unclassified", "1", "2"]
    page = outputs["OUTPUT_REPORT"].read_text(encoding="utf-8")
    assert "(the R-set): 1." in page and "<tr><th>5</th><td>1</td></tr>" in page.replace("\n", "")
    assert "<b>" not in page and page.count("<svg") == 3


@pytest.mark.parametrize(("least", "second"), [(0.5, "unclassified"), (0.4, "l")])
def test_a_weak_fit_is_unclassified_in_a_table(worked, tmp_path, least, second):
    model, output = tmp_path / "model.pnn", tmp_path / "out.csv"
    run("trainfuzzy", **worked, CLASS_FIELD="kind", P5=least, OUTPUT_MODEL=model)
    queries = write_table(tmp_path / "queries.csv", **{"a": [0.1, 0.3], "<b>": [0.05, 0.2]})
    run("predicttable", MODEL=model, INPUT=queries, OUTPUT=output)
    assert read_table(output)["predicted"] == ["l", second]
    assert list(map(float, read_table(output)["membership"])) == pytest.approx([0.8, 0.4])


def test_test_samples_count_errors_of_both_kinds(worked, tmp_path):
    log, report = Log(), tmp_path / "report.html"
    test = write_table(tmp_path / "test.csv", **{"a": [0, 0, 0, 0, 1, 1], "<b>": [0, 0, 0, 1, 1, 1], "kind": "lhhlh?"})
    results = run("trainfuzzy", log, **worked, CLASS_FIELD="kind", TEST_SAMPLES=test, OUTPUT_REPORT=report)
    assert results["TEST_ACCURACY"] == 2 / 5
    assert "lacks their class: 1" in log.text
    table = report.read_text(encoding="utf-8").partition("<th>Test</th>")[2].partition("</table>")[0]
    # Rows, right, first kind, second kind and unclassified: of all, of h, and of l.
    assert " ".join(re.findall(r"<td>(\d+)</td>", table)) == "5 2 2 2 1 3 1 2 0 0 2 1 0 2 1"


@pytest.mark.parametrize("field", ["cover", None])
def test_a_scene_is_mapped_with_or_without_labels(scene, tmp_path, field):
    model, output = tmp_path / "model.pnn", tmp_path / "map.tif"
    run("trainfuzzy", **{**scene.inputs, "CLASS_FIELD": field}, LEVELS=1, OUTPUT_MODEL=model)
    run("predictraster", MODEL=model, INPUT=scene.raster, OUTPUT=output)
    found = read_raster(output)
    codes = [np.bincount(found[scene.truth == code]).argmax() for code in (1, 2, 3)]
    assert (codes if field else sorted(codes)) == [1, 2, 3]
    answered = np.isin(found, codes)
    assert answered.mean() > 0.95
    assert (found == np.array(codes)[scene.truth - 1])[answered].all()


def test_a_saved_model_learns_a_new_class_from_its_points_alone(scene, tmp_path):
    def layer(name, wanted):
        cells, labels = zip(*(pair for pair in zip(scene.cells, scene.labels) if pair[1] in wanted))
        points = write_layer(tmp_path / f"{name}.geojson", [point(*cell) for cell in cells], cover=labels)
        return {**scene.inputs, "SAMPLES": points}

    old, new, output = tmp_path / "old.pnn", tmp_path / "new.pnn", tmp_path / "map.tif"
    run("trainfuzzy", **layer("old", ["forest", "water"]), OUTPUT_MODEL=old)
    extras = {"OUTPUT_REPORT": tmp_path / "report.html", "OUTPUT_SAMPLES": tmp_path / "samples.gpkg"}
    run("trainfuzzy", **layer("new", ["field"]), MODEL=old, OUTPUT_MODEL=new, **extras)
    run("predictraster", MODEL=new, INPUT=scene.raster, OUTPUT=output)
    assert np.mean(read_raster(output) == scene.truth) > 0.99
    assert len(load_model(new).novelty.samples) == len(scene.cells)
    counts = (
        extras["OUTPUT_REPORT"].read_text(encoding="utf-8").partition("<h2>Samples</h2>")[2].partition("</table>")[0]
    )
    assert all(name in counts for name in scene.names)


def test_an_extension_takes_its_fields_from_the_model(tmp_path):
    table = write_table(tmp_path / "young.csv", mass_g=[9, 10, 11, 12], tail_mm=[20, 21, 22, 21], sex=["young"] * 4)
    model = tmp_path / "model.pnn"
    run("trainfuzzy", SAMPLES=table, CLASS_FIELD="sex", MODEL=ROOT / "tests/models/v1/fuzzy.pnn", OUTPUT_MODEL=model)
    assert load_model(model).network.labels(np.array([[60, 82], [75, 83], [21, 10.0]])).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"P1": "20"}, "P1 must be from 0 to 1"),
        ({"P2": "0.7;high"}, "'high' is not one"),
        ({"P4": "2.5"}, "P4 must be a whole number"),
        ({"P4": "4"}, "at least 4 similar rows"),
        ({"CLASS_FIELD": None, "TEST_SAMPLES": VIPERS["SAMPLES"]}, "need a class field"),
        ({"MODEL": ROOT / "tests/models/v1/portrait.pnn"}, "of another kind"),
        ({"MODEL": ROOT / "tests/models/v1/fuzzy.pnn", "CLASS_FIELD": None}, "trained with labels"),
        ({"MODEL": ROOT / "tests/models/v1/fuzzy.pnn", "FIELDS": ["tail_mm"]}, "'mass_g'"),
    ],
)
def test_what_cannot_work_says_what_to_change(change, message):
    assert message in refusal("trainfuzzy", **{**VIPERS, **change})
