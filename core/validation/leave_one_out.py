"""Leave-one-out for kernel classifiers without refitting: an observation is held out by switching off its kernels."""

from __future__ import annotations

import numpy as np

from ..numerics import Array, Bools, Floats, Ints, product, row_shares


class LeaveOneOut:
    """Some queries among the exemplars. The validation of a PNN, the learning of its shape and selection all use it."""

    def __init__(self, excluded: Bools, labels: Ints, incidence: Array, priors: Floats | None) -> None:
        """`excluded` is (queries, exemplars), and `incidence` (exemplars, K). Without priors, all weigh the same."""
        self._excluded, self._incidence, classes = np.flatnonzero(excluded), incidence, incidence.shape[1]
        query, exemplar = np.divmod(self._excluded, len(labels))
        lost = np.bincount(query * classes + labels[exemplar], minlength=len(excluded) * classes)
        left = np.bincount(labels, minlength=classes) - lost.reshape(-1, classes)
        # (queries, K): each prior is shared among the exemplars that are left of its class.
        self.weights: Floats = np.where(left > 0, 1.0 if priors is None else priors / np.maximum(left, 1), 0)

    def relative(self, log_kernels: Array) -> Array:
        """In place: -∞ for the excluded, and 0 for each query's largest, so that not all of its kernels vanish."""
        log_kernels.put(self._excluded, -np.inf)
        log_kernels -= np.maximum(log_kernels.max(axis=1, keepdims=True), np.finfo(log_kernels.dtype).min)
        return log_kernels

    def kernels(self, log_kernels: Array, least_log: float) -> Array:
        """In place. They are raised to a least one, because smaller ones are slow on many processors."""
        least = np.full(log_kernels.shape[1], least_log, log_kernels.dtype)  # faster to compare with than a number
        kernels: Array = np.exp(np.maximum(self.relative(log_kernels), least, out=log_kernels), out=log_kernels)
        return kernels

    def probabilities(self, kernels: Array) -> Floats:
        return row_shares(product(kernels, self._incidence) * self.weights)


def log_kernels(queries: Array, exemplars: Array) -> Array:
    """(q, n) in float32 at σ = 1, without the term that is common to a query's. Enough to steer a search."""
    logs = product(queries.astype(np.float32), exemplars.astype(np.float32).T)
    logs -= (0.5 * (exemplars**2).sum(axis=1)).astype(np.float32)
    return logs
