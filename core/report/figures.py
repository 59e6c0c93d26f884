"""Plotly figures as plain data, which spares a run the slow import of Plotly's classes."""

from __future__ import annotations

import html
from collections.abc import Sequence
from typing import Any

from ..data import PALETTE
from .page import Figure

Trace = dict[str, Any]
MAIN, GUIDE = PALETTE[0], "#7b878e"


def text(value: object) -> str:
    """Plotly reads tags in names and titles. Users' text must pass through here."""
    return html.escape(str(value), quote=False)


def trace(x: Any, y: Any, name: str = "", colour: str = MAIN, mode: str = "lines+markers", **more: Any) -> Trace:
    return {
        "type": "scatter",
        "x": x,
        "y": y,
        "name": text(name),
        "showlegend": bool(name),
        "mode": mode,
        "marker": {"color": colour},
        "line": {"color": colour},
        **more,
    }


def guide(x: Any, y: Any, name: str) -> Trace:
    """A dashed line to compare with."""
    return trace(x, y, name, mode="lines", line={"color": GUIDE, "dash": "dash"})


def bars(x: Any, y: Any, name: str = "", colour: Any = MAIN) -> Trace:
    return {"type": "bar", "x": x, "y": y, "name": text(name), "showlegend": bool(name), "marker": {"color": colour}}


def named_axis(names: Sequence[str]) -> dict[str, Any]:
    """For positions 0, 1, … that stand for names. Of many, only some are written."""
    ticks = range(0, len(names), len(names) // 25 + 1)
    return {"tickvals": list(ticks), "ticktext": [text(names[tick][:28]) for tick in ticks], "zeroline": False}


def figure(
    data: Sequence[Trace],
    x_title: str,
    y_title: str,
    x: dict[str, Any] | None = None,
    y: dict[str, Any] | None = None,
    **layout: Any,
) -> Figure:
    axes = {
        name: {"title": {"text": text(title)}, "automargin": True, "gridcolor": "#e3e8eb", **(options or {})}
        for name, title, options in (("xaxis", x_title, x), ("yaxis", y_title, y))
    }
    return Figure(
        data,
        {"height": 380, "margin": {"t": 25, "r": 10}, "font": {"family": "system-ui, sans-serif"}, **axes, **layout},
    )
