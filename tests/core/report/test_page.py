"""Whole pages: their text, and their size for the largest jobs."""

import re

import numpy as np
import pytest

from pnn_classifier.core.data import Classes, Predictors, Samples
from pnn_classifier.core.data.dialects import Dialect
from pnn_classifier.core.report.figures import Axis, Figure, Line
from pnn_classifier.core.report.page import Cell, ReportTable, Section
from pnn_classifier.core.report.profiles import class_profiles
from pnn_classifier.core.report.regression import scatter_plots
from pnn_classifier.core.report.rendering import write_page
from pnn_classifier.core.validation.regression import Errors


@pytest.fixture
def page_of(tmp_path):
    def written(*blocks):
        write_page(tmp_path / "report.html", "title", "", [Section("section", blocks)], Dialect.with_decimal("."))
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return written


def samples_of(classes, predictors):
    """Like spectra. The later classes are the larger."""
    labels = np.repeat(np.arange(classes), 3 + np.arange(classes) // 10)
    values = np.random.default_rng(0).normal(size=(len(labels), predictors)).cumsum(axis=1)
    named = Classes(tuple(f"class {label}" for label in range(classes)), tuple(range(classes)))
    fields = Predictors(fields=tuple(f"band {band}" for band in range(predictors)))
    return Samples.labelled(values, labels, named, fields, np.arange(len(labels)))


def test_names_are_text_in_legends_and_tables_and_control_characters_are_replaced(page_of):
    name = "_<script>$a$\x00\x1b\udc80"
    page = page_of(Figure([Line([0], [0], name)], Axis(name), Axis()), ReportTable([name], [[Cell(name)]]))
    assert page.startswith("<!DOCTYPE html>") and "<script" not in page
    assert page.count("_&lt;script&gt;$a$\ufffd\ufffd\ufffd") == 5


def test_a_regression_of_many_samples_and_targets_says_what_it_leaves_out(page_of):
    observed, predicted = np.random.default_rng(0).normal(size=(2, 51_000, 9))
    page = page_of(*scatter_plots(Errors(observed, predicted), list("abcdefghi")))
    assert "One sample in 17 is drawn" in page and "Only the first 8 targets" in page
    assert page.count("<svg") == 8 and len(page) < 800_000


def test_many_profiles_are_dealt_into_figures_of_one_scale(page_of):
    blocks = class_profiles(samples_of(200, 1000))
    figures = [block for block in blocks if isinstance(block, Figure)]
    assert [name for figure in figures for name, _, _ in figure.legend] == [f"class {n}" for n in range(170, 200)]
    assert max(len(figure.legend) for figure in figures) <= 7 and len({figure.y for figure in figures}) == 1
    page = page_of(*blocks)
    assert "Only the 30 largest classes" in page and "One predictor in 4 is drawn" in page and len(page) < 800_000


def test_a_single_predictor_shows_its_range(page_of):
    [ribbon] = re.findall(r'<path d="M([^"]*)z"', page_of(*class_profiles(samples_of(1, 1))))
    assert np.ptp(np.array(ribbon.split(), float).reshape(-1, 2), axis=0).min() > 50


def test_a_matrix_of_many_classes_has_upright_names_and_is_cut_into_parts_that_fit_a_page(page_of):
    def matrix(classes):
        return ReportTable(["", *["mixed forest"] * classes, "all"], [["a", *[10] * classes, 100]], over="true")

    assert 'class="upright"' in page_of(matrix(30)) and 'class="upright"' not in page_of(matrix(5))
    wide = matrix(60)
    assert [column for columns in wide.panels for column in columns[1:]] == list(range(1, 62))
    assert all(columns[0] == 0 and wide.letters(columns) < 135 for columns in wide.panels)
    assert (page_of(wide).count("<table"), page_of(matrix(5)).count("<table")) == (2, 1)
