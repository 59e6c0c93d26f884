"""The fields of a table as numbers: quantities as they are, categories as codes, and dates as days of the year."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..numerics import Bools, Floats, Ints
from ..runtime import Feedback, InputError, listing
from .absences import SPARSE, are_taxa, set_absent
from .cells import BLANK, DASHES, MISSING, as_text, is_empty_or_dash, is_number
from .predictors import STOCK_FILL, Predictors
from .seasons import days_of_year, is_date
from .tables import Table
from .terms import AMOUNT, CATEGORY, NUMBER, SEASON, CodeNames, code_of, encoded, level_key

DATE = next(iter(SEASON))
ABSENT = "-"  # the category of a blank, where taxa are marked by texts. Its code is 0
NO_TEXT = re.compile(r"\?|-?inf|#.+[!?]")  # with a spreadsheet's errors. "None" is a category
DATE_FIELD = re.compile(r"date|\bday\b|\bдат[аы]\b", re.IGNORECASE)
JUDGED_ROWS, JUDGED_TEXTS = 2000, 50  # by which the kind of a field is told


@dataclass(frozen=True)
class FieldValues:
    raw: Floats  # (rows, fields), with NaN for those that are missing
    blanks: Bools  # those of the missing ones that are empty or a dash
    names: list[CodeNames]  # of each field's codes, if it is categorical

    def with_columns(self, places: Sequence[int]) -> FieldValues:
        """With absent ones at these places, which rise."""
        if not places:
            return self
        before, names = np.subtract(places, range(len(places))), list(self.names)
        for place in places:
            names.insert(place, {0: ABSENT})
        return FieldValues(np.insert(self.raw, before, 0, axis=1), np.insert(self.blanks, before, 0, axis=1), names)


def kinds_of(table: Table, fields: Sequence[str], categorical: Container[str]) -> list[str]:
    """What most of its different texts are, so that a slip among numbers or dates is refused as one."""
    rows = table.thinned(JUDGED_ROWS).only(list(map(table.place, fields))).rows
    return [CATEGORY if name in categorical else _kind(name, cells) for name, cells in zip(fields, zip(*rows))]


def _kind(name: str, cells: Sequence[object]) -> str:
    written = dict.fromkeys(cell if isinstance(cell, (str, int, float)) else as_text(cell) for cell in cells)
    texts = [text for text in map(as_text, list(written)[:JUDGED_TEXTS]) if text.casefold() not in MISSING]
    if 2 * sum(is_number(text.lstrip("<>~≤≥ ").rstrip("% ")) for text in texts) >= len(texts):
        return DATE if texts and DATE_FIELD.search(name) and all(map(is_date, texts)) else NUMBER
    return DATE if 2 * sum(map(is_date, texts)) >= len(texts) else CATEGORY


def read_fields(
    table: Table, fields: Sequence[str], kinds: Sequence[str], nodata: Sequence[float], beside_raster: bool
) -> FieldValues:
    """`nodata` replaces the stock values, and is the raster's if there is one."""
    fills = () if nodata and beside_raster else nodata or STOCK_FILL
    worded = [place for place, kind in enumerate(kinds) if kind not in (NUMBER, AMOUNT)]
    blanks = np.zeros((len(table), len(fields) - len(worded)), bool)
    raw = table.numbers([name for place, name in enumerate(fields) if place not in worded], blanks)
    for fill in fills:
        raw[raw == fill] = np.nan
    read = FieldValues(raw, blanks, [{}] * raw.shape[1]).with_columns(worded)
    for place, (texts, member) in zip(worded, table.distinct([fields[place] for place in worded]) if worded else ()):
        known = [not (text in BLANK | DASHES or NO_TEXT.fullmatch(text) or code_of(text) in fills) for text in texts]
        is_blank = np.array(list(map(is_empty_or_dash, texts)), bool)
        numbers, texts = np.full(len(texts), np.nan), list(compress(texts, known))
        if kinds[place] == CATEGORY:
            numbers[known], read.names[place] = _codes(texts)
            read.blanks[:, place] = is_blank[member]
        else:
            numbers[known], read.names[place] = days_of_year(texts, fields[place]), {}
        read.raw[:, place] = numbers[member]
    return read


def _codes(texts: Sequence[str]) -> tuple[Ints, CodeNames]:
    """The same for all spellings of a category, which is named by the first in the alphabet."""
    keys, codes, names = list(map(level_key, texts)), {ABSENT: 0}, dict[float, str]({0: ABSENT})
    for text, key in sorted(zip(texts, keys)):
        names.setdefault(codes.setdefault(key, len(codes)), text)
    return np.array([codes[key] for key in keys], np.int64), names


def predictor_values(predictors: Predictors, table: Table, feedback: Feedback, among: Bools | None = None) -> Floats:
    """(rows, predictors) from the columns of their names; only those `among` if a raster gives the others."""
    beside_raster = bool(predictors.bands and predictors.fields)
    predictors = predictors if among is None else predictors.only(among)
    fields = predictors.at(predictors.firsts)
    there = [bool(table.matches([title])) for title in fields.titles]
    lacking = [place for place, is_there in enumerate(there) if not is_there]
    found = fields.only(np.array(there, bool))
    read = read_fields(table, found.titles, found.kinds, predictors.nodata, beside_raster)
    amounts = np.array(fields.kinds, object) == AMOUNT
    amounts[[source for source, term in zip(predictors.sources, predictors.terms) if term.level == ABSENT]] = True
    if fields.filler:  # a survey may leave blank what the samples had as zeros
        had_zeros = (fields.filler.low == 0) & (np.array(fields.kinds, object) == NUMBER)
        own = had_zeros[there]
        if are_taxa(read.raw, read.blanks, own) and read.blanks[:, own].mean() >= SPARSE:
            amounts |= had_zeros
    _require_fields(table, [fields.titles[place] for place in lacking if not amounts[place] or not any(there)])
    feedback.tally(
        "Fields that '{table}' lacks, and whose taxa were taken as absent: {count} ({names}).",
        len(lacking),
        table=table.title,
        names=listing(fields.at(lacking).titles),
    )
    read = read.with_columns(lacking)
    set_absent(read.raw, read.blanks & amounts, feedback)
    codes = [term.code_among_texts(read.names[source]) for term, source in zip(predictors.terms, predictors.sources)]
    return encoded(read.raw, predictors.sources, predictors.terms, codes)


def _require_fields(table: Table, missing: Sequence[str]) -> None:
    if missing:
        table.require_decoded()
        raise InputError(
            "The model needs the fields {missing}, which '{table}' lacks. Its fields are {names}. If taxa that were "
            "not found have no column, set EMPTY_IS_ABSENT.",
            missing=listing(missing, 15),
            table=table.title,
            names=listing(table.names, 15),
        )
