"""The index of well-being along ordered stations, and the grades that it is calibrated to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data import Table, cells
from ...data.grades import grade_column
from ...data.number_columns import numbers
from ...numerics import Floats, Ints
from ...runtime import Feedback, InputError


@dataclass(frozen=True)
class Stations:
    """Numbers are positions, such as kilometres along a river. Names are a step apart, in the order of the table."""

    positions: Floats  # for each row of the table; NaN if it has no station
    names: tuple[str, ...] = ()  # of the positions 0, 1, …; none for numbers

    @classmethod
    def read(cls, column: Sequence[object], field: str) -> Stations:
        texts = [cells.tidy(cell) for cell in column]
        if all(cells.is_number(text) for text in texts):
            return cls(numbers({field: column}).ravel())
        first: dict[str, tuple[int, str]] = {}
        places = [first.setdefault(text.casefold(), (len(first), text))[0] if text else np.nan for text in texts]
        return cls(np.array(places, float), tuple(name for _, name in first.values()))

    def of_rows(self, rows: Ints, feedback: Feedback) -> Stations:
        positions = self.positions[rows]
        missing = np.isnan(positions)
        if len(np.unique(positions[~missing])) < 2:
            raise InputError("A profile needs samples from at least two stations (STATION_FIELD).")
        feedback.tally("Samples left out of the profile for want of a station: {count}.", missing.sum())
        return Stations(positions, self.names)


@dataclass(frozen=True)
class Profile:
    positions: Floats  # of the stations, rising
    counts: Ints
    index: Floats  # the mean of each station
    trend: np.polynomial.Polynomial  # a cubic through the means, unless there are under four

    @classmethod
    def of(cls, stations: Stations, index: Floats) -> Profile:
        placed = ~np.isnan(stations.positions)
        positions, member, counts = np.unique(stations.positions[placed], return_inverse=True, return_counts=True)
        means = np.bincount(member, index[placed]) / counts
        return cls(positions, counts, means, np.polynomial.Polynomial.fit(positions, means, min(3, len(means) - 1)))


def read_grades(table: Table, field: str, order: Sequence[str], rows: Ints, feedback: Feedback) -> Floats:
    """For each row of the table, with NaN if it is unknown. `rows` are those of the samples."""
    grades = grade_column(table, field, order)
    known = grades[rows][~np.isnan(grades[rows])]
    if len(np.unique(known)) < 2:
        raise InputError("The calibration needs at least two different grades (GRADE_FIELD).")
    feedback.tally("Samples left out of the calibration for want of a grade: {count}.", len(rows) - len(known))
    return grades
