"""Per-predictor scaling, the same for samples and queries."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import Array, Floats


@dataclass(frozen=True)
class Scaling:
    """(x - offset) × factor, without clipping. A constant predictor has the factor 0."""

    offset: Floats  # (m,)
    factor: Floats  # (m,)

    def __post_init__(self) -> None:
        if self.offset.ndim != 1 or self.offset.shape != self.factor.shape:
            raise ValueError("the offsets and factors of the scaling do not agree")

    def __call__(self, values: Array) -> Floats:
        scaled: Floats = (values - self.offset) * self.factor
        return scaled

    @classmethod
    def between(cls, low: Floats, high: Floats) -> Scaling:
        return cls(low, _inverse(high - low))

    @classmethod
    def min_max(cls, values: Floats) -> Scaling:
        return cls.between(values.min(axis=0), values.max(axis=0))

    @classmethod
    def z_score(cls, values: Floats) -> Scaling:
        # Rounding can leave a constant predictor with an sd just above 0.
        sd = values.std(axis=0, ddof=min(1, len(values) - 1)) * (np.ptp(values, axis=0) > 0)
        return cls(values.mean(axis=0), _inverse(sd))

    @classmethod
    def none(cls, values: Floats) -> Scaling:
        return cls(np.zeros(values.shape[1]), np.ones(values.shape[1]))


def _inverse(spread: Floats) -> Floats:
    return np.divide(1.0, spread, out=np.zeros(len(spread)), where=spread > 0)
