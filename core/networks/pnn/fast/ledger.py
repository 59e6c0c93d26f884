"""What the bounds have proved so far about each pixel."""

from __future__ import annotations

import math

import numpy as np

from ....numerics import Array, Bools, Ints
from .space import Space

PROBABILITY_TOLERANCE = 8e-5  # with the rounding of the written raster, under the promised 1e-4
SHARE_ROUNDING = 1e-7  # of a share near 1 in float32
PRIOR_ROUNDING = 2e-7  # of a prior and of its product in float32
UNSETTLED = -1
PROBED = 500  # pixels, for an estimate
# The exponentials saturate near 1e35 and 1e-35, so sums that may be near these ends prove nothing.
LEAST_SUM, MOST_SUM, MOST_SLACK = 1e-20, 1e30, 10


class Ledger:
    def __init__(self, space: Space, pixels: Array, probabilities: bool, priors: Array | None = None) -> None:
        self.space, self.pixels = space, pixels  # (p, m)
        self._priors = None if priors is None else priors.T.astype(np.float32, order="C")  # (K, p)
        self._most_sum = MOST_SUM * math.exp(-space.leeway)
        self.labels = np.full(len(pixels), UNSETTLED, np.int16)
        self.shares = np.zeros((space.class_count, len(pixels)), np.float32) if probabilities else None
        # A bit for each class that may still win. Beyond 32 they share bits, which only rules out fewer.
        self._contenders = np.full(len(pixels), 2**32 - 1, np.uint32)
        self._bits = (1 << np.arange(space.class_count) % 32).astype(np.uint32)

    def unsettled(self) -> Ints:
        return np.flatnonzero(self.labels == UNSETTLED)

    def needed(self, rows: Ints) -> Bools:
        """(K, rows): the class sums that can still matter. For probabilities, all do."""
        needed: Bools = self._contenders.take(rows) & self._bits[:, None] != 0
        return needed

    def kernels_needed(self, rows: Ints) -> float:
        """For the mean pixel of `rows`, estimated from some."""
        some = rows[:: len(rows) // PROBED + 1]
        return float(self.space.sizes @ (self.needed(some) & (self.labels[some] == UNSETTLED)).mean(axis=1))

    def record(self, rows: Ints, lower: Array, upper: Array, slack: Array, rest: Array | float = np.inf) -> Bools:
        """Take (K, rows) bounds on the class sums, good to a factor of exp(±slack), and say which rows they settle.

        `rest`, if it is known, is the most that the lower sums lack between them.
        """
        if self._priors is not None:
            priors = self._priors.take(rows, axis=1)
            lower, upper, slack = lower * priors, upper * priors, slack + PRIOR_ROUNDING
        best, give = lower.max(axis=0), np.exp(2 * slack)
        least_best = np.where(
            (best > LEAST_SUM) & (slack < MOST_SLACK), np.minimum(best, self._most_sum) / give, np.nan
        )
        contenders = ~(upper < least_best)
        settled: Bools = contenders.sum(axis=0, dtype=np.uint16) == 1
        if self.shares is None:
            left = np.flatnonzero(~settled)
            bits = contenders.take(left, axis=1) * self._bits[:, None]
            self._contenders[rows.take(left)] &= np.bitwise_or.reduce(bits, axis=0)
        else:
            # No share is off by more than all the rivals can amount to.
            rivals = np.where(contenders, 0, upper).sum(axis=0) / least_best
            # Nor by more than the rest's share of the total, and what the slack adds: less than
            # (give - 1) p (1 - p), which is greatest for the best class or for p = 1/2.
            total = lower.sum(axis=0)
            top = np.maximum(best / total, 0.5)
            doubt = rest / total * give + (give - 1) * (top * (1 - top) + SHARE_ROUNDING)
            settled &= np.fmin(rivals, doubt) < PROBABILITY_TOLERANCE
            for shares, of_class in zip(self.shares, lower / total):  # faster than all classes at once
                shares[rows] = of_class
        winners = (contenders * np.arange(1, len(lower) + 1, dtype=np.int16)[:, None]).max(axis=0)
        self.labels[rows] = winners * settled - 1
        return settled
