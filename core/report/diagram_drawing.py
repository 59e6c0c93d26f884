"""The diagram of a network as SVG. All lengths are in pixels."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from itertools import groupby

import numpy as np

from ..numerics import Floats, Ints
from .diagram import NEGATIVE, POSITIVE, Diagram, Tier
from .figures import INK, QUIET
from .lettering import FONT_SIZE, LINE_HEIGHT, shortened, text_width

WIDTH = 820
RADIUS, SIDE = 10, 16  # of a neuron, and of an input
ROW, WIDEST_ROW = 23, 56  # from one node to the next
AIRY = 300  # the height up to which a few nodes spread out
WIDEST_NAME = 220
GAP = 6
HEAD = 2 * LINE_HEIGHT + GAP
HAIRLINE, THICKEST = 0.6, 3.8
FAINTEST = 0.35  # opacity
MOST_LINKS = 100  # between two tiers, beside the strongest of each node. More would be a blot


def diagram_svg(diagram: Diagram, subject: str) -> str:
    shown, sizes = diagram.shown, diagram.sizes
    left, right = (_margin(diagram.tiers[end], shown[end]) for end in (0, -1))
    across = np.linspace(left, WIDTH - right, len(shown))
    # A tier that is cut short has one more row, for the dots that say so.
    rows = [len(nodes) + (len(nodes) < size) for nodes, size in zip(shown, sizes)]
    body = max(ROW * max(rows), min(WIDEST_ROW * max(rows), AIRY))
    down = [HEAD + body / 2 + (np.arange(count) - (count - 1) / 2) * min(body / count, WIDEST_ROW) for count in rows]
    parts = list(_titles(diagram, across))
    for place, weights in enumerate(diagram.weights):
        between = weights[np.ix_(shown[place + 1], shown[place])]
        parts += _links(between, across[place : place + 2], down[place], down[place + 1])
    for place, (tier, nodes, x) in enumerate(zip(diagram.tiers, shown, across)):
        parts.append(_text(x, 1.5 * LINE_HEIGHT, str(sizes[place]), colour=QUIET))
        parts += (_node(tier, node, x, y, is_input=not place) for node, y in zip(nodes, down[place]))
        parts += (_dots(x, y) for y in down[place][len(nodes) :])
    height = HEAD + body + GAP
    return (
        f'<svg role="img" aria-label="{escape(subject)}" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-size="{FONT_SIZE}">\n' + "\n".join([*parts, "</svg>"])
    )


def _margin(tier: Tier, nodes: Ints) -> float:
    """Room for its names, and for its title above it."""
    names = [text_width(shortened(tier.names[node], WIDEST_NAME)) for node in nodes if tier.names]
    return max(max(names, default=0) + RADIUS + 2 * GAP, text_width(tier.title) / 2 + GAP)


def _titles(diagram: Diagram, across: Floats) -> Iterator[str]:
    """Neighbours of one title share it."""
    for title, members in groupby(zip(diagram.tiers, across), lambda member: member[0].title):
        places = [x for _, x in members]
        room = len(places) * (across[1] - across[0])
        text = title if places[0] in across[[0, -1]] else shortened(title, room, tail=0)  # the ends have margins
        yield _text(float(np.mean(places)), LINE_HEIGHT / 2, text)


def _links(weights: Floats, ends: Floats, starts: Floats, stops: Floats) -> Iterator[str]:
    """The strong ones last, so that they lie on top."""
    strengths = np.abs(weights) / (np.abs(weights).max() or 1)
    is_best = (strengths == strengths.max(axis=0)) | (strengths == strengths.max(axis=1, keepdims=True))
    order = np.argsort(strengths, axis=None, kind="stable")
    is_best.flat[order[-MOST_LINKS:]] = True
    for to, start in zip(*np.unravel_index(order, weights.shape)):
        if (strength := strengths[to, start]) and is_best[to, start]:
            width, opacity = max(THICKEST * strength, HAIRLINE), FAINTEST + (0.9 - FAINTEST) * strength
            yield (
                f'<path d="M{ends[0] + RADIUS:.0f} {starts[start]:.0f} {ends[1] - RADIUS:.0f} {stops[to]:.0f}" '
                f'stroke="{POSITIVE if weights[to, start] > 0 else NEGATIVE}" stroke-linecap="round" '
                f'stroke-width="{width:.1f}" stroke-opacity="{opacity:.2f}"/>'
            )


def _node(tier: Tier, node: int, x: float, y: float, is_input: bool) -> str:
    """An input is a square, since it computes nothing."""
    paint = f'fill="{escape(tier.colours[node]) if tier.colours else "#fff"}" stroke="{INK}"'
    if is_input:
        shape = f'<rect x="{x + RADIUS - SIDE:.0f}" y="{y - SIDE / 2:.0f}" width="{SIDE}" height="{SIDE}" {paint}/>'
    else:
        shape = f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{RADIUS}" {paint}/>'
    if not tier.names:
        return shape + _text(x, y, str(node + 1), size=9)
    side, anchor = (-1, "end") if is_input else (1, "start")
    return shape + _text(x + side * (RADIUS + GAP), y, shortened(tier.names[node], WIDEST_NAME), anchor)


def _dots(x: float, y: float) -> str:
    return f'<path d="M{x:.0f} {y - 6:.0f}h.1m0 6h-.1m0 6h.1" stroke="{INK}" stroke-width="3" stroke-linecap="round"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle", colour: str = INK, size: float = FONT_SIZE) -> str:
    """`y` is its middle."""
    place = f'x="{x:.0f}" y="{y + 0.35 * size:.1f}" text-anchor="{anchor}"'
    return f'<text {place} font-size="{size}" fill="{colour}">{escape(text)}</text>'
