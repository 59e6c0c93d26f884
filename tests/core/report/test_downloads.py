"""Tables and figures as files."""

from xml.etree import ElementTree

import numpy as np

from pnn_classifier.core.data.dialects import Dialect
from pnn_classifier.core.report.accuracy import confusion
from pnn_classifier.core.report.downloads import as_csv, as_svg_file
from pnn_classifier.core.report.drawing import as_svg
from pnn_classifier.core.report.figures import Axis, Figure, Line
from pnn_classifier.core.report.lettering import text_width
from pnn_classifier.core.report.page import Cell, ReportTable, number, percent, plus_minus, span
from pnn_classifier.core.validation.accuracy import Accuracy

PLAIN = Dialect.with_decimal(".")


def test_numbers_are_numbers_and_an_interval_takes_two_columns():
    rows = [
        ["a", percent(0.12345), span((0.1, 0.25)), number(1234567.5), plus_minus(2.5)],
        ["b", percent(None), span(None)],
    ]
    assert as_csv(ReportTable(["class", "share", "ci", "area", "margin"], rows, most=1), PLAIN).splitlines() == [
        'class,share,"ci, from","ci, to",area,margin',
        "a,0.12345,0.1,0.25,1234567.5,2.5",
        "b,,,,,",
    ]


def test_users_text_stays_text_and_excel_knows_its_encoding():
    table = ReportTable(["=x", "5 %"], [[Cell("@a;b"), number(-0.5)], [Cell("5 %"), "лес"]])
    assert as_csv(table, Dialect.with_decimal(",")) == "\ufeff'=x;5 %\r\n\"'@a;b\";-0,5\r\n5 %;лес\r\n"


def test_a_matrix_too_large_to_draw_is_listed_with_the_commonest_errors_first():
    truth, predicted = np.r_[np.arange(70), 3, 3, 5], np.r_[np.arange(70), 4, 4, -1]
    _, table = confusion(Accuracy(truth, predicted, np.arange(73), 70), [Cell(f"c{label}") for label in range(70)])
    lines = as_csv(table, PLAIN).splitlines()
    assert lines[1:4] == ["c3,c4,2", "c5,unclassified,1", "c0,c0,1"] and len(lines) == 73


def test_the_file_of_a_figure_holds_its_legend():
    names = [f"<a long name> & {place}" for place in range(12)]
    figure = Figure([Line([0, 1], [0, place], name) for place, name in enumerate(names)], Axis(), Axis())
    root = ElementTree.fromstring(as_svg_file(as_svg(figure, ""), figure.legend))
    entries = root.findall("{http://www.w3.org/2000/svg}text")
    assert [entry.text for entry in entries] == names
    for entry in entries:
        assert float(entry.get("x")) + text_width(entry.text) <= float(root.get("width")) + 1
        assert figure.height < float(entry.get("y")) < float(root.get("height"))
