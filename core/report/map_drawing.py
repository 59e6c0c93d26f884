"""The picture of a map as SVG, with its scale bar."""

from __future__ import annotations

import base64
import io
import math
from html import escape

from .. import report
from ..numerics import Array
from ..runtime import tr
from ..validation.coverage import MapView
from .figures import INK
from .lettering import FONT_SIZE, text_width

LONGEST_BAR, BAR_ROW = 0.3, 24  # a share of the map's longer side; pixels


def map_svg(view: MapView, caption: str, side: int) -> str:
    """In its proportions on the ground, so that one bar holds in every direction. The longer `side` is in pixels."""
    sizes = view.metres or view.picture.shape[1::-1]
    width, height = (max(round(side * size / max(sizes)), 1) for size in sizes)
    parts = [
        f'<image width="{width}" height="{height}" preserveAspectRatio="none" image-rendering="optimizeSpeed" '
        f'style="image-rendering:pixelated" xlink:href="data:image/png;base64,{_as_png(view.picture)}"/>',
        f'<rect width="{width}" height="{height}" fill="none" stroke="#d8dee2"/>',
    ]
    if view.metres:
        metres = _round_below(LONGEST_BAR * max(view.metres))
        length = side * metres / max(view.metres)
        label = tr("{length:g} km", length=metres / 1000) if metres >= 1000 else tr("{length:g} m", length=metres)
        label = label if view.is_to_scale else tr("{length} at the centre", length=label)
        parts += [
            f'<path d="M1 {height + 9}v7h{length:.1f}v-7" fill="none" stroke="{INK}" stroke-width="2"/>',
            f'<text x="{length + 9:.1f}" y="{height + 18}" fill="{INK}">{escape(label)}</text>',
        ]
        width, height = max(width, math.ceil(length + 9 + text_width(label))), height + BAR_ROW
    return (
        f'<svg role="img" aria-label="{escape(caption)}" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-size="{FONT_SIZE}">{"".join(parts)}</svg>'
    )


def _round_below(length: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(length))
    return power * max((step for step in (2, 5) if step * power <= length), default=1)


def _as_png(picture: Array) -> str:
    """In base64. A palette keeps it small."""
    content = io.BytesIO()
    report.Image.fromarray(picture).quantize().save(content, "PNG")
    return base64.b64encode(content.getvalue()).decode()
