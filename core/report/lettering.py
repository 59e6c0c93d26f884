"""How much room a text takes in a figure. The reader's browser chooses the font, so this is a generous estimate."""

from __future__ import annotations

import unicodedata
from bisect import bisect
from itertools import accumulate

FONT_SIZE = 13  # pixels
LINE_HEIGHT = 16


def _letter_width(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw%@…ЖМФШЩЫЮжфшщю":
        return FONT_SIZE
    return FONT_SIZE * (0.36 if letter in " .,:;'|!()ijlft" else 0.76 if letter.isupper() else 0.64)


def text_width(text: str) -> float:
    return sum(map(_letter_width, text))


def _fitting(text: str, width: float) -> str:
    return text[: bisect(list(accumulate(map(_letter_width, text))), width)]


def shortened(text: str, width: float, tail: float = 0.4) -> str:
    """One line of at most that width. A share of it goes to the `tail`, since long names often differ only there."""
    text = " ".join(text.split())
    if text_width(text) <= width:
        return text
    room = width - text_width("…")
    return _fitting(text, room * (1 - tail)).rstrip() + "…" + _fitting(text[::-1], room * tail)[::-1].lstrip()
