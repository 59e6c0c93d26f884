"""The output weights by least squares, and the search for the radius and the ridge that they do best with."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...numerics import (
    Floats,
    Ints,
    chunks,
    eigh,
    matmul,
    qr_triangle,
    rms_radius,
    singular_values,
    squared_distances,
    svd,
)
from ...runtime import Feedback, InputError
from .network import activity

# Times the root mean square distance of the samples from their mean.
RADII = 2.0 ** np.array([-6, -5, -4, -3, -2.5, -2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5])
RIDGES = 10.0 ** np.arange(-4, 1.6, 0.5)
SINGULAR = 1e12  # a design of a larger condition number leaves the weights fewer than four digits
ROWS = 1000  # of the design matrix, held at once


def least_squares(
    points: Floats, wanted: Floats, centres: Floats, radii: Floats, ridge: float, feedback: Feedback
) -> Floats:
    """W (J, outputs) with the least |HW - Y|² + ridge |W|².

    HᵀH would square the condition number, so [H Y] is reduced to a triangle by QR, some rows at a time.
    """
    units = len(centres)
    triangle: Floats = np.empty((0, units + wanted.shape[1]))
    for part, _ in feedback.each(chunks(len(points), ROWS)):
        design = activity(squared_distances(points[part], centres), radii)
        triangle = qr_triangle(np.vstack([triangle, np.hstack([design, wanted[part]])]))
    left, sizes, right = svd(triangle[:units, :units])
    if not sizes[0] > 1 / SINGULAR:
        raise InputError(
            "No unit reaches any sample. Use a larger radius, and give centres in the units of the predictors."
        )
    if not sizes[-1] ** 2 + ridge > (sizes[0] / SINGULAR) ** 2:
        raise InputError(
            "The weights cannot be found, because the design matrix is singular: some units are nearly alike, or "
            "reach no sample. Use fewer units or another radius, or set a small ridge (RIDGE), such as 0.001."
        )
    return matmul(right.T * (sizes / (sizes**2 + ridge)), matmul(left.T, triangle[:units, units:]))


def held_out_errors(
    design: Floats, wanted: Floats, folds: Sequence[Ints], ridges: Floats, one_hot: bool, feedback: Feedback
) -> Floats:
    """For each ridge, the squared error of every fold under the weights that the others give."""
    gram, moments = matmul(design.T, design), matmul(design.T, wanted)
    if not ridges.all():
        # Without a ridge, a radius serves only if the design of all samples can be solved.
        sizes = singular_values(design)
        if not sizes[-1] > 1e-7 * sizes[0]:
            return np.full(len(ridges), np.inf)
    errors = np.zeros(len(ridges))
    for fold, _ in feedback.each(folds):
        held = design[fold]
        values, vectors = eigh(gram - matmul(held.T, held))
        turned, aims = matmul(held, vectors), matmul(vectors.T, moments - matmul(held.T, wanted[fold]))
        for place, ridge in enumerate(np.maximum(ridges, 1e-13 * (gram.trace() + 1))):
            outputs = matmul(turned, aims / (values[:, None] + ridge))
            # An output beyond 0 or 1 names its class no worse.
            errors[place] += (((outputs.clip(0, 1) if one_hot else outputs) - wanted[fold]) ** 2).sum()
    return errors


def search(
    points: Floats,
    wanted: Floats,
    centres: Floats,
    folds: Sequence[Ints],
    ridges: Floats,
    one_hot: bool,
    feedback: Feedback,
) -> tuple[float, float]:
    """The radius and the ridge with the least held-out error."""
    squares, radii = squared_distances(points, centres), RADII * rms_radius(points)
    errors = np.empty((len(radii), len(ridges)))
    for place, part in feedback.each(range(len(radii))):
        errors[place] = held_out_errors(activity(squares, radii[place]), wanted, folds, ridges, one_hot, part)
    row, column = np.unravel_index(errors.argmin(), errors.shape)
    return float(radii[row]), float(ridges[column])
