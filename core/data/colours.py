"""The colours of classes, the same in maps and reports."""

from __future__ import annotations

import colorsys
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from ..numerics import Floats
from ..runtime import limits
from .classes import Classes
from .covers import customary_shades

UNCLASSIFIED = "#202020"
# Twenty that stay apart side by side, the most distinct first.
PALETTE: tuple[str, ...] = (
    "#2f7ed8", "#f28e2b", "#2e9e4f", "#d62f3a", "#f2d43d", "#8e4fc2", "#4fd5e0", "#8c5a2b", "#f59ac9", "#b5e061",
    "#1b2f80", "#a0a0a0", "#0b6b63", "#7a1030", "#cfc2ff", "#7f8000", "#e530c8", "#ffdcb0", "#b0ffd8", "#505a66",
)  # fmt: skip
# For classes that name no cover. None looks like water or plants, and the first ones like no other cover either.
NEUTRAL = (
    "#f28e2b", "#8e4fc2", "#f59ac9", "#7a1030", "#ffdcb0", "#a0a0a0", "#f2d43d", "#8c5a2b", "#d62f3a", "#e530c8",
    "#cfc2ff", "#4f2470",
)  # fmt: skip
# The least distances, in CIELAB. Shades of one cover may be nearer to each other than unrelated colours.
SHADES_APART, APART = 14, 24


def class_colours(classes: Classes) -> list[str]:
    """Their own, or else new ones."""
    return list(classes.colours or new_colours(classes.titles, ()))


def filled_colours(titles: Sequence[str], colours: Sequence[str]) -> tuple[str, ...]:
    """With a new one, by its title, for each that is empty."""
    lacking = tuple(title for title, colour in zip(titles, colours) if not colour)
    new = iter(new_colours(lacking, tuple(filter(None, colours))))
    return tuple(colour or next(new) for colour in colours)


@lru_cache(16)
def new_colours(titles: tuple[str, ...], taken: tuple[str, ...]) -> tuple[str, ...]:
    """Customary ones for the titles that name a cover. They stand apart from each other and from those `taken`."""
    wishes, chosen, used = list(map(customary_shades, titles)), dict[int, str](), [UNCLASSIFIED, *taken]
    # Every class tries its first shade before any tries its second.
    tries = sorted((rank, label, shade) for label, own in enumerate(wishes) for rank, shade in enumerate(own))
    for _, label, shade in tries:
        if label not in chosen and _distances(_lab([shade]), used)[0] >= SHADES_APART:
            chosen[label] = shade
            used.append(shade)
    spare, places = _spare()
    room = _distances(places, used)
    for label in sorted(set(range(len(titles))) - set(chosen)):
        chosen[label] = spare[np.minimum(room, APART).argmax()]  # the first that is far enough, or else the farthest
        room = np.minimum(room, _distances(places, [chosen[label]]))
    return tuple(chosen[label] for label in range(len(titles)))


@cache
def _spare() -> tuple[list[str], Floats]:
    """Enough for any legend, with their places in CIELAB. Greens and blues come last."""
    steps = np.arange(2 * limits.CLASSES)[:, None] * [0.8192, 0.6710, 0.5497] % 1  # evenly spread, by the R3 sequence
    tones = sorted((steps * [1, 0.6, 0.55] + [0, 0.25, 0.45]).tolist(), key=lambda tone: 0.16 < tone[0] < 0.72)
    colours = [*NEUTRAL, *(hex_colour([round(255 * part) for part in colorsys.hsv_to_rgb(*tone)]) for tone in tones)]
    return colours, _lab(colours)


def _distances(places: Floats, colours: Sequence[str]) -> Floats:
    """From each place to the nearest of the colours."""
    return np.asarray(np.linalg.norm(places[:, None] - _lab(colours), axis=2).min(axis=1))


def _lab(colours: Sequence[str]) -> Floats:
    """(colours, 3) in CIELAB, where distance is about the difference that one sees."""
    parts = np.array([rgb(colour) for colour in colours]) / 255
    light = np.where(parts > 0.04045, ((parts + 0.055) / 1.055) ** 2.4, parts / 12.92)
    xyz = light.dot([[0.4339, 0.2126, 0.0177], [0.3762, 0.7152, 0.1095], [0.1899, 0.0722, 0.8728]])  # white is 1
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 4 / 29).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def hex_colour(parts: Sequence[int]) -> str:
    return "#" + bytes(parts).hex()


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))
