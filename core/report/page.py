"""A report as data: its sections, their blocks, and the numbers in them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, groupby
from typing import Union

from ..runtime import localized
from ..validation.coverage import MapView
from .diagram import Diagram
from .figures import Figure
from .lettering import text_width

LONG, WRAPPED = 40, 22  # letters: a cell with more than the first is wrapped, to as few as the second
BOLD = 1.1  # times as wide
UPRIGHT = 22  # letters in a line of an upright heading
WIDEST = 130  # letters across a printed page, in type that can still be read
MOST_ROWS = 60  # of a table that may have hundreds


class Numeral(str):
    """A number or an interval as it is read, which keeps its exact values for the table's CSV file."""

    values: tuple[float, ...]

    def __new__(cls, text: str, *values: float) -> Numeral:
        numeral = super().__new__(cls, text)
        numeral.values = values
        return numeral


NOTHING: str = Numeral("–")


@dataclass(frozen=True)
class Verdict:
    text: str
    tone: str  # "good", "doubt", "bad", or "plain" for a figure that is not judged


@dataclass(frozen=True)
class Headline:
    """Figures in large type, of which the first on a page is the largest: (label, value, small print)."""

    items: Sequence[tuple[str, str, str]]


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Quotation:
    """A paragraph to copy, which one click selects."""

    text: str


@dataclass(frozen=True)
class Cell:
    text: str
    colour: str = ""  # a swatch before the text
    tone: str = ""  # "right" or "wrong", in a confusion matrix
    strength: float = 0.0

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class ReportTable:
    """The first cell of a row is its heading."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    over: str = ""  # a heading over all columns but the first
    prose: Sequence[int] = ()  # the columns of words, which are set flush left
    most: int | None = None  # rows on the page, if not all. Its CSV file has all

    @property
    def shown(self) -> Sequence[Sequence[object]]:
        return self.rows[: self.most]

    @cached_property
    def crowded(self) -> bool:
        """Whether it is a matrix of so many columns that their names are set upright."""
        return bool(self.over) and len(self.header) > 12 and max(map(len, self.header[1:-1])) > 3

    @cached_property
    def _widths(self) -> list[int]:
        """About how many letters each column needs across."""
        widths = []
        for place, name in enumerate(self.header):
            cells = [row[place] for row in self.shown if place < len(row)]
            heading = WRAPPED if len(name) > LONG else max(map(_bold_letters, name.split()), default=0)
            if self.crowded and place:
                heading = 2 * math.ceil(len(name) / UPRIGHT)
            widths.append(2 + max(2, heading, *map(_letters, cells)))
        return widths

    def letters(self, columns: Sequence[int]) -> int:
        """About how many these need across, from which a print takes the size of its type."""
        return sum(self._widths[column] for column in columns)

    @property
    def panels(self) -> list[list[int]]:
        """The columns of each part of a table that is too wide for a page. Each part has the rows' headings."""
        first, *others = self._widths
        share = sum(others) / math.ceil(sum(others) / (WIDEST - first) or 1)
        parts = groupby(enumerate(accumulate(others), 1), lambda end: (end[1] - 1) // share)
        return [[0, *(column for column, _ in part)] for _, part in parts] or [[0]]


def _bold_letters(word: str) -> int:
    return math.ceil(BOLD * text_width(word) / text_width("0"))


def _letters(cell: object) -> int:
    length = len(str(cell))
    if isinstance(cell, Cell) and cell.colour:
        return 2 + (WRAPPED if length > LONG else length)
    return min(length, WRAPPED) if length > LONG or " " in str(cell) else length


@dataclass(frozen=True)
class Pictures:
    """Maps side by side, each with its caption."""

    items: Sequence[tuple[str, MapView]]
    legend: Sequence[tuple[str, str, str]]  # as that of a figure, for their files. On the page a table has the colours

    @property
    def side(self) -> int:
        """Of each, in pixels."""
        return 640 if len(self.items) == 1 else 316


Element = Union[str, Verdict, Headline, Bullets, Quotation, ReportTable, Figure, Diagram, Pictures]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Element] = field(default_factory=list)


def _tenths(value: float) -> str:
    return localized(value, ".1f")


def percent(share: float | None) -> str:
    return NOTHING if share is None or math.isnan(share) else Numeral(f"{_tenths(100 * share)} %", share)


def span(interval: tuple[float, float] | None) -> str:
    if interval is None:
        return NOTHING
    low, high = interval
    return Numeral(f"{_tenths(100 * low)}–{percent(high)}", low, high)


def points_span(interval: tuple[float, float] | None) -> str:
    """Of a difference between shares, in percentage points."""
    if interval is None:
        return NOTHING
    low, high = (100 * end for end in interval)
    return Numeral(f"{_tenths(low)} … {_tenths(high)}", low, high)


def number(value: float | None, digits: int = 4) -> str:
    """With so many significant digits, but all those before the decimal point."""
    if value is None or math.isnan(value):
        return NOTHING
    is_long = 10 ** (digits - 1) <= abs(value) < 1e12
    return formatted(value, ",.0f" if is_long else f".{digits}g")


def formatted(value: float | None, form: str) -> str:
    """In a form such as "+.2f"."""
    return NOTHING if value is None or math.isnan(value) else Numeral(localized(value, form), value)


def plus_minus(margin: float) -> str:
    return NOTHING if math.isnan(margin) else Numeral(f"± {number(margin)}", margin)


def between(low: float, high: float) -> str:
    """An interval of numbers that are not negative."""
    return Numeral(f"{number(low)}–{number(high)}", low, high)
