"""Rasters with a file for each band or date, known again by the words of their names."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence

Words = tuple[str, ...]
BAND = re.compile(r"b(?:and)?0*(\d{1,3}a?)")
DATED = "@"  # marks a word with a year or a date in it


def distinguishing_words(names: Sequence[str]) -> list[Words]:
    """The words of each file's name that not all have. Only a band's number stays readable: a name may be a place."""
    words = [set(map(_disguised, re.findall(r"[^\W_]+", name.casefold()))) for name in names]
    return [tuple(sorted(name_words - words[0].intersection(*words))) for name_words in words]


def _disguised(word: str) -> str:
    band = BAND.fullmatch(word)
    if band:
        return f"B{band[1].upper()}"
    return DATED * bool(re.search(r"\d{4}", word)) + f"{zlib.crc32(word.encode(errors='replace')) % 2**16:04x}"


def band_number(words: Words) -> str:
    """Such as "B8A"; empty if the name has none."""
    return " ".join(word for word in words if word.startswith("B"))


def in_trained_order(trained: Sequence[Words], offered: Sequence[Words]) -> list[int]:
    """Which offered band stands for each trained one. Where the names do not settle it, the order does.

    They settle it if they are the same, or the same without their dates and the words that one side lacks.
    """
    shared = {word for word in set().union(*trained) & set().union(*offered) if not word.startswith(DATED)}
    undated = [[tuple(word for word in words if word in shared) for words in side] for side in (trained, offered)]
    for wanted, given in ((list(trained), list(offered)), undated):
        if sorted(wanted) == sorted(given) and len(set(filter(None, wanted))) > 1:
            pairs = zip(*(sorted(range(len(side)), key=side.__getitem__) for side in (wanted, given)))
            return [place for _, place in sorted(pairs)]
    return list(range(len(offered)))
