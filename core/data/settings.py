"""What the user says about the samples. It imports nothing heavy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..runtime.choices import Choice

CAP = 1000  # samples of a class, unless the user asks for more


class ValidationKind(Choice):
    LEAVE_ONE_OUT = 0, "Leave one out"  # at the distances of the map, if there is one
    BUFFERED = 1, "Leave one out with a buffer"  # with a buffer in the samples' holdout
    K_FOLD = 2, "k-fold"
    RESAMPLING = 3, "Repeated resampling"
    PLAIN = 4, "Plain leave-one-out, as published"


class AbundanceTransform(Choice):
    AUTOMATIC = 0, "Automatic: ln √(N·B) with biomass, else ln(1 + N)"
    LOG = 1, "Logarithm: ln(1 + N)"
    HELLINGER = 2, "Hellinger: the square root of the taxon's share"
    PRESENCE = 3, "Presence: 1 or 0"
    NONE = 4, "None: the numbers as they are"


@dataclass(frozen=True)
class CoordinateFields:
    x: str = ""
    y: str = ""
    crs: Any = None  # of QGIS, if it was given

    @property
    def names(self) -> list[str]:
        return list(filter(None, (self.x, self.y)))


@dataclass(frozen=True)
class SampleSettings:
    class_field: str = ""
    fields: Sequence[str] = ()  # as chosen. "Select all" also picks the answer, the row number and the place
    targets: Sequence[str] = ()
    group_field: str = ""
    other_roles: Sequence[str] = ()  # fields that a network reads for another purpose
    coordinates: CoordinateFields = field(default_factory=CoordinateFields)
    has_raster: bool = False
    bands: Sequence[int] = ()  # numbers in the first raster; none for all
    nodata: tuple[float, ...] = ()
    keep_case: bool = False
    cap: int = 0  # of the samples of a class; 0 for all
    seed: int = 0
    validation: ValidationKind = ValidationKind.LEAVE_ONE_OUT
    buffer: float = 0  # metres
    categorical: Sequence[str] = ()  # names of the bands and fields whose numbers are codes, as they were typed
    as_given: bool = False  # for a published method: no numbers are found to be codes, and no gaps are lent
    empty_is_absent: bool = False
    grades: Sequence[str] | None = None  # if the classes are grades: their order, or none if their labels tell it
    keeps_all: bool = False  # a model has settled the predictors, so one that is constant or empty here stays

    @property
    def columns(self) -> list[str]:
        """By which the header of the table is known."""
        roles = filter(None, (self.class_field, self.group_field))
        return [*roles, *self.coordinates.names, *self.fields, *self.targets]
