"""Figures of agreement between observed and predicted numbers."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..numerics import Floats
from .accuracy import ratio


@dataclass(frozen=True)
class Errors:
    """Each figure is (t,), one for each target, and NaN where it has no meaning."""

    observed: Floats  # (n, t)
    predicted: Floats  # (n, t)

    @classmethod
    def of(cls, observed: Floats, values: Floats) -> Errors:
        """A network's values begin with its targets. Others, such as a flag, may follow."""
        return cls(observed, values[:, : observed.shape[1]])

    @property
    def rmse(self) -> Floats:
        rmse: Floats = np.sqrt(((self.predicted - self.observed) ** 2).mean(axis=0))
        return rmse

    @property
    def mae(self) -> Floats:
        mae: Floats = np.abs(self.predicted - self.observed).mean(axis=0)
        return mae

    @property
    def r2(self) -> Floats:
        """The share of the variance that is explained. It is below 0 if the mean would have been a better answer."""
        # Rounding can leave a constant target with a variance just above 0.
        return 1 - ratio(self.rmse**2, self.observed.var(axis=0) * (np.ptp(self.observed, axis=0) > 0))

    @property
    def of_first(self) -> dict[str, float | None]:
        """The figures of the first target, as results of an algorithm."""
        r2 = float(self.r2[0])
        return {"RMSE": float(self.rmse[0]), "R2": None if np.isnan(r2) else r2}

    @property
    def relative(self) -> Floats:
        """The mean of |error| / |observed|, over the observed values that are not 0."""
        shares = ratio(np.abs(self.predicted - self.observed), np.abs(self.observed))
        return ratio(np.nansum(shares, axis=0), np.count_nonzero(self.observed, axis=0))
