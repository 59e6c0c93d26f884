"""Which names of columns speak of coordinates, word by word: "gps_lat" does, and "lateral_line" does not."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from .cells import tidy

# The words for an axis, with 0 for x and 1 for y. If a name has several, as "Lat (N)" has, the first here counts.
DEGREE_AXES = {"longitude": 0, "latitude": 1, "lon": 0, "lng": 0, "long": 0, "lat": 1, "долгота": 0, "широта": 1}
PLANE_AXES = {"x": 0, "y": 1, "easting": 0, "northing": 1, "east": 0, "north": 1, "восток": 0, "север": 1}
INITIALS = {"e": 0, "n": 1}
AXES = {**DEGREE_AXES, **PLANE_AXES, **INITIALS}
EVERYDAY = {"long", "east", "north", "восток", "север"}  # alone, they may name a measurement
SYNONYMS = {"х": "x", "у": "y", "шир": "широта", "долг": "долгота"}
SYNONYMS |= {"longitud": "longitude", "latitud": "latitude", "rechtswert": "easting", "hochwert": "northing"}
UNMISTAKABLE = {"longitude", "latitude", "easting", "northing"}  # whatever stands beside them

# What may stand beside an axis. Any other word, as in "long_bone" or "north_slope", may change its meaning.
SYSTEMS = {"gps", "gnss", "utm", "wgs", "epsg", "etrs", "nad", "osgb", "gk", "geo", "proj", "мск", "ск", "гк"}
SYSTEMS |= {"coord", "koord", "coords", "coordinate", "coordinates", "коорд", "координата", "координаты"}
PLACES = {"point", "centroid", "center", "centre", "location", "site", "plot", "station", "sample", "start", "end"}
PLACES |= {"точка", "точки", "центра", "станции", "площадки"}
DEGREES = {"dd", "ddm", "dms", "deg", "degree", "degrees", "dec", "decimal", "град", "градусы", "4326"}
METRES = {"m", "km", "ft", "meters", "metres", "м", "км"}
SUBDIVISIONS = {"min", "sec", "мин", "сек"}
POSITIVE_SIDES, NEGATIVE_SIDES = {"n", "e", "north", "east"}, {"s", "w", "south", "west"}

# Russian abbreviations, such as "с. ш." for northern latitude.
HEMISPHERES = {r"с\.? ?ш": "lat n", r"ю\.? ?ш": "lat s", r"в\.? ?д": "lon e", r"з\.? ?д": "lon w"}
_AFFIX = "|".join(sorted(SYSTEMS | PLACES | DEGREES))
_GLUED = re.compile(f"({_AFFIX})?({'|'.join(AXES)})({_AFFIX})?")


class Evidence(Enum):
    CLEAR = auto()
    PLAIN = auto()  # just x or y, which may be any two measurements
    WEAK = auto()  # "nest_x" or "accel_x": only the values can tell


@dataclass(frozen=True)
class AxisName:
    name: str
    word: str  # one of AXES
    others: tuple[str, ...]

    @property
    def in_degrees(self) -> bool:
        return self.word in DEGREE_AXES or not {"wgs", *DEGREES}.isdisjoint(self.others)

    @property
    def is_reversed(self) -> bool:
        """Whether it counts to the west or the south."""
        return self.word in DEGREE_AXES and not NEGATIVE_SIDES.isdisjoint(self.others)

    @property
    def subject(self) -> frozenset[str]:
        """What the two names of a pair have in common."""
        return frozenset(self.others) - POSITIVE_SIDES - NEGATIVE_SIDES - {*DEGREE_AXES}

    @property
    def evidence(self) -> Evidence:
        units = DEGREES | SUBDIVISIONS if self.word in DEGREE_AXES else DEGREES | METRES
        is_explained = all(word.isdigit() for word in self.subject - SYSTEMS - PLACES - units)
        has_system = bool(self.subject & SYSTEMS)
        if self.word in INITIALS:
            is_clear = has_system and is_explained
        elif self.word in ("x", "y"):
            if self.subject <= METRES:
                return Evidence.PLAIN
            is_clear = has_system or (is_explained and bool(self.subject & (PLACES | DEGREES)))
        else:
            is_clear = has_system or is_explained or self.word in UNMISTAKABLE
        return Evidence.CLEAR if is_clear else Evidence.WEAK


Pair = tuple[AxisName, AxisName]


def axis_names(names: Iterable[object]) -> list[AxisName]:
    """Those of the names that have a word for an axis."""
    axes = []
    for name in names:
        words = _words(tidy(name))
        word = next((word for word in AXES if word in words), None)
        if word:
            words.remove(word)
            axes.append(AxisName(str(name), word, tuple(words)))
    return axes


def pairs(axes: Sequence[AxisName]) -> list[Pair]:
    """Each x with the y that may belong to it."""
    across, up = ([axis for axis in axes if AXES[axis.word] == side] for side in (0, 1))
    return [
        (x, y)
        for x in across
        for y in up
        if _kind(x) == _kind(y) and (x.subject == y.subject or x.evidence is y.evidence is Evidence.CLEAR)
    ]


def names_a_place(names: Iterable[object]) -> bool:
    return bool(pairs([axis for axis in axis_names(names) if axis.evidence is not Evidence.WEAK]))


def in_latin(text: str) -> str:
    """With "lat n" for "с. ш.", and so on."""
    for russian, latin in HEMISPHERES.items():
        text = re.sub(rf"(?<![^\W\d_]){russian}(?![^\W\d_])\.?", f" {latin} ", text, flags=re.IGNORECASE)
    return text


def _kind(axis: AxisName) -> tuple[bool, bool]:
    return axis.word in DEGREE_AXES, axis.word in ("x", "y")


def _words(name: str) -> list[str]:
    """Of "decimalLatitude", "X_UTM33" and "xcoord" alike."""
    spaced = re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", in_latin(name))
    words: list[str] = []
    for word in re.findall(r"[^\W\d_]+|\d+", spaced.casefold()):
        glued = _GLUED.fullmatch(word)
        words += filter(None, glued.groups()) if glued else [SYNONYMS.get(word, word)]
    return words
