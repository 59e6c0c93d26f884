"""The chosen fields of labelled rows as predictors: numbers, amounts, categories and seasons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..numerics import Bools, Floats
from ..runtime import Feedback, listing
from .absences import amounts_among, set_absent
from .categories import is_named, levels_of, with_terms
from .cells import tidy
from .field_values import DATE, FieldValues, kinds_of, read_fields
from .predictors import Predictors
from .samples import Samples
from .settings import SampleSettings
from .tables import Table
from .terms import AMOUNT, CATEGORY, NUMBER, SEASON, CodeNames, Term


@dataclass(frozen=True)
class ChosenFields:
    """With a predictor for each field that can serve, until they are `expanded`."""

    predictors: Predictors
    values: Floats  # (rows, fields), with NaN for gaps
    targets: Floats
    names: list[CodeNames]  # of the codes of each

    @classmethod
    def read(cls, table: Table, fields: Sequence[str], settings: SampleSettings, feedback: Feedback) -> ChosenFields:
        declared = [name for name in fields if is_named(name, settings.categorical)]
        kinds, count = kinds_of(table, fields, declared), len(fields)
        both = [*fields, *settings.targets], [*kinds, *[NUMBER] * len(settings.targets)]
        read = read_fields(table, *both, settings.nodata, settings.has_raster)
        values, blanks, is_number = read.raw[:, :count], read.blanks[:, :count], np.array(kinds, object) == NUMBER
        amounts = is_number.copy()
        if not settings.empty_is_absent and is_number.any():
            amounts[is_number] = amounts_among(values[:, is_number], blanks[:, is_number])
        kept = _serving(fields, read, declared, feedback)
        set_absent(values, blanks & amounts & kept, feedback)
        terms = tuple(Term(AMOUNT if is_amount else kind) for kind, is_amount in zip(kinds, amounts))
        titles = tuple(tidy(table.names[table.place(name)]) for name in fields)
        predictors = Predictors(fields=titles, nodata=settings.nodata, terms=terms).only(kept)
        return cls(predictors, values[:, kept], read.raw[:, count:], list(compress(read.names, kept)))

    def expanded(self, samples: Samples, feedback: Feedback) -> Samples:
        """Samples of these values, with two predictors for each date and one for each category."""
        kinds, season = self.predictors.kinds, [(Term(kind), np.nan) for kind in SEASON]
        dates = [place for place, kind in enumerate(kinds) if kind == DATE]
        if dates:
            feedback.note("Dates that serve as the season: {names}.", names=listing(self.predictors.at(dates).titles))
        coded = {place: self.names[place] for place, kind in enumerate(kinds) if kind == CATEGORY}
        terms = {**dict.fromkeys(dates, season), **levels_of(samples, coded, feedback, are_codes=False)}
        return with_terms(samples, terms)


def _serving(fields: Sequence[str], read: FieldValues, declared: Sequence[str], feedback: Feedback) -> Bools:
    known = np.count_nonzero(~np.isnan(read.raw[:, : len(fields)]), axis=0)
    are_ids = np.array(
        [2 * len(names) > count and name not in declared for name, names, count in zip(fields, read.names, known)], bool
    )
    if not known.all():
        feedback.note(
            "Fields left out because they are empty: {names}.", names=listing(compress(fields, known == 0), 20)
        )
    if are_ids.any():
        feedback.note(
            "Fields left out because their texts hardly repeat, as ids and remarks do: {names}.",
            names=listing(compress(fields, are_ids), 20),
        )
    serving: Bools = (known > 0) & ~are_ids
    return serving
