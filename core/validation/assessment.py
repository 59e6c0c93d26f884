"""What the comparison of a map with reference data finds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..numerics import Floats, Ints
from .accuracy import Accuracy, Census, ratio
from .areas import AreaEstimate, WeightedAccuracy
from .coverage import Coverage


@dataclass(frozen=True)
class Assessment:
    names: tuple[str, ...]  # the map's classes, then those that only the reference has
    accuracy: Accuracy  # where the map has a class; weighted by area if the reference is a sample of points
    unclassified: Ints  # the reference samples of each class where it has none
    coverage: Coverage
    is_training_data: bool
    network: str  # the kind that made the map, if it is known
    is_designed: bool = False  # the points brought their own strata
    estimate: AreaEstimate | None = None  # of the true areas of `names`

    @property
    def weighted(self) -> bool:
        return isinstance(self.accuracy, WeightedAccuracy)

    @property
    def is_census(self) -> bool:
        return isinstance(self.accuracy, Census)

    @property
    def strict_accuracy(self) -> float:
        """With the unclassified part as errors."""
        refused, classified = float(self.unclassified.sum()), float(self.accuracy.total)
        if self.weighted and refused:
            refused, classified = self.mapped[-1], self.mapped[:-1].sum()
        return float(self.accuracy.overall * classified / (classified + refused))

    @property
    def mapped(self) -> Floats:
        """The mapped size of each of `names`, and last of the unclassified part."""
        sizes = self.coverage.sizes
        return np.insert(sizes, len(sizes) - 1, np.zeros(len(self.names) + 1 - len(sizes)))

    def counted(self) -> AreaEstimate:
        """The reference's own areas, if it is a census."""
        pixels = np.insert(self.coverage.pixels, -1, np.zeros(len(self.mapped) - len(self.coverage.pixels), int))
        counts = np.vstack([self.accuracy.matrix[:-1], self.unclassified])
        return AreaEstimate.counted(np.nan_to_num(ratio(self.mapped, pixels)) @ counts)
