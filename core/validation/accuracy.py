"""Figures of agreement between true and predicted classes."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from ..data import NO_CLASS
from ..numerics import Array, Bools, Floats, Ints

Interval = tuple[float, float]


def ratio(numerator: Array, denominator: Array) -> Floats:
    """NaN where there is nothing to divide by."""
    ratios = np.full(np.broadcast(numerator, denominator).shape, np.nan)
    np.divide(numerator, denominator, out=ratios, where=denominator > 0)
    return ratios


def wilson(share: float, size: float, quantile: float) -> Interval:
    """Wilson's interval of a share among so many independent answers."""
    z2 = quantile**2 / size
    half = np.sqrt(z2 * share * (1 - share) + z2**2 / 4)
    return max(float((share + z2 / 2 - half) / (1 + z2)), 0.0), min(float((share + z2 / 2 + half) / (1 + z2)), 1.0)


@dataclass(frozen=True)
class Accuracy:
    """A refusal is not a correct answer, and has a row of its own."""

    truth: Ints
    predicted: Array  # NO_CLASS for a refusal
    groups: Ints  # the observation of each answer
    class_count: int
    counts: Ints | None = None  # how many samples each answer stands for, if not one

    @cached_property
    def _weights(self) -> Ints:
        return np.ones(len(self.truth), np.int64) if self.counts is None else self.counts

    @property
    def shares(self) -> Array:
        """How much each answer counts in the figures."""
        return self._weights

    @cached_property
    def matrix(self) -> Ints:
        """(K + 1, K): predicted classes in rows, with the refusals last; true classes in columns."""
        return self._summed(self._weights)

    def _summed(self, weights: Array) -> Array:
        """A matrix of the answers' weights."""
        matrix = np.zeros((self.class_count + 1, self.class_count), weights.dtype)
        np.add.at(matrix, (self.predicted, self.truth), weights)
        return matrix

    @property
    def sizes(self) -> Array:
        """The matrix that the figures are shares of."""
        return self.matrix

    @property
    def total(self) -> int:
        return int(self.matrix.sum())

    @property
    def refused(self) -> int:
        return int(self.matrix[NO_CLASS].sum())

    @property
    def overall(self) -> float:
        return float(self.sizes.trace() / self.sizes.sum())

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the largest class."""
        return float(self.sizes.sum(axis=0).max() / self.sizes.sum())

    @property
    def balanced(self) -> float:
        return float(np.nanmean(self.producers))

    @property
    def kappa(self) -> float | None:
        """None when chance alone would agree every time."""
        chance = float((self.sizes[:-1].sum(axis=1) / self.sizes.sum()) @ (self.sizes.sum(axis=0) / self.sizes.sum()))
        return (self.overall - chance) / (1 - chance) if chance < 1 else None

    @property
    def producers(self) -> Floats:
        """Of each true class, the share that was found."""
        return ratio(self.sizes.diagonal(), self.sizes.sum(axis=0))

    @property
    def users(self) -> Floats:
        """Of each predicted class, the share that is right."""
        return ratio(self.sizes.diagonal(), self.sizes[:-1].sum(axis=1))

    @cached_property
    def f1(self) -> Floats:
        """Of each class, the harmonic mean of these two. It is 0 if never found, and NaN without true samples."""
        true = self.sizes.sum(axis=0)
        return ratio(2 * self.sizes.diagonal(), (true + self.sizes[:-1].sum(axis=1)) * (true > 0))

    def gross_errors(self, grades: Array) -> tuple[Floats, float]:
        """For ordered classes, the share wrong by two or more grades: of each predicted class, and of all."""
        gross = (self.matrix[:-1] * (np.abs(grades[:, None] - grades) >= 2)).sum(axis=1)
        return ratio(gross, self.matrix[:-1].sum(axis=1)), float(gross.sum() / self.total)

    def interval(self, among: Bools | None = None) -> Interval | None:
        """The 95 % interval of the share correct, of all answers or those `among`; None with one observation.

        It is Wilson's, at the number of independent answers that would vary as much as the observations do.
        """
        weights = self.shares if among is None else self.shares * among
        sizes = np.bincount(self.groups, weights)
        hits = np.bincount(self.groups, weights * (self.truth == self.predicted))[sizes > 0]
        sizes = sizes[sizes > 0]
        count, total = len(sizes), sizes.sum()
        if count < 2:
            return None
        share = hits.sum() / total
        variance = ((hits - share * sizes) ** 2).sum() / total**2
        # Observations that all agree show no variance, and prove no more than their own number does.
        effective = min(share * (1 - share) / variance, total) if variance > 1e-18 else count
        return wilson(share, effective, stdtrit(count - 1, 0.975))

    def lead_over(self, other: Accuracy, balanced: bool = False) -> tuple[float, Interval | None]:
        """How far it is ahead, with the 95 % interval if there are observations enough.

        Both answered for the same samples, so only those on which they differ make the lead uncertain.
        """
        ahead = (self.predicted == self.truth).astype(np.float64) - (other.predicted == other.truth)
        # The balanced accuracy is a mean of class means, and the overall accuracy is one mean.
        strata = np.unique(self.truth if balanced else np.zeros(len(ahead)), return_inverse=True)[1]
        sizes = np.bincount(strata, self.shares)
        means = np.bincount(strata, self.shares * ahead) / sizes
        lead, count = float(means.mean()), len(np.unique(self.groups))
        deviations = np.bincount(self.groups, self.shares * (ahead - means[strata]) / sizes[strata]) / len(sizes)
        if count <= len(sizes):
            return lead, None
        freedom = count - len(sizes)
        half = float(stdtrit(freedom, 0.975) * np.sqrt((deviations**2).sum() * count / freedom))
        return lead, (lead - half, lead + half)


@dataclass(frozen=True)
class AreaAccuracy(Accuracy):
    """Of samples that were drawn from a whole map. Each counts as much as the part of it that it stands for."""

    areas: Floats = field(default_factory=lambda: np.empty(0))  # (n,) all above 0

    @cached_property
    def shares(self) -> Floats:
        shares: Floats = self.areas / self.areas.mean()
        return shares

    @cached_property
    def sizes(self) -> Floats:
        return self._summed(self.shares)


class Census(Accuracy):
    """Of all the pixels of a map. They are no sample of anything, so there is no interval."""

    def interval(self, among: Bools | None = None) -> None:
        return None


@dataclass(frozen=True)
class Calibration:
    """How often answers of each level of confidence were right."""

    confidence: Floats
    hit_rate: Floats
    counts: Ints
    sizes: Array  # what the answers count for

    @classmethod
    def of_answers(
        cls, probabilities: Array, predicted: Array, truth: Ints, shares: Array | None = None
    ) -> Calibration:
        """The confidence is the probability of the class that was answered. A refusal claims nothing."""
        answered = np.flatnonzero(predicted != NO_CLASS)
        return cls.of(
            probabilities[answered, predicted[answered]],
            (predicted == truth)[answered],
            None if shares is None else shares[answered],
        )

    @classmethod
    def of(cls, confidence: Array, right: Bools, shares: Array | None = None) -> Calibration:
        level = np.searchsorted([0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97], confidence)
        counts = np.bincount(level)
        used, shares = counts > 0, np.ones(len(level)) if shares is None else shares
        sizes, claimed, hits = (np.bincount(level, shares * values)[used] for values in (1, confidence, right))
        return cls(claimed / sizes, hits / sizes, counts[used], sizes)

    @property
    def error(self) -> float:
        """The mean gap between confidence and hit rate."""
        return float(np.average(np.abs(self.confidence - self.hit_rate), weights=self.sizes))

    @property
    def excess(self) -> float:
        """How much higher the mean confidence is than the hit rate."""
        return float(np.average(self.confidence - self.hit_rate, weights=self.sizes))
