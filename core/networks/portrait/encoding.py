"""Predictors as the coordinates in which the plane is drawn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...numerics import Array, Floats, Ints, Scaling
from .settings import Encoding


@dataclass(frozen=True)
class Coordinates:
    """One coordinate for each predictor, or for each of its intervals."""

    encodings: tuple[int, ...]  # the `Encoding` of each predictor
    scaling: Scaling  # min-max; for continuous predictors
    cuts: tuple[Floats, ...]  # of each predictor, rising; a value on a cut is in the lower interval

    def __post_init__(self) -> None:
        if not len(self.encodings) == len(self.cuts) == len(self.scaling.offset) or not all(
            cuts.ndim == 1 and (np.diff(cuts) > 0).all() and (Encoding(encoding) is Encoding.INTERVALS or not len(cuts))
            for encoding, cuts in zip(self.encodings, self.cuts)
        ):
            raise ValueError("the intervals and the predictors do not agree")

    @classmethod
    def of(cls, values: Floats, encodings: Sequence[int], intervals: int) -> Coordinates:
        cuts = tuple(
            _cuts(column, intervals) if encoding == Encoding.INTERVALS else np.empty(0)
            for column, encoding in zip(values.T, encodings)
        )
        return cls(tuple(map(int, encodings)), Scaling.min_max(values), cuts)

    @cached_property
    def predictors(self) -> Ints:
        """(d,) the predictor that each coordinate comes from."""
        return np.repeat(np.arange(len(self.cuts)), [len(cuts) + 1 for cuts in self.cuts])

    @cached_property
    def kinds(self) -> Ints:
        """(d,) the encoding of each coordinate."""
        kinds: Ints = np.array(self.encodings)[self.predictors]
        return kinds

    def bounds(self) -> Floats:
        """(d, 2) what each coordinate spans: a predictor's range, or an interval with NaN for an open end."""
        offset, factor = self.scaling.offset, self.scaling.factor
        ranges = np.column_stack([offset, offset + 1 / np.where(factor > 0, factor, np.inf)])
        bounds = np.vstack([np.column_stack([np.append(np.nan, cuts), np.append(cuts, np.nan)]) for cuts in self.cuts])
        bounds[self.kinds == Encoding.PRESENCE, 0] = 0
        return np.where((self.kinds == Encoding.CONTINUOUS)[:, None], ranges[self.predictors], bounds)

    def __call__(self, values: Floats) -> Floats:
        """(n, d) for the values (n, m)."""
        (low, high), own = self.bounds().T, values[:, self.predictors]
        inside = ~(own <= low) & ~(own > high)
        return np.where(self.kinds == Encoding.CONTINUOUS, self.scaling(values)[:, self.predictors], inside)

    def weighted_sum(self, values: Array, weights: Floats) -> Floats:
        """`self(values) @ weights` without the coordinates, and without BLAS, whose threads would fight a map's."""
        continuous, present = (
            np.bincount(self.predictors, weights * (self.kinds == kind))
            for kind in (Encoding.CONTINUOUS, Encoding.PRESENCE)
        )
        total: Floats = np.zeros(len(values))
        if continuous.any():
            slopes = continuous * self.scaling.factor
            total += np.einsum("nm,m->n", values, slopes) - slopes @ self.scaling.offset
        if present.any():
            total += np.einsum("nm,m->n", values > 0, present)
        for predictor in np.unique(self.predictors[self.kinds == Encoding.INTERVALS]):
            total += weights[self.predictors == predictor].take(_interval(values[:, predictor], self.cuts[predictor]))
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
