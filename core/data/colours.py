"""The colours of classes, the same in maps and reports."""

from __future__ import annotations

import colorsys
import re
from collections.abc import Collection, Sequence
from itertools import chain, count

from .classes import Classes

UNCLASSIFIED = "#202020"
# Twenty that stay apart side by side, the most distinct first.
PALETTE: tuple[str, ...] = (
    "#2f7ed8", "#f28e2b", "#2e9e4f", "#d62f3a", "#f2d43d", "#8e4fc2", "#4fd5e0", "#8c5a2b", "#f59ac9", "#b5e061",
    "#1b2f80", "#a0a0a0", "#0b6b63", "#7a1030", "#cfc2ff", "#7f8000", "#e530c8", "#ffdcb0", "#b0ffd8", "#505a66",
)  # fmt: skip
# Nobody reads a map with orange water. The first class that names a cover gets its customary colour.
CUSTOMARY = {
    "#2f7ed8": r"water|lakes?|rivers?|sea|вода|озер[оа]|озёра|рек[аи]|море",
    "#2e9e4f": r"forests?|woods?|woodlands?|trees?|леса?",
    "#d62f3a": r"urban|towns?|city|built(-| )?up|developed|buildings?|город|застройка",
    "#f2d43d": r"fields?|crops?|croplands?|agriculture|arable|пол[ея]|пашня",
    "#b5e061": r"grass|grasslands?|meadows?|pastures?|herbaceous|луга?",
    "#4fd5e0": r"wetlands?|bogs?|marsh|болот[оа]",
    "#8c5a2b": r"soil|bare|sediment|почва",
}


def class_colours(classes: Classes, taken: Collection[str] = ()) -> list[str]:
    """Their own; or else new ones, which are not `taken`."""
    if classes.colours:
        return list(classes.colours)
    titles = [title.casefold().replace("_", " ") for title in classes.titles]
    chosen: dict[int, str] = {}
    for colour, words in CUSTOMARY.items():
        named = [label for label, title in enumerate(titles) if re.search(rf"\b({words})\b", title)]
        chosen.update(
            dict.fromkeys([label for label in named if label not in chosen and colour not in taken][:1], colour)
        )
    used = {*chosen.values(), *taken}
    spare = (colour for colour in chain(PALETTE, map(_beyond_palette, count())) if colour not in used)
    return [chosen.get(label) or next(spare) for label in range(len(classes))]


def _beyond_palette(step: int) -> str:
    """Hues a golden angle apart."""
    parts = colorsys.hsv_to_rgb(step * 0.381966 % 1, 0.45 + step % 3 * 0.2, 0.6 + step % 2 * 0.3)
    return hex_colour([round(255 * part) for part in parts])


def hex_colour(parts: Sequence[int]) -> str:
    return "#" + bytes(parts).hex()


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))
