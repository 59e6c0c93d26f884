"""Which columns repeat where the samples lie, whatever they are called.

Following the place is not enough, for so does the elevation on a slope. A coordinate has the place's very
numbers, or, in a projection that we were not told of, grows by a metre with every metre to the east or north.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..numerics import Bools, Floats, Ints
from .coordinates import MAP_METRES

PROBED_ROWS = 100
MAP_SCALES = (0.8, 4)  # units for a metre on the ground: a projection's metres, to feet or the far north of Mercator's
DEGREE_SCALES = (0.85e-5, 4e-5)  # of latitude, to longitude at 77°
GRID_TURN = np.radians(12)  # how far a grid's north is from the true one at most, away from the poles


def probed_rows(xy: Floats) -> Ints:
    """Some rows that have a place, spread from west to east whatever their order."""
    placed = np.flatnonzero(np.isfinite(xy).all(axis=1))
    placed = placed[np.lexsort(xy[placed].T[::-1])]
    rows: Ints = placed[:: len(placed) // PROBED_ROWS + 1]
    return rows


@dataclass(frozen=True)
class Places:
    """Where some rows lie. Each array is (rows, 2)."""

    xy: Floats  # as they were given
    ground: Floats  # metres to the east and north
    views: tuple[Floats, ...] = ()  # in degrees and in the likely projections, if their CRS is known

    def repeated_by(self, values: Floats) -> bool:
        """Whether a column, which may have gaps, is one of their coordinates."""
        known = np.isfinite(values) & (values != 0)  # 0 often stands for an unknown place
        values = values[known]
        if len(np.unique(values)) < 2:
            return False
        step, size, axes = _rounding_step(values), np.median(np.abs(values)), self._axes(known)
        if any(_repeats(values, axis, step) for axis in axes[_overlap(values, axes, step)]):
            return True
        if size >= MAP_METRES:
            return _is_an_axis(values, self.ground[known], step, MAP_SCALES)
        return bool(size <= 360 and not self.views and _is_an_axis(values, self.ground[known], step, DEGREE_SCALES))

    def _axes(self, rows: Bools) -> Floats:
        """(axes, rows). Western longitudes are often written without their sign."""
        axes = np.hstack([self.xy, *self.views])[rows].T
        axes = axes[np.isfinite(axes).all(axis=1)]
        return np.vstack([axes, -axes, axes[np.abs(axes).max(axis=1) > MAP_METRES] / 1000])


def _rounding_step(values: Floats) -> float:
    steps = (10.0**power for power in range(4, -7, -1))
    return next((step for step in steps if np.allclose(values, np.rint(values / step) * step, 1e-7, 0)), 0.0)


def _overlap(values: Floats, axes: Floats, step: float) -> Bools:
    """A quick test that rules out most axes."""
    reach = np.ptp(axes, axis=1) + 0.002 * np.abs(axes).max(axis=1) + step
    near: Bools = np.abs(np.median(axes, axis=1) - np.median(values)) <= reach
    return near


def _repeats(values: Floats, axis: Floats, step: float) -> bool:
    """Nearly all rows agree but for rounding or a small part of the spread, or most agree to three digits."""
    error = np.abs(values - axis)
    roughly = error <= max(0.501 * step, min(values.std(), axis.std()) / 2)
    closely = error <= 0.002 * np.abs(axis)
    return any(
        agrees.mean() >= share and _follows(values[agrees], axis[agrees])
        for agrees, share in ((roughly, 0.9), (closely, 0.5))
    )


def _follows(values: Floats, axis: Floats) -> bool:
    """It does not if a temperature of about 15 was measured at 15° east."""
    return bool(np.ptp(values) and np.ptp(axis) and np.corrcoef(values, axis)[0, 1] > 0.5)


def _is_an_axis(values: Floats, ground: Floats, step: float, scales: tuple[float, float]) -> bool:
    """Whether the values are a smooth function of the place, but for rounding, that grows as a grid's axis does."""
    if len(values) < 5:
        return False
    east, north = (ground - ground.mean(axis=0)).T / 1000
    terms = [np.ones(len(values)), east, north, *([east**2, east * north, north**2] if len(values) >= 12 else [])]
    design = np.column_stack(terms)
    weights = np.linalg.lstsq(design, values, rcond=None)[0]
    misfit, slope = (values - design @ weights).std(), np.abs(weights[1:3]) / 1000
    is_smooth = misfit <= min(0.01 * values.std() + step / 2, values.std() / 4)
    return bool(is_smooth and scales[0] <= np.hypot(*slope) <= scales[1] and np.arctan2(*np.sort(slope)) <= GRID_TURN)
