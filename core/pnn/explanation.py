"""Every layer's values for one query, as in Table 1 of Korosov and Marfitsyna."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from ..arrays import Floats
from .network import Layers


@dataclass(frozen=True)
class Explanation:
    distances: Floats  # (n,) to each exemplar, in units of σ
    log_sums: Floats  # (K,) of each class's kernels; logarithms, since a remote query's are too small for a float
    distance_sums: Floats  # (K,) of plain distances in the features' own units
    sizes: Floats  # (K,)

    @classmethod
    def of(cls, layers: Layers, query: Floats, raw_differences: Floats) -> Explanation:
        """`query` is in units of σ. `raw_differences` (n, m) are between the unscaled query and exemplars."""
        distances = np.linalg.norm(layers.exemplars - query, axis=1)
        log_sums = np.array([logsumexp(-(distances[own > 0] ** 2) / 2) for own in layers.incidence.T])
        distance_sums = np.linalg.norm(raw_differences, axis=1) @ layers.incidence
        return cls(distances, log_sums, distance_sums, layers.incidence.sum(axis=0))

    @property
    def nearest_by_distance_sum(self) -> int:
        """The verdict of the distance-sum classifier. Means are compared, since classes differ in size."""
        return int((self.distance_sums / self.sizes).argmin())
