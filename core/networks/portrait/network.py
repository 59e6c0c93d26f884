"""The trained portrait: a class, an index of well-being, and perhaps a grade."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...data import NO_CLASS, Samples
from ...model import SCALING, Network, Prediction, Record
from ...numerics import Array, Bools, Floats
from .encoding import Coordinates
from .plane import Plane


@dataclass(frozen=True)
class GradeScale:
    """A straight line from the index to the grades of a quality scale."""

    intercept: float
    slope: float
    lowest: float
    highest: float

    @classmethod
    def fit(cls, index: Floats, grades: Floats) -> GradeScale:
        """Grades that are NaN are unknown."""
        index, grades = index[~np.isnan(grades)], grades[~np.isnan(grades)]
        if not len(grades):
            return cls(0.0, 0.0, 0.0, 0.0)
        slope, intercept = np.polyfit(index, grades, 1) if np.ptp(index) else (0, grades.mean())
        return cls(float(intercept), float(slope), float(grades.min()), float(grades.max()))

    def __call__(self, index: Floats) -> Floats:
        grades: Floats = np.clip(np.rint(self.intercept + self.slope * index), self.lowest, self.highest)
        return grades


@dataclass(frozen=True)
class PortraitNetwork(Network):
    coordinates: Coordinates
    plane: Plane
    favourable: int  # the label above the plane, 0 or 1
    scales: tuple[GradeScale, ...] = ()  # one, if the index was calibrated
    sided: bool = True  # otherwise nobody said which side is favourable, and the index is no more than a distance

    def __post_init__(self) -> None:
        if (
            self.plane.portrait.shape != self.coordinates.predictors.shape
            or self.favourable not in (0, 1)
            or len(self.scales) > 1
            or any(scale.lowest > scale.highest for scale in self.scales)
        ):
            raise ValueError("the parts of the portrait do not agree")

    def index(self, values: Array) -> Floats:
        """h: the distance from the plane, positive on the favourable side."""
        return self.coordinates.weighted_sum(values, self.plane.portrait) - self.plane.threshold

    def predict(self, values: Floats) -> Prediction:
        index = self.index(values)
        labels = ((index > 0) == bool(self.favourable)).astype(np.int64)
        return Prediction(labels, values=np.stack([index, *(scale(index) for scale in self.scales)]).T)

    @property
    def value_names(self) -> tuple[str, ...]:
        return ("wellbeing" if self.sided else "distance", *["grade"] * len(self.scales))

    def dropped(self, samples: Samples) -> Bools:
        """Of its training samples. The model file must not name rows, and need not."""
        margins = np.where(samples.labels == self.favourable, 1, -1) * self.index(samples.values)
        dropped: Bools = self.plane.obstructed_by(margins) & (samples.labels != NO_CLASS)
        return dropped


SCHEMA = Record(
    PortraitNetwork,
    coordinates=Record(Coordinates, encodings=[int], scaling=SCALING, cuts=[Floats]),
    plane=Record(Plane, portrait=Floats, threshold=float, gap=float, soft=bool),
    favourable=int,
    scales=[Record(GradeScale, intercept=float, slope=float, lowest=float, highest=float)],
    sided=bool,
)
