"""The RBF network's outputs in float32, with a bound on what the rounding has done to them."""

from __future__ import annotations

import math

import numpy as np

from ...numerics import TILE, Floats, Scaling, chunks, product
from ...numerics.exponentials import EXACT, LEAST_LOG
from ...numerics.rounding import kernel_columns, kernel_rounding, kernel_rows, rounding

LARGEST_SLIP = 0.05  # up to here, exp(slip) - 1 is below 1.1 slip


class SinglePrecision:
    """Two matrix products: ln h, which is 2α times a log kernel, and then the weighted sums of h.

    Each ln h slips by at most γ α (|c| + |q|)² ≤ 2γ α (|c|² + |q|²), where γ counts the roundings of the first
    product. An output is then off by the sum of |weight| × h × slip, which is two more rows of the second.
    """

    def __init__(self, scaling: Scaling, centres: Floats, alpha: Floats, weights: Floats, sizes: Floats) -> None:
        """`sizes` (J,) are the largest weight of each unit, in the units in which the error is wanted."""
        self.origin, self.factor = centres.mean(axis=0)[:, None], scaling.factor[:, None]
        points = (centres - self.origin.T) * scaling.factor
        squares = (points**2).sum(axis=1)
        gamma = kernel_rounding(points.shape[1])
        self.slips = 2 * gamma * np.stack([alpha * squares, alpha])  # constant, and per unit of |q|²
        summing = np.array([[rounding(len(alpha) + 6)], [0]])  # the exponential and the second product
        self.floor = sizes.sum() * math.exp(LEAST_LOG + 1)  # what vanishing units are raised to
        self.hidden = (2 * alpha[:, None] * kernel_rows(points)).astype(np.float32, "C")
        self.output = np.vstack([weights.T, 1.1 * sizes * (self.slips + summing)]).astype(np.float32)

    def __call__(self, columns: Floats) -> tuple[Floats, Floats]:
        """The outputs (o, p) for the unscaled pixels (m, p), and their greatest possible error (p,)."""
        queries = kernel_columns((columns - self.origin) * self.factor, np.float32)
        squares = -2 * queries[-1].astype(np.float64)
        sums = np.empty((len(self.output), len(squares)), np.float32)
        for part in chunks(len(squares), TILE // len(self.hidden) // 16 * 16):
            product(self.output, EXACT(product(self.hidden, queries[:, part])), sums[:, part])
        error = sums[-2] + sums[-1] * squares + self.floor
        error[self.slips[0].max() + self.slips[1].max() * squares > LARGEST_SLIP] = np.inf
        return sums[:-2].astype(np.float64), error
