"""Accuracy and class areas from a stratified random sample of points (Stehman 2014).

Where the strata are the map's own classes, these are the estimators of Olofsson et al. (2014).
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import betaincinv

from ..numerics import Array, Bools, Floats, Ints
from .accuracy import Accuracy, Interval, ratio, wilson

Z95 = 1.96


@dataclass(frozen=True)
class Strata:
    """The parts of a map, in each of which points were drawn at random."""

    names: tuple[str, ...]
    sizes: Floats  # (H,) their areas
    points: Array  # (H,) with those that the assessed map has no class for, in proportion to the labelled ones
    beyond: float = 0.0  # the area of that map which is in no stratum

    @cached_property
    def area_per_point(self) -> Floats:
        return np.nan_to_num(ratio(self.sizes, self.points))

    @property
    def unsampled(self) -> Bools:
        """Those that have an area but no point."""
        unsampled: Bools = (self.sizes > 0) & (self.points == 0)
        return unsampled

    @property
    def unseen_share(self) -> float:
        """Of the map, about which the points say nothing."""
        return float((self.sizes[self.unsampled].sum() + self.beyond) / (self.sizes.sum() + self.beyond))


@dataclass(frozen=True)
class WeightedAccuracy(Accuracy):
    """Each point stands for its share of the area of its stratum."""

    stratum: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # of each answer
    strata: Strata = field(default_factory=lambda: Strata((), np.empty(0), np.empty(0, np.int64)))

    @cached_property
    def sizes(self) -> Floats:
        return self._summed(self._weights * self.strata.area_per_point[self.stratum])

    @property
    def points_by_stratum(self) -> Ints:
        """Those that were compared with the map, for the strata that have any."""
        points: Ints = np.bincount(self.stratum, self._weights).astype(np.int64)
        return points[points > 0]

    def interval(self, among: Bools | None = None) -> Interval | None:
        if among is not None:
            return self._ratio_interval(among)
        # Where there is no point, the map may be all wrong or all right.
        sampled, unseen = self._ratio_interval(np.ones(len(self.truth), bool)), self.strata.unseen_share
        return sampled and (sampled[0] * (1 - unseen), sampled[1] * (1 - unseen) + unseen)

    def _ratio_interval(self, among: Bools) -> Interval | None:
        """From the variance of a stratified ratio, of which equations 5 to 7 of Olofsson et al. are cases."""
        counts, points, weights = self._weights, self.strata.points, self.strata.area_per_point[self.stratum] * among
        if counts @ among < 2:
            return None
        area, right = counts @ weights, self.truth == self.predicted
        share = counts @ (weights * right) / area
        residuals = weights * (right - share) / area  # and 0 for the points that are not among the answers
        sums, squares = (np.bincount(self.stratum, counts * residuals**power, len(points)) for power in (1, 2))
        variance = np.nansum(ratio(points * squares - sums**2, points - 1))
        if variance < 1e-15 or (points[self.stratum[among]] == 1).any():
            # Points that show no variance prove no more than their number does, which unequal weights lower (Kish).
            return wilson(share, float(area**2 / (counts @ weights**2)), Z95)
        half = Z95 * np.sqrt(variance)
        return max(float(share - half), 0.0), min(float(share + half), 1.0)


@dataclass(frozen=True)
class AreaEstimate:
    """Each (K,), in the units of the mapped areas."""

    areas: Floats
    margins: Floats  # 1.96 standard errors, as published; NaN if the points show no variance
    low: Floats  # the ends of the 95 % interval
    high: Floats

    @classmethod
    def counted(cls, areas: Floats) -> AreaEstimate:
        """Of a census, which has no intervals."""
        return cls(areas, *np.full((3, len(areas)), np.nan))

    @classmethod
    def sampled(cls, counts: Array, strata: Strata) -> AreaEstimate:
        """From the points (H, K) of each stratum and true class.

        A rare class that hides in a large stratum is often missed by all its points, and the standard error then
        shows nothing of it. So each stratum's share gets Jeffreys's interval, and the distances to its ends are added
        up as standard errors would be (Zou et al. 2009).
        """
        sampled = strata.points > 0
        counts, points, sizes = counts[sampled], strata.points[sampled, None], strata.sizes[sampled]
        shares = counts / points
        variances = np.where(points > 1, ratio(shares * (1 - shares), points - 1), 1 / 4)  # a lone point's is unknown
        low, high = (betaincinv(counts + 0.5, points - counts + 0.5, level) for level in (0.025, 0.975))
        below, above = np.maximum(shares - low, 0), np.maximum(high - shares, 0)
        areas, (error, down, up) = sizes @ shares, np.sqrt(sizes**2 @ np.array([variances, below**2, above**2]))
        return cls(areas, np.where(error > 0, Z95 * error, np.nan), areas - down, areas + up + strata.beyond)
