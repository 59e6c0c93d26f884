"""Nothing that a user reads is left in English, and what is saved serves in any language."""

import ast
import gettext
import html
import os
import re
import runpy
import subprocess
from contextlib import contextmanager
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from pnn_classifier.algorithms.provider import algorithms
from pnn_classifier.core.report.methods import WORKS
from pnn_classifier.core.runtime import InputError
from pnn_classifier.core.runtime.i18n import use_language

from running import new_profile, read_table, run
from support import ROOT, VIPERS

SCRIPT = runpy.run_path(str(ROOT / "scripts" / "translate.py"))
ADVICE = "run scripts/translate.py, and translate what it lists"


@pytest.fixture(scope="module")
def translations():
    with SCRIPT["PO"].open("rb") as file:
        return {message.id: message.string for message in read_po(file) if message.id}


@contextmanager
def russian():
    use_language("ru_RU")
    try:
        yield
    finally:
        use_language("en")


def is_russian(text):
    return bool(re.search("[а-яё]", text, re.IGNORECASE))


def placeholders(text):
    return {tuple(field) for _, *field in Formatter().parse(text) if field[0] is not None}


def test_the_catalogue_has_the_texts_of_the_source_and_no_others(translations):
    assert {message.id for message in SCRIPT["catalogue"]() if message.id} == translations.keys(), ADVICE


def test_every_text_is_translated(translations):
    assert {text for text, own in translations.items() if not is_russian(own)} == {"RMSE", "MAE", "“{label}”"}, ADVICE


def test_translations_keep_placeholders_and_parameter_names(translations):
    for text, own in translations.items():
        assert placeholders(own) == placeholders(text)
        assert set(re.findall(r"[A-Z]+_[A-Z_]+|\b[A-Z]{5,}\b", text)) <= set(re.findall("[A-Z_]+", own)), text


def test_the_compiled_catalogue_is_up_to_date(translations):
    with SCRIPT["PO"].with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    assert {text: compiled.gettext(text) for text in translations} == translations, ADVICE


def translating_calls(node, in_function=False):
    if isinstance(node, ast.Call) and (name := ast.unparse(node.func).rpartition(".")[2]) in SCRIPT["TRANSLATING"]:
        yield node.args[SCRIPT["TRANSLATING"][name]], in_function
    for child in ast.iter_child_nodes(node):
        in_body = isinstance(node, ast.FunctionDef) and child in node.body
        yield from translating_calls(child, in_function or in_body)


def test_no_text_is_translated_before_the_language_is_known_or_has_words_in_an_f_string():
    def has_words(text):
        return isinstance(text, ast.JoinedStr) and any(
            re.search("[a-z]", part.value) for part in text.values if isinstance(part, ast.Constant)
        )

    calls = [
        (f"{path}:{text.lineno}", in_function and not has_words(text))
        for path in SCRIPT["SOURCES"]
        for text, in_function in translating_calls(ast.parse(path.read_text(encoding="utf-8")))
    ]
    assert len(calls) > 500 and [place for place, proper in calls if not proper] == []


def test_a_text_that_is_put_together_is_marked_as_worded():
    """Or `tr` would take a user's field MASK in it for the parameter."""
    passed_on = [
        f"{path}:{text.lineno}"
        for path in SCRIPT["SOURCES"]
        for text, _ in translating_calls(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(text, (ast.JoinedStr, ast.Call, ast.IfExp, ast.BinOp))
        and not ast.unparse(text).startswith("worded(")
        and path.name != "algorithm.py"  # which translates its help
    ]
    assert passed_on == []


def test_braces_in_a_text_that_is_passed_on_stay_text():
    assert str(InputError(str(InputError("There is no '{name}'.", name="{0} {x")))) == "There is no '{0} {x'."


def dialog_texts(algorithm):
    yield from (algorithm.displayName(), algorithm.group(), *algorithm.help(), *algorithm.tags())
    yield from (output.description() for output in algorithm.outputDefinitions())
    for definition in algorithm.parameterDefinitions():
        yield from filter(None, [definition.description(), definition.help()])
        yield from definition.options() if definition.type() == "enum" else []
        yield from definition.headers() if definition.type() == "matrix" else []


@pytest.mark.parametrize("kind", algorithms())
def test_no_dialog_is_left_in_english(kind):
    with russian():
        assert [text for text in dialog_texts(kind().create()) if not is_russian(text)] == []


def test_qgis_process_in_a_russian_profile_gives_a_russian_log_and_report(scene):
    new_profile(scene.folder / "qgis", "ru")
    report = scene.folder / "report.html"
    parameters = {**scene.inputs, "OUTPUT": scene.folder / "map.tif", "OUTPUT_REPORT": report}
    log = subprocess.check_output(
        ["qgis_process", "run", "pnn:classify", "--", *(f"{name}={value}" for name, value in parameters.items())],
        env={**os.environ, "QGIS_CUSTOM_CONFIG_PATH": str(scene.folder / "qgis"), "LC_ALL": "C.UTF-8"},
        encoding="utf-8",
    )
    assert "Образцов: 36; признаков: 4; классов: 3." in log
    page = report.read_text(encoding="utf-8")
    assert '<html lang="ru">' in page and "Матрица ошибок" in page
    prose = html.unescape(re.sub(r"(?s)<(script|style)\b.*?</\1>|<[^>]*>", " ", page))
    for work in WORKS:
        prose = prose.replace(work.reference, "").replace(work.citation, "")
    users = {*scene.names, "blue", "red", "nir", "swir", "scene", "tif", "points", "geojson", "cover"}
    names = {"PNN", "Classifier", "QGIS", "CSV", "SVG", "EM", "EPSG", "WGS", "UTM", "zone"}
    assert set(re.findall("[A-Za-z]{2,}", prose)) - users == names


def test_a_map_made_in_russian_is_the_same_file_and_is_assessed_in_english(scene):
    def outputs(language):
        return {name: scene.folder / f"{language}_{name}.tif" for name in ("OUTPUT", "OUTPUT_CONFIDENCE")}

    run("classify", **scene.inputs, **outputs("en"))
    with russian():
        made = run("classify", **scene.inputs, **outputs("ru"))
    assert [path.read_bytes() for path in outputs("ru").values()] == [
        path.read_bytes() for path in outputs("en").values()
    ]
    assert run("assess", INPUT=made["OUTPUT"], REFERENCE=scene.points, CLASS_FIELD="cover")["ACCURACY"] == 1


def test_a_model_made_in_russian_gives_the_same_table_in_both_languages(tmp_path):
    query = {"MODEL": tmp_path / "model.pnn", "INPUT": VIPERS["SAMPLES"]}
    with russian():
        run("train", **VIPERS, OUTPUT_MODEL=query["MODEL"])
        table = read_table(run("predicttable", **query, OUTPUT=tmp_path / "ru.csv")["OUTPUT"])
    assert table == read_table(run("predicttable", **query, OUTPUT=tmp_path / "en.csv")["OUTPUT"])


def test_merged_sides_are_russian_in_the_report_and_keep_their_names_in_tables(scene):
    model, report = scene.folder / "model.pnn", scene.folder / "report.html"
    with russian():
        run("trainportrait", **scene.inputs, FAVOURABLE="water", OUTPUT_MODEL=model, OUTPUT_REPORT=report)
        table = run("predicttable", MODEL=model, INPUT=scene.points, RASTER=scene.raster, OUTPUT=scene.folder / "a.csv")
    assert ">благополучие<" in report.read_text(encoding="utf-8")
    assert set(read_table(table["OUTPUT"])["predicted"]) == {"crisis", "favourable"}
