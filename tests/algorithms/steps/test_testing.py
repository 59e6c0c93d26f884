"""TEST_SAMPLES of every trainer, the accuracy of pnn:predicttable, and the order of grades."""

import numpy as np
import pytest

from pnn_classifier.core.model.file import load_model
from pnn_classifier.core.raster import checkpoints

from running import Log, read_table, refusal, run
from support import Landscape, box, point, read_raster, write_layer, write_table

FIELDS = {"CLASS_FIELD": "kind", "FIELDS": ["a", "b", "c"]}


def table(path, seed, count=60, names=("dry", "wet"), shift=0, field="kind"):
    generator = np.random.default_rng(seed)
    labels = np.arange(count) % len(names)
    a, b, c = generator.normal(size=(3, count)) + 1.2 * labels + shift
    return write_table(
        path, a=a, b=b, c=c, depth=a + b + generator.normal(size=count), **{field: np.array(names)[labels]}
    )


@pytest.fixture
def tables(tmp_path):
    return {"SAMPLES": table(tmp_path / "train.csv", 0), "TEST_SAMPLES": table(tmp_path / "test.csv", 1, 90)}


def applied(model, rows, log=None, **more):
    results = run("predicttable", log, MODEL=model, INPUT=rows, OUTPUT=rows.with_name("answers.gpkg"), **more)
    return results, read_table(results["OUTPUT"])


@pytest.mark.parametrize(
    ("name", "own"),
    [
        *((name, {}) for name in ("train", "trainrbf", "trainperceptron", "trainfuzzy", "reduce", "comparemodels")),
        ("trainportrait", {"FAVOURABLE": "wet"}),
    ],
)
def test_the_test_accuracy_is_that_of_the_saved_model(tables, tmp_path, name, own):
    model, report = tmp_path / "m.pnn", tmp_path / "report.html"
    results = run(name, **tables, **FIELDS, **own, OUTPUT_MODEL=model, OUTPUT_REPORT=report)
    scored, rows = applied(model, tables["TEST_SAMPLES"])
    right = np.mean(np.array(rows["predicted"]) == rows["kind"])
    assert 0.6 < right < 1 and results["TEST_ACCURACY"] == scored["ACCURACY"] == pytest.approx(right)
    assert f"On 90 test samples the accuracy was {100 * right:.1f} %" in report.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["validate", "selectfeatures"])
def test_those_that_save_no_model_are_tested_too(tables, name):
    assert 0.6 < run(name, **tables, **FIELDS)["TEST_ACCURACY"] < 1


def test_test_samples_change_nothing_else(tables, tmp_path):
    tested = run("train", **tables, **FIELDS, OUTPUT_MODEL=tmp_path / "a.pnn")
    plain = run("train", SAMPLES=tables["SAMPLES"], **FIELDS, OUTPUT_MODEL=tmp_path / "b.pnn")
    assert plain["TEST_ACCURACY"] is None and plain["ACCURACY"] == tested["ACCURACY"]
    assert (tmp_path / "a.pnn").read_bytes() == (tmp_path / "b.pnn").read_bytes()


@pytest.mark.parametrize("name", ["trainrbf", "trainperceptron"])
def test_numbers_are_tested_by_their_errors(tables, tmp_path, name):
    model = tmp_path / "m.pnn"
    results = run(name, **tables, FIELDS=FIELDS["FIELDS"], TARGET_FIELDS="depth", OUTPUT_MODEL=model)
    scored, rows = applied(model, tables["TEST_SAMPLES"])
    observed = np.array(rows["depth"], float)
    rmse = np.sqrt(np.mean((rows["predicted_depth"] - observed) ** 2))
    assert results["TEST_RMSE"] == scored["RMSE"] == pytest.approx(rmse)
    assert results["TEST_R2"] == pytest.approx(1 - rmse**2 / observed.var()) and results["TEST_ACCURACY"] is None


def test_merged_classes_are_scored_by_their_sides(tmp_path):
    """The sides have the codes 1 and 2, which are not the user's 1 and 2."""
    train, test = (table(tmp_path / f"{seed}.csv", seed, names=(1, 2, 3)) for seed in (0, 1))
    model = tmp_path / "m.pnn"
    results = run("trainportrait", SAMPLES=train, TEST_SAMPLES=test, **FIELDS, FAVOURABLE="1", OUTPUT_MODEL=model)
    scored, rows = applied(model, test)
    right = np.mean((np.array(rows["predicted"]) == "favourable") == (np.array(rows["kind"]) == "1"))
    assert results["TEST_ACCURACY"] == scored["ACCURACY"] == pytest.approx(right) and scored["SAMPLE_COUNT"] == 60


def test_training_samples_among_the_test_ones_and_another_population_are_named(tables, tmp_path):
    same, shifted = Log(), Log()
    run("train", same, SAMPLES=tables["SAMPLES"], TEST_SAMPLES=tables["SAMPLES"], **FIELDS)
    run(
        "train", shifted, SAMPLES=tables["SAMPLES"], TEST_SAMPLES=table(tmp_path / "far.csv", 1, 200, shift=3), **FIELDS
    )
    assert "repeat a training sample: 60 of 60" in same.text and "clearly less" not in same.text
    assert "clearly less than validation found" in shifted.text and "repeat a training" not in shifted.text


def test_a_slip_in_the_test_samples_is_found_before_the_training(tables, tmp_path):
    tables["TEST_SAMPLES"] = table(tmp_path / "other.csv", 1, field="truth")
    message = refusal("train", **tables, **FIELDS)
    assert "has no field 'kind'" in message and "Training…" not in message
    assert run("train", **tables, **FIELDS, TEST_CLASS_FIELD="truth")["TEST_ACCURACY"] > 0.6
    tables["TEST_SAMPLES"] = table(tmp_path / "numbered.csv", 1, names=(1, 2))
    assert "holds '1', '2', and the model's classes are 'dry', 'wet'" in refusal("train", **tables, **FIELDS)


def test_a_table_is_answered_whatever_its_class_field_holds(tables, tmp_path):
    model = run("train", SAMPLES=tables["SAMPLES"], **FIELDS, OUTPUT_MODEL=tmp_path / "m.pnn")["OUTPUT_MODEL"]
    for number, names in enumerate([("",), ("oak", "ash")]):
        log = Log()
        results, rows = applied(model, table(tmp_path / f"{number}.csv", 1, names=names), log)
        assert results["ACCURACY"] is None and all(rows["predicted"]) and "not scored" in log.text
    log, partly = Log(), table(tmp_path / "partly.csv", 1, names=("Dry", "wet ", "", "bog"), field="seen")
    assert applied(model, partly)[0]["ACCURACY"] is None
    assert applied(model, partly, log, CLASS_FIELD="seen", OUTPUT_REPORT=tmp_path / "r.html")[0]["SAMPLE_COUNT"] == 30
    assert "lacks their class: 15 ('bog')" in log.text and "no value in 'seen': 15" in log.text
    assert "Producer's accuracy" in (tmp_path / "r.html").read_text(encoding="utf-8").replace("&#39;", "'")


def test_a_map_is_tested_on_every_pixel_of_the_polygons_after_its_filter(tmp_path, monkeypatch):
    land = Landscape(tmp_path, contrast=1)
    inputs, output = land.inputs(land.middles(10)), tmp_path / "map.tif"
    label = read_table(inputs["SAMPLES"])[inputs["CLASS_FIELD"]][0]
    shapes = [box(0, 0, 40, 50), point(45, 3), point(-9, -9)]
    test = write_layer(tmp_path / "test.geojson", shapes, **{inputs["CLASS_FIELD"]: [label] * 3})
    log, model = Log(), tmp_path / "m.pnn"
    results = run("classify", log, **inputs, TEST_SAMPLES=test, FILTER_SIZE=7, OUTPUT=output, OUTPUT_MODEL=model)
    classes, mapped = load_model(model).classes, read_raster(output)
    right = np.append(mapped[:40, :50], mapped[45, 3]) == classes.codes[classes.find(label)]
    assert 0 < results["TEST_ACCURACY"] == pytest.approx(right.mean())
    assert "outside the raster: 1" in log.text
    run("predictraster", MODEL=model, INPUT=inputs["INPUT"], FILTER=2, OUTPUT=output)
    unfiltered = read_raster(output)
    right = np.append(unfiltered[:40, :50], unfiltered[45, 3]) == classes.codes[classes.find(label)]
    assert run("train", **inputs, TEST_SAMPLES=test)["TEST_ACCURACY"] == pytest.approx(right.mean())
    monkeypatch.setattr(checkpoints, "MOST_PIXELS", 800)
    assert run("train", log, **inputs, TEST_SAMPLES=test)["TEST_ACCURACY"] == pytest.approx(right.mean(), abs=0.06)
    assert "Of 2001 test pixels, 800 were drawn" in log.text


@pytest.mark.parametrize(
    ("names", "given"),
    [(("IV", "V", "IX"), {"ORDERED": True}), (("low", "mid", "high"), {"GRADE_ORDER": "Low; mid; fair; high"})],
)
def test_grades_stand_in_their_order_with_their_distances(tmp_path, names, given):
    samples, report, validated = table(tmp_path / "t.csv", 0, 90, names), tmp_path / "r.html", tmp_path / "v.csv"
    model = tmp_path / "m.pnn"
    run("train", SAMPLES=samples, **FIELDS, **given, OUTPUT_REPORT=report, OUTPUT_SAMPLES=validated, OUTPUT_MODEL=model)
    assert load_model(model).classes.names == names
    rows = read_table(validated)
    gross = np.mean((np.array(rows["kind"]) == names[2]) != (np.array(rows["predicted"]) == names[2]))
    assert gross > 0 and f"{100 * gross:.1f} % are wrong by two or more grades" in report.read_text(encoding="utf-8")


def test_an_order_that_lacks_a_class_is_refused(tables):
    assert "no grade: 'wet'" in refusal("train", SAMPLES=tables["SAMPLES"], **FIELDS, GRADE_ORDER="dry; moist")


def test_the_portrait_calibrates_roman_grades_and_words_as_their_numbers(tmp_path):
    place = np.arange(40) // 10
    spellings = {"n": [1, 2, 3, 4], "roman": ["I", "ii", "III", "IV"], "words": ["high", "good", "poor", "bad"]}
    grades = {name: np.array(spelled)[place] for name, spelled in spellings.items()}
    rows = write_table(tmp_path / "t.csv", a=np.arange(40), kind=np.array(["ok", "", "", "lost"])[place], **grades)
    given = {
        "SAMPLES": rows,
        "CLASS_FIELD": "kind",
        "FIELDS": "a",
        "FAVOURABLE": "ok",
        "OUTPUT_MODEL": tmp_path / "m.pnn",
    }
    for field, order in (("n", None), ("roman", None), ("words", "high, good, poor, bad")):
        model = run("trainportrait", **given, GRADE_FIELD=field, GRADE_ORDER=order)["OUTPUT_MODEL"]
        assert applied(model, rows)[1]["grade"][5::10] == [1, 2, 3, 4]
    assert "no grade: 'high'" in refusal("trainportrait", **given, GRADE_FIELD="words")


def test_an_extended_model_keeps_the_order_of_its_grades(tmp_path):
    def trained(name, names, **more):
        rows = table(tmp_path / f"{name}.csv", 0, names=names)
        return run("trainfuzzy", SAMPLES=rows, **FIELDS, **more, OUTPUT_MODEL=tmp_path / f"{name}.pnn")["OUTPUT_MODEL"]

    first = trained("first", ("V", "IX"), ORDERED=True)
    assert load_model(trained("same", ("V", "IX"), MODEL=first)).classes.names == ("V", "IX")
    assert load_model(trained("more", ("VI",), MODEL=first, ORDERED=True)).classes.names == ("V", "VI", "IX")


def test_gaps_in_the_test_samples_are_counted(tables, tmp_path):
    log, holed = Log(), write_table(tmp_path / "holed.csv", a=[0, 1, "NA"], b=[0, 1, 2], c=[0, 1, 2], kind=["dry"] * 3)
    run("train", log, SAMPLES=tables["SAMPLES"], TEST_SAMPLES=holed, **FIELDS)
    assert "filled from their other values: 1" in log.text
