"""Plotly figures as plain data, which spares a run the slow import of Plotly's classes."""

from __future__ import annotations

import html
from collections.abc import Sequence
from typing import Any

from ..data import PALETTE
from .page import Figure

Trace = dict[str, Any]
Axis = dict[str, Any]
MAIN, GUIDE, ACCENT = PALETTE[0], "#7b878e", PALETTE[3]


def text(value: object) -> str:
    """Plotly reads tags in names and titles. Users' text must pass through here."""
    return html.escape(str(value), quote=False)


def _series(kind: str, x: Any, y: Any, name: str) -> Trace:
    return {"type": kind, "x": x, "y": y, "name": text(name), "showlegend": bool(name)}


def trace(x: Any, y: Any, name: str = "", colour: str = MAIN, mode: str = "lines+markers", **more: Any) -> Trace:
    colours = {"marker": {"color": colour}, "line": {"color": colour}}
    return {**_series("scatter", x, y, name), "mode": mode, **colours, **more}


def guide(x: Any, y: Any, name: str) -> Trace:
    """A dashed line to compare with."""
    return trace(x, y, name, mode="lines", line={"color": GUIDE, "dash": "dash"})


def bars(x: Any, y: Any, name: str = "", colour: Any = MAIN) -> Trace:
    return {**_series("bar", x, y, name), "marker": {"color": colour}}


def named_axis(names: Sequence[str]) -> Axis:
    """For positions 0, 1, … that stand for names. Of many, only some are written."""
    ticks = range(0, len(names), len(names) // 25 + 1)
    return {"tickvals": list(ticks), "ticktext": [text(names[tick][:28]) for tick in ticks], "zeroline": False}


def figure(
    data: Sequence[Trace], x_title: str, y_title: str, x: Axis | None = None, y: Axis | None = None, **layout: Any
) -> Figure:
    axes = {
        name: {"title": {"text": text(title)}, "automargin": True, "gridcolor": "#e3e8eb", **(options or {})}
        for name, title, options in (("xaxis", x_title, x), ("yaxis", y_title, y))
    }
    usual = {"height": 380, "margin": {"t": 25, "r": 10}, "font": {"family": "system-ui, sans-serif"}}
    return Figure(data, {**usual, **axes, **layout})
