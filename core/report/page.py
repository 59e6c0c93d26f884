"""A report as data, and its rendering. All text is escaped here, so users' text stays text."""

from __future__ import annotations

import base64
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Union

from .. import report
from ..numerics import Array
from ..runtime import language
from .figures import Figure

NOTHING = "–"
LONG, WRAPPED = 40, 22  # letters: a cell with more than the first is wrapped, to as few as the second
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Verdict:
    text: str
    tone: str  # "good", "doubt" or "bad"


@dataclass(frozen=True)
class Headline:
    """Figures in large type: (label, value, small print)."""

    items: Sequence[tuple[str, str, str]]


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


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

    @property
    def crowded(self) -> bool:
        """Whether it is a matrix of so many columns that their names are set upright."""
        return bool(self.over) and len(self.header) > 12 and max(map(len, self.header[1:-1])) > 3

    @property
    def letters(self) -> int:
        """About how many it needs across, from which a print takes the size of its type."""
        words = [0 if self.crowded else max(map(len, name.split()), default=0) for name in self.header]
        columns = zip_longest(*self.rows, fillvalue="")
        cells = [max(len(str(cell)) for cell in column) for column in columns]
        widths = [max(*lengths, 2) for lengths in zip_longest(words, cells, fillvalue=0)]
        return sum(2 + (WRAPPED if width > LONG else width) for width in widths)


@dataclass(frozen=True)
class Pictures:
    """Side by side: (caption, rows × columns × RGB)."""

    items: Sequence[tuple[str, Array]]


Element = Union[str, Verdict, Headline, Bullets, ReportTable, Figure, Pictures]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Element] = field(default_factory=list)


def percent(share: float | None) -> str:
    return NOTHING if share is None or math.isnan(share) else f"{100 * share:.1f} %"


def span(interval: tuple[float, float] | None) -> str:
    return NOTHING if interval is None else f"{100 * interval[0]:.1f}–{100 * interval[1]:.1f} %"


def number(value: float | None, digits: int = 4) -> str:
    """With so many significant digits, but all those before the decimal point."""
    if value is None or math.isnan(value):
        return NOTHING
    return f"{value:,.0f}".replace(",", "\u202f") if 10 ** (digits - 1) <= abs(value) < 1e12 else f"{value:.{digits}g}"


def _as_png(picture: Array) -> str:
    """In base64. A palette keeps it small."""
    content = io.BytesIO()
    report.Image.fromarray(picture).quantize().save(content, "PNG")
    return base64.b64encode(content.getvalue()).decode()


def write_page(path: Path, title: str, subtitle: str, sections: Sequence[Section]) -> None:
    """One file that needs no network and no script."""
    loader = report.FileSystemLoader(Path(__file__).parent)
    environment = report.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["png"] = _as_png
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["svg"] = lambda figure, subject: report.as_svg(figure, subject)  # late: it needs matplotlib
    shown = [section for section in sections if section.blocks]
    template = environment.get_template("page.html")
    page = template.render(title=title, subtitle=subtitle, sections=shown, language=language(), long=LONG)
    path.write_text(UNPRINTABLE.sub("\ufffd", page), encoding="utf-8")
