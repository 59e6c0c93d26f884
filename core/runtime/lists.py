"""Parameters that hold several numbers, or pairs, in one text.

A comma may separate or be a part of a number or a name. The text is read in each way, and the parameter says which
readings fit it. If two do, the user is asked.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar, Union

from .errors import InputError
from .i18n import localized
from .naming import label_of

Written = Union[str, Sequence[str]]  # one text, or the cells of a list
Item = TypeVar("Item")
Pairs = list[tuple[str, str]]

SEPARATOR = r"[\s,;]"
_NUMBER = re.compile(r"[+-]?((0|[1-9]\d{0,99})([.,]\d*)?|\.\d+)([eE][+-]?\d{1,2})?")
_SURE_SEPARATOR = re.compile(r"[\s;]|(?<!\d),|,(?!\d)")  # any but a comma between digits
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")


def number(word: str) -> float | None:
    """With a decimal point or comma; None for anything else."""
    return float(word.replace(",", ".")) if _NUMBER.fullmatch(word.strip()) else None


def read_words(written: Written, separators: str = ",;") -> list[str]:
    """The items of a list, or of a text that stands for one."""
    return list(filter(str.strip, re.split(f"[{separators}]", written) if isinstance(written, str) else written))


def read_numbers(written: Written, name: str, fits: Callable[[list[float]], bool] = lambda _: True) -> list[float]:
    """If no reading fits, the likeliest is returned for the caller to refuse in its own words."""
    words = _cut(written, _SURE_SEPARATOR)
    spellings = [
        words,
        _cut(written, SEPARATOR),
        [word.replace(",", "") if _THOUSANDS.fullmatch(word) else word for word in words],
    ]
    parsed = [[number(word) for word in spelling] for spelling in spellings]
    readings = [[value for value in values if value is not None] for values in parsed if None not in values]
    if not readings:
        stranger = next(word for word in spellings[1] if number(word) is None)
        raise InputError("{name} must hold numbers, and '{value}' is not one.", name=label_of(name), value=stranger)
    return _only(readings, fits, name, "; ".join(words), lambda value: localized(value, ".12g"))


def read_whole_numbers(written: Written, name: str) -> list[int]:
    """Such as band numbers, among which every comma separates."""
    values = read_numbers(_cut(written if isinstance(written, str) else ";".join(written), SEPARATOR), name)
    if any(value % 1 for value in values):
        raise InputError("{name} must hold whole numbers, such as 1; 2; 5.", name=label_of(name))
    return list(map(int, values))


def read_pairs(written: Written, name: str, fits: Callable[[Pairs], bool]) -> Pairs:
    """Such as "a,1,b,2" or "a=1; b=2". If no reading fits, the likeliest is returned, or none."""
    spellings = [_cut(written, separators) for separators in ("[,;=]", "[;=]", "[,;=:]", "[;=:]")]
    readings = [list(zip(words[::2], words[1::2])) for words in spellings if len(words) % 2 == 0]
    return _only(readings or [[]], fits, name, str(written), "=".join)


def require_once(pairs: Pairs, meanings: Iterable[Hashable], name: str) -> None:
    """`meanings` are what the first of each pair stands for, however it is spelled."""
    seen = set()
    for (word, _), meaning in zip(pairs, meanings):
        if meaning in seen:
            raise InputError("{name} names '{value}' twice. Keep one of its pairs.", name=label_of(name), value=word)
        seen.add(meaning)


def _cut(written: Written, separator: str | re.Pattern[str]) -> list[str]:
    words = re.split(separator, written) if isinstance(written, str) else written
    return [word.strip() for word in words if word.strip()]


def _only(
    readings: list[list[Item]], fits: Callable[[list[Item]], bool], name: str, text: str, spelled: Callable[[Item], str]
) -> list[Item]:
    first, *others = list(filter(fits, readings)) or readings[:1]
    for other in others:
        if other != first:
            raise InputError(
                "In {name}, the commas of '{text}' can be read in two ways. Write either '{first}' or '{second}'.",
                name=label_of(name),
                text=text,
                first="; ".join(map(spelled, first)),
                second="; ".join(map(spelled, other)),
            )
    return first
