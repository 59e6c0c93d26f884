"""Priors that vary by place: a second, small network votes for each class from a pixel's surroundings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..data import Corners, Surroundings
from ..numerics import Array, Floats, Scaling, chunks, product, row_shares
from ..numerics.rounding import kernel_columns, kernel_rows

# A neuron gives PEAK - √(d² + SOFTNESS), where d² is the mean squared difference from its centre (Hardy 1971).
# Unlike a Gaussian, that has no width to choose, and costs no exponential.
PEAK, SOFTNESS = 10.0, 0.01
SAME_SIZE = 1.25  # pixels within this factor of each other show the same texture
CACHED_NEURONS = 2**17


@dataclass(frozen=True)
class Voters:
    scaling: Scaling  # of the features
    centres: Floats  # (n, f), scaled
    weights: Floats  # (n, K)

    def __call__(self, features: Array) -> Floats:
        """(q, K) from 0 to 1, for the features (q, f)."""
        votes = np.empty((self.weights.shape[1], len(features)))
        for part, distances in soft_distances(self.centres, features, self.scaling):
            product(self.weights.T, distances, votes[:, part])
        np.subtract(PEAK * self.weights.sum(axis=0)[:, None], votes, out=votes)
        return votes.clip(0, 1, out=votes).T


def soft_distances(centres: Floats, features: Array, scaling: Scaling) -> Iterator[tuple[slice, Floats]]:
    """√(d² + SOFTNESS) as (centres, some of the queries), so many at a time as stay in the cache."""
    rows = kernel_rows(centres) * -2 / centres.shape[1]
    rows[:, -2] += SOFTNESS
    for part in chunks(len(features), CACHED_NEURONS // len(centres) // 32 * 32 + 32):
        squared = product(rows, kernel_columns(scaling(features[part]).T, np.float64))
        yield part, np.sqrt(squared, out=squared)


@dataclass(frozen=True)
class Context:
    surroundings: Surroundings
    pixel_size: float  # in metres, or in the units of a raster without a CRS; 0 if it has no place
    voters: Voters
    gain: float  # a class's prior is multiplied by exp(gain × its vote)
    priors: Floats  # (K,)
    widening: float  # of σ: with the surroundings to help it, the pixel's own network may have to be less sure

    def __post_init__(self) -> None:
        voters, count = self.voters, self.surroundings.feature_count
        if not (
            voters.scaling.offset.shape == voters.centres.shape[1:] == (count,)
            and voters.weights.shape == (len(voters.centres), *self.priors.shape)
            and voters.weights.size
            and self.priors.min() > 0
            and 0 <= self.gain <= 100
            and self.widening > 0
            and self.pixel_size >= 0
        ):
            raise ValueError("the parts of the context do not agree")

    @property
    def sizes(self) -> tuple[int, int]:
        """The numbers of predictors and of classes."""
        return len(self.surroundings.centre), len(self.priors)

    def suits(self, pixel_size: float) -> bool:
        sizes = self.pixel_size, pixel_size
        return not min(sizes) or max(sizes) <= SAME_SIZE * min(sizes)

    def priors_of(self, features: Array) -> Floats:
        """(q, K) in cells with the features (q, f)."""
        return row_shares(self.priors * np.exp(self.gain * self.voters(features)))

    def priors_at(self, corners: Corners) -> Floats:
        """(q, K) at pixels."""
        count, sides, features = corners.features.shape
        priors = self.priors_of(corners.features.reshape(-1, features))
        return corners.blend(priors.reshape(count, sides, len(self.priors)))
