"""Where the units stand, and how far they reach. All points are in scaled units."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats, Ints
from ...feedback import Feedback
from .network import squared_distances

ROUNDS = 30  # of k-means; later ones hardly move a centre


def k_means(points: Floats, count: int, generator: np.random.Generator, feedback: Feedback) -> Floats:
    """Lloyd's method from a k-means++ start. There are fewer centres than `count` if the points allow no more."""
    from scipy.cluster.vq import vq

    chosen = [int(generator.integers(len(points)))]
    nearest = np.full(len(points), np.inf)
    while len(chosen) < count:
        feedback.check()
        nearest = np.minimum(nearest, squared_distances(points, points[chosen[-1:]])[:, 0])
        if not nearest.any():
            break
        chosen.append(int(generator.choice(len(points), p=nearest / nearest.sum())))
    centres, before = points[chosen], np.empty(0)
    for _ in feedback.each(range(ROUNDS)):
        members = vq(points, centres)[0]
        if np.array_equal(members, before):
            break
        sums, sizes, before = np.zeros_like(centres), np.bincount(members, minlength=len(centres)), members
        np.add.at(sums, members, points)
        centres = np.where(sizes[:, None] > 0, sums / np.maximum(sizes, 1)[:, None], centres)
    return centres


def best_k_means(points: Floats, count: int, tries: int, generator: np.random.Generator, feedback: Feedback) -> Floats:
    found = [k_means(points, count, generator, part) for _, part in feedback.each(range(tries))]
    return min(found, key=lambda centres: float(squared_distances(points, centres).min(axis=1).sum()))


def class_prototypes(
    points: Floats, labels: Ints, count: int, generator: np.random.Generator, feedback: Feedback
) -> Floats:
    """k-means within each class, so that a rare class has units too. With one unit each, they are the class means."""
    sizes = np.bincount(labels)
    shares = (sizes > 0).astype(np.int64)
    for _ in range(min(count, len(points)) - shares.sum()):
        shares[np.where(shares < sizes, np.sqrt(sizes) / (shares + 1), 0).argmax()] += 1
    return np.vstack(
        [
            k_means(points[labels == label], shares[label], generator, part)
            for label, part in feedback.each(np.flatnonzero(sizes).tolist())
        ]
    )


def neighbour_radii(points: Floats, centres: Floats, count: int, feedback: Feedback) -> Floats:
    """The mean distance from each centre to its nearest samples, not counting those that lie on it."""
    radii = np.ones(len(centres))
    for unit, _ in feedback.each(range(len(centres))):
        distances = np.sqrt(squared_distances(points, centres[[unit]])[:, 0])
        # A centre that is the mean of equal samples lies on them, but for rounding.
        nearest = np.sort(distances[distances > 1e-9 * distances.max()])[:count]
        if len(nearest):
            radii[unit] = nearest.mean()
    return radii
