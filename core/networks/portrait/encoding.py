"""Predictors as the coordinates in which the plane is drawn."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...numerics import Array, Floats, Ints, Scaling
from .settings import Encoding


@dataclass(frozen=True)
class Coordinates:
    """One coordinate for each predictor, or for each of its intervals."""

    encoding: int  # an `Encoding`
    scaling: Scaling  # min-max; for continuous predictors
    cuts: tuple[Floats, ...]  # for each binned predictor, rising; a value on a cut is in the lower interval

    def __post_init__(self) -> None:
        binned = Encoding(self.encoding) is Encoding.INTERVALS
        rising = all(cuts.ndim == 1 and (np.diff(cuts) > 0).all() for cuts in self.cuts)
        if len(self.cuts) != len(self.scaling.offset) * binned or not rising:
            raise ValueError("the intervals and the predictors do not agree")

    @classmethod
    def of(cls, values: Floats, encoding: Encoding, intervals: int) -> Coordinates:
        cuts = tuple(_cuts(column, intervals) for column in values.T) if encoding is Encoding.INTERVALS else ()
        return cls(int(encoding), Scaling.min_max(values), cuts)

    @cached_property
    def predictors(self) -> Ints:
        """(d,) the predictor that each coordinate comes from."""
        return np.repeat(np.arange(len(self.scaling.offset)), [len(cuts) + 1 for cuts in self.cuts] or 1)

    def bounds(self) -> Floats:
        """(d, 2) what each coordinate spans: a predictor's range, or an interval with NaN for an open end."""
        if self.encoding == Encoding.CONTINUOUS:
            offset, factor = self.scaling.offset, self.scaling.factor
            return np.column_stack([offset, offset + 1 / np.where(factor > 0, factor, np.inf)])
        if self.encoding == Encoding.PRESENCE:
            return np.tile([0, np.nan], (len(self.predictors), 1))
        return np.vstack([np.column_stack([np.append(np.nan, cuts), np.append(cuts, np.nan)]) for cuts in self.cuts])

    def __call__(self, values: Floats) -> Floats:
        """(n, d) for the values (n, m)."""
        if self.encoding == Encoding.CONTINUOUS:
            return self.scaling(values)
        if self.encoding == Encoding.PRESENCE:
            return (values > 0).astype(np.float64)
        return np.hstack([np.eye(len(cuts) + 1)[_interval(column, cuts)] for column, cuts in zip(values.T, self.cuts)])

    def weighted_sum(self, values: Array, weights: Floats) -> Floats:
        """`self(values) @ weights` without the coordinates, and without BLAS, whose threads would fight a map's."""
        total: Floats
        if self.encoding == Encoding.CONTINUOUS:
            slopes = weights * self.scaling.factor
            total = np.einsum("nm,m->n", values, slopes) - slopes @ self.scaling.offset
        elif self.encoding == Encoding.PRESENCE:
            total = np.einsum("nm,m->n", values > 0, weights)
        else:
            total = np.zeros(len(values))
            for predictor, cuts in enumerate(self.cuts):
                total += weights[self.predictors == predictor].take(_interval(values[:, predictor], cuts))
        return total


def _interval(values: Array, cuts: Floats) -> Array:
    # With so few cuts, counting is several times faster than a binary search.
    interval: Array = (np.ascontiguousarray(values) > cuts[:, None]).sum(axis=0, dtype=np.uint8)
    return interval


def _cuts(values: Floats, intervals: int) -> Floats:
    """Intervals of about equal numbers of rows. The largest value keeps one, however common it is."""
    lower = values[values < values.max()]
    if not len(lower):
        return np.empty(0)
    cuts = np.quantile(values, np.arange(1, intervals) / intervals)
    return np.unique(np.where(cuts < values.max(), cuts, lower.max()))
