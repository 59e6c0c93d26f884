"""Priors, and a weight for the surroundings, under which the probabilities of held-out samples come true."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ... import numerics
from ...numerics import Floats, Ints, row_shares

# What is believed before any sample is seen, as a mean and a standard deviation.
GAIN = (4.0, 2.5)
POWER = (0.5, 0.5)  # to which the priors follow the samples' shares; the votes follow them too
BIAS = (0.0, 0.3)  # of each class's log prior
# Labels avoid edges, where the surroundings mislead. So a pixel that is sure must be able to overrule them.
MOST_GAIN = 5.0
FLOOR = 1e-3  # added to a probability, so that a wrong label costs a bounded amount


@dataclass(frozen=True)
class ClassEvidence:
    """For each of some pixels and each class (n, K)."""

    densities: Floats  # of the pixel's own values, up to a factor for each pixel
    votes: Floats  # from its surroundings

    def __getitem__(self, rows: Ints | slice) -> ClassEvidence:
        return ClassEvidence(self.densities[rows], self.votes[rows])


@dataclass(frozen=True)
class PriorCalibration:
    """The probabilities are in proportion to density × prior × exp(gain × vote)."""

    priors: Floats  # (K,)
    gain: float = 0
    loss: float = 0  # minus the log likelihood of the observations, and of these numbers

    def __call__(self, evidence: ClassEvidence) -> Floats:
        return row_shares(evidence.densities * self.priors * np.exp(self.gain * evidence.votes))

    @classmethod
    def of(cls, evidence: ClassEvidence, truth: Floats, weights: Floats, shares: Floats) -> PriorCalibration:
        """For held-out samples of the classes `truth` (n, K), which have these `shares` among all samples."""
        means, deviations = np.array([GAIN, POWER, *[BIAS] * len(shares)]).T
        log_shares = np.log(shares / shares.max())

        def trial(numbers: Floats, loss: float = 0) -> PriorCalibration:
            return cls(np.exp(numbers[1] * log_shares + numbers[2:]), float(numbers[0]), loss)

        def objective(numbers: Floats) -> tuple[float, Floats]:
            probabilities, strays = trial(numbers)(evidence), (numbers - means) / deviations
            right = (probabilities * truth).sum(axis=1)
            slopes = (probabilities - truth) * (weights * right / (right + FLOOR))[:, None]
            by_class = slopes.sum(axis=0)
            gradient = np.array([(slopes * evidence.votes).sum(), by_class @ log_shares, *by_class])
            return float(strays @ strays / 2 - weights @ np.log(right + FLOOR)), gradient + strays / deviations

        bounds = [(0, MOST_GAIN), *[(-5, 5)] * (len(means) - 1)]
        best = numerics.minimize(objective, means, jac=True, method="L-BFGS-B", bounds=bounds)
        return trial(best.x, float(best.fun))
