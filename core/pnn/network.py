"""The four layers of the network (Specht 1990), in float64. Every fast path answers to this.

The input layer is the scaling: here exemplars and queries are already in units of σ.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import PAIRS, Bools, Floats, Ints, chunks, product

TIE = 1e-10  # scores this close, relative to the best, differ by rounding alone
FEW = 2**17  # differences that are not worth importing scipy.spatial for, which would add a tenth to a map's time


@dataclass(frozen=True)
class Layers:
    exemplars: Floats  # (n, m), in units of σ
    labels: Ints  # (n,)
    class_count: int
    priors: Floats | None = None  # (K,); None for priors in proportion to the classes' sizes

    def probabilities(self, queries: Floats) -> Floats:
        """(q, K) for the queries (q, m)."""
        result = np.empty((len(queries), self.class_count))
        for part in chunks(len(queries), PAIRS // len(self.exemplars)):
            result[part] = output_layer(self.summation_layer(pattern_layer(self.distances(queries[part]))))
        return result

    def distances(self, queries: Floats, excluded: Bools | None = None) -> Floats:
        """(q, n) squared distances beyond each query's nearest exemplar; infinite to the excluded.

        The nearest distance is a factor common to all classes. Taking it out keeps one kernel at 1,
        so that a remote query has probabilities too.
        """
        if len(queries) * self.exemplars.size < FEW:
            squared: Floats = np.square(queries[:, None] - self.exemplars).sum(axis=2)
        else:
            from scipy.spatial.distance import cdist

            squared = cdist(queries, self.exemplars, "sqeuclidean")
        if excluded is not None:
            squared[excluded] = np.inf
        squared -= np.nan_to_num(squared.min(axis=1, keepdims=True))
        return squared

    def summation_layer(self, kernels: Floats, sizes: Floats | None = None) -> Floats:
        """(q, K): each class's kernels, added up and weighted."""
        sums: Floats = product(kernels, self.incidence.astype(kernels.dtype, copy=False)) * self.weights(sizes)
        return sums

    def weights(self, sizes: Floats | None = None) -> Floats:
        """The weight of one exemplar of each class: the prior, shared among the class's exemplars."""
        if self.priors is None:
            return np.ones(self.class_count)
        return self.priors / np.maximum(self.incidence.sum(axis=0) if sizes is None else sizes, 1)

    @cached_property
    def incidence(self) -> Floats:
        """(n, K): 1 where the exemplar is of the class."""
        return np.asarray(self.labels[:, None] == np.arange(self.class_count), np.float64)


def shaped(points: Floats, shape: Floats) -> Floats:
    """The points (q, m) under a kernel's shape: a factor per feature (m,), or a matrix (m, m)."""
    return points * shape if shape.ndim == 1 else product(shape.T, points.T).T


def combined(shapes: list[Floats], weights: Floats) -> Floats:
    """The one shape whose squared distances are the weighted sum of the shapes' own."""
    if all(shape.ndim == 1 for shape in shapes):
        return np.sqrt(weights @ np.square(shapes))
    metric = sum(
        weight * (np.diag(shape**2) if shape.ndim == 1 else shape @ shape.T) for shape, weight in zip(shapes, weights)
    )
    # Factored on a unit diagonal, so that features in very different units lose no precision.
    units = np.sqrt(np.where(np.diag(metric) > 0, np.diag(metric), 1))
    values, axes = np.linalg.eigh(metric / np.outer(units, units))
    root: Floats = units[:, None] * (axes * np.sqrt(np.maximum(values, 0))) @ axes.T
    return root


def pattern_layer(squared_distances: Floats, sigma: float = 1.0) -> Floats:
    """A Gaussian kernel for each exemplar, never truncated."""
    kernels = squared_distances * float(-0.5 / sigma**2)
    return np.exp(kernels, out=kernels)


def output_layer(sums: Floats) -> Floats:
    total = sums.sum(axis=1, keepdims=True)
    probabilities: Floats = sums / np.where(total > 0, total, 1)
    return probabilities


def winners(probabilities: Floats) -> Ints:
    """The most probable class; of tied ones, the first."""
    best = probabilities.max(axis=-1, keepdims=True)
    labels: Ints = (probabilities >= best * (1 - TIE)).argmax(axis=-1)
    return labels
