"""A matplotlib renderer for SVG within a page.

matplotlib's own takes its ids and its way of writing text from the global settings, which all of QGIS shares, and
spends over 100 bytes on a dot. This one needs no ids, and leaves text to the browser, which has fonts for any script.
"""

from __future__ import annotations

from html import escape
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from ..numerics import Array, Bools, Floats
from .lettering import FONT_SIZE, text_width

COMMANDS = {Path.MOVETO: "M", Path.LINETO: " "}
ANCHORS = {"left": "start", "center": "middle", "right": "end"}
DROPS = {"top": 0.75, "center": 0.35, "baseline": 0}  # from the anchor to the baseline, in font sizes
HALOED = "haloed"  # the id of a text that must show over marks
LAYERS = 8  # the dots of one path do not darken each other, so they are dealt into several


class SvgRenderer(RendererBase):
    """It draws what our figures have: straight lines, round dots, and single lines of text in one size."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.width, self.height = width, height
        self._downwards = Affine2D().scale(1, -1).translate(0, height)
        self._elements: list[str] = []

    def svg(self, description: str) -> str:
        width, height = f"{self.width:.0f}", f"{self.height:.0f}"
        return (
            f'<svg role="img" aria-label="{escape(description)}" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-size="{FONT_SIZE}" stroke-linejoin="round">\n'
            + "\n".join([*self._elements, "</svg>"])
        )

    def draw_path(self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        plain = path.cleaned(transform + self._downwards, remove_nans=True)
        ends, codes = np.asarray(plain.vertices)[:-1], np.asarray(plain.codes)[:-1]  # without the code for "stop"
        kept = ~_is_on_the_way(ends, codes)
        segments = zip(ends[kept].tolist(), codes[kept].tolist())
        steps = "".join(COMMANDS[code] + _point(*end) if code in COMMANDS else "z" for end, code in segments)
        style = 'fill="none"' if rgbFace is None else _paint("fill", rgbFace)
        if gc.get_linewidth():
            style += f' {_paint("stroke", gc.get_rgb())} stroke-width="{gc.get_linewidth():g}"'
            if gc.get_dashes()[1] is not None:
                style += ' stroke-dasharray="7 5"'
        self._elements.append(f'<path d="{steps}" {style}/>')

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        """A dot is a tiny line with round ends. Chromium skips some lines of no length at all."""
        size = np.ptp(marker_trans.transform(marker_path.vertices)[:, 0])
        points = (trans + self._downwards).transform(path.vertices)
        points = points[np.isfinite(points).all(axis=1)]
        dots = [f"M{_point(x, y)}h.1" for x, y in (points.round() if len(points) > 100 else points).tolist()]
        layers = LAYERS if rgbFace[3] < 1 else 1
        paths = "".join(f'<path d="{"".join(dots[layer::layers])}"/>' for layer in range(min(layers, len(dots))))
        style = f'{_paint("stroke", rgbFace)} stroke-width="{size:.3g}" stroke-linecap="round"'
        self._elements.append(f"<g {style}>{paths}</g>")

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        """From `mtext`, which has the anchor, and the text before matplotlib has read `$` and `\\` in it."""
        x, y = (mtext.get_transform() + self._downwards).transform(mtext.get_position())
        place = f'x="{x:.1f}" y="{y + FONT_SIZE * DROPS[mtext.get_va()]:.1f}" text-anchor="{ANCHORS[mtext.get_ha()]}"'
        if angle:
            place += f' transform="rotate({-angle:g} {_point(x, y)})"'
        if mtext.get_gid() == HALOED:
            place += ' stroke="#fff" stroke-width="5" stroke-opacity=".9" paint-order="stroke"'
        self._elements.append(f"<text {place} {_paint('fill', gc.get_rgb())}>{escape(mtext.get_text())}</text>")

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> tuple[float, float, float]:
        return text_width(s), FONT_SIZE, 0

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height


def _is_on_the_way(ends: Floats, codes: Array) -> Bools:
    """The points within a level or an upright line, of which a region's outline has hundreds."""
    steps, is_line = np.sign(np.diff(ends, axis=0)), codes == Path.LINETO
    within = np.zeros(len(ends), bool)
    within[1:-1] = is_line[1:-1] & is_line[2:] & (steps[1:] == steps[:-1]).all(axis=1) & (steps[1:] == 0).any(axis=1)
    return within


def _point(x: float, y: float) -> str:
    return f"{round(x, 1):g} {round(y, 1):g}"


def _paint(part: str, rgba: Any) -> str:
    return f'{part}="{to_hex(rgba)}"' + (f' {part}-opacity="{rgba[3]:g}"' if rgba[3] < 1 else "")
