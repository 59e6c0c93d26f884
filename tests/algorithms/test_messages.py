"""Messages name what the user sees: labels on the desktop, and parameters elsewhere."""

import html
import re
import runpy

import numpy as np
import pytest

from pnn_classifier.core.runtime import tr
from pnn_classifier.core.runtime.i18n import use_language
from pnn_classifier.core.runtime.naming import use_labels

from running import Log, refusal, run
from support import ROOT


@pytest.fixture
def labels(plugin):
    use_labels(plugin.provider.labels())
    yield plugin.provider.labels()
    use_labels({})


def table(folder, **columns):
    rows = [columns, *zip(*columns.values())]
    (folder / "table.csv").write_text("\n".join(",".join(map(str, row)) for row in rows), encoding="utf-8")
    return folder / "table.csv"


def test_without_a_desktop_a_message_names_the_parameter(scene):
    assert "holds the class (CLASS_FIELD)." in refusal("train", INPUT=scene.raster, SAMPLES=scene.points)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"CLASS_FIELD": None}, "Choose the field that holds the class (“Class field”)."),
        ({"SAMPLES": None}, "Choose a layer (“Labelled samples”) or a raster of classes (“Labels as a raster”)."),
        ({"INPUT": None}, "Choose a raster or numeric fields (“Fields to classify by”)."),
        ({"SCALING": 2, "LIMITS": "0,SIGMA"}, "“Fixed limits” must hold numbers, and 'SIGMA' is not one."),
    ],
)
def test_on_the_desktop_an_error_has_the_label(scene, labels, fault, message):
    assert message in refusal("train", **{**scene.inputs, **fault})


def test_so_have_the_notes_in_the_log_and_the_report(scene, labels):
    log, report = Log(), scene.folder / "report.html"
    run("train", log, **scene.inputs, BUFFER=10, MAX_SAMPLES=5, OUTPUT_REPORT=report)
    for text in (log.text, html.unescape(report.read_text(encoding="utf-8"))):
        assert "with a buffer (“Validation”)." in text and "per class (“Most samples per class”)" in text


def test_the_label_is_that_of_the_running_algorithm(scene, labels):
    model = run("train", **scene.inputs, SIGMA=1, OUTPUT_MODEL=scene.folder / "model.pnn")["OUTPUT_MODEL"]
    assert "and “Model to extend” is of another kind" in refusal("trainfuzzy", **scene.inputs, MODEL=model)


def test_the_users_own_words_stay_even_in_a_message_that_is_passed_on(tmp_path, labels):
    samples = table(tmp_path, MASK=["SIGMA"] * 5 + [""], SEED=range(6))
    message = refusal("train", SAMPLES=samples, CLASS_FIELD="MASK", FIELDS=["SEED"]).strip().splitlines()[-1]
    assert "'SIGMA'" in message and "the field 'MASK' is empty" in message and "“" not in message


@pytest.mark.parametrize("language", ["en", "ru"])
def test_no_text_is_left_with_a_name(labels, language):
    sources = runpy.run_path(str(ROOT / "scripts" / "translate.py"))
    texts = [text for path in sources["SOURCES"] for text in sources["texts"](path)]
    use_language(language)
    try:
        left = {name for text in texts for name in re.findall(r"\b[A-Z]+_[A-Z_]+|\b[A-Z]{5,}\b|pnn:\w+", tr(text))}
    finally:
        use_language("en")
    assert {name for name in left if name in labels or name.startswith("pnn:")} == set()


@pytest.mark.parametrize(
    "numbers",
    [np.arange(100, 900, 20), np.linspace(0.5, 90, 40).round(2), np.arange(1200), np.arange(1200) + 0.25],
    ids=["whole", "fractions", "many whole", "many fractions"],
)
def test_a_continuous_class_field_points_to_the_tools_for_numbers(tmp_path, labels, numbers):
    samples = table(tmp_path, zinc=numbers, depth=np.sqrt(numbers))
    advice = "use “Train an RBF network” or “Train a perceptron”, and choose the field in “Numbers to predict”."
    assert advice in refusal("train", SAMPLES=samples, CLASS_FIELD="zinc", FIELDS=["depth"])


def test_rounded_measurements_that_pass_for_classes_get_a_note(tmp_path):
    log, cover = Log(), np.arange(240) // 4
    samples = table(tmp_path, cover=cover, height=cover + np.random.default_rng(0).normal(size=240))
    run("train", log, SAMPLES=samples, CLASS_FIELD="cover", FIELDS=["height"], SIGMA=1)
    assert "Each of the 60 numbers in the field 'cover' is a class. To predict a quantity, use pnn:trainrbf" in log.text


def test_ids_in_words_get_no_such_advice(tmp_path):
    samples = table(tmp_path, plot=[f"plot {number}" for number in range(40)], depth=np.sqrt(range(40)))
    message = refusal("train", SAMPLES=samples, CLASS_FIELD="plot", FIELDS=["depth"])
    assert "an id or a measurement" in message and "pnn:trainrbf" not in message
