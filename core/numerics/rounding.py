"""Fast paths work in low precision, bound what the rounding can have done, and answer only where that is harmless."""

from __future__ import annotations

import numpy as np

from .arrays import Array, Bools, Floats, Ints
from .products import product


def rounding(operations: float, dtype: type = np.float32) -> float:
    """Higham's γ: so many operations put a sum of products off by less than this share of the sum of their sizes."""
    return operations * float(np.finfo(dtype).eps) / 2


def kernel_rows(centres: Floats, log_weights: Floats | float = 0) -> Floats:
    """(n, m + 2). Times `kernel_columns` they give the log kernels, from -|q - z|²/2 = q·z - |z|²/2 - |q|²/2."""
    return np.column_stack([centres, log_weights - (centres**2).sum(axis=1) / 2, np.ones(len(centres))])


def kernel_columns(queries: Array, dtype: type) -> Array:
    """(m + 2, p) for the queries (m, p). The last row is -|q|²/2, which is common to a query's kernels."""
    columns: Array = np.empty((len(queries) + 2, queries.shape[1]), dtype)
    columns[:-2], columns[-2], columns[-1] = queries, 1, np.einsum("mp,mp->p", queries, queries) / -2
    return columns


def kernel_rounding(predictors: int, dtype: type = np.float32) -> float:
    """γ of that product, the rounding of its inputs included. A log kernel is off by at most γ (|q| + |z|)²/2."""
    return rounding(predictors + 4, dtype)


def clear_winners(scores: Array, error: Array | float) -> tuple[Ints, Bools]:
    """The largest of each column of scores (K, p), and whether it is so whatever the errors are."""
    # Counting the scores near the top, and adding up their labels, is faster than `argmax` down a column.
    near = (scores >= scores.max(axis=0) - 2 * error).astype(np.float32)
    count, labels = product(np.array([np.ones(len(scores)), np.arange(len(scores))], np.float32), near)
    return labels.astype(np.int64), count == 1
