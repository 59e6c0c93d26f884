"""The leave-one-out likelihood and its gradient, which the shape of the kernel is learned from."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from ... import numerics
from ...data import Holdout
from ...numerics import Array, Floats, Ints
from ...validation.leave_one_out import LeaveOneOut
from .formula import Neurons

# Added to each probability before the logarithm: a wrong label, or a polygon unlike the rest of
# its class, then costs a bounded amount and cannot dictate the shape.
FLOOR = 0.05
LEAST_LOG = -40
USUAL_POWER, MOST_POWER = 3, 8  # of 3, for the sharpness


class Likelihood:
    """The loss of classifying the exemplars `queries` by the exemplars `references`.

    It only steers the search, so it is worked out in float32 on subsamples.
    """

    def __init__(self, neurons: Neurons, holdout: Holdout, queries: Ints, references: Ints) -> None:
        labels = neurons.labels
        allowed = ~holdout[queries].between(holdout[references])
        same = (labels[queries, None] == labels[references]) & allowed
        self.kept = same.any(axis=1)  # the other queries have nobody of their class to be found by
        self.queries, allowed = queries[self.kept], allowed[self.kept]
        self.same = same[self.kept].astype(np.float32)

        # Both subsamples are weighted back to the priors.
        sizes = neurons.incidence.sum(axis=0)
        priors = sizes if neurons.priors is None else neurons.priors
        self._left_out = LeaveOneOut(~allowed, labels[references], neurons.incidence[references], priors)
        with np.errstate(divide="ignore"):
            self.log_weights = np.log(self._left_out.weights).astype(np.float32).take(labels[references], axis=1)
        truth = labels[self.queries]
        shares = priors[truth] / np.bincount(truth)[truth]
        self.shares = (shares / shares.sum()).astype(np.float32)
        # How many independent observations the evidence is worth (Kish's effective sample size).
        self.evidence = 1 / max((np.bincount(holdout.groups[self.queries], self.shares) ** 2).sum(), 1e-9)

    def loss(self, log_kernels: Array) -> float:
        """For the (queries, references) log kernels, which are overwritten."""
        return self._forward(log_kernels)[0]

    def loss_and_slopes(self, log_kernels: Array) -> tuple[float, Array]:
        """Also the derivative of the loss by each log kernel."""
        loss, kernels, total, right = self._forward(log_kernels)
        kernels *= right[:, None] - self.same
        kernels *= (self.shares / total / (right + FLOOR))[:, None]
        return loss, kernels

    def _forward(self, log_kernels: Array) -> tuple[float, Array, Array, Array]:
        log_kernels += self.log_weights
        kernels = self._left_out.kernels(log_kernels, LEAST_LOG)
        total = kernels.sum(axis=1)
        right = np.einsum("qr,qr->q", kernels, self.same) / total
        return -float(self.shares @ np.log(right + FLOOR)), kernels, total, right

    def best_sharpness(self, log_kernels: Array) -> float:
        """The best factor, roughly, for the log kernels of points that have a radius of 1."""

        @cache
        def loss(power: int) -> float:
            return self.loss(log_kernels * np.float32(3**power)) + self.caution * power * math.log(3)

        power = USUAL_POWER
        for step in (1, -1):  # downhill from there
            while 0 <= power + step <= MOST_POWER and loss(power + step) < loss(power):
                power += step
        return float(3**power)

    @property
    def caution(self) -> float:
        """The price of sharper kernels. Without it, classes that separate drive σ to 0."""
        return 0.5 / len(self.queries)

    def descend(
        self, objective: Callable[[Floats], tuple[float, Floats]], count: int, pull: float, reach: float
    ) -> Floats:
        """The `count` log factors that minimise the objective, pulled together unless the evidence says otherwise."""

        def penalised(logs: Floats) -> tuple[float, Floats]:
            loss, gradient = objective(logs)
            apart, strength = logs - logs.mean(), pull / self.evidence
            penalised_loss = loss + strength * float(apart @ apart) / 2 + self.caution * float(logs.mean())
            return penalised_loss, gradient + strength * apart + self.caution / count

        options = {"maxiter": 25, "ftol": 1e-4}
        start, bounds = np.zeros(count), [(-2 * reach, reach)] * count
        best = numerics.minimize(penalised, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
        return np.asarray(best.x)
