"""Tables, as people type and save them, give the result of the clean table."""

import csv
import zipfile

import numpy as np
import pytest
from osgeo import ogr
from qgis.core import QgsFeature, QgsVectorLayer
from rasterio.warp import transform

from pnn_classifier.core.model.file import load_model

from outcomes import classified, expected, refused, xy
from running import Log, read_table, refusal, run
from support import CRS, VIPERS, write_table

HEADER = ["вид", "tail", "mass"]
ROWS = [["самка", 61.5, 1082.25], ["самка", 60.0, 950.0], ["самец", 75.25, 990.5], ["самец", 82.0, 1270.0]]


def text(separator=",", number=str, above="", between="\n", encoding="utf-8", suffix=".csv", name=str):
    def write(path, header, rows):
        lines = [
            map(name, header),
            *([cell if isinstance(cell, str) else number(cell) for cell in row] for row in rows),
        ]
        path.with_suffix(suffix).write_bytes((above + between.join(map(separator.join, lines)) + "\n").encode(encoding))
        return path.with_suffix(suffix)

    return write


def comma(number):
    return str(number).replace(".", ",")


def workbook(above=(), suffix=".xlsx"):
    def write(path, header, rows):
        book = ogr.GetDriverByName(suffix[1:].upper()).CreateDataSource(str(path.with_suffix(suffix)))
        sheet = book.CreateLayer("plots", geom_type=ogr.wkbNone)
        for number, (name, cell) in enumerate(zip(header, rows[0]), 1):
            kind = ogr.OFTString if above or isinstance(cell, str) else ogr.OFTReal
            sheet.CreateField(ogr.FieldDefn(f"Field{number}" if above else name, kind))
        for row in [*above, header, *rows] if above else rows:
            feature = ogr.Feature(sheet.GetLayerDefn())
            for place, cell in enumerate(row):
                feature.SetField(place, cell)
            sheet.CreateFeature(feature)
        return path.with_suffix(suffix)

    return write


def with_encoding_set(above):
    def write(path, header, rows):
        layer = QgsVectorLayer(str(text(";", encoding="cp1251", above=above)(path, header, rows)))
        layer.setProviderEncoding("windows-1251")
        return layer

    return write


def zipped(path, header, rows):
    with zipfile.ZipFile(path.with_suffix(".zip"), "w") as archive:
        archive.write(text()(path, header, rows), "plots.csv")
    return QgsVectorLayer(f"/vsizip/{archive.filename}/plots.csv")


FORMS = {
    "clean": text(),
    "semicolons": text(";"),
    "tabs": text("\t"),
    "tsv": text("\t", suffix=".tsv"),
    "decimal commas": text(";", comma),
    "quoted decimal commas": text(",", lambda number: f'"{comma(number)}"'),
    "spaced thousands": text(";", lambda number: comma(f"{number:_}").replace("_", "\u00a0")),
    "comma thousands": text(",", lambda number: f'"{number:,}"'),
    "exponents": text(number=lambda number: f"{number:.12E}"),
    "byte-order mark": text(encoding="utf-8-sig", between="\r\n"),
    "UTF-16": text("\t", encoding="utf-16", between="\r\n"),
    "spaces": text(" , "),
    "capitals": text(name=str.upper),
    "empty rows": text(between="\n\n,,\n"),
    "title": text(above="Survey of 2024\n\n"),
    "title with a comma": text(";", comma, above="Survey, 2024\n"),
    "padded title": text(";", above="Survey;;\n;;\n"),
    "separator line": text(";", above="sep=;\n"),
    "totals": lambda path, header, rows: text()(path, header, [*rows, ["Total", 278.75, 4292.75]]),
    "totals and means": lambda path, header, rows: text()(path, header, [*rows, ["Total", 2.5, 4.5], ["Mean", 1, 2]]),
    "encoding set": with_encoding_set(""),
    "encoding set, title": with_encoding_set("Учёт, 2024\n"),
    "zipped": zipped,
    "xlsx": workbook(),
    "xlsx with a title": workbook([["Survey of 2024"], []]),
    "ods": workbook(suffix=".ods"),
}


def trained(folder, table, log=None, fields=HEADER[1:], **more):
    inputs = {"SAMPLES": table, "CLASS_FIELD": HEADER[0], "FIELDS": fields, "SIGMA": 1}
    run("train", log, **inputs, OUTPUT_MODEL=folder / "model.pnn", **more)
    model = load_model(folder / "model.pnn")
    names = np.take(model.classes.names, model.network.labels).tolist()
    return sorted([name, *values] for name, values in zip(names, model.network.exemplars.tolist()))


def answers(folder, table, output="answers.gpkg"):
    run("predicttable", MODEL=folder / "model.pnn", INPUT=table, OUTPUT=folder / output)
    return read_table(folder / output)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_table_trains_and_is_answered_as_the_clean_one(tmp_path, form):
    table = FORMS[form](tmp_path / "plots", [*HEADER, "site"], [[*row, "bank"] for row in ROWS])
    assert trained(tmp_path, table) == sorted(ROWS)
    found, clean = answers(tmp_path, table), answers(tmp_path, text()(tmp_path / "clean", HEADER, ROWS), "clean.gpkg")
    assert (found["predicted"], found["confidence"]) == ([row[0] for row in ROWS], clean["confidence"])
    assert len(found) == len(clean) + 1  # the column that the model does not use is kept


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_table_of_coordinates_classifies_and_assesses(scene, form):
    rows = [[label, *np.add(xy(*cell), 0.25).tolist()] for label, cell in zip(scene.labels, scene.cells)]
    table = FORMS[form](scene.folder / "plots", ["cover", "x", "y"], rows)
    if form == "UTF-16" and not QgsVectorLayer(str(table)).isValid():
        pytest.skip("this QGIS does not open the file")
    assert classified(scene, SAMPLES=table) == expected(scene)
    results = run("assess", INPUT=scene.folder / "map.tif", REFERENCE=table, CLASS_FIELD="cover")
    assert (results["ACCURACY"], results["SAMPLE_COUNT"]) == (1, 36)


@pytest.mark.parametrize(
    ("names", "crs", "parameters"),
    [
        (("lon", "lat"), "EPSG:4326", {}),
        (("Longitude", "Latitude"), "EPSG:4326", {}),
        (("Долгота", "Широта"), "EPSG:4326", {}),
        (("lon", "lat"), CRS, {}),
        (("x", "y"), "EPSG:4326", {"XY_CRS": "EPSG:4326"}),
        (("e", "n"), "EPSG:3857", {"X_FIELD": "e", "Y_FIELD": "n", "XY_CRS": "EPSG:3857"}),
    ],
)
def test_coordinate_columns_are_found_and_placed(scene, names, crs, parameters):
    x, y = transform(CRS, crs, *np.array([xy(*cell) for cell in scene.cells]).T)
    columns = {names[1]: [*y, "NA"], names[0]: [*x, ""], "cover": [*scene.labels, "water"]}
    found = classified(scene, SAMPLES=write_table(scene.folder / "plots.csv", **columns), **parameters)
    assert found == expected(scene)
    assert "no usable geometry or coordinates: 1" in found.log


@pytest.mark.parametrize(("names", "cause"), [("yx", "not swapped"), ("ab", "Choose the X and Y fields")])
def test_coordinates_that_cannot_be_placed_are_explained(scene, names, cause):
    columns = dict(zip(names, zip(*(xy(*cell) for cell in scene.cells))))
    assert cause in refused(scene, SAMPLES=write_table(scene.folder / "plots.csv", cover=scene.labels, **columns))


@pytest.mark.parametrize("form", ["clean", "xlsx"])
def test_columns_may_be_named_by_wavelength(tmp_path, form):
    table = FORMS[form](tmp_path / "spectra", [HEADER[0], "450", "550.5"], ROWS)
    assert trained(tmp_path, table, fields=["450", "550.5"]) == sorted(ROWS)
    assert answers(tmp_path, table)["predicted"] == [row[0] for row in ROWS]
    answers(tmp_path, table, "answers.csv")
    with (tmp_path / "answers.csv").open(encoding="utf-8") as file:
        assert [row["predicted"] for row in csv.DictReader(file)] == [row[0] for row in ROWS]


@pytest.mark.parametrize("form", ["clean", "xlsx"])
@pytest.mark.parametrize(
    "titles",
    [
        ["Total", "Mean", "SD", "Min", "Max"],
        ["TOTAL 2019", "Всего видов"],
        ["N", "Average:", "Std. dev.", "SE"],
        ["Итого по участку", "Среднее значение", "Ст. откл.", "Мин.", "Максимум"],
        ["Grand total (n = 4)"],
        ["Median"],
    ],
)
def test_summaries_at_the_end_are_no_samples(tmp_path, form, titles):
    rows, log = [*ROWS, *([title, 70.5, 1000.5] for title in titles), ["Counted in May"]], Log()
    assert trained(tmp_path, FORMS[form](tmp_path / "plots", HEADER, rows), log) == sorted(ROWS)
    assert f"summaries: '{titles[0]}'" in log.text


def test_a_summary_is_known_in_any_column_and_on_a_layer_of_points(tmp_path):
    rows = [[*row[1:], row[0]] for row in [*ROWS, ["Mean", 70.5, 1000.5]]]
    table = text()(tmp_path / "plots", [*HEADER[1:], HEADER[0], "a", "b"], [[*row, 3, 4] for row in rows])
    layer = QgsVectorLayer(f"{table.as_uri()}?xField=a&yField=b", "plots", "delimitedtext")
    assert trained(tmp_path, table) == trained(tmp_path, layer) == sorted(ROWS)


@pytest.mark.parametrize("last", [["average", "average"], ["среднее", "среднее"], ["NE", "SE"], ["mean high water"]])
def test_classes_that_are_named_like_summaries_stay(tmp_path, last):
    rows = [*ROWS, *([name, 70.5 + number, 1000.5] for number, name in enumerate(last))]
    assert trained(tmp_path, text()(tmp_path / "plots", HEADER, rows)) == sorted(rows)


def test_a_sample_that_is_named_like_a_summary_stays(tmp_path):
    rows = [[name, *row] for name, row in zip(["Ann", "Eve", "Tom", "Max"], ROWS)]
    assert trained(tmp_path, text()(tmp_path / "plots", ["name", *HEADER], rows)) == sorted(ROWS)


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "NaN", "#N/A", "-", "inf", "-3.4028234663852886e+38"])
def test_a_row_with_only_gaps_is_left_out_of_training_and_kept_without_an_answer(tmp_path, gap):
    table, log = text()(tmp_path / "plots", HEADER, [["самка", gap, gap], *ROWS]), Log()
    assert trained(tmp_path, table, log) == sorted(ROWS)
    assert "too many of their values are missing: 1." in log.text
    found = answers(tmp_path, table)
    assert found["predicted"] == [None, *(row[0] for row in ROWS)]
    assert (found["вид"][0], found["confidence"][0]) == ("самка", None)


def test_a_layers_row_of_nulls_is_kept(tmp_path):
    trained(tmp_path, text()(tmp_path / "plots", HEADER, ROWS))
    layer = QgsVectorLayer("None?field=tail:double&field=mass:double", "new", "memory")
    layer.dataProvider().addFeatures([QgsFeature(layer.fields())])
    assert answers(tmp_path, layer)["predicted"] == [None]


def test_columns_match_by_name_and_none_is_overwritten(tmp_path):
    trained(tmp_path, text()(tmp_path / "plots", HEADER, ROWS))
    own = {"Predicted": ["a", "b"], "fid": ["7", "7"], "geom": ["c", "d"], "MASS": [950, 1270], " Tail": [60, 82]}
    layer = QgsVectorLayer(
        f"{write_table(tmp_path / 'new.csv', **own).as_uri()}?xField=MASS&yField=MASS", "", "delimitedtext"
    )
    found = answers(tmp_path, layer)
    assert found["predicted"] == ["самка", "самец"]
    assert [found[f"{name}_input"] for name in ("Predicted", "fid", "geom")] == [["a", "b"], [7, 7], ["c", "d"]]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('tail,mass\n60,"1,250"', ["'mass'", "'1,250'", "decimals or thousands"]),
        ("tail;mass\n60,5;1.5\n61.5;2", ["'tail'", "'61.5'", "row 2"]),
        ("tail,mass\n60,950\n61,<5", ["'mass'", "'<5'", "row 2"]),
        ("tail,mass\n60,950\n61,5,950", ["row 2", "more cells"]),
        ('tail,mass,note\n60,950,"big\n61,950,small', ["'new'", "never closed"]),
        ("tail,weight\n60,950", ["fields 'mass'", "'weight'"]),
        ("Tail,TAIL ,mass\n60,61,950", ["'tail'", "several columns"]),
        ("tail,tail,mass\n60,61,950", ["'tail'", "several columns"]),
    ],
)
def test_a_doubtful_table_is_refused_with_the_place(tmp_path, lines, words):
    trained(tmp_path, text()(tmp_path / "plots", HEADER, ROWS))
    (tmp_path / "new.csv").write_text(lines + "\n")
    message = refusal("predicttable", MODEL=tmp_path / "model.pnn", INPUT=tmp_path / "new.csv", OUTPUT="memory:")
    assert all(word in message for word in words), message


@pytest.mark.parametrize("place", ["header", "class", "group", "copied column"])
def test_text_that_could_not_be_decoded_is_refused(tmp_path, place):
    words, plain = ["лес", "лес", "луг", "луг"], ["a", "a", "b", "b"]
    header = ["вид" if place == "header" else "kind", "site", "tail_mm", "mass_g"]
    rows = zip(words if place == "class" else plain, plain if place == "class" else words, range(4), range(4))
    table = text(encoding="cp1251")(tmp_path / "plots", header, rows)
    if place == "copied column":
        run("train", **VIPERS, OUTPUT_MODEL=tmp_path / "model.pnn")
        message = refusal("predicttable", MODEL=tmp_path / "model.pnn", INPUT=table, OUTPUT="memory:")
    else:
        group = "site" if place == "group" else None
        message = refusal("train", SAMPLES=table, CLASS_FIELD=header[0], FIELDS=header[2:], GROUP_FIELD=group)
    assert "encoding" in message and "'plots'" in message
