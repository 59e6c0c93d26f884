"""pnn:trainportrait in QGIS."""

import json

import numpy as np
import pytest

from running import Log, read_table, refusal, run
from support import SAMPLE_DATA, VIPERS, read_raster, write_table


def numbers(column):
    return np.array([float(cell or "nan") for cell in column])


@pytest.fixture
def river(tmp_path):
    """Mayflies give way to worms downstream. The fourth sample has a wrong grade."""
    random, km = np.random.default_rng(0), np.repeat(np.arange(12), 4)
    grade = 1 + km // 2
    grade[3] = 6
    table = write_table(
        tmp_path / "river.csv",
        km=km,
        site=[f"<b>site {12 - place}" for place in km],
        grade=grade,
        known=[own if row % 2 == 0 else "" for row, own in enumerate(grade)],
        mayfly=np.maximum(8 - km + random.normal(0, 0.1, 48), 0),
        worm=np.maximum(km - 3 + random.normal(0, 0.1, 48), 0),
    )
    return {"SAMPLES": table, "CLASS_FIELD": "grade", "FIELDS": ["mayfly", "worm"], "FAVOURABLE": "1;2;3"}


def test_the_viper_query_gets_its_class_and_index(tmp_path):
    model, output = tmp_path / "model.pnn", tmp_path / "out.csv"
    results = run("trainportrait", **VIPERS, FAVOURABLE="m", VALIDATION=0, OUTPUT_MODEL=model)
    assert (results["ACCURACY"], results["TRAINING_ACCURACY"], results["DROPPED_COUNT"]) == (1, 1, 0)
    assert results["GAP"] == pytest.approx(0.636678, abs=1e-6)
    run("predicttable", MODEL=model, INPUT=SAMPLE_DATA / "vipers_query.csv", OUTPUT=output)
    assert read_table(output)["predicted"] == ["m"]
    assert numbers(read_table(output)["wellbeing"]) == pytest.approx([0.219307], abs=1e-6)


def two_classes(folder, bad, good):
    table = write_table(folder / "sites.csv", state=[bad, good] * 6, oxygen=np.tile([2, 9], 6) + np.arange(12) / 10)
    return {"SAMPLES": table, "CLASS_FIELD": "state", "FIELDS": ["oxygen"]}


@pytest.mark.parametrize(
    ("bad", "good", "named"),
    [(0, 1, None), ("FALSE", "TRUE", None), ("ЛОЖЬ", "ИСТИНА", None), (1, 0, "0"), ("Strs", "Ref", "ref")],
)
def test_the_index_is_positive_on_the_named_or_evident_side(tmp_path, bad, good, named):
    run("trainportrait", **two_classes(tmp_path, bad, good), FAVOURABLE=named, OUTPUT_INDEX=tmp_path / "index.csv")
    assert (numbers(read_table(tmp_path / "index.csv")["wellbeing"]) > 0).tolist() == [False, True] * 6


@pytest.mark.parametrize("classes", [("Strs", "Ref"), (1, 2), (-1, 1), ("no", "yes")])
def test_any_other_two_classes_need_the_favourable_one_named_but_not_to_be_compared(tmp_path, classes):
    inputs = two_classes(tmp_path, *classes)
    message = refusal("trainportrait", **inputs)
    assert "FAVOURABLE" in message and all(f"'{name}'" in message for name in classes)
    run("comparemodels", **inputs, FOLDS=2, OUTPUT=tmp_path / "comparison.gpkg")
    compared = read_table(tmp_path / "comparison.gpkg")
    assert compared["accuracy"][compared["network"].index("portrait")] == 1


def test_a_raster_gets_two_sides_and_the_index(scene, tmp_path):
    model, classes, index = (tmp_path / name for name in ("model.pnn", "map.tif", "index.tif"))
    run("trainportrait", **scene.inputs, FAVOURABLE="Forest, water", OUTPUT_MODEL=model)
    run("predictraster", MODEL=model, INPUT=scene.raster, OUTPUT=classes, OUTPUT_VALUES=index)
    assert (read_raster(classes) == np.where(scene.truth == 1, 1, 2)).all()
    assert ((read_raster(index) > 0) == (scene.truth > 1)).all()


@pytest.mark.parametrize(
    ("settings", "encodings"),
    [
        ({}, {"continuous"}),
        ({"ENCODING": 1}, {"intervals"}),
        ({"ENCODING": 2}, {"presence"}),
        ({"ENCODING": 2, "INTERVAL_FIELDS": "Worm"}, {"presence", "intervals"}),
        ({"ENCODING": 1, "CONTINUOUS_FIELDS": "worm", "PRESENCE_FIELDS": "mayfly"}, {"continuous", "presence"}),
    ],
)
def test_the_sorted_table_of_weights_reproduces_the_index_by_hand(river, tmp_path, settings, encodings):
    outputs = {"OUTPUT_WEIGHTS": tmp_path / "weights.csv", "OUTPUT_INDEX": tmp_path / "index.csv"}
    run("trainportrait", **river, **settings, OUTPUT_REPORT=tmp_path / "r.html", **outputs)
    weights, samples = map(read_table, outputs.values())
    columns = (numbers(weights[name]) for name in ("low", "high", "weight"))
    *rows, intercept = zip(weights["feature"], weights["encoding"], *columns)
    index = intercept[-1]
    for predictor, encoding, low, high, weight in rows:
        values = numbers(samples[predictor])
        inside = ~(values <= low) & ~(values > high)
        index += weight * ((values - low) / (high - low) if encoding == "continuous" else inside)
    assert numbers(samples["wellbeing"]) == pytest.approx(index)
    assert set(weights["encoding"][:-1]) == encodings
    assert (np.diff(numbers(weights["weight"][:-1])) < 1e-9).all()


def test_overlapping_sides_get_a_plane_and_the_truth_about_it(tmp_path):
    log, report, state = Log(), tmp_path / "report.html", (np.arange(300) % 5 > 0).astype(int)
    table = write_table(tmp_path / "t.csv", state=state, index=np.random.default_rng(0).normal(0.7 * state))
    inputs = {"SAMPLES": table, "CLASS_FIELD": "state", "FIELDS": ["index"]}
    results = run("trainportrait", log, **inputs, OUTPUT_REPORT=report)
    assert min(results["CRISIS_FOUND"], results["FAVOURABLE_FOUND"]) > 0.5
    assert results["ACCURACY"] == pytest.approx(0.2 * results["CRISIS_FOUND"] + 0.8 * results["FAVOURABLE_FOUND"])
    assert results["GAP"] < 0 == results["DROPPED_COUNT"]
    assert f"'0' found: {60 * results['CRISIS_FOUND']:.0f} of 60" in log.text
    assert all(words in report.read_text(encoding="utf-8") for words in ("soft margin", "poorly", "false alarms"))
    assert run("trainportrait", **inputs, PRIORS=2, CLASS_PRIORS="0=0.9; 1=0.1")["CRISIS_FOUND"] > 0.9


def test_stations_without_a_class_stay_in_the_profile_the_grades_and_the_index(tmp_path):
    km, log = np.arange(30), Log()
    oxygen, grade = 12 - km / 3 + np.sin(km) / 5, 1 + km // 10
    cells = {"state": np.repeat(["1", "", "0"], 10), "oxygen": np.where(km == 15, "NA", oxygen.astype(str))}
    table = write_table(tmp_path / "river.csv", km=km, known=grade, **cells)
    outputs = {name: tmp_path / f"{name}.csv" for name in ("OUTPUT_PROFILE", "OUTPUT_INDEX")}
    inputs = {"SAMPLES": table, "CLASS_FIELD": "state", "FIELDS": ["oxygen"], "OUTPUT_REPORT": tmp_path / "r.html"}
    results = run("trainportrait", log, **inputs, STATION_FIELD="km", GRADE_FIELD="known", **outputs)
    (profile, index), measured = map(read_table, outputs.values()), km != 15
    assert results["SAMPLE_COUNT"] == 20 and "off the raster: 1." in log.text
    assert numbers(profile["station"]).tolist() == numbers(index["km"]).tolist() == km[measured].tolist()
    wellbeing = numbers(index["wellbeing"])
    assert np.corrcoef(wellbeing, oxygen[measured])[0, 1] == pytest.approx(1)
    line = np.polyval(np.polyfit(wellbeing, grade[measured], 1), wellbeing)
    assert numbers(index["grade"]).tolist() == np.rint(line).clip(1, 3).tolist()
    assert not numbers(index["dropped"]).any()


def test_points_without_a_class_get_the_index_of_their_pixels(tmp_path):
    layer = json.loads((SAMPLE_DATA / "itaipu_points.geojson").read_text(encoding="utf-8"))
    for number, feature in enumerate(layer["features"]):
        feature["properties"] = {"km": number, "class": feature["properties"]["class"] if number % 3 else None}
    points, raster, model = tmp_path / "points.geojson", SAMPLE_DATA / "itaipu.tif", tmp_path / "model.pnn"
    points.write_text(json.dumps(layer), encoding="utf-8")
    inputs = {"INPUT": raster, "SAMPLES": points, "CLASS_FIELD": "class", "FAVOURABLE": "forest", "STATION_FIELD": "km"}
    outputs = {name: tmp_path / f"{name}.csv" for name in ("OUTPUT_PROFILE", "OUTPUT_INDEX")}
    run("trainportrait", **inputs, **outputs, OUTPUT_MODEL=model)
    run("predicttable", MODEL=model, INPUT=points, RASTER=raster, OUTPUT=tmp_path / "applied.csv")
    for path in outputs.values():
        expected = numbers(read_table(tmp_path / "applied.csv")["wellbeing"])
        assert numbers(read_table(path)["wellbeing"]) == pytest.approx(expected)


def test_the_obstructing_row_is_listed_and_still_checked(river, tmp_path):
    report, index = tmp_path / "report.html", tmp_path / "index.csv"
    results = run("trainportrait", **river, OUTPUT_REPORT=report, OUTPUT_INDEX=index)
    assert np.flatnonzero(numbers(read_table(index)["dropped"])).tolist() == [3]
    assert (results["DROPPED_COUNT"], results["ACCURACY"]) == (1, 47 / 48)
    assert "<th>4</th>" in report.read_text(encoding="utf-8").partition("Dropped samples")[2]


@pytest.mark.parametrize(("field", "first"), [("km", "0"), ("site", "<b>site 12")])
def test_the_profile_falls_downstream(river, tmp_path, field, first):
    profile, report = tmp_path / "profile.csv", tmp_path / "report.html"
    run("trainportrait", **river, STATION_FIELD=field, OUTPUT_PROFILE=profile, OUTPUT_REPORT=report)
    table = read_table(profile)
    means = numbers(table["wellbeing"])
    assert table["station"][0] == first
    assert (np.diff(means) < 0).all()
    assert numbers(table["trend"]) == pytest.approx(np.polyval(np.polyfit(range(12), means, 3), range(12)))
    assert "<b>site" not in report.read_text(encoding="utf-8")


def test_some_known_grades_calibrate_the_saved_model(river, tmp_path):
    log, model, output = Log(), tmp_path / "model.pnn", tmp_path / "out.csv"
    river["FIELDS"] += ["grade"]
    run("trainportrait", log, **river, GRADE_FIELD="known", OUTPUT_MODEL=model, OUTPUT_REPORT=tmp_path / "r.html")
    run("predicttable", MODEL=model, INPUT=river["SAMPLES"], OUTPUT=output)
    table = read_table(output)
    assert np.mean(numbers(table["grade"]) == numbers(table["grade_input"])) > 0.8
    assert "for want of a grade: 24" in log.text


def test_the_grades_are_never_a_feature(river):
    log = Log()
    river["FIELDS"] += ["known"]
    assert run("trainportrait", log, **river, GRADE_FIELD="known")["SAMPLE_COUNT"] == 48
    assert "predictors: 2" in log.text


def test_the_report_names_the_selected_features(river, tmp_path):
    run("trainportrait", **river, STEPWISE=True, OUTPUT_REPORT=tmp_path / "report.html")
    assert "kept 1 of 2 predictors" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"FAVOURABLE": None}, "Name the favourable ones"),
        ({"FAVOURABLE": "7"}, "no class '7'"),
        ({"FAVOURABLE": "1,2,3,4,5,6"}, "All classes"),
        ({"FAVOURABLE": "1;3;5", "MARGIN": 1}, "do not separate"),
        ({"INTERVAL_FIELDS": "snail"}, "'snail', which is not among"),
        ({"INTERVAL_FIELDS": "worm", "PRESENCE_FIELDS": "mayfly, Worm"}, "Two encodings"),
        ({"GRADE_FIELD": "worm"}, "have no grade"),
        ({"OUTPUT_PROFILE": "TEMPORARY_OUTPUT"}, "STATION_FIELD"),
    ],
)
def test_what_cannot_work_says_what_to_change(river, tmp_path, change, message):
    assert message in refusal("trainportrait", **{**river, **change}, OUTPUT_MODEL=tmp_path / "model.pnn")
    assert not (tmp_path / "model.pnn").exists()
