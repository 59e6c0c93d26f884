"""pnn:trainfuzzy in QGIS."""

import re

import numpy as np
import pytest

from pnn_classifier.core.model.file import load_model

from running import Log, read_table, refusal, run
from support import ROOT, VIPERS, box, point, read_raster, write_layer, write_raster, write_table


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


@pytest.mark.parametrize(
    ("norm", "counts"),
    [("Clean", (3, 4, 1, 5)), ("clean; fair", (1, 6, 1, 3)), ("foul", (1, 3, 1, 6))],
)
def test_false_alarms_and_misses_are_counted_against_the_norm(tmp_path, norm, counts):
    grades, log, report = ["clean", "fair", "foul"], Log(), tmp_path / "report.html"
    samples = write_table(tmp_path / "samples.csv", a=[0.9, 2, 3.1] * 6, b=[0.9, 2.1, 3.1] * 6, grade=grades * 6)
    test = {"a": [1, 2, 2, 3, 2, 2, 1, 3, 1], "b": [1, 2, 2, 3, 2, 2, 1, 3, 3]}
    test = write_table(tmp_path / "test.csv", **test, grade=np.repeat(grades, [4, 2, 3]))
    inputs = {"SAMPLES": samples, "FIELDS": ["a", "b"], "CLASS_FIELD": "grade", "TEST_SAMPLES": test}
    run("trainfuzzy", log, **inputs, NORM=norm, OUTPUT_REPORT=report)
    assert (
        "Test. False alarms (first kind): {} of {}; misses (second kind): {} of {}; refusals: 1.".format(*counts)
        in log.text
    )
    assert "Training. False alarms (first kind): 0 of" in log.text and "THEN foul" in log.text
    row = report.read_text(encoding="utf-8").partition("<th>Test</th>")[2].partition("</tr>")[0]
    assert re.findall(r"<td>(\d+)</td>", row)[2:4] == [str(counts[0]), str(counts[2])]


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


@pytest.mark.parametrize(("level", "polygon"), [(0, False), (0, True), (np.nan, False)])
def test_a_band_may_be_constant_or_empty_under_the_new_class(scene, tmp_path, level, polygon):
    heights = np.where(scene.truth == 3, level, np.random.default_rng(0).normal(120, 15, scene.truth.shape))
    rasters = {"INPUT": scene.raster, "EXTRA_RASTERS": [write_raster(tmp_path / "dem.tif", heights, nodata=np.nan)]}
    old, new, output = tmp_path / "old.pnn", tmp_path / "new.pnn", tmp_path / "map.tif"
    cells, labels = zip(*(pair for pair in zip(scene.cells, scene.labels) if pair[1] != "water"))
    land = write_layer(tmp_path / "land.geojson", [point(*cell) for cell in cells], cover=labels)
    places = [box(5, 45, 10, 10)] if polygon else [point(*cell) for cell in scene.cells if scene.truth[cell] == 3]
    water = write_layer(tmp_path / "water.geojson", places, cover=["water"] * len(places))
    run("trainfuzzy", **rasters, SAMPLES=land, CLASS_FIELD="cover", OUTPUT_MODEL=old)
    run("trainfuzzy", **rasters, SAMPLES=water, CLASS_FIELD="cover", MODEL=old, OUTPUT_MODEL=new)
    run("predictraster", **rasters, MODEL=new, OUTPUT=output)
    assert np.mean(read_raster(output) == scene.truth) > 0.95


@pytest.mark.parametrize("cell", [0, ""])
def test_a_taxon_may_be_absent_from_the_new_class(tmp_path, cell):
    counts = {"mayfly": [9, 8, 7, 9, *[cell] * 4], "worm": [*[cell] * 4, 1, 2, 1, 2], "midge": [1, 2, 3, 2] * 2}
    old = write_table(tmp_path / "old.csv", **counts, state=["clean"] * 4 + ["fair"] * 4)
    new = write_table(tmp_path / "new.csv", mayfly=[cell] * 4, worm=[30, 32, 35, 31], midge=[2] * 4, state=["foul"] * 4)
    model, grown = tmp_path / "old.pnn", tmp_path / "new.pnn"
    run("trainfuzzy", SAMPLES=old, FIELDS=list(counts), CLASS_FIELD="state", OUTPUT_MODEL=model)
    run("trainfuzzy", SAMPLES=new, CLASS_FIELD="state", MODEL=model, OUTPUT_MODEL=grown)
    assert load_model(grown).network.labels(np.array([[8, 0, 2], [0, 1, 2], [0, 33, 2.0]])).tolist() == [0, 1, 2]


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
        ({"NORM": "young"}, "no class 'young'"),
        ({"NORM": "f,m"}, "All classes are named as the norm"),
        ({"CLASS_FIELD": None, "NORM": "f"}, "needs a class field"),
        ({"MODEL": ROOT / "tests/models/v1/portrait.pnn"}, "of another kind"),
        ({"MODEL": ROOT / "tests/models/v1/fuzzy.pnn", "CLASS_FIELD": None}, "trained with labels"),
        ({"MODEL": ROOT / "tests/models/v1/fuzzy.pnn", "FIELDS": ["tail_mm"]}, "'mass_g'"),
    ],
)
def test_what_cannot_work_says_what_to_change(change, message):
    assert message in refusal("trainfuzzy", **{**VIPERS, **change})
