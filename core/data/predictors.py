"""What a model was trained on, and how that is found again in another raster or table."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..numerics import Array, Bools
from ..runtime import InputError, listing, tr, worded
from .band_files import Words, band_number, in_trained_order
from .cells import name_key
from .gaps import Completed, Filler, whole_rows
from .tables import Table
from .terms import AMOUNT, CATEGORY, Term

# Numbers that programs write for "no value", and that nothing is measured as.
STOCK_FILL = (-9999, -32767, -32768, -99999, -999999, -(2**31) + 1, -(2**31))


@dataclass(frozen=True)
class Predictors:
    """The predictors in order: first the used bands, then the fields. One with several terms is repeated."""

    band_names: tuple[str, ...] = ()  # of every band that was offered, used or not; "" if it has none
    bands: tuple[int, ...] = ()  # the used ones, as positions in `band_names`
    fields: tuple[str, ...] = ()
    nodata: tuple[float, ...] = ()  # values that the user declared to be no-data
    file_words: tuple[Words, ...] = ()  # what tells the file of each offered band from the others, if known
    verbatim: bool = False  # the bands are read as stored: a palette's indices, and finer rasters without averaging
    terms: tuple[Term, ...] = ()  # if none is given, all are plain numbers
    filler: Filler | None = None  # without one, a row needs all its values
    # What the user knows the bands by, if their raster is at hand. Never saved: a file's name may be a place.
    band_captions: Mapping[int, str] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "terms", self.terms or (Term(),) * len(self))
        if len(self.terms) != len(self) or (self.filler and len(self.filler.means) != len(self)):
            raise ValueError("the terms, the filler and the predictors do not agree")
        if not all(0 <= band < len(self.band_names) for band in self.bands):
            raise ValueError("a used band is not among the bands")
        if len(self.file_words) not in (0, len(self.band_names)):
            raise ValueError("the files and the bands do not agree")

    def __len__(self) -> int:
        return len(self.bands) + len(self.fields)

    @cached_property
    def titles(self) -> tuple[str, ...]:
        """Of the band or field of each."""
        titles = band_titles(self.band_names)
        return (*(titles[band] for band in self.bands), *self.fields)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """As tables and parameters have them."""
        return tuple(term.named(title) for term, title in zip(self.terms, self.titles))

    @cached_property
    def source_captions(self) -> tuple[str, ...]:
        """The `titles` as reports and messages show them."""
        return (*(self.band_captions.get(band, title) for band, title in zip(self.bands, self.titles)), *self.fields)

    @cached_property
    def captions(self) -> tuple[str, ...]:
        """The `names` as reports and messages show them."""
        return tuple(term.named(caption) for term, caption in zip(self.terms, self.source_captions))

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        return tuple(term.kind for term in self.terms)

    @cached_property
    def sources(self) -> list[int]:
        """For each, the number of its band or field among the different ones."""
        numbers: dict[object, int] = {}
        return [numbers.setdefault(source, len(numbers)) for source in (*self.bands, *self.fields)]

    @cached_property
    def firsts(self) -> list[int]:
        """The first predictor of each band or field."""
        firsts: list[int] = np.unique(self.sources, return_index=True)[1].tolist()
        return firsts

    def at(self, places: Sequence[int]) -> Predictors:
        """Those at these places, which rise."""
        count = len(self.bands)
        return replace(
            self,
            bands=tuple(self.bands[place] for place in places if place < count),
            fields=tuple(self.fields[place - count] for place in places if place >= count),
            terms=tuple(self.terms[place] for place in places),
            filler=self.filler.at(places) if self.filler and places else None,
        )

    def only(self, kept: Bools) -> Predictors:
        return self.at(np.flatnonzero(kept).tolist())

    def with_bands(self, bands: Sequence[int], band_names: Sequence[str]) -> Predictors:
        """These come before the fields."""
        return replace(
            self, band_names=tuple(band_names), bands=tuple(bands), terms=(*[Term()] * len(bands), *self.terms)
        )

    def with_absences(self) -> Predictors:
        """In a table, every blank among their numbers is 0."""
        return replace(self, terms=tuple(Term(AMOUNT) if term.is_plain else term for term in self.terms))

    def by_order(self) -> Predictors:
        """With nothing left to know the bands by but their order."""
        return replace(self, band_names=("",) * len(self.band_names), file_words=())

    def given_by(self, offered: Sequence[str], table: Table) -> Bools:
        """Which are read from a raster with these bands, under the rows of a table: those that a map would read.

        Beside bands, fields were trained on as columns, so there the table's own come first.
        """
        titles = set(map(name_key, band_titles(offered)))
        fields = [name_key(name) in titles and not (self.bands and table.matches([name])) for name in self.fields]
        return np.array([True] * len(self.bands) + fields)

    def completed(self, values: Array, missing: Bools | None = None) -> Completed:
        """The `values` (n, m) may be changed. A category that no sample had is missing too."""
        missing, unseen = np.isnan(values) if missing is None else missing, np.zeros(len(values), bool)
        for levels in self._categories:
            strange = ~missing[:, levels.start] & ~values[:, levels].any(axis=1)
            missing[strange, levels] = True
            unseen |= strange
        if self.filler and missing.any():
            values, valid, lost = self.filler.fill(values, missing, 1 / np.bincount(self.sources)[self.sources])
        else:
            valid, lost = whole_rows(missing), np.zeros(len(values), np.float32)
        return Completed(values, missing, valid, lost, unseen)

    @cached_property
    def _categories(self) -> list[slice]:
        """The predictors of each categorical band or field."""
        spans = zip(self.firsts, [*self.firsts[1:], len(self)])
        return [slice(first, stop) for first, stop in spans if self.kinds[first] == CATEGORY]

    def find_bands(self, offered: Sequence[str], file_words: Sequence[Words] = ()) -> list[int]:
        """The position of each used band among the bands of another raster.

        Bands match by name, and bands of one name by the names of their files, or else by their order.
        Where one side has no names at all, all bands are of one name.
        """
        places = self._places(self.band_names, offered, file_words)
        if not (places.keys() >= set(self.bands) or (any(offered) and any(self.band_names))):
            places = self._places([""] * len(self.band_names), [""] * len(offered), file_words)
        missing = [band for band in dict.fromkeys(self.bands) if band not in places]
        if not missing:
            return [places[band] for band in self.bands]
        differ = tr(
            "The bands differ: the model was trained on a raster of {trained} bands, and this one has {count}.",
            trained=len(self.band_names),
            count=len(offered),
        )
        needed = tr(
            "The model needs {missing}; the raster has {offered}. Give the same bands and additional rasters as in "
            "training.",
            missing=listing(band_titles(self.band_names)[band] for band in missing),
            offered=listing(band_titles(offered), 16),
        )
        raise InputError(worded(differ, needed))

    def _places(self, trained: Sequence[str], offered: Sequence[str], file_words: Sequence[Words]) -> dict[int, int]:
        """The offered band for each trained one that has as many namesakes there as here."""
        candidates, places = _namesakes(offered), dict[int, int]()
        for name, bands in _namesakes(trained).items():
            if len(candidates[name]) == len(bands):
                places.update(zip(bands, self._by_file(bands, candidates[name], file_words)))
        return places

    def _by_file(self, bands: list[int], places: list[int], file_words: Sequence[Words]) -> list[int]:
        """The places of bands of one name, in the order of the bands."""
        if not (self.file_words and file_words):
            return places
        order = in_trained_order([self.file_words[band] for band in bands], [file_words[place] for place in places])
        places = [places[position] for position in order]
        for band, place in zip(bands, places):
            wanted, given = band_number(self.file_words[band]), band_number(file_words[place])
            if band in self.bands and wanted and given and wanted != given:
                raise InputError(
                    "The model was trained on a file of band {wanted}, and is given one of band {given} in its "
                    "place. Give the same bands as in training, or set BY_ORDER if they only have other names.",
                    wanted=wanted,
                    given=given,
                )
        return places

    def find_in_raster(self, offered: Sequence[str], file_words: Sequence[Words] = ()) -> list[int]:
        """The band that holds each predictor. A field can be mapped if a band has its name."""
        titles = [name_key(title) for title in band_titles(offered)]
        missing = [name for name in dict.fromkeys(self.fields) if name_key(name) not in titles]
        if missing:
            raise InputError(
                "The model uses the fields {fields}, and no band has these names (the bands are {offered}). "
                "To make a map, train on bands alone, or add rasters with bands of these names.",
                fields=listing(missing),
                offered=listing(band_titles(offered), 16),
            )
        return self.find_bands(offered, file_words) + [titles.index(name_key(name)) for name in self.fields]


def band_titles(names: Sequence[str]) -> list[str]:
    """A distinct title for each band, which is also its column name in a table."""
    counts = Counter(map(name_key, names))
    return [
        name if name and counts[name_key(name)] == 1 else f"{name or 'band'}_{number}"
        for number, name in enumerate(names, 1)
    ]


def _namesakes(names: Sequence[str]) -> defaultdict[str, list[int]]:
    """The positions of the bands of each name."""
    positions = defaultdict(list)
    for position, name in enumerate(names):
        positions[name_key(name)].append(position)
    return positions
