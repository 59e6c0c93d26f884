"""Accuracy and class areas from points that are a random sample within each map class (Olofsson et al. 2014)."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..numerics import Bools, Floats, Ints
from .accuracy import Accuracy, Interval, ratio, wilson

Z95 = 1.96


@dataclass(frozen=True)
class WeightedAccuracy(Accuracy):
    """Each point stands for its share of the area of its map class. The classes without a point are in no figure."""

    mapped: Floats = field(default_factory=lambda: np.empty(0))  # (K,) the area of each map class

    @cached_property
    def _points(self) -> Ints:
        points: Ints = self.matrix[:-1].sum(axis=1)
        return points

    @cached_property
    def _area_per_point(self) -> Floats:
        return np.nan_to_num(ratio(self.mapped, self._points))

    @property
    def sizes(self) -> Floats:
        sizes: Floats = self.matrix * np.append(self._area_per_point, 0)[:, None]
        return sizes

    @property
    def unsampled(self) -> Bools:
        """The map classes that have an area but no point."""
        unsampled: Bools = (self.mapped > 0) & (self._points == 0)
        return unsampled

    def interval(self, among: Bools | None = None) -> Interval | None:
        if among is not None:
            return self._ratio_interval(among)
        # Where there is no point, the map may be all wrong or all right.
        sampled, unseen = self._ratio_interval(np.ones(len(self.truth), bool)), self.unsampled_share
        return sampled and (sampled[0] * (1 - unseen), sampled[1] * (1 - unseen) + unseen)

    @property
    def unsampled_share(self) -> float:
        return float(self.mapped[self.unsampled].sum() / self.mapped.sum())

    def _ratio_interval(self, among: Bools) -> Interval | None:
        """From the variance of a stratified ratio, of which the paper's equations 5 to 7 are cases."""
        strata, weights = self.predicted, self._area_per_point[self.predicted] * among
        if self._weights @ among < 2:
            return None
        area, right = self._weights @ weights, self.truth == self.predicted
        share = self._weights @ (weights * right) / area
        residuals = weights * (right - share) / area
        points = self._points[strata]
        spread = residuals - np.bincount(strata, self._weights * residuals)[strata] / points
        variance = self._weights @ (spread**2 * points / np.maximum(points - 1, 1))
        if variance < 1e-18 or (points[among] == 1).any():
            # Points that show no variance prove no more than their number does, which unequal weights lower (Kish).
            return wilson(share, float(area**2 / (self._weights @ weights**2)), Z95)
        half = Z95 * np.sqrt(variance)
        return max(float(share - half), 0.0), min(float(share + half), 1.0)


@dataclass(frozen=True)
class AreaEstimate:
    areas: Floats  # (K,) in the units of the mapped areas
    margins: Floats  # half of each 95 % interval; NaN if the points show no variance, or a class has only one


def estimate_areas(counts: Ints, mapped: Floats) -> AreaEstimate | None:
    """From reference points counted by map class (rows) and true class; None if a mapped class has no point.

    The map classes are the strata, so the points must be a random sample within each.
    """
    strata = mapped > 0
    points = counts[strata].sum(axis=1, keepdims=True)
    if not strata.any() or not points.all():
        return None
    shares, sizes = counts[strata] / points, mapped[strata]
    variances = ratio(shares * (1 - shares), points - 1)
    margins = Z95 * np.sqrt(sizes**2 @ variances)
    return AreaEstimate(sizes @ shares, np.where(margins > 0, margins, np.nan))
