"""A CSV output opens rightly in the spreadsheet that its input came from, and reads back the same."""

import codecs
import csv
import os
import re

import pytest
from qgis.core import QgsFeature, QgsVectorLayer
from qgis.PyQt.QtCore import QLocale

from pnn_classifier.core.data.delimited import read_delimited
from pnn_classifier.core.runtime import Feedback

from running import Log, new_profile, qgis_process, read_table, run
from support import VIPERS


@pytest.fixture
def model(tmp_path):
    return run("train", **VIPERS, SIGMA=1, OUTPUT_MODEL=tmp_path / "model.pnn")["OUTPUT_MODEL"]


@pytest.fixture(params=["en_GB", "ru_RU"])
def local_mark(request):
    before = QLocale()
    QLocale.setDefault(QLocale(request.param))
    yield QLocale().decimalPoint()
    QLocale.setDefault(before)


def saved(folder, text):
    (folder / "in.csv").write_text(text, encoding="utf-8")
    return folder / "in.csv"


def answered(folder, model, table, log=None, name="out.csv"):
    run("predicttable", log, MODEL=model, INPUT=table, OUTPUT=folder / name)
    return folder / name


def columns(path, separator):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {name: cells for name, *cells in zip(*csv.reader(file, delimiter=separator))}


@pytest.mark.parametrize(
    ("text", "separator", "tail", "mass"),
    [
        ("tail_mm,mass_g\n61.5,82\n", ",", "61.5", "82"),
        ("tail_mm,mass_g\n61,82\n", ",", "61", "82"),
        ('tail_mm,mass_g\n"61,5",82\n', ",", "61.5", "82"),
        ("tail_mm;mass_g\n61,5;82\n", ";", "61,5", "82"),
        ("tail_mm;mass_g\n61;82\n", ";", "61", "82"),
        ("tail_mm;mass_g\n61.5;82\n", ";", "61.5", "82"),
        ("tail_mm;mass_g\n61,5;82.50\n", ";", "61,5", "82,50"),
        ("Vipers, 2024\ntail_mm;mass_g\n61,5;82\nTotal;61,5\nCounted in May\n", ";", "61,5", "82"),
        ("tail_mm\tmass_g\n61,5\t82\n", ";", "61,5", "82"),
        ("tail_mm\tmass_g\n61.5\t82\n", ",", "61.5", "82"),
    ],
)
def test_the_output_follows_its_input_in_any_locale(tmp_path, model, local_mark, text, separator, tail, mass):
    found = columns(answered(tmp_path, model, saved(tmp_path, text)), separator)
    mark = "." if separator == "," or "." in tail else ","
    assert (found["tail_mm"][0], found["mass_g"][0]) == (tail, mass)
    assert re.fullmatch(rf"0\{mark}\d+", found["confidence"][0])


def test_a_delimited_text_layer_is_followed_too(tmp_path, model, local_mark):
    table = saved(tmp_path, "tail_mm;mass_g\n61,5;82\n")
    layer = QgsVectorLayer(f"{table.as_uri()}?delimiter=;&decimalPoint=,&geomType=none", "in", "delimitedtext")
    assert columns(answered(tmp_path, model, layer), ";")["tail_mm"] == ["61,5"]


def test_a_table_that_copies_nothing_follows_the_input_too(tmp_path, local_mark):
    run("comparesigma", **VIPERS, OUTPUT=tmp_path / "out.csv")
    assert all(float(sigma) > 0 for sigma in columns(tmp_path / "out.csv", ",")["sigma"])


def test_other_inputs_go_by_the_locale_and_read_back_the_same(tmp_path, model, local_mark):
    fields = ["tail_mm:double", "mass_g:double", "tiny:double(10,2)", "text:string", "масса, г:integer"]
    layer = QgsVectorLayer("None?" + "&".join(f"field={field}" for field in fields), "in", "memory")
    feature = QgsFeature(layer.fields())
    feature.setAttributes([61.125, 82.0, -1.5e-20, "1.250", 7])
    layer.dataProvider().addFeatures([feature])
    output = answered(tmp_path, model, layer)
    found = columns(output, {".": ",", ",": ";"}[local_mark])
    assert found["tiny"] == [f"-1{local_mark}5e-20"]
    assert read_table(output) == found
    table = read_delimited("out", lambda: output.open(encoding="utf-8-sig"), ["tail_mm"], True, Feedback())
    for name, value in {"tail_mm": 61.125, "tiny": -1.5e-20, "text": 1.25, "масса, г": 7}.items():
        assert table.numbers([name]).tolist() == [[value]]


def test_rewriting_is_told_and_spares_codes_and_digits(tmp_path, model):
    text = (
        "tail_mm;mass_g;id;corine;day;depth;note\n"
        "61,5;82;007;1.1;01.02;0.12345678901234567890;1.5\n"
        "75;90;1.1.2;1.2;11.12;NA;see above\n"
    )
    log = Log()
    found = columns(answered(tmp_path, model, saved(tmp_path, text), log), ";")
    assert found["depth"] == ["0,12345678901234567890", "NA"]
    assert [found[name][0] for name in ("id", "corine", "day", "note")] == ["007", "1.1", "01.02", "1.5"]
    assert "as 1234,5: 'depth'." in log.text


@pytest.mark.parametrize(("name", "cell", "marked"), [("a", "b", False), ("место", "b", True), ("a", "луг", True)])
def test_only_a_file_that_needs_it_has_a_byte_order_mark(tmp_path, model, name, cell, marked):
    table = saved(tmp_path, f"{name},tail_mm,mass_g\n" + "b,61,82\n" * 30_000 + f"{cell},61,82\n")
    output = answered(tmp_path, model, table)
    assert output.read_bytes().startswith(codecs.BOM_UTF8) == marked
    assert read_table(output)[name][-1] == cell


def test_a_class_name_alone_calls_for_the_mark(tmp_path):
    table = saved(tmp_path, "kind,a\nлуг,1\nлуг,2\nлес,8\nлес,9\n")
    model = run("train", SAMPLES=table, CLASS_FIELD="kind", FIELDS="a", OUTPUT_MODEL=tmp_path / "m.pnn")["OUTPUT_MODEL"]
    assert answered(tmp_path, model, saved(tmp_path, "a,b\n1,1\n")).read_bytes().startswith(codecs.BOM_UTF8)


@pytest.mark.parametrize(("chosen", "separator", "tail"), [("", ";", "61,5"), ("en_GB", ",", "61.5")])
def test_qgis_process_goes_by_the_systems_locale_unless_another_is_set(tmp_path, model, chosen, separator, tail):
    layer = answered(tmp_path, model, saved(tmp_path, "tail_mm,mass_g\n61.5,82\n"), name="in.gpkg")
    with (new_profile(tmp_path) / "QGIS" / "QGIS3.ini").open("a") as settings:
        settings.write(f"globalLocale={chosen}\n")
    russian = {**os.environ, "LC_ALL": "ru_RU.UTF-8", "QGIS_CUSTOM_CONFIG_PATH": str(tmp_path)}
    qgis_process("pnn:predicttable", russian, MODEL=model, INPUT=layer, OUTPUT=tmp_path / "out.csv")
    assert columns(tmp_path / "out.csv", separator)["tail_mm"] == [tail]
