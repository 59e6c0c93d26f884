"""Distances between points, and the linear maps under which they are taken."""

from __future__ import annotations

import numpy as np

from .. import numerics
from .arrays import Array, Floats
from .blas import matmul
from .lapack import eigh
from .products import product

FEW = 2**17  # differences that are not worth importing scipy.spatial for, which would add a tenth to a map's time


def squared_distances(queries: Floats, points: Floats) -> Floats:
    """(q, n), from the differences themselves, so that they are exact to rounding."""
    squared: Floats
    if len(queries) * points.size < FEW:
        squared = np.square(np.subtract(queries.T[:, :, None], points.T[:, None], order="C")).sum(axis=0)
    else:
        squared = numerics.cdist(queries, points, "sqeuclidean")
    return squared


def distances_between(queries: Floats, points: Floats) -> Floats:
    return np.sqrt(squared_distances(queries, points))


def squared_by_product(queries: Array, points: Array, inflation: float = 1) -> Floats:
    """(q, n), faster, but off by a rounding of the squared lengths. An `inflation` of these keeps them too large."""
    squared = product(-2 * queries, np.ascontiguousarray(points.T))
    squared += np.square(queries).sum(axis=1)[:, None] * inflation
    squared += np.square(points).sum(axis=1) * inflation
    return squared


def shaped(points: Floats, shape: Floats) -> Floats:
    """The points (q, m) under a kernel's shape: a factor per predictor (m,), or a matrix (m, m)."""
    return points * shape if shape.ndim == 1 else product(shape.T, points.T).T


def projected(values: Array, origin: Floats, axes: Floats) -> Floats:
    """(a, q): where the values (q, m) of any type lie along the axes (a, m)."""
    centred = values.astype(np.float64)
    centred -= origin
    return product(axes, centred.T)


def combined(shapes: list[Floats], weights: Floats) -> Floats:
    """The one shape whose squared distances are the weighted sum of the shapes' own."""
    if all(shape.ndim == 1 for shape in shapes):
        return np.sqrt(weights @ np.square(shapes))
    metrics = (np.diag(shape**2) if shape.ndim == 1 else matmul(shape, shape.T) for shape in shapes)
    metric = sum(weight * part for part, weight in zip(metrics, weights))
    # Factored on a unit diagonal, so that predictors in very different units lose no precision.
    units = np.sqrt(np.where(np.diag(metric) > 0, np.diag(metric), 1))
    values, axes = eigh(metric / np.outer(units, units))
    return matmul(units[:, None] * (axes * np.sqrt(np.maximum(values, 0))), axes.T)


def rms_radius(points: Floats) -> float:
    """The root mean square distance of the points from their mean; 1 if they coincide."""
    return float(np.sqrt(points.var(axis=0).sum())) or 1.0
