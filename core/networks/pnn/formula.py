"""The four layers of the network (Specht 1990), in float64. Every fast path answers to this.

The input layer is the scaling: here exemplars and queries are already in units of σ.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...numerics import PAIRS, Floats, Ints, chunks, product, row_shares, squared_distances


@dataclass(frozen=True)
class Neurons:
    exemplars: Floats  # (n, m), in units of σ
    labels: Ints  # (n,)
    class_count: int
    priors: Floats | None = None  # (K,); None for priors in proportion to the classes' sizes

    def probabilities(self, queries: Floats, local_priors: Floats | None = None) -> Floats:
        """The output layer: (q, K) for the queries (q, m), each of which may have further priors (q, K) of its own."""
        result = np.empty((len(queries), self.class_count))
        for part in chunks(len(queries), PAIRS // len(self.exemplars)):
            result[part] = self.summation_layer(pattern_layer(self.distances(queries[part])))
        return row_shares(result if local_priors is None else result * local_priors)

    def distances(self, queries: Floats) -> Floats:
        """(q, n) squared distances beyond each query's nearest exemplar.

        The nearest distance is a factor common to all classes. Taking it out keeps one kernel at 1,
        so that a remote query has probabilities too.
        """
        squared = squared_distances(queries, self.exemplars)
        squared -= np.nan_to_num(squared.min(axis=1, keepdims=True))
        return squared

    def summation_layer(self, kernels: Floats) -> Floats:
        """(q, K): each class's kernels, added up and weighted."""
        sums: Floats = product(kernels, self.incidence) * self.weights
        return sums

    @cached_property
    def weights(self) -> Floats:
        """The weight of one exemplar of each class: the prior, shared among the class's exemplars."""
        if self.priors is None:
            return np.ones(self.class_count)
        weights: Floats = self.priors / np.maximum(self.incidence.sum(axis=0), 1)
        return weights

    @cached_property
    def incidence(self) -> Floats:
        """(n, K): 1 where the exemplar is of the class."""
        return np.asarray(self.labels[:, None] == np.arange(self.class_count), np.float64)


def pattern_layer(squared: Floats) -> Floats:
    """A Gaussian kernel for each exemplar, never truncated."""
    kernels = squared * -0.5
    return np.exp(kernels, out=kernels)
