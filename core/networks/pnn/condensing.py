"""Condensing a PNN: the queries on which a few kernels learn from its exemplars, and how few will do."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...data import Samples
from ...model import winners
from ...numerics import Floats, Ints, eigh, product, renumber, row_shares
from ...runtime import Feedback
from .condensed import Condensed
from .densities import exemplar_shares
from .imitation import STEPS, Drill, imitate
from .network import PNNNetwork

SIZES = (24, 48, 96, 192)  # of kernels, but at least two for each class
DIRECTIONS = 16  # for the fewest kernels; they grow with the root of their number
DOUBLING = 0.005  # the share of right answers that is worth twice the time
EXEMPLAR_COST, BAND_COST = 2, 0.04  # the time of an exemplar and of each of its predictors, in condensed kernels
QUERIES, IN_SCENE, UNSEEN = 7000, 4000, 1368  # the rest fill whole batches
MOVE = 0.25  # of the way to another query, on average. The long moves teach what lies beyond all samples
LEAST_PRIOR = 1e-6  # that the float32 of the descent can bear
FOLDS = 4


@dataclass(frozen=True)
class Condenser:
    """For the samples as exemplars under the network's shape."""

    network: PNNNetwork
    samples: Samples
    seed: int
    feedback: Feedback

    def cheapest(self) -> Condensed | None:
        """By time and lost answers together; None if the exemplars are."""
        samples = self.samples
        best, least = None, DOUBLING * np.log2(EXEMPLAR_COST * len(samples) + BAND_COST * samples.values.size)
        for count, _ in self.feedback.each(sorted({max(size, 2 * len(samples.classes)) for size in SIZES})):
            if (price := DOUBLING * np.log2(count)) < least:
                kernels = self.kernels(count)
                loss = self._drill[:UNSEEN].regret(replace(kernels, weights=kernels.weights[:, self._order]))
                if loss > DOUBLING:  # but what they miss may be just the exemplars' noise
                    loss = min(loss, max(self._held_out_loss(count), 0))
                if price + loss < least:
                    best, least = kernels, price + loss
        return best

    def kernels(self, count: int, rounds: int = STEPS) -> Condensed:
        axes = self._axes[: int(DIRECTIONS * (count / SIZES[0]) ** 0.5)]
        kernels = imitate(self._drill[UNSEEN:], axes, count, self.feedback, rounds)
        return replace(kernels, weights=kernels.weights[:, np.argsort(self._order)])

    def _held_out_loss(self, count: int) -> float:
        """The share of held-out samples that so many kernels get right less often than the exemplars."""
        lost = tried = 0
        for rest, held in self._folds:
            both = rest._shares(held.values), rest.kernels(count).densities(held.values).T
            by_exemplars, by_kernels = (int(np.sum(winners(one * self._priors) == held.labels)) for one in both)
            lost, tried = lost + by_exemplars - by_kernels, tried + len(held)
        return lost / tried if tried else np.inf

    @cached_property
    def _folds(self) -> list[tuple[Condenser, Samples]]:
        samples = self.samples
        folds = samples.holdout.first_folds(samples.labels, FOLDS, self.seed)
        rests = (np.setdiff1d(np.arange(len(samples)), fold) for fold in folds)
        return [(replace(self, samples=samples[rest]), samples[fold]) for fold, rest in zip(folds, rests) if len(rest)]

    @cached_property
    def _order(self) -> Ints:
        """Of the classes in a drill. No name decides it, as the descent would magnify the rounding of their sums."""
        count = len(self.samples.classes)
        return np.argsort(renumber(np.append(self.samples.labels, np.arange(count)))[-count:])

    @cached_property
    def _drill(self) -> Drill:
        """The scene's pixels; and the samples, as many of each class, moved toward other queries or away from them."""
        samples, context, generator = self.samples, self.network.context, np.random.default_rng(self.seed)
        scene = generator.permutation(samples.values[:0] if samples.unlabelled is None else samples.unlabelled)[
            :IN_SCENE
        ]
        chances = row_shares(1 / samples.class_sizes[samples.labels])
        near = samples.values[generator.choice(len(samples), QUERIES - len(scene), p=chances)]
        others = generator.permutation(np.vstack([near, scene]))[: len(near)]
        moved = near + (others - near) * generator.laplace(0, MOVE, (len(near), 1))
        values = generator.permutation(np.vstack([moved, scene]))
        votes = generator.random((QUERIES, len(self._order)))
        priors = self._priors[self._order] * np.exp((context.gain if context else 0) * votes)
        return Drill(values, priors, row_shares(self._shares(values)[:, self._order] * priors))

    @property
    def _priors(self) -> Floats:
        return np.maximum((self.network.context or self.network).priors, LEAST_PRIOR)

    def _shares(self, values: Floats) -> Floats:
        return exemplar_shares(self.network.in_context, values, self.samples, self.feedback.part(0, 0))

    @cached_property
    def _axes(self) -> Floats:
        """(m, m), falling: they measure unscaled values along the directions in which samples lie farthest apart."""
        points = self.network.in_sigmas(self.samples.values)
        points -= points.mean(axis=0)
        return self.network.axes_along(eigh(product(points.T, points))[1][:, ::-1])
