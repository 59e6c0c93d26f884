"""Categories, dates and blank absences as predictors, in tables and in rasters."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from rasterio.transform import Affine

from pnn_classifier import load
from pnn_classifier.core.model.file import load_model
from pnn_classifier.core.raster.categories import Category, write_categories

from running import Log, read_table, refusal, run
from support import TRANSFORM, point, read_raster, write_layer, write_raster, write_table

RANDOM = np.random.default_rng(0)
CORINE = np.array([111, 112, 121, 211, 231, 242, 311, 312, 324])
PATCHES = RANDOM.permutation(64).reshape(8, 8).repeat(5, axis=0).repeat(5, axis=1) % 9
IMAGE = RANDOM.normal(1000, 50, (3, 40, 40)).astype("int16")
CELLS = [(row, column) for row in range(1, 40, 3) for column in range(2, 40, 5)]
HABITATS = np.array(["bog", "fen", "heath", "none", "reed", "wood"])
TRAINERS = ["train", "trainrbf", "trainperceptron", "trainfuzzy"]


def mapped(folder, codes, names=(), **more):
    """The map by a noisy image and these codes for the patches, whose classes they settle."""
    cover = write_raster(folder / "cover.tif", np.take(codes, PATCHES).astype("int16"))
    if names:
        write_categories(cover, [Category(code, name, (0, 0, 0)) for code, name in zip(codes, names)])
    labels = [PATCHES[cell] % 3 for cell in CELLS]
    points = write_layer(folder / "points.geojson", [point(*cell) for cell in CELLS], kind=labels)
    inputs = {"INPUT": write_raster(folder / "image.tif", IMAGE), "EXTRA_RASTERS": [cover], "SAMPLES": points}
    outputs = {"OUTPUT_MODEL": folder / "model.pnn", "OUTPUT_CONFIDENCE": folder / "sure.tif"}
    run("classify", **inputs, CLASS_FIELD="kind", OUTPUT=folder / "map.tif", **outputs, **more)
    return read_raster(folder / "map.tif"), read_raster(folder / "sure.tif")


def names_in(folder):
    return load_model(folder / "model.pnn").predictors.names


def applied(folder, cover, log=None):
    inputs = {"MODEL": folder / "model.pnn", "INPUT": folder / "image.tif", "EXTRA_RASTERS": [cover], "FILTER": 2}
    run("predictraster", log, **inputs, OUTPUT=folder / "new.tif", OUTPUT_NOVELTY=folder / "novel.tif")
    return read_raster(folder / "new.tif", masked=True), read_raster(folder / "novel.tif")


def test_codes_are_found_and_recoding_changes_nothing(tmp_path):
    first, second = (mapped(tmp_path, codes, FILTER=2) for codes in (CORINE, [5, -3, 8, 0, 1, 70, 2, 9, 4]))
    assert np.array_equal(first[0], PATCHES % 3) and np.array_equal(first, second)


@pytest.mark.parametrize(
    ("more", "count"),
    [
        ({"SIGMA": 1}, 4),
        ({"CATEGORICAL": "none"}, 4),
        *(({"SIGMA": 1, "CATEGORICAL": name}, 12) for name in ("cover", "Cover.tif", "4", "Band 4", "band_4")),
    ],
)
def test_the_published_network_takes_numbers_as_they_are_and_the_user_has_the_last_word(tmp_path, more, count):
    mapped(tmp_path, CORINE, **more)
    assert len(names_in(tmp_path)) == count


def test_named_categories_match_by_name_in_a_recoded_and_finer_raster(tmp_path):
    names = [f"soil {letter}" for letter in "abcdefghi"]
    mapped(tmp_path, range(1, 10), names, SIGMA=0.5)
    assert "band_4 = soil a" in names_in(tmp_path)
    fine = np.take(CORINE[::-1], PATCHES).astype("int16").repeat(3, axis=0).repeat(3, axis=1)
    fine[::3, ::3] = RANDOM.integers(0, 900, (40, 40))  # which would pass for measurements, and spoil every mean
    cover = write_raster(tmp_path / "fine.tif", fine, transform=TRANSFORM * Affine.scale(1 / 3))
    write_categories(cover, [Category(code, name.upper(), (0, 0, 0)) for code, name in zip(CORINE[::-1], names)])
    assert np.array_equal(applied(tmp_path, cover)[0], PATCHES % 3)


def test_an_unseen_code_is_a_gap_and_novel(tmp_path):
    mapped(tmp_path, CORINE)
    codes, log = np.take(CORINE, PATCHES).astype("int16"), Log()
    codes[:5] = 113
    classes, novelty = applied(tmp_path, write_raster(tmp_path / "later.tif", codes), log)
    assert classes.count() == classes.size and (novelty[:5] > 1).all() and np.median(novelty[5:]) < 1
    assert "as a gap and as novel: 200" in log.text


def plots(folder, **changes):
    place = np.arange(120) % 6
    columns = {"kind": place % 3, "habitat": HABITATS[place], "depth": np.sin(np.arange(120)).round(3), **changes}
    return {"SAMPLES": write_table(folder / "plots.csv", **columns), "CLASS_FIELD": "kind", "FIELDS": list(columns)}


def answers(folder, log=None, **columns):
    switch = {"EMPTY_IS_ABSENT": columns.pop("EMPTY_IS_ABSENT", False)}
    numbers = range(len(next(iter(columns.values()))))  # GDAL 3.6 opens no CSV file of one column
    inputs = {"MODEL": folder / "model.pnn", "INPUT": write_table(folder / "new.csv", id=numbers, **columns)}
    return read_table(run("predicttable", log, **inputs, **switch, OUTPUT=folder / "new.gpkg")["OUTPUT"])


@pytest.mark.parametrize("trainer", TRAINERS)
def test_text_is_categorical_for_every_network_in_any_spelling(tmp_path, trainer):
    log, inputs = Log(), plots(tmp_path, plot=[f"P{number}" for number in range(120)])
    results = run(trainer, log, **inputs, OUTPUT_MODEL=tmp_path / "model.pnn", OUTPUT_REPORT=tmp_path / "report.html")
    assert results["ACCURACY"] > 0.95 and "as ids and remarks do: 'plot'" in log.text
    found = answers(tmp_path, habitat=[" FEN", "None", "wood.", "dune", "NA"], depth=[0.1] * 5)
    assert list(map(str, found["predicted"][:3])) == ["1", "0", "2"] and None not in found["predicted"]
    assert found["novelty"][3] > 1 > found["novelty"][0]
    frame = pd.DataFrame({"depth": [0.1, np.nan], "habitat": ["fen", "wood"]})
    assert load(tmp_path / "model.pnn").predict(frame).tolist() == [1, 2]


def test_neither_the_names_of_categories_nor_the_order_of_rows_changes_a_perceptron(tmp_path):
    def confidence(names, order):
        place, depth = (np.arange(120) % 6)[order], np.sin(np.arange(120)).round(3)[order]
        inputs = plots(tmp_path, kind=place % 3, habitat=names[place], depth=depth)
        run("trainperceptron", **inputs, OUTPUT_MODEL=tmp_path / "model.pnn")
        return answers(tmp_path, habitat=names, depth=[0.3] * 6)["confidence"]

    assert confidence(HABITATS, np.arange(120)) == confidence(HABITATS[::-1], RANDOM.permutation(120))


def test_fuzzy_rules_are_extended_by_rows_with_only_some_categories(tmp_path):
    run("trainfuzzy", **plots(tmp_path), OUTPUT_MODEL=tmp_path / "old.pnn", OUTPUT_RULES=tmp_path / "rules.txt")
    rules = (tmp_path / "rules.txt").read_text(encoding="utf-8")
    assert "habitat ≠ " in rules and "habitat = fen is" not in rules
    new = write_table(tmp_path / "more.csv", kind=[7] * 9, habitat=["fen"] * 9, depth=np.linspace(5, 6, 9))
    run("trainfuzzy", MODEL=tmp_path / "old.pnn", SAMPLES=new, CLASS_FIELD="kind", OUTPUT_MODEL=tmp_path / "model.pnn")
    assert answers(tmp_path, habitat=["wood", "fen"], depth=[0, 5.5])["predicted"] == [2, 7]


@pytest.mark.parametrize(
    ("changes", "more", "words"),
    [
        ({"depth": [*range(119), "l2"]}, {}, ["'l2'", "row 120", "CATEGORICAL"]),
        ({"depth": ["<0.5", "<0.1", "2.5"] * 40}, {}, ["'<0.5'", "row 1"]),
        ({}, {"CATEGORICAL": "habitat, soil"}, ["'soil'", "'depth'"]),
    ],
)
def test_a_slip_is_no_category(tmp_path, changes, more, words):
    message = refusal("train", **plots(tmp_path, **changes), **more)
    assert all(word in message for word in words), message


@pytest.mark.parametrize("typed", [False, True])
def test_a_date_is_its_season_in_any_year(tmp_path, typed):
    days = [date(2019, 1, 1) + timedelta(9 * number) for number in range(120)]
    kinds = ["winter" if day.month in (11, 12, 1, 2) else "summer" for day in days]
    table = write_table(tmp_path / "plots.csv", kind=kinds, day=[day.strftime("%d.%m.%Y") for day in days])
    if typed:
        table = write_layer(tmp_path / "plots.geojson", [None] * 120, kind=kinds, day=list(map(str, days)))
    run("train", SAMPLES=table, CLASS_FIELD="kind", FIELDS=["day"], OUTPUT_MODEL=tmp_path / "model.pnn")
    found = answers(tmp_path, day=["1 Jan 2031", "2030-12-31", "1998-07-01"])
    assert found["predicted"] == ["winter", "winter", "summer"] and max(found["novelty"]) < 2
    assert (
        answers(tmp_path, day=["2 Jul 2031"] * 30)["predicted"] == ["summer"] * 30
    )  # a sine of 0 is on no other scale


def survey(folder, absent):
    kind = np.arange(90) % 3
    counts = np.random.default_rng(0).poisson(6 * (np.arange(6)[:, None] % 3 == kind) + 0.3)
    taxa = {f"taxon{number}": [count or absent for count in row] for number, row in enumerate(counts.tolist())}
    table = write_table(folder / "survey.csv", kind=kind, **taxa)
    return {"SAMPLES": table, "CLASS_FIELD": "kind", "FIELDS": list(taxa), "OUTPUT_MODEL": folder / "model.pnn"}


@pytest.mark.parametrize("absent", ["", "-", " – "])
def test_blanks_without_zeros_are_absences_and_the_model_remembers_it(tmp_path, absent):
    written, log = load_model(run("train", **survey(tmp_path, 0))["OUTPUT_MODEL"]), Log()
    blank = load_model(run("train", log, **survey(tmp_path, absent))["OUTPUT_MODEL"])
    assert np.array_equal(written.network.exemplars, blank.network.exemplars) and "as absences" in log.text
    found = answers(tmp_path, log, taxon1=[7, absent, "NA"], taxon4=[5, 0, 5], taxon2=[absent, 9, 0], taxon9=[1, 1, 1])
    assert found["predicted"] == [1, 2, 1] and "taken as absent: 3" in log.text and "filled from" in log.text


def test_a_model_of_zeros_takes_a_survey_of_blanks_and_one_without_some_taxa_on_request(tmp_path):
    run("train", **survey(tmp_path, 0))
    assert answers(tmp_path, taxon1=[7, ""], taxon2=["", 9])["predicted"] == [1, 2]
    assert answers(tmp_path, taxon1=[7, 0], taxon2=[0, 9], EMPTY_IS_ABSENT=True)["predicted"] == [1, 2]
    inputs = {"MODEL": tmp_path / "model.pnn", "OUTPUT": "memory:"}
    assert "set EMPTY_IS_ABSENT" in refusal("predicttable", **inputs, INPUT=tmp_path / "new.csv")
    other = write_table(tmp_path / "other.csv", tail=[60], mass=[90])
    assert "'taxon0'" in refusal("predicttable", **inputs, INPUT=other, EMPTY_IS_ABSENT=True)


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("Site_name", "Adder Bog {}"),
        ("where", "61.7{0}5 N, 34.3{0}1 E"),
        ("ref", "NT27{}735"),
        ("photo", "D:/den/{}.jpg"),
    ],
)
def test_texts_that_name_places_stay_out_of_a_model_unless_they_are_asked_for(tmp_path, name, pattern):
    inputs = plots(tmp_path, **{name: [pattern.format(number % 5) for number in range(120)]})
    run("train", **inputs, OUTPUT_MODEL=tmp_path / "model.pnn")
    assert set(load_model(tmp_path / "model.pnn").predictors.fields) == {"habitat", "depth"}
    run("train", **inputs, CATEGORICAL=name, OUTPUT_MODEL=tmp_path / "model.pnn")
    assert f"{name} = {pattern.format(0)}" in names_in(tmp_path)


def test_another_name_of_the_class_is_pointed_out(tmp_path):
    log = Log()
    run("train", log, **plots(tmp_path, title=HABITATS[np.arange(120) % 3]), OUTPUT_MODEL=tmp_path / "model.pnn")
    assert log.text.count("one value for each class") == log.text.count("'title' has one value") == 1


@pytest.mark.parametrize(("marks", "switch"), [("++", False), ("AF", True)])
def test_taxa_may_be_marked_by_texts(tmp_path, marks, switch):
    taxa = {f"taxon{taxon}": [marks[row % 2] * (row % 3 == taxon) for row in range(30)] for taxon in range(3)}
    inputs = {"SAMPLES": write_table(tmp_path / "t.csv", kind=np.arange(30) % 3, **taxa), "CLASS_FIELD": "kind"}
    results = run("train", **inputs, FIELDS=list(taxa), EMPTY_IS_ABSENT=switch, OUTPUT_MODEL=tmp_path / "model.pnn")
    assert (results["ACCURACY"], results["SAMPLE_COUNT"]) == (1, 30)
    assert answers(tmp_path, taxon1=[marks[0], "-"], taxon2=["", marks[1]])["predicted"] == [1, 2]
