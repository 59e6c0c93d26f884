"""What training minimises, as a function of the output layer's sums S (outputs, n)."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from ...numerics import Array, Floats


def class_scores(sums: Array) -> Array:
    """(K, n). Two classes share one output: the softmax of (0, S) is the logistic function of S."""
    return np.vstack([np.zeros_like(sums), sums]) if len(sums) == 1 else sums


def softmax(sums: Array) -> Array:
    """(K, n) probabilities."""
    scores = class_scores(sums)
    shares: Array = np.exp(scores - scores.max(axis=0))
    shares /= shares.sum(axis=0)
    return shares


class Loss(ABC):
    @abstractmethod
    def __call__(self, sums: Floats, wanted: Floats) -> tuple[float, Floats]:
        """The loss of all samples, and its derivatives by the sums."""

    @abstractmethod
    def roots(self, sums: Floats) -> Iterator[Floats]:
        """Arrays r like `sums`, such that each sample's Gauss–Newton curvature is A = Σ r rᵀ."""


class Entropy(Loss):
    """−Σ t ln p, with A = diag(p) − p pᵀ. `wanted` is (K, n), 1 for a sample's class and else 0."""

    def __call__(self, sums: Floats, wanted: Floats) -> tuple[float, Floats]:
        scores = class_scores(sums)
        scores = scores - scores.max(axis=0)
        shares = np.exp(scores)
        total = shares.sum(axis=0)
        return float(np.log(total).sum() - (wanted * scores).sum()), (shares / total - wanted)[-len(sums) :]

    def roots(self, sums: Floats) -> Iterator[Floats]:
        p = softmax(sums)
        if len(sums) == 1:
            return iter([np.sqrt(p[:1] * p[1:])])
        return (np.sqrt(share) * (unit[:, None] - p) for share, unit in zip(p, np.eye(len(p))))


class SquaredProbabilities(Loss):
    """½ Σ (p − t)²."""

    def __call__(self, sums: Floats, wanted: Floats) -> tuple[float, Floats]:
        p = softmax(sums)
        misses = p - wanted
        return float(np.square(misses).sum()) / 2, (p * (misses - (p * misses).sum(axis=0)))[-len(sums) :]

    def roots(self, sums: Floats) -> Iterator[Floats]:
        p = softmax(sums)
        return ((share * (unit[:, None] - p))[-len(sums) :] for share, unit in zip(p, np.eye(len(p))))


class SquaredError(Loss):
    """½ Σ (S − t)² for numeric targets, with A = I."""

    def __call__(self, sums: Floats, wanted: Floats) -> tuple[float, Floats]:
        misses = sums - wanted
        return float(np.square(misses).sum()) / 2, misses

    def roots(self, sums: Floats) -> Iterator[Floats]:
        return (np.broadcast_to(unit[:, None], sums.shape) for unit in np.eye(len(sums)))
