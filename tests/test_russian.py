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

import numpy as np
import pytest
from babel.messages.pofile import read_po

from pnn_classifier.algorithms.provider import algorithms
from pnn_classifier.core.report.methods import WORKS
from pnn_classifier.core.report.page import between, number, percent, span
from pnn_classifier.core.runtime import InputError, tr
from pnn_classifier.core.runtime.i18n import use_language

from running import Log, new_profile, read_table, refusal, run
from support import ROOT, VIPERS, point, write_layer

SCRIPT = runpy.run_path(str(ROOT / "scripts" / "translate.py"))
TUTORIAL = "docs/tutorial-ru.md"
WORDLESS = {"RMSE", "MAE", "“{label}”", "{predictor} is {state}"}  # their Russian has no letters of its own
ADVICE = "run scripts/translate.py, and translate what it lists"
# Stems of words that the papers do not use, and of calques. The head of the catalogue has the terms to use.
BANNED = (
    r"образ(ец|ц)|прототип|матриц\w+ плана|отрыв|базисн|выра[сщ]|самоуверен|приукраш|эталонн|новизн|заполнител"
    r"|\bжив\w+ разметк|\bсцен[аыуе]\b|валидац|z-оценк"
)
DECIMAL_POINT = r"\S*\d\.\d\S*"
TO_TYPE = r"«\d\.\d+»"  # a number box takes a point in every locale, and a comma only in some
RULE_NUMBERS = r"1\.1, 1\.2|2\.1 и 2\.2"  # of fuzzy rules, in the texts that explain them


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


def visible(report):
    """The text of a page and its figures, without the works that it cites."""
    page = report.read_text(encoding="utf-8")
    text = html.unescape(re.sub(r"(?s)<(script|style)\b.*?</\1>|<[^>]*>", " ", page))
    for work in WORKS:
        text = text.replace(work.reference, "").replace(work.citation, "")
    return text


def placeholders(text):
    return {tuple(field) for _, *field in Formatter().parse(text) if field[0] is not None}


def test_the_catalogue_has_the_texts_of_the_source_and_no_others(translations):
    assert {message.id for message in SCRIPT["catalogue"]() if message.id} == translations.keys(), ADVICE


def test_every_text_is_translated(translations):
    assert {text for text, own in translations.items() if not is_russian(own)} == WORDLESS, ADVICE


def test_translations_keep_placeholders_and_parameter_names(translations):
    for text, own in translations.items():
        assert placeholders(own) == placeholders(text)
        names = set(re.findall(r"[A-Z]+_[A-Z_]+|\b[A-Z]{5,}\b", text)) - {"EXCEPT", "UNLESS"}  # words of fuzzy rules
        assert names <= set(re.findall("[A-Z_]+", own)), text


def test_translations_have_the_papers_terms_and_decimal_commas(translations):
    texts = [*translations.values(), *((ROOT / name).read_text("utf-8") for name in ("metadata.txt", TUTORIAL))]
    assert [found[0] for text in texts for found in re.finditer(BANNED, text, re.IGNORECASE)] == []
    numbers = re.sub(f"{RULE_NUMBERS}|{TO_TYPE}", "", " ".join(translations.values()))
    assert re.findall(DECIMAL_POINT, numbers) == []


def test_the_tutorial_has_the_labels_of_the_dialogs_and_reports(translations):
    """They are in italics, and may lack a closing hint in brackets. Those of QGIS itself are in bold."""
    page = " ".join((ROOT / TUTORIAL).read_text("utf-8").split())
    labels = set(re.findall(r"\*([^*]+)\*", re.sub(r"\*\*.*?\*\*", "", page)))
    known = {label for own in translations.values() for label in (own, re.sub(r" \([^(]*\)$", "", own))}
    assert len(labels) > 20 and labels - known == set()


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
    assert "Эталонов: 36; признаков: 4; классов: 3." in log
    page = report.read_text(encoding="utf-8")
    assert '<html lang="ru">' in page and "Матрица ошибок" in page
    prose = visible(report)
    assert "10 × 10 м" in prose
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


def test_numbers_get_a_decimal_comma_and_texts_keep_their_points():
    with russian():
        assert tr("{name}: {a:.2f}; {b}", name="1.5.tif", a=np.float32(0.5), b=2.25) == "1.5.tif: 0,50; 2,25"
        shown = [percent(0.125), span((0.5, 0.755)), between(0.25, 12345.6), number(1.5e-7)]
    assert shown == ["12,5 %", "50,0–75,5 %", "0,25–12\u202f346", "1,5e-07"]
    assert shown[1].values == (0.5, 0.755)  # for the CSV file


def test_a_single_number_that_a_script_gives_with_a_comma_is_refused_and_not_read_as_0():
    assert "RIDGE with a decimal point, and not as '0,001'" in refusal("trainrbf", **VIPERS, RIDGE="0,001")


@pytest.fixture
def cases(scene):
    """Runs of each algorithm that between them show most sections of its report. One label is wrong."""
    depths, labels = np.linspace(0.5, 9.5, len(scene.cells)).tolist(), ["water", *scene.labels[1:]]
    grades = [scene.names.index(label) for label in scene.labels]
    points = [point(*cell) for cell in scene.cells]
    layer = write_layer(scene.folder / "plots.geojson", points, cover=labels, depth=depths, grade=grades)
    plain = {"INPUT": scene.raster, "SAMPLES": layer}
    labelled, numbers = {**plain, "CLASS_FIELD": "cover"}, {**plain, "TARGET_FIELDS": ["depth"]}
    made = run("classify", **labelled, SIGMA=0.5, OUTPUT=scene.folder / "a.tif", OUTPUT_MODEL=scene.folder / "a.pnn")
    applied = {"INPUT": scene.raster, "MODEL": made["OUTPUT_MODEL"]}
    return {
        "classify": [{**labelled, "SENSITIVITY": True, "MIN_CONFIDENCE": 0.55, "OUTPUT": scene.folder / "b.tif"}],
        "train": [{**labelled, "VALIDATION": 3, "DRAWS": 3, "PRIORS": 2, "CLASS_PRIORS": "0,5; 0,3; 0,2"}],
        "validate": [{**labelled, "VALIDATION": 1, "BUFFER": 12.5, "ORDERED": True, "TEST_SAMPLES": scene.points}],
        "comparesigma": [{**labelled, "SIGMAS": "0,01; 0,02; 0,2"}],
        "comparemodels": [{**labelled, "FOLDS": 2}],
        "explain": [{**applied, "POINT": "500105,5999895"}],
        "predicttable": [{**applied, "INPUT": layer, "RASTER": scene.raster, "OUTPUT": "memory:"}],
        "assess": [{"INPUT": made["OUTPUT"], "REFERENCE": layer, "CLASS_FIELD": "cover"}],
        "reduce": [{**labelled, "HIDDEN": 0, "FOLDS": 2}],
        "selectfeatures": [{**labelled, "FOLDS": 2}],
        "trainfuzzy": [{**labelled, "P1": "0,3; 0,2", "LEVELS": 1}],
        "trainperceptron": [{**given, "HIDDEN": "3; 2", "STEPS": 5, "FOLDS": 2} for given in (labelled, numbers)],
        "trainportrait": [{**labelled, "FAVOURABLE": "water", "STATION_FIELD": "depth", "GRADE_FIELD": "grade"}],
        "trainrbf": [labelled, numbers, plain],
    }


@pytest.mark.parametrize(
    "name", [kind().name() for kind in algorithms() if kind().create().parameterDefinition("OUTPUT_REPORT")]
)
def test_no_number_in_a_russian_report_or_log_has_a_decimal_point(name, cases, tmp_path):
    for parameters in cases[name]:
        report, log = tmp_path / "report.html", Log()
        with russian():
            run(name, log, **parameters, OUTPUT_REPORT=report)
        text = re.sub(rf"(Classifier|QGIS) [\d.]+|{RULE_NUMBERS}", "", visible(report) + log.text)
        assert re.search(r"\d,\d", text) and re.findall(DECIMAL_POINT, text) == []
