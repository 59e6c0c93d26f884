"""Competitive growth of the neurons behind one set of sibling rules."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...numerics import Floats, Ints
from ...runtime import Feedback

ROUNDING = 1e-9  # a value that is on a limit must not fall off it


@dataclass(frozen=True)
class Thresholds:
    """P1 to P4, for one level."""

    deviation: float  # of a predictor from the prototype, as a share of its range
    similarity: float  # the least for joining a class
    lead: float  # the least of the winner over the runner-up
    rows: int  # the least in a class


def grow(points: Floats, thresholds: Thresholds, feedback: Feedback) -> tuple[Ints, Floats]:
    """The neuron of each row (n,), and the neurons' predictor weights (k, f). `points` (n, f) run from 0 to 1."""
    prototypes, weights = points.copy(), np.ones(points.shape)
    counts, members, grown = np.ones(len(points)), np.zeros(len(points), np.int64), 1
    for row, point in enumerate(points[1:], 1):
        feedback.check()
        matches = np.abs(prototypes[:grown] - point) <= thresholds.deviation + ROUNDING
        similarity = (weights[:grown] * matches).sum(axis=1) / weights[:grown].sum(axis=1)
        winner = similarity.argmax()
        best, similarity[winner] = similarity[winner] + ROUNDING, 0
        if best >= thresholds.similarity and best - similarity.max() >= thresholds.lead:
            counts[winner] += 1
            weights[winner] += (matches[winner] - weights[winner]) / counts[winner]
            prototypes[winner] += (point - prototypes[winner]) / counts[winner]
            members[row] = winner
        else:
            prototypes[grown], members[row] = point, grown
            grown += 1
    return members, weights[:grown]


def grow_by_direction(points: Floats, feedback: Feedback) -> Ints:
    """The neuron of each row: that whose rows depart from the mean most like it does, unless all point away from it."""
    directions = points - points.mean(axis=0)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True) + ROUNDING
    sums, members, grown = np.zeros(points.shape), np.zeros(len(points), np.int64), 0
    for row, direction in enumerate(directions):
        feedback.check()
        cosines = np.einsum("km,m->k", sums[:grown], direction) / (np.linalg.norm(sums[:grown], axis=1) + ROUNDING)
        members[row] = np.append(cosines, -ROUNDING).argmax()  # the last is a new neuron
        sums[members[row]] += direction
        grown = max(grown, members[row] + 1)
    return members
