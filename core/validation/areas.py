"""Class areas corrected for the errors of the map (Olofsson et al. 2014)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .accuracy import ratio

Z95 = 1.96


@dataclass(frozen=True)
class AreaEstimate:
    areas: Floats  # (K,) in the units of the mapped areas
    margins: Floats  # half of each 95 % interval; NaN if a mapped class has a single point
    accuracy: float  # weighted by area
    accuracy_margin: float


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
    own = np.arange(len(sizes)), np.flatnonzero(strata)
    return AreaEstimate(
        sizes @ shares,
        Z95 * np.sqrt(sizes**2 @ variances),
        float(sizes @ shares[own] / sizes.sum()),
        float(Z95 * np.sqrt(sizes**2 @ variances[own]) / sizes.sum()),
    )
