"""What a model was trained on, and how that is found again in another raster."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .arrays import Bools
from .cells import name_key
from .errors import InputError, listing
from .i18n import tr


@dataclass(frozen=True)
class Features:
    """The features in order: first the used bands, then the fields."""

    band_names: tuple[str, ...] = ()  # of every band that was offered, used or not; "" if it has none
    bands: tuple[int, ...] = ()  # the used ones, as positions in `band_names`
    fields: tuple[str, ...] = ()
    nodata: tuple[float, ...] = ()  # values that the user declared to be no-data
    zero_is_data: bool = False  # a sample was 0 in every band, so such pixels are not fill

    def __post_init__(self) -> None:
        if not all(0 <= band < len(self.band_names) for band in self.bands):
            raise ValueError("a used band is not among the bands")

    def __len__(self) -> int:
        return len(self.bands) + len(self.fields)

    @property
    def names(self) -> tuple[str, ...]:
        titles = band_titles(self.band_names)
        return (*(titles[band] for band in self.bands), *self.fields)

    def only(self, kept: Bools) -> Features:
        return replace(
            self,
            bands=tuple(band for band, keep in zip(self.bands, kept) if keep),
            fields=tuple(name for name, keep in zip(self.fields, kept[len(self.bands) :]) if keep),
        )

    def find_bands(self, offered: Sequence[str]) -> list[int]:
        """The position of each used band among the bands of another raster.

        Bands match by name, and bands of one name by their order. Where one side has no names at
        all, only the number of bands can tell.
        """
        trained, found = _keys(self.band_names), _keys(offered)
        missing = [band for band in self.bands if trained[band] not in found]
        if not missing:
            return [found.index(trained[band]) for band in self.bands]
        named = any(offered) and any(self.band_names)
        if len(offered) == len(self.band_names) and not named:
            return list(self.bands)
        message = tr(
            "The bands differ: the model was trained on a raster of {trained} bands, and this one has {count}.",
            trained=len(self.band_names),
            count=len(offered),
        )
        raise InputError(
            message
            + " "
            + tr(
                "The model needs {missing}; the raster has {offered}. "
                "Give the same bands and further rasters as in training.",
                missing=listing(band_titles(self.band_names)[band] for band in missing),
                offered=listing(band_titles(offered), 16),
            )
        )

    def find_in_raster(self, offered: Sequence[str]) -> list[int]:
        """The band that holds each feature. A field can be mapped if a band has its name."""
        titles = [name_key(title) for title in band_titles(offered)]
        missing = [name for name in self.fields if name_key(name) not in titles]
        if missing:
            raise InputError(
                tr(
                    "The model uses the fields {fields}, and no band has these names (the bands are {offered}). "
                    "To make a map, train on bands alone, or add rasters with bands of these names.",
                    fields=listing(missing),
                    offered=listing(band_titles(offered), 16),
                )
            )
        return self.find_bands(offered) + [titles.index(name_key(name)) for name in self.fields]


def band_titles(names: Sequence[str]) -> list[str]:
    """A distinct title for each band, which is also its column name in a table."""
    counts = Counter(map(name_key, names))
    return [
        name if name and counts[name_key(name)] == 1 else f"{name or 'band'}_{number}"
        for number, name in enumerate(names, 1)
    ]


def _keys(names: Sequence[str]) -> list[tuple[str, int, int]]:
    """Each band as (name, which of that name, how many of that name)."""
    keys = [name_key(name) for name in names]
    totals, seen = Counter(keys), Counter[str]()
    result = []
    for key in keys:
        seen[key] += 1
        result.append((key, seen[key], totals[key]))
    return result
