"""The RBF network's outputs in float32, with a bound on what the rounding has done to them."""

from __future__ import annotations

import math

import numpy as np

from ...arrays import TILE, Array, Bools, Floats, chunks, product
from ...pnn.fast.exponentials import EXACT, LEAST_LOG
from ...scaling import Scaling

ROUNDING = 2.0**-24  # of one float32 operation
LARGEST_SLIP = 0.05  # up to here, exp(slip) - 1 is below 1.1 slip


class SinglePrecision:
    """Two matrix products: ln h = 2α c·q - α|c|² - α|q|², and then the weighted sums of h.

    Each ln h slips by at most γ α (|c| + |q|)² ≤ 2γ α (|c|² + |q|²), where γ counts the roundings of the first
    product. An output is then off by the sum of |weight| × h × slip, which is two more rows of the second.
    """

    def __init__(self, scaling: Scaling, centres: Floats, alpha: Floats, weights: Floats, sizes: Floats) -> None:
        """`sizes` (J,) are the largest weight of each unit, in the units in which the error is wanted."""
        self.origin, self.factor = centres.mean(axis=0)[:, None], scaling.factor[:, None]
        points = (centres - self.origin.T) * scaling.factor
        squares = (points**2).sum(axis=1)
        gamma = (points.shape[1] + 4) * ROUNDING
        self.slips = 2 * gamma * np.stack([alpha * squares, alpha])  # constant, and per unit of |q|²
        summing = [[(len(alpha) + 6) * ROUNDING], [0]]  # the exponential and the second product
        self.floor = sizes.sum() * math.exp(LEAST_LOG + 1)  # what vanishing units are raised to
        self.hidden = (alpha * np.vstack([2 * points.T, -squares, -np.ones(len(alpha))])).T.astype(np.float32, "C")
        self.output = np.vstack([weights.T, 1.1 * sizes * (self.slips + summing)]).astype(np.float32)

    def __call__(self, columns: Floats) -> tuple[Floats, Floats]:
        """The outputs (o, p) for the unscaled pixels (m, p), and their greatest possible error (p,)."""
        points = (columns - self.origin) * self.factor
        squares = np.einsum("mp,mp->p", points, points)
        queries = np.empty((len(points) + 2, len(squares)), np.float32)
        queries[:-2], queries[-2], queries[-1] = points, 1, squares
        sums = np.empty((len(self.output), len(squares)), np.float32)
        for part in chunks(len(squares), TILE // len(self.hidden) // 16 * 16):
            product(self.output, EXACT(product(self.hidden, queries[:, part])), sums[:, part])
        error = sums[-2] + sums[-1] * squares + self.floor
        error[self.slips[0].max() + self.slips[1].max() * squares > LARGEST_SLIP] = np.inf
        return sums[:-2].astype(np.float64), error


def clear_winner(outputs: Array, error: Floats) -> Bools:
    """Where no other output could be the largest."""
    clear: Bools = np.count_nonzero(outputs >= outputs.max(axis=0) - 2 * error, axis=0) == 1
    return clear
