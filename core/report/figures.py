"""Figures as plain data: marks on two axes. `drawing.py` turns them into SVG."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Union

import numpy as np

from ..data import PALETTE
from ..numerics import Array, matmul
from ..runtime import tr
from .lettering import shortened

Numbers = Union[Array, Sequence[float]]

MAIN, SECOND, ACCENT = PALETTE[0], PALETTE[1], PALETTE[3]
INK, QUIET, GREY, GRID = "#1d2428", "#47535a", "#7b878e", "#e3e8eb"
MOST_POINTS = 3000  # in a figure; more would only hide each other
FEW_POINTS = 150
MOST_BARS = 25  # in a ranking
MOST_IN_LEGEND = 40  # more colours cannot be told apart
WIDEST_NAME = 600  # pixels, in a legend
ROW = 20  # pixels for a name on the vertical axis
TALLEST = 900  # pixels that fit on a printed page


@dataclass(frozen=True)
class Line:
    """`x` rises. A NaN leaves a gap."""

    x: Numbers
    y: Numbers
    name: str = ""  # in the legend, which leaves out marks without one
    colour: str = MAIN
    dashed: bool = False
    marked: bool = False  # with a dot for each value, if there is room


@dataclass(frozen=True)
class Dots:
    x: Numbers
    y: Numbers
    name: str = ""
    colour: str = MAIN
    size: float = 6  # pixels across
    opacity: float = 1


@dataclass(frozen=True)
class Ribbon:
    """The pale area between two lines."""

    x: Numbers
    low: Numbers
    high: Numbers
    colour: str = MAIN


@dataclass(frozen=True)
class Bars:
    """They lie at their `places` on the vertical axis, unless they are `upright`."""

    places: Numbers
    lengths: Numbers
    name: str = ""
    colour: str = MAIN
    starts: Numbers | float = 0
    thickness: Numbers | float = 0.7
    upright: bool = False
    opacity: float = 1
    captions: Sequence[str] = ()  # each is written in its bar, if there is room


@dataclass(frozen=True)
class Annotations:
    """Texts at points. One that would cover an earlier one is left out."""

    x: Numbers
    y: Numbers
    texts: Sequence[str]


@dataclass(frozen=True)
class Regions:
    """Each place is pale in the colour whose score is the highest there, and lines part the colours."""

    x: Numbers
    y: Numbers
    scores: Array  # (colours, y, x) at the nodes, between which they are taken to run straight
    colours: Sequence[str]

    def winners_at(self, x: Array, y: Array) -> Array:
        """The place among the `colours` that each of these points lies in."""
        across, up = (
            np.array([np.interp(places, nodes, unit) for unit in np.eye(len(nodes))])
            for places, nodes in ((x, self.x), (y, self.y))
        )
        winners: Array = np.array([(matmul(own, across) * up).sum(axis=0) for own in self.scores]).argmax(axis=0)
        return winners


Mark = Union[Line, Dots, Ribbon, Bars, Annotations, Regions]


@dataclass(frozen=True)
class Axis:
    title: str = ""
    # Of the positions 0, 1, …, from the left or from the top. Of many, only some are written.
    names: Sequence[str] | None = None
    covers: Sequence[float] = ()  # values that are in view besides those of the marks; with names, the two ends
    percent: bool = False
    whole: bool = False  # ticks only at whole numbers
    logarithmic: bool = False
    grid: bool = True


@dataclass(frozen=True)
class Figure:
    marks: Sequence[Mark]  # later ones are drawn over earlier ones
    x: Axis
    y: Axis
    height: float = 280  # pixels between the ends of the vertical axis

    @property
    def legend(self) -> list[tuple[str, str, str]]:
        """(name, colour, shape), which the page sets as text, and wraps."""
        named = [mark for mark in self.marks if isinstance(mark, (Line, Dots, Bars)) and mark.name]
        return [(shortened(mark.name, WIDEST_NAME), visible(mark.colour), _shape(mark)) for mark in named]


def _shape(mark: Mark) -> str:
    return "dashes" if isinstance(mark, Line) and mark.dashed else type(mark).__name__.lower()


def guide(x: Numbers, y: Numbers, name: str = "") -> Line:
    """A dashed line to compare with."""
    return Line(x, y, name, QUIET, dashed=True)


def cloud(x: Numbers, y: Numbers, name: str = "", colour: str = MAIN) -> Dots:
    """Samples, which show through each other. A few are drawn larger."""
    return Dots(x, y, name, colour, size=5 if len(x) > FEW_POINTS else 8, opacity=0.6)


def figure_of_rows(marks: Sequence[Mark], x: Axis, names: Sequence[str], row: float = ROW) -> Figure:
    """With a `row` of so many pixels for each name, if a page has room for that."""
    return Figure(marks, x, Axis(names=names, grid=False), min(row * len(names) + ROW, TALLEST))


def ranking(names: Sequence[str], values: Array, title: str) -> Figure:
    return figure_of_rows([Bars(np.arange(len(names)), values)], Axis(title), names)


def thinned(count: int) -> tuple[slice, list[str]]:
    """Which of so many samples to draw, and the words that tell the reader."""
    step = (count - 1) // MOST_POINTS + 1
    return slice(None, None, max(step, 1)), [tr("One sample in {count} is drawn.", count=step)] if step > 1 else []


def lightness(colour: str) -> float:
    """Of "#rrggbb", from 0 to 1."""
    red, green, blue = bytes.fromhex(colour[1:])
    return (0.3 * red + 0.59 * green + 0.11 * blue) / 255


def visible(colour: str) -> str:
    """Darkened if it would be lost on white paper, as the colour of a class "snow" would."""
    factor = 0.8 / max(lightness(colour), 0.8)
    return "#" + bytes(round(factor * part) for part in bytes.fromhex(colour[1:])).hex()
