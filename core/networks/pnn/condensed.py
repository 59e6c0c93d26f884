"""A few kernels in a few directions that stand for all exemplars. A pixel's cost then hardly depends on either."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...model import Prediction, winners
from ...numerics import Array, Floats, chunks, product, projected
from ...numerics.rounding import kernel_columns, kernel_rows
from ...runtime import Feedback

# A kernel is (1 + d²/2w²)⁻⁸, which is Student's and close to a Gaussian. Three squarings cost a third of an
# exponential, and its tails never vanish, so it needs neither bounds nor a special way for remote pixels.
SQUARINGS = 3
POWER = 2**SQUARINGS
FARTHEST = 1e9
CACHED_KERNELS = 2**17


@dataclass(frozen=True)
class Condensed:
    """The pattern and summation layers. Each kernel adds to every class, with a weight of its own."""

    origin: Floats  # (m,) unscaled
    axes: Floats  # (d, m)
    centres: Floats  # (c, d) along the axes
    widths: Floats  # (c,)
    weights: Floats  # (c, K)

    def __post_init__(self) -> None:
        if not (
            self.origin.ndim == self.widths.ndim == 1
            and self.weights.ndim == self.axes.ndim == 2
            and self.axes.shape[1] == len(self.origin)
            and self.centres.shape == (len(self.weights), len(self.axes))
            and len(self.widths) == len(self.weights)
            and min(self.widths.min(), self.weights.min()) > 0
            and (np.abs(np.log(self.densities(self.origin + np.array([[0], [FARTHEST]])))) < np.inf).all()
        ):
            raise ValueError("the parts of the condensed kernels do not agree")

    @property
    def sizes(self) -> tuple[int, int]:
        """The numbers of predictors and of classes."""
        return len(self.origin), self.weights.shape[1]

    def columns(self, values: Array) -> Floats:
        """The unscaled queries (q, m) along the axes, as `kernel_columns`."""
        points = projected(values, self.origin, self.axes)
        return kernel_columns(points.clip(-FARTHEST, FARTHEST, out=points), np.float64)

    def densities(self, values: Array) -> Floats:
        """(K, q) for the unscaled queries (q, m), up to a factor that a query's classes share."""
        columns, densities = self.columns(values), np.empty((self.weights.shape[1], len(values)))
        for part in chunks(len(values), CACHED_KERNELS // len(self.centres)):
            bases = product(self._rows, columns[:, part])
            product(self.weights.T, student(np.reciprocal(bases, out=bases), bases), densities[:, part])
        return densities

    def predict(self, values: Array, priors: Floats, probabilities: bool, feedback: Feedback) -> Prediction:
        """With the priors (K,), or (q, K) for each query."""
        priors, labels = np.broadcast_to(priors, (len(values), self.sizes[1])), np.empty(len(values), np.int64)
        shares = np.empty(priors.shape[::-1]) if probabilities else None
        for part, _ in feedback.each(chunks(len(values), 2 * CACHED_KERNELS // max(*self.sizes, len(self.centres)))):
            scores = self.densities(values[part])
            scores *= priors[part].T
            labels[part] = winners(scores.T)
            if shares is not None:
                np.divide(scores, scores.sum(axis=0), out=shares[:, part])
        return Prediction(labels, None if shares is None else shares.T)

    @cached_property
    def _rows(self) -> Floats:
        return base_rows(self.centres, self.widths)


def base_rows(centres: Floats, widths: Floats) -> Floats:
    """Times `kernel_columns`, they give 1 + d²/2w²."""
    rows: Floats = kernel_rows(centres) / -(widths[:, None] ** 2)
    rows[:, -2] += 1
    return rows


def student(reciprocals: Array, out: Array | None = None) -> Array:
    """The kernels, from the reciprocals of their bases."""
    kernels: Array = np.square(reciprocals, out=out)
    for _ in range(SQUARINGS - 1):
        np.square(kernels, out=kernels)
    return kernels
