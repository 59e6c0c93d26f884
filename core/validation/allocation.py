"""How many points each stratum of a sample gets (Olofsson et al. 2014)."""

from __future__ import annotations

import numpy as np

from ..numerics import Floats, Ints
from ..runtime import Feedback, InputError, limits
from .areas import Z95

LEAST, FEWEST = 50, 2  # points of a rare class: as the paper advises, and to show any variance


def allocate_count(count: int, least: int | None, sizes: Floats, pixels: Ints, feedback: Feedback) -> Ints:
    """So many points in proportion to the sizes, except that each stratum has the `least`, or all its pixels."""
    if count > pixels.sum():
        feedback.tally("The map has fewer pixels than the points that were asked for: {count}.", pixels.sum())
        return pixels
    points: Ints = np.minimum(least or _affordable(count, sizes, pixels), pixels)
    if points.sum() > count:
        raise InputError(
            "{count} points are too few to give each of the map's {classes} classes {least}. Raise COUNT to "
            "{needed} or more, or merge classes first.",
            count=count,
            classes=np.count_nonzero(pixels),
            least=points.max(),
            needed=points.sum(),
        )
    for _ in range(count - points.sum()):  # as seats are dealt by Sainte-Laguë's method
        points[np.argmax(np.where(points < pixels, sizes / (points + 0.5), -1))] += 1
    return points


def _affordable(count: int, sizes: Floats, pixels: Ints) -> int:
    """The least number that leaves half of the points to the large strata, on which every area's precision rests."""
    for least in range(LEAST, FEWEST, -1):
        floors = np.minimum(least, pixels)
        if floors.sum() <= count and floors[floors > count * sizes / sizes.sum()].sum() <= count / 2:
            return least
    return FEWEST


def allocate_precision(margin: float, accuracy: float, least: int | None, sizes: Floats, pixels: Ints) -> Ints:
    """The points that tell an overall accuracy to ± `margin` (equation 13), and more for the rare strata."""
    count = accuracy * (1 - accuracy) * (Z95 / margin) ** 2
    points: Ints = np.ceil(count * sizes / sizes.sum()).clip(least or LEAST).clip(max=pixels).astype(np.int64)
    if points.sum() > limits.SAMPLES:
        raise InputError(
            "That takes {count} points, and the limit is {limit}. Ask for less.",
            count=points.sum(),
            limit=limits.SAMPLES,
        )
    return points


def expected_margin(points: Ints, sizes: Floats, accuracy: float) -> float:
    """Half of the overall accuracy's 95 % interval, if every class is so accurate."""
    weights = sizes[points > 0] / sizes.sum()
    return float(Z95 * np.sqrt(accuracy * (1 - accuracy) * (weights**2 / points[points > 0]).sum()))
