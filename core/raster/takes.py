"""Which bands of a stack a quality band speaks for. A cloud on one date says nothing of another."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from ..data.cells import name_key
from .quality import Quality
from .raster import Raster

DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_.]?([01]\d)[-_.]?([0-3]\d)(?!\d)")

Bands = Sequence[tuple[Raster, int]]


def spoken_for(bands: Bands, quality: Mapping[int, Quality], place: int) -> set[int]:
    """All the bands but those that are plainly of another date. One date may come in several files."""
    file, dates = bands[place][0], [_date(*band) for band in bands]
    measured = [other for other in range(len(bands)) if other not in quality]
    if dates[place] and len(set(filter(None, dates))) > 1:
        return {other for other in measured if dates[other] in (dates[place], None)}
    alike = [other for other, kind in quality.items() if kind.name == quality[place].name]
    if len(alike) > 1 and not len(measured) % len(alike) and len({bands[other][0] for other in alike}) == 1:
        size = len(measured) // len(alike)  # dates, one after the other in one file
        return set(measured[alike.index(place) * size :][:size])
    images = [other for other in dict.fromkeys(bands[other][0] for other in measured) if len(other.bands) >= 3]
    if file not in images:  # the mask is a file of its own
        if len(alike) != len(images):
            return set(measured)
        file = images[alike.index(place)]
    others = [other for other in images if other is not file and (len(alike) == len(images) or _repeats(other, file))]
    return {other for other in measured if bands[other][0] not in others}


def _date(file: Raster, band: int) -> tuple[str, ...] | None:
    found = DATE.search(f"{file.names[band]} {file.file_names[band]}")
    return found.groups() if found else None


def _repeats(one: Raster, other: Raster) -> bool:
    """Whether it has the same bands: most of their names, or else their number, give or take the quality band."""
    these, those = ({name_key(name) for name in file.names.values() if name} for file in (one, other))
    if len(these) > 1 and len(those) > 1:
        return 2 * len(these & those) > min(len(these), len(those))
    return one.onto == other.onto and abs(len(one.bands) - len(other.bands)) <= 1
