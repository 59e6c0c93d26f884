"""Where the units stand, and how far they reach. All points are in scaled units."""

from __future__ import annotations

import warnings

import numpy as np

from ... import numerics
from ...numerics import Floats, Ints, rms_radius, squared_distances
from ...runtime import Feedback

ROUNDS = 30  # of k-means; later ones hardly move a centre

warnings.filterwarnings("ignore", "One of the clusters is empty")  # its centre stays where it was


def k_means(points: Floats, count: int, generator: np.random.Generator, feedback: Feedback) -> Floats:
    """There are fewer centres than `count` if the points allow no more.

    The k-means++ start is drawn here, since that of scipy differs between its versions.
    """
    chosen = [int(generator.integers(len(points)))]
    nearest = np.full(len(points), np.inf)
    while len(chosen) < count:
        feedback.check()
        nearest = np.minimum(nearest, squared_distances(points, points[chosen[-1:]])[:, 0])
        if not nearest.any():
            break
        chosen.append(int(generator.choice(len(points), p=nearest / nearest.sum())))
    centres: Floats = numerics.kmeans2(points, points[chosen], ROUNDS, minit="matrix")[0]
    return centres


def best_k_means(points: Floats, count: int, tries: int, generator: np.random.Generator, feedback: Feedback) -> Floats:
    candidates = [k_means(points, count, generator, part) for _, part in feedback.each(range(tries))]
    return min(candidates, key=lambda centres: float(squared_distances(points, centres).min(axis=1).sum()))


def class_prototypes(
    points: Floats, labels: Ints, count: int, generator: np.random.Generator, feedback: Feedback
) -> Floats:
    """k-means within each class, so that a rare class has units too. With one unit each, they are the class means."""
    sizes = np.bincount(labels)
    shares = (sizes > 0).astype(np.int64)
    for _ in range(min(count, len(points)) - shares.sum()):
        shares[np.where(shares < sizes, np.sqrt(sizes) / (shares + 1), 0).argmax()] += 1
    present = feedback.each(np.flatnonzero(sizes).tolist())
    return np.vstack([k_means(points[labels == label], shares[label], generator, part) for label, part in present])


def neighbour_radii(points: Floats, centres: Floats, count: int, feedback: Feedback) -> Floats:
    """The mean distance from each centre to its nearest samples, not counting those that lie on it."""
    radii, tree = np.ones(len(centres)), numerics.cKDTree(points)
    # A centre that is the mean of equal samples lies on them, but for rounding.
    lying_on = tree.query_ball_point(centres, 1e-9 * rms_radius(points), return_length=True)
    for unit, _ in feedback.each(range(len(centres))):
        ranks = range(lying_on[unit] + 1, min(lying_on[unit] + count, len(points)) + 1)
        if ranks:
            radii[unit] = tree.query(centres[unit], ranks)[0].mean()
    return radii
