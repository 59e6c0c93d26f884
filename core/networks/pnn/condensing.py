"""Condensing a PNN: a few kernels are moved, widened and weighted until they give the exemplars' probabilities."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...data import Samples
from ...numerics import Array, Floats, Ints, eigh, product, rank_within, renumber, row_shares, squared_by_product
from ...numerics.rounding import kernel_columns
from ...runtime import Feedback
from .condensed import POWER, Condensed, base_rows, student
from .densities import exemplar_shares
from .network import PNNNetwork

SIZES = (24, 48, 96, 192)  # of kernels, but at least two for each class
DIRECTIONS = 16  # with the fewest kernels; they grow with the root of their number
# The share of right answers that is worth twice the time.
DOUBLING = 0.005
EXEMPLAR_COST, BAND_COST = 2, 0.04  # the time of an exemplar and of each of its predictors, in condensed kernels
NEAR_SAMPLES, IN_SCENE, HELD_OUT = 3000, 4000, 1500  # queries
STEPS, BATCH, RATE = 240, 256, 0.1
LLOYD_ROUNDS, NEIGHBOURS = 3, 3
# How far the logs of widths and weights may go: float64 then rounds harmlessly, and no density is 0.
WIDTH_REACH, WEIGHT_REACH = 4.0, 25.0
LEAST_SUM = 1e-30


@dataclass(frozen=True)
class Lesson:
    """Queries in random order, with the exemplars' answers."""

    values: Floats  # (q, m)
    priors: Floats  # (q, K), as various as those of the map's pixels
    probabilities: Floats  # (q, K)

    def __getitem__(self, rows: Ints | slice) -> Lesson:
        return Lesson(self.values[rows], self.priors[rows], self.probabilities[rows])

    def regret(self, kernels: Condensed) -> float:
        """The share of right answers that the kernels lose, if the exemplars' probabilities are true."""
        chosen = (kernels.densities(self.values).T * self.priors).argmax(axis=1)
        return float(np.mean(self.probabilities.max(axis=1) - self.probabilities[np.arange(len(chosen)), chosen]))


def condense(
    network: PNNNetwork, samples: Samples, seed: int, feedback: Feedback, size: int | None = None
) -> Condensed | None:
    """Kernels for the samples under the network's shape. Held-out queries choose the `size`, or keep the exemplars."""
    # The descent would magnify the rounding of sums over the classes, so they get an order that no name decides.
    position = renumber(np.append(samples.labels, np.arange(len(samples.classes))))[len(samples) :]
    generator, kernel = np.random.default_rng(seed), network.in_context
    lesson = _lesson(network, samples, position, generator, feedback.part(0, 0.3))
    sizes = sorted({max(count, 2 * len(position)) for count in SIZES})
    best, least = None, DOUBLING * np.log2(EXEMPLAR_COST * len(samples) + BAND_COST * samples.values.size)
    for count, part in feedback.part(0.3, 1).each([size] if size else sizes):
        if not size and DOUBLING * np.log2(count) >= least:
            break
        start = _start(kernel, lesson[HELD_OUT:], count, np.random.default_rng(seed))
        kernels = _descend(start, lesson[HELD_OUT:], part)
        cost = lesson[:HELD_OUT].regret(kernels) + DOUBLING * np.log2(count)
        if size or cost < least:
            best, least = kernels, cost
    return best and replace(best, weights=best.weights[:, position])


def _lesson(
    network: PNNNetwork, samples: Samples, position: Ints, generator: np.random.Generator, feedback: Feedback
) -> Lesson:
    """The scene's pixels; and the samples, as many of each class, moved toward other pixels or away from them."""
    chances = row_shares(1 / samples.class_sizes[samples.labels])
    scene = samples.values[:0] if samples.unlabelled is None else generator.permutation(samples.unlabelled)[:IN_SCENE]
    near = samples.values[generator.choice(len(samples), NEAR_SAMPLES + IN_SCENE - len(scene), p=chances)]
    others = generator.permutation(np.vstack([near, scene]))[: len(near)]
    values = generator.permutation(np.vstack([near + (others - near) * _moves(len(near), generator), scene]))
    context, order = network.context, np.argsort(position)
    priors = (context or network).priors[order] * np.exp(
        (context.gain if context else 0) * generator.random((len(values), len(order)))
    )
    shares = exemplar_shares(network.in_context, values, samples, feedback)[:, order]
    return Lesson(values, priors, row_shares(shares * priors))


def _moves(count: int, generator: np.random.Generator) -> Floats:
    """Most are short. The long ones teach the kernels what lies beyond all samples."""
    return generator.laplace(0, SPREAD, (count, 1))


SPREAD = 0.25


def _start(kernel: PNNNetwork, lesson: Lesson, count: int, generator: np.random.Generator) -> Condensed:
    """k-means along the strongest axes, from as many queries of each class."""
    origin, points = np.median(lesson.values, axis=0), kernel.in_sigmas(lesson.values)
    points -= points.mean(axis=0)
    directions = eigh(product(points.T, points))[1][:, -int(DIRECTIONS * (count / SIZES[0]) ** 0.5) :]
    axes = kernel.axes_along(directions)
    points, labels = product(axes, (lesson.values - origin).T).T, lesson.probabilities.argmax(axis=1)
    centres = points[np.argsort(rank_within(labels, generator.random(len(labels))), kind="stable")[:count]]
    for _ in range(LLOYD_ROUNDS):
        members = np.eye(count)[squared_by_product(points, centres).argmin(axis=1)]
        centres = (product(members.T, points) + centres) / (members.sum(axis=0) + 1)[:, None]
    spacing = np.sqrt(np.sort(np.abs(squared_by_product(centres, centres)))[:, 1 : NEIGHBOURS + 1].mean(axis=1))
    unit = float(spacing.mean()) or 1.0
    widths = np.maximum(spacing / unit, 0.05) * np.sqrt(POWER) / 2
    nearness = row_shares(
        student(1 / product(base_rows(centres / unit, widths), kernel_columns(points.T / unit, np.float64))).T
    )
    weights = (product(nearness.T, row_shares(lesson.probabilities / lesson.priors)) + 1e-3) / (
        nearness.sum(axis=0) + 1
    )[:, None]
    return Condensed(origin, axes / unit, centres / unit, widths, weights)


def _descend(start: Condensed, lesson: Lesson, feedback: Feedback) -> Condensed:
    """Adam (Kingma and Ba 2015) on the cross-entropy, over the centres and the logs of the widths and weights."""
    directions = len(start.axes)
    columns = kernel_columns(product(start.axes, (lesson.values - start.origin).T), np.float32)
    parts = columns, row_shares(lesson.priors).T.astype(np.float32), lesson.probabilities.T.astype(np.float32)
    batches = [
        [part[:, first : first + BATCH].copy() for part in parts]
        for first in range(0, len(lesson.values) - BATCH + 1, BATCH)
    ]
    numbers = np.column_stack([start.centres, np.log(start.widths), np.log(start.weights)])
    rates = RATE * np.column_stack(
        [
            np.outer(start.widths, np.full(directions, 1.4 * directions**-0.5)),
            np.full(len(numbers), 0.25),
            np.full(start.weights.shape, 2),
        ]
    )
    reaches = np.repeat([np.inf, WIDTH_REACH, WEIGHT_REACH], [directions, 1, start.sizes[1]])

    def parts_of(numbers: Floats) -> tuple[Floats, Floats, Floats]:
        return numbers[:, :directions], np.exp(numbers[:, directions]), np.exp(numbers[:, directions + 1 :])

    mean, square = np.zeros((2, *numbers.shape))
    for step in range(STEPS):
        feedback.check()
        slopes = _slopes(*parts_of(numbers), *batches[step % len(batches)])
        mean += (slopes - mean) / min(step + 1, 10)
        square += (slopes**2 - square) / min(step + 1, 50)
        numbers = (numbers - (1 - step / STEPS) * rates * mean / (np.sqrt(square) + 1e-3)).clip(-reaches, reaches)
    return Condensed(start.origin, start.axes, *parts_of(numbers))


def _slopes(centres: Floats, widths: Floats, weights: Floats, columns: Array, priors: Array, wanted: Array) -> Floats:
    """Of the cross-entropy of a batch, whose queries are in columns."""
    rows, shares = base_rows(centres, widths), weights.astype(np.float32)
    reciprocals = 1 / np.maximum(product(rows.astype(np.float32), columns), 1)
    kernels = student(reciprocals / reciprocals.max(axis=0))
    sums = product(shares.T, kernels) + LEAST_SUM
    scores = sums * priors
    by_sum = (scores / scores.sum(axis=0) - wanted) / sums
    by_row = -POWER * product(product(shares, by_sum) * kernels * reciprocals, columns.T)
    by_centre = (centres * by_row[:, -2:-1] - by_row[:, :-2]) / widths[:, None] ** 2
    by_width = -2 * ((by_row * rows).sum(axis=1) - by_row[:, -2])
    return np.column_stack([by_centre, by_width, product(kernels, by_sum.T) * shares])
