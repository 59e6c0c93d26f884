"""A report as data, and its rendering. All text is escaped here, so users' text stays text."""

from __future__ import annotations

import base64
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Union

import numpy as np

from .. import report
from ..runtime import language

NOTHING = "–"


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


@dataclass(frozen=True)
class ReportTable:
    """The first cell of a row is its heading."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    over: str = ""  # a heading over all columns but the first
    prose: Sequence[int] = ()  # the columns of words, which are set flush left


@dataclass(frozen=True)
class Figure:
    """A Plotly figure as plain data. Build it with `figures.figure`."""

    data: Sequence[dict[str, Any]]
    layout: dict[str, Any]


@dataclass(frozen=True)
class Pictures:
    """PNG images side by side: (caption, bytes)."""

    items: Sequence[tuple[str, bytes]]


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


def _as_json(array: Any) -> Any:
    """A numpy array or number, with null for NaN, which JSON cannot say."""
    return np.where(np.isfinite(array), np.asarray(array, object), np.array(None)).tolist()


def _png(picture: Any) -> str:
    import io

    from PIL import Image

    content = io.BytesIO()
    Image.fromarray(picture).quantize().save(content, "PNG")
    return base64.b64encode(content.getvalue()).decode()


def write_page(path: Path, title: str, subtitle: str, sections: Sequence[Section]) -> None:
    """One file that needs no network."""
    loader = report.FileSystemLoader(Path(__file__).parent)
    environment = report.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = _png
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.policies["json.dumps_kwargs"] = {"default": _as_json}
    shown = [section for section in sections if section.blocks]
    has_figures = any(isinstance(block, Figure) for section in shown for block in section.blocks)
    script = report.get_plotlyjs() if has_figures else ""
    template = environment.get_template("page.html")
    page = template.render(title=title, subtitle=subtitle, sections=shown, script=script, language=language())
    path.write_text(page, encoding="utf-8")
