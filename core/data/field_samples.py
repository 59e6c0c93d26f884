"""The chosen fields of labelled rows as predictors: numbers, amounts, categories and seasons."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..numerics import Bools, Floats
from ..runtime import Feedback, listing
from .absences import amounts_among, set_absent
from .categories import is_named, levels_of, with_terms
from .cells import name_words, tidy
from .field_values import DATE, FieldValues, kinds_of, read_fields
from .predictors import Predictors
from .samples import Samples
from .settings import SampleSettings
from .tables import Table
from .terms import AMOUNT, CATEGORY, NUMBER, SEASON, CodeNames, Term

PLACE_FIELD = re.compile(
    r"(verbatim ?)?(site|locality|location|place|station|address|village|town|gps|coordinates?|grid ?ref\w*)"
    r"( ?(name|code|id))?|((название|код) )?(мест[оа]|локалитет|станци[яи]|точк[аи]|пункт|адрес|координаты)( сбора)?"
)
# Coordinates and grid references have many digits, and paths have folders or a drive.
PLACE_TEXT = re.compile(
    r"\d[.,]\d{3}.+\d[.,]\d{3}|\d{4} \d{4}|\d{6}|\d°.*\d['′]|^([a-zA-Z]:|[~.]*)[\\/]|://|[\\/].*\.[a-zA-Z]{3,4}$"
)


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
        amounts = np.array(kinds, object) != DATE
        if not settings.empty_is_absent:
            amounts &= np.array([len(names) == 2 for names in read.names[:count]], bool)  # just one mark, such as "+"
            amounts[is_number] = amounts_among(values[:, is_number], blanks[:, is_number])
        kept = np.ones(count, bool) if settings.keeps_all else _serving(fields, read, declared, feedback)
        set_absent(values, blanks & amounts & kept, feedback)
        terms = tuple(Term(AMOUNT if is_amount else kind) for kind, is_amount in zip(kinds, amounts & is_number))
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
        for place in coded:
            pairs = set(zip(np.nan_to_num(samples.values[:, place], nan=-1).tolist(), samples.labels.tolist()))
            if len(pairs) == len({code for code, _ in pairs}) == len(samples.classes):
                feedback.note(
                    "The field '{name}' has one value for each class. If it only names the class in another way, "
                    "leave it out: with it, the accuracy says nothing.",
                    name=self.predictors.titles[place],
                )
        terms = {**dict.fromkeys(dates, season), **levels_of(samples, coded, feedback, are_codes=False)}
        return with_terms(samples, terms)


def _serving(fields: Sequence[str], read: FieldValues, declared: Sequence[str], feedback: Feedback) -> Bools:
    """A model keeps the names of categories, so texts that may name places serve only if the user says so."""
    known = np.count_nonzero(~np.isnan(read.raw[:, : len(fields)]), axis=0)
    texts = {name: names for name, names in zip(fields, read.names) if names and name not in declared}
    ids = [name for name, count in zip(fields, known) if len(texts.get(name, ())) - 1 > max(count / 2, 1)]
    places = [name for name, names in texts.items() if name not in ids and _names_places(name, names.values())]
    if empty := list(compress(fields, known == 0)):
        feedback.note("Fields left out because they are empty: {names}.", names=listing(empty, 20))
    if ids:
        feedback.note(
            "Fields left out because their texts hardly repeat, as ids and remarks do: {names}.", names=listing(ids, 20)
        )
    if places:
        feedback.note(
            "Fields left out because they name places or files, which a model must not give away: {names}. To use one "
            "all the same, name it in CATEGORICAL.",
            names=listing(places, 20),
        )
    left_out = {*empty, *ids, *places}
    return np.array([name not in left_out for name in fields], bool)


def _names_places(field_name: str, texts: Iterable[str]) -> bool:
    return bool(PLACE_FIELD.fullmatch(name_words(field_name)) or any(map(PLACE_TEXT.search, texts)))
