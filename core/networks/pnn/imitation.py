"""A few kernels are moved, widened and weighted until they give the probabilities of all exemplars."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...numerics import Array, Floats, chunks, product, projected, rank_within, row_shares, squared_by_product
from ...runtime import Feedback
from .condensed import FARTHEST, POWER, Condensed, base_rows, student

LLOYD_ROUNDS, NEIGHBOURS, NARROWEST = 3, 3, 0.05
STEPS, BATCH = 200, 256
CENTRE_STEP, WIDTH_STEP, WEIGHT_STEP = 0.14, 0.025, 0.2  # at first: in widths, and in the logs of the others
# How far those logs may go. Within that, no density is 0, and float32 holds the descent.
WIDTH_REACH, WEIGHT_REACH = 4.0, 20.0
SMALL = 1e-3


@dataclass(frozen=True)
class Drill:
    """Queries in random order, with the exemplars' answers."""

    values: Floats  # (q, m)
    priors: Floats  # (q, K), as various as those of the map's pixels
    probabilities: Floats  # (q, K)

    def __getitem__(self, rows: slice) -> Drill:
        return Drill(self.values[rows], self.priors[rows], self.probabilities[rows])

    def regret(self, kernels: Condensed) -> float:
        """The share of right answers that the kernels lose, if the exemplars' probabilities are true."""
        chosen = (kernels.densities(self.values).T * self.priors).argmax(axis=1)
        return float(np.mean(self.probabilities.max(axis=1) - self.probabilities[np.arange(len(chosen)), chosen]))


def imitate(drill: Drill, axes: Floats, count: int, feedback: Feedback, rounds: int = STEPS) -> Condensed:
    """So many kernels along the axes (d, m), by Adam (Kingma and Ba 2015) on the cross-entropy."""
    start, (directions, classes) = _start(drill, axes, count), (len(axes), drill.priors.shape[1])
    whole = start.columns(drill.values), row_shares(drill.priors).T, drill.probabilities.T
    batches = [
        [part[:, rows].astype(np.float32, order="C") for part in whole] for rows in chunks(len(drill.values), BATCH)
    ]
    numbers = np.column_stack([start.centres, np.log(start.widths), np.log(start.weights)])
    steps = np.repeat(
        [[CENTRE_STEP / directions**0.5, WIDTH_STEP, WEIGHT_STEP]] * count, [directions, 1, classes], axis=1
    )
    steps[:, :directions] *= start.widths[:, None]
    reaches = np.repeat([FARTHEST, WIDTH_REACH, WEIGHT_REACH], [directions, 1, classes])

    def parts_of(numbers: Floats) -> tuple[Floats, Floats, Floats]:
        positive = np.exp(numbers[:, directions:])
        return numbers[:, :directions], positive[:, 0], positive[:, 1:]

    mean, square = np.zeros((2, *numbers.shape))
    for step in range(rounds):
        feedback.check()
        slopes = gradient(*parts_of(numbers), *batches[step % len(batches)])
        mean += (slopes - mean) / min(step + 1, 10)
        square += (slopes**2 - square) / min(step + 1, 50)
        numbers = (numbers - (1 - step / rounds) * steps * mean / (np.sqrt(square) + SMALL)).clip(-reaches, reaches)
    return Condensed(start.origin, start.axes, *parts_of(numbers))


def gradient(centres: Floats, widths: Floats, weights: Floats, columns: Array, priors: Array, wanted: Array) -> Floats:
    """Of the cross-entropy of queries in columns: by the centres, and by the logs of the widths and the weights."""
    rows, shares = base_rows(centres, widths), weights.astype(columns.dtype)
    reciprocals = 1 / np.maximum(product(rows.astype(columns.dtype), columns), 1)
    kernels = student(np.maximum(reciprocals / reciprocals.max(axis=0), SMALL))  # smaller ones would be slow
    sums = product(shares.T, kernels)
    scores = sums * priors
    by_sum = (scores / scores.sum(axis=0) - wanted) / sums
    by_row = -POWER * product(product(shares, by_sum) * kernels * reciprocals, columns.T)
    by_centre = (centres * by_row[:, -2:-1] - by_row[:, :-2]) / widths[:, None] ** 2
    by_width = -2 * ((by_row * rows).sum(axis=1) - by_row[:, -2])
    return np.column_stack([by_centre, by_width, product(kernels, by_sum.T) * shares])


def _start(drill: Drill, axes: Floats, count: int) -> Condensed:
    """k-means, from as many queries of each class. A kernel reaches its neighbours, and speaks for what it covers."""
    origin, labels = np.median(drill.values, axis=0), drill.probabilities.argmax(axis=1)
    points = projected(drill.values, origin, axes).T.clip(-FARTHEST, FARTHEST)
    centres = points[np.argsort(rank_within(labels, np.arange(len(labels))), kind="stable")[:count]]
    for _ in range(LLOYD_ROUNDS):
        members = np.eye(count)[squared_by_product(points, centres).argmin(axis=1)]
        centres = (product(members.T, points) + centres) / (members.sum(axis=0) + 1)[:, None]
    spacing = np.sqrt(np.sort(np.abs(squared_by_product(centres, centres)))[:, 1 : NEIGHBOURS + 1].mean(axis=1))
    unit = float(np.median(spacing)) or 1.0
    widths = np.maximum(spacing / unit, NARROWEST) * POWER**0.5 / 2
    kernels = Condensed(origin, axes / unit, centres / unit, widths, np.eye(count) + SMALL**4)
    covered = row_shares(kernels.densities(drill.values).T)
    found = product(covered.T, row_shares(drill.probabilities / drill.priors))
    return replace(kernels, weights=(found + SMALL) / (covered.sum(axis=0) + 1)[:, None])
