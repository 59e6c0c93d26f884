"""How a band or a field becomes predictors: as it is, as one for each category, or as two for the season of a date."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..numerics import Array
from .cells import label_key, tidy, whole_number

NUMBER, AMOUNT, CATEGORY = "number", "amount", "category"  # an amount is a number that is 0 where it is left blank
SEASON = {"cos": np.cos, "sin": np.sin}  # of the day of the year, so that December lies beside January
YEAR = 365.25

CodeNames = Mapping[float, str]  # the name of each code


@dataclass(frozen=True)
class Term:
    """What one predictor says of its band or field."""

    kind: str = NUMBER
    level: str = ""  # the category for which it is 1, and otherwise 0
    code: float | None = None  # the number that stood for that category, if one did

    def __post_init__(self) -> None:
        if self.kind not in (NUMBER, AMOUNT, CATEGORY, *SEASON):
            raise ValueError("a predictor is of an unknown kind")

    @classmethod
    def of_level(cls, level: str, code: float | None) -> Term:
        return cls(CATEGORY, level, code_of(level) if code is None else code)

    @property
    def is_plain(self) -> bool:
        return self.kind in (NUMBER, AMOUNT)

    def named(self, title: str) -> str:
        if self.kind in SEASON:
            return f"{title} ({self.kind})"
        return title if self.is_plain else f"{title} = {self.level}"

    def code_among_texts(self, names: CodeNames) -> float:
        """That of the text which is its name or its number; NaN if there is none."""
        keys = {level_key(self.level), level_key(self.code)} - {""}
        return next((code for code, name in names.items() if level_key(name) in keys), math.nan)

    def code_in_band(self, names: CodeNames) -> float:
        """By its name, unless either side has nothing but numbers."""
        if self.code is not None and (not names or level_key(self.level) == level_key(self.code)):
            return self.code
        return self.code_among_texts(names)


def level_key(cell: object) -> str:
    """What two spellings of one category have in common."""
    key = label_key(cell)
    return key if (number := code_of(key)) is None else str(number)


def code_of(text: str) -> int | None:
    """A whole number, also as "3.0e+01"."""
    return whole_number(tidy(float(text)) if re.fullmatch(r"-?\d(\.\d+)?[eE]\+\d\d", text) else text)


def encoded(raw: Array, sources: Sequence[int], terms: Sequence[Term], codes: Sequence[float]) -> Array:
    """(n, terms) from the columns `sources` of numbers, codes and days of the year. NaN stays."""
    if len(terms) == raw.shape[1] and all(term.is_plain for term in terms):
        return raw
    values = raw.astype(np.result_type(raw, np.float32), copy=False).take(sources, axis=1)
    for column, term, code in zip(values.T, terms, codes):
        if term.kind == CATEGORY:
            column[:] = np.where(np.isnan(column), np.nan, column == code)
        elif term.kind in SEASON:
            column[:] = SEASON[term.kind](column * (2 * np.pi / YEAR))
    return values
