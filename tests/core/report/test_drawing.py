"""Figures as SVG: where the marks land, what becomes of text, and that matplotlib's global state plays no part."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib import patheffects, style

from pnn_classifier.core.report.drawing import as_svg
from pnn_classifier.core.report.figures import (
    Annotations,
    Axis,
    Bars,
    Dots,
    Figure,
    Line,
    Regions,
    Ribbon,
    guide,
    ranking,
)
from pnn_classifier.core.report.lettering import LINE_HEIGHT, shortened, text_width

pytestmark = pytest.mark.filterwarnings("error:::matplotlib", "error::UserWarning", "error::RuntimeWarning")

RED = "#d62f3a"
EVERYTHING = Figure(
    [
        Regions([1, 30], [0, 3], np.array([[[1, 0], [1, 0]], [[0, 2], [0, 1]]]), ["#112233", "#445566"]),
        Ribbon([1, 2], [0, 1], [2, 3]),
        Bars([1, 2], [3, 4], starts=1, captions=["one", "two"]),
        Line([1, 5, 30], [1, 2, 0], marked=True),
        guide([1, 30], [1, 1]),
        Dots([2, 3], [1, 2], opacity=0.5),
        Annotations([10], [2], ["here"]),
    ],
    Axis("across", logarithmic=True),
    Axis("up"),
)
OTHERS_SETTINGS = {
    "text.usetex": True,
    "font.family": "No Such Font",
    "font.size": 40,
    "font.weight": "bold",
    "figure.autolayout": True,
    "figure.dpi": 300,
    "axes.formatter.use_mathtext": True,
    "axes.xmargin": 0.4,
    "lines.marker": "*",
    "lines.linewidth": 9,
    "lines.markeredgewidth": 4,
    "markers.fillstyle": "none",
    "path.effects": [patheffects.withStroke(linewidth=4, foreground="white")],
    "path.sketch": (1, 100, 2),
    "svg.fonttype": "path",
    "xtick.labeltop": True,
    "xtick.labelbottom": False,
    "xtick.alignment": "left",
    "ytick.minor.visible": True,
    "ytick.major.left": False,
}


def drawn(figure):
    return ElementTree.fromstring(as_svg(figure, "subject"))


def texts(svg):
    return {text.text: (float(text.get("x")), float(text.get("y"))) for text in svg.iter("text")}


def points(svg, colour=RED):
    paths = [path for part in svg if colour in (part.get("stroke"), part.get("fill")) for path in part.iter("path")]
    numbers = re.findall(r"-?[\d.]+", " ".join(path.get("d").replace("h.1", " ") for path in paths))
    return np.array(numbers, float).reshape(-1, 2)


@pytest.mark.parametrize(("axis", "x"), [(Axis(), [0, 4, 10]), (Axis(logarithmic=True), [0.1, 1, 20])])
@pytest.mark.parametrize("mark", [Dots, Line])
def test_marks_lie_at_the_ticks_of_their_values(mark, axis, x):
    svg = drawn(Figure([mark(x, [0.3, 0.9, 0.5], colour=RED)], axis, Axis(percent=True)))
    ticks = texts(svg)
    assert points(svg)[:, 0] == pytest.approx([ticks[f"{value:g}"][0] for value in x], abs=0.2)
    assert points(svg)[:, 1] == pytest.approx([ticks[f"{share} %"][1] - 4.5 for share in (30, 90, 50)], abs=0.3)


def test_a_ranking_starts_at_the_top():
    ticks = texts(drawn(ranking(["first", "second"], np.array([2.0, 1.0]), "")))
    assert ticks["first"][1] < ticks["second"][1]


@pytest.mark.parametrize("name", ["$x^2$", r"$\frac$", r"a\$b", "<script>&amp;", "_hidden", "Лес", "針葉樹林", '"{0}%'])
def test_any_name_stays_text(name, caplog):
    marks = [Bars([0], [1], captions=[name]), Annotations([0], [0], [name])]
    svg = drawn(Figure(marks, Axis(name, [name]), Axis(name, [name])))
    assert [text.text for text in svg.iter("text")] == [name] * 6
    assert (svg.get("role"), svg.get("aria-label")) == ("img", f"subject · {name} · {name}")
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize("letter", ["a", "W", "林"])
def test_long_names_keep_their_ends_and_stay_in_the_figure(letter):
    names = [f"{letter * 300} {number}" for number in range(200)]
    svg = drawn(Figure([], Axis(names[0], names), Axis(names=names)))
    rows = [text for text in svg.iter("text") if text.get("text-anchor") == "end" and not text.get("transform")]
    assert rows[0].text.endswith(f"{letter} 0") and len({text.text for text in rows}) == len(rows) > 10
    assert all(text_width(text.text) <= float(text.get("x")) for text in rows)
    assert np.diff([float(text.get("y")) for text in rows]).min() >= LINE_HEIGHT - 1


def test_a_name_is_one_line():
    assert shortened("wet\nmeadow\t 2", 500) == "wet meadow 2"


def test_an_annotation_gives_way_to_an_earlier_one():
    marks = [Dots([0, 10], [0, 10]), Annotations([5, 5.1, 9], [5, 5, 9], ["large", "small", "far"])]
    assert texts(drawn(Figure(marks, Axis(), Axis()))).keys() & {"large", "small", "far"} == {"large", "far"}


@pytest.mark.parametrize(
    "values",
    [[], [np.nan], [0, 0], [7], [1, np.inf, 2], [1e-300, 3e-300], [-1e150, 1e150], [1e9, 1e9 + 3], [1e-8, 2e-8]],
)
def test_any_numbers_get_ticks_that_differ(values):
    svg = drawn(Figure([Line(values, values, marked=True)], Axis(), Axis()))
    labels = [text.text for text in svg.iter("text") if text.get("text-anchor") == "end" and not text.get("transform")]
    assert len(set(labels)) == len(labels) > 1
    assert not re.search("nan|inf", ElementTree.tostring(svg, "unicode"))


@pytest.mark.parametrize("x", [[0.3], [0.3, 0.4], [1e-9, 1e9]])
def test_any_logarithmic_axis_has_ticks(x):
    svg = drawn(Figure([Dots(x, x)], Axis(logarithmic=True), Axis(names=())))
    assert 2 <= len(texts(svg)) <= 12


def test_a_long_line_is_thinned_and_keeps_its_spike():
    y = np.random.default_rng(0).random(100_000)
    y[54_321] = 10
    svg = drawn(Figure([Line(np.arange(len(y)), y, colour=RED)], Axis(), Axis()))
    assert len(points(svg)) < 2000 and points(svg)[:, 1].min() == pytest.approx(texts(svg)["10"][1] - 4.5, abs=0.3)


def test_white_is_darkened_in_the_figure_and_its_legend():
    figure = Figure([Dots([1], [1], "snow", "#ffffff")], Axis(), Axis())
    assert figure.legend == [("snow", "#cccccc", "dots")] and len(points(drawn(figure), "#cccccc")) == 1


@pytest.mark.parametrize("settings", [OTHERS_SETTINGS, "dark_background", "ggplot", "classic", "fivethirtyeight"])
def test_global_settings_neither_change_a_figure_nor_are_changed(settings, caplog):
    usual = as_svg(EVERYTHING, "")
    with style.context(settings):
        before = dict.copy(matplotlib.rcParams)
        assert as_svg(EVERYTHING, "") == usual
        assert dict.copy(matplotlib.rcParams) == before
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_runs_that_draw_at_once_get_the_same_bytes_and_no_ids():
    with ThreadPoolExecutor(4) as pool:
        [svg] = set(pool.map(as_svg, [EVERYTHING] * 8, [""] * 8))
    assert " id=" not in svg and "href" not in svg


def test_matplotlib_is_imported_for_the_first_figure_and_pyplot_never(tmp_path):
    (tmp_path / "matplotlibrc").write_text("backend: module://missing\ntext.usetex: True\n")
    code = (
        "import sys, pathlib\n"
        "from pnn_classifier.core.report import figures, page, rendering\n"
        "for block in ('words', figures.ranking(['a'], [1], 'b')):\n"
        "    rendering.write_page(pathlib.Path('r.html'), '', '', [page.Section('', [block])], None)\n"
        "    print('matplotlib' in sys.modules, 'matplotlib.pyplot' in sys.modules)"
    )
    env = {**os.environ, "MATPLOTLIBRC": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert printed.split() == ["False", "False", "True", "False"]


def test_a_region_ends_where_its_score_is_overtaken():
    x, y = np.linspace(0, 10, 6), np.linspace(0, 1, 50)
    scores = np.array([np.tile(line, (len(y), 1)) for line in (3 - x, 0 * x, 0 * x - 1)])
    svg = drawn(Figure([Regions(x, y, scores, [RED, "#112233", "#445566"])], Axis(), Axis()))
    outline, (left, _), (right, _) = points(svg), texts(svg)["2"], texts(svg)["4"]
    assert outline[:, 0].max() == pytest.approx((left + right) / 2, abs=0.2)
    assert len(outline) < 20 and not len(points(svg, "#445566"))
