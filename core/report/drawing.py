"""Figures drawn by matplotlib.

Its settings are global, and belong to the user and to other plugins. So none is changed here, and none is relied on:
whatever shows in a figure is given. The margins follow from the labels, which is far quicker than a layout engine.
"""

from __future__ import annotations

import math
from threading import Lock
from typing import Any

import numpy as np
from matplotlib import figure as canvas
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.ticker import NullLocator
from matplotlib.transforms import Bbox, IdentityTransform

from ..numerics import Floats
from .figures import GRID, INK, QUIET, Annotations, Axis, Bars, Dots, Figure, Line, Regions, Ribbon, lightness, visible
from .lettering import FONT_SIZE, LINE_HEIGHT, shortened, text_width
from .svg import HALOED, SvgRenderer
from .ticks import Ticks, most_ticks, ticks_of

WIDTH = 820  # all lengths are in pixels
GAP = 7.0  # around labels and titles
WIDEST_LEFT, WIDEST_BELOW = 340, 170  # of the labels of ticks
SLANT = 45  # degrees, of labels that have no room side by side
MOST_MARKED = 40  # dots on a line
PALE = 0.18  # the opacity of an area
TIE = 1e-9  # the least lead, so that tied scores have a winner too
PIXELS = IdentityTransform()

_drawing = Lock()  # matplotlib's caches are not safe for two runs at once


def as_svg(figure: Figure, subject: str) -> str:
    """The `subject` and the titles of the axes describe it to those who cannot see it."""
    with _drawing:
        axes = canvas.Figure(dpi=72).add_axes((0, 0, 1, 1), frameon=False)
        for axis, set_scale in ((figure.x, axes.set_xscale), (figure.y, axes.set_yscale)):
            if axis.logarithmic:
                set_scale("log")
        for mark in figure.marks:
            if isinstance(mark, Regions):
                _shade(axes, mark)
            elif not isinstance(mark, Annotations):
                _draw(axes, mark)
        height = _lay_out(axes, figure)
        for mark in figure.marks:  # only now is it known what has room
            if isinstance(mark, Annotations):
                _annotate(axes, mark)
            elif isinstance(mark, Bars):
                _write_captions(axes, mark)
        _make_plain(axes)
        renderer = SvgRenderer(WIDTH, height)
        axes.draw(renderer)
    return renderer.svg(" · ".join(filter(None, [subject, figure.y.title, figure.x.title])))


def _draw(axes: Axes, mark: Line | Dots | Ribbon | Bars) -> None:
    # At one height, marks are drawn in the order in which they come.
    style: dict[str, Any] = {"color": visible(mark.colour), "zorder": 3}
    if isinstance(mark, Ribbon):
        outline = np.append(mark.x, mark.x[::-1]), np.append(mark.low, mark.high[::-1])
        axes.fill(*outline, alpha=PALE, linewidth=0, **style)
    elif isinstance(mark, Bars):
        bars = axes.bar if mark.upright else axes.barh
        sizes = mark.places, mark.lengths, mark.thickness, mark.starts
        bars(*sizes, alpha=mark.opacity, edgecolor="white", linewidth=0.5, **style)
    else:
        style.update(markerfacecolor=style["color"], fillstyle="full")
        if isinstance(mark, Dots):
            axes.plot(mark.x, mark.y, linestyle="", marker="o", markersize=mark.size, alpha=mark.opacity, **style)
        else:
            style.update(marker="o" if mark.marked and len(mark.x) <= MOST_MARKED else "", markersize=6)
            style.update(linestyle="--" if mark.dashed else "-", linewidth=1.5 if mark.dashed else 2)
            axes.plot(*_extremes(np.asarray(mark.x, float), np.asarray(mark.y, float)), **style)


def _shade(axes: Axes, regions: Regions) -> None:
    """A colour's region is where it leads the best of the others."""
    scores, winners = regions.scores, regions.scores.argmax(axis=0)
    second, best = np.sort(scores, axis=0)[-2:]
    for place in np.unique(winners):
        lead = np.where(winners == place, np.maximum(best - second, TIE), np.minimum(scores[place] - best, -TIE))
        grid, colour = (regions.x, regions.y, lead), visible(regions.colours[place])
        axes.contourf(*grid, levels=[0, 2 * lead.max()], colors=[colour], alpha=PALE, zorder=1)
        if place > winners.min():  # the lines of the others hold all of the first one's
            axes.contour(*grid, levels=[0], colors=[QUIET], linewidths=1.2, linestyles="solid", zorder=2)


def _extremes(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Of a line with more values than pixels, the lowest and the highest of each stretch, which look the same."""
    if len(x) <= 2 * WIDTH:
        return x, y
    stretches = np.array_split(np.arange(len(x)), WIDTH)
    kept = np.unique([0, len(x) - 1, *(part[end(y[part])] for part in stretches for end in (np.argmin, np.argmax))])
    return x[kept], y[kept]


def _lay_out(axes: Axes, figure: Figure) -> float:
    """Sets the ticks, the titles and the margins, and gives the height of the whole."""
    down = ticks_of(figure.y, axes.dataLim.intervaly.tolist(), most_ticks(figure.height), WIDEST_LEFT)
    left = max(down.widest + 2 * GAP + (LINE_HEIGHT + GAP if figure.y.title else 0), 70 if down.labels else 0)
    across = ticks_of(figure.x, axes.dataLim.intervalx.tolist(), most_ticks((WIDTH - left) / 1.5), WIDEST_BELOW)
    apart = (WIDTH - left - 3 * GAP) / max(len(across.places), 1)
    slanted = across.widest + GAP > apart
    if slanted:
        reach = across.widest * math.sin(math.radians(SLANT))
        left, right, below = max(left, reach + GAP - apart / 2), 3 * GAP, reach + LINE_HEIGHT
    else:
        right, below = 3 * GAP if figure.x.names else max(across.widest / 2, 3 * GAP), LINE_HEIGHT
    bottom = GAP + below + GAP + (LINE_HEIGHT if figure.x.title else 0)
    width, height = WIDTH - left - right, round(bottom + figure.height + GAP)
    axes.figure.set_size_inches(WIDTH / 72, height / 72)  # type: ignore[union-attr]
    axes.set_position((left / WIDTH, bottom / height, width / WIDTH, figure.height / height))
    axes.set_xlim(across.ends)
    axes.set_ylim(down.ends if figure.y.names is None else down.ends[::-1])
    slant = {"rotation": SLANT, "ha": "right"} if slanted else {"ha": "center"}
    _set_ticks(axes.xaxis, figure.x, across, va="top", **slant)
    _set_ticks(axes.yaxis, figure.y, down, va="center", ha="right")
    axes.tick_params(labelbottom=True, labelleft=True, labeltop=False, labelright=False)
    title: dict[str, Any] = {"color": INK, "ha": "center", "transform": PIXELS}
    axes.text(left + width / 2, GAP, shortened(figure.x.title, width), va="baseline", **title)
    axes.text(2, bottom + figure.height / 2, shortened(figure.y.title, figure.height), va="top", rotation=90, **title)
    return height


def _set_ticks(scale: Any, axis: Axis, ticks: Ticks, **alignment: Any) -> None:
    scale.set_minor_locator(NullLocator())
    scale.set_tick_params(tick1On=False, tick2On=False, length=0, pad=GAP, labelcolor=QUIET, gridOn=axis.grid)
    scale.set_tick_params(grid_color=GRID, grid_alpha=1, grid_linewidth=1, grid_linestyle="-")
    scale.set_ticks(ticks.places)
    scale.set_ticklabels(ticks.labels, **alignment)
    scale.set_zorder(0)


def _annotate(axes: Axes, annotations: Annotations) -> None:
    taken: list[Bbox] = []
    points = axes.transData.transform(np.column_stack([annotations.x, annotations.y]))
    for (x, y), text in zip(points, annotations.texts):
        text = shortened(text, WIDEST_BELOW)
        half = (text_width(text) + GAP) / 2
        x = np.clip(x, axes.bbox.x0 + half, axes.bbox.x1 - half)
        box = Bbox.from_extents(x - half, y - FONT_SIZE, x + half, y + FONT_SIZE)
        if not box.count_overlaps(taken):
            taken.append(box)
            axes.text(x, y, text, color=INK, ha="center", va="center", transform=PIXELS, gid=HALOED, zorder=4)


def _write_captions(axes: Axes, bars: Bars) -> None:
    colour = INK if lightness(bars.colour) > 0.55 else "white"
    sizes = np.broadcast_arrays(bars.places, bars.lengths, bars.thickness, bars.starts)
    for caption, place, length, thickness, start in zip(bars.captions, *sizes):
        corners = np.array([[start, place - thickness / 2], [start + length, place + thickness / 2]])
        box = Bbox(axes.transData.transform(corners[:, ::-1] if bars.upright else corners))
        if abs(box.height) >= FONT_SIZE and abs(box.width) >= 3 * FONT_SIZE:
            text, middle = shortened(caption, abs(box.width) - 1.5 * GAP, tail=0), box.intervaly.mean()
            axes.text(box.xmin + GAP, middle, text, color=colour, ha="left", va="center", transform=PIXELS, zorder=4)


def _make_plain(axes: Axes) -> None:
    """Takes back what the artists took from the global settings: TeX, a font that may be missing, and outlines."""
    font = FontProperties(family=["DejaVu Sans"], size=FONT_SIZE)  # it comes with matplotlib
    for artist in axes.findobj():
        artist.set_path_effects([])
        if isinstance(artist, Text):
            artist.set_usetex(False)
            artist.set_fontproperties(font)
