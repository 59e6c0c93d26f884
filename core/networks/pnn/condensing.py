"""Condensing a PNN: the queries on which a few kernels learn from its exemplars, and how few will do."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...data import Samples
from ...numerics import Floats, Ints, eigh, product, renumber, row_shares
from ...runtime import Feedback
from .condensed import Condensed
from .densities import exemplar_shares
from .imitation import Lesson, imitate
from .network import PNNNetwork

SIZES = (24, 48, 96, 192)  # of kernels, but at least two for each class
DIRECTIONS = 16  # for the fewest kernels; they grow with the root of their number
DOUBLING = 0.005  # the share of right answers that is worth twice the time
EXEMPLAR_COST, BAND_COST = 2, 0.04  # the time of an exemplar and of each of its predictors, in condensed kernels
QUERIES, IN_SCENE, HELD_OUT = 7000, 4000, 1368
MOVE = 0.25  # of the way to another query, on average. The long moves teach what lies beyond all samples


def condense(
    network: PNNNetwork, samples: Samples, seed: int, feedback: Feedback, size: int | None = None
) -> Condensed | None:
    """Kernels for the samples under the network's shape. Held-out queries choose the `size`, or keep the exemplars."""
    # The descent would magnify the rounding of sums over the classes, so they get an order that no name decides.
    position = renumber(np.append(samples.labels, np.arange(len(samples.classes))))[len(samples) :]
    lesson = _lesson(network, samples, np.argsort(position), np.random.default_rng(seed), feedback.part(0, 0.3))
    axes, sizes = _strongest_axes(network, samples.values), sorted({max(count, 2 * len(position)) for count in SIZES})
    best, least = (
        None,
        np.inf if size else DOUBLING * np.log2(EXEMPLAR_COST * len(samples) + BAND_COST * samples.values.size),
    )
    for count, part in feedback.part(0.3, 1).each([size] if size else sizes):
        if (price := DOUBLING * np.log2(count)) < least:
            kernels = imitate(lesson[HELD_OUT:], axes[: int(DIRECTIONS * (count / SIZES[0]) ** 0.5)], count, part)
            if (cost := price + lesson[:HELD_OUT].regret(kernels)) < least:
                best, least = kernels, cost
    return best and replace(best, weights=best.weights[:, position])


def _lesson(
    network: PNNNetwork, samples: Samples, order: Ints, generator: np.random.Generator, feedback: Feedback
) -> Lesson:
    """The scene's pixels; and the samples, as many of each class, moved toward other queries or away from them."""
    scene = samples.values[:0] if samples.unlabelled is None else generator.permutation(samples.unlabelled)[:IN_SCENE]
    chances = row_shares(1 / samples.class_sizes[samples.labels])
    near = samples.values[generator.choice(len(samples), QUERIES - len(scene), p=chances)]
    others = generator.permutation(np.vstack([near, scene]))[: len(near)]
    values = generator.permutation(
        np.vstack([near + (others - near) * generator.laplace(0, MOVE, (len(near), 1)), scene])
    )
    priors, gain = (network.context.priors, network.context.gain) if network.context else (network.priors, 0)
    priors = priors[order] * np.exp(gain * generator.random((QUERIES, len(order))))
    shares = exemplar_shares(network.in_context, values, samples, feedback)[:, order]
    return Lesson(values, priors, row_shares(shares * priors))


def _strongest_axes(network: PNNNetwork, values: Floats) -> Floats:
    """(m, m), falling: they measure unscaled values along the directions in which these lie farthest apart in σ."""
    points = network.in_sigmas(values)
    points -= points.mean(axis=0)
    return network.axes_along(eigh(product(points.T, points))[1][:, ::-1])
