"""The leave-one-out likelihood and its gradient, which the shape of the kernel is learned from."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from ..arrays import Array, Floats, Ints, product
from ..holdout import Holdout
from .network import Layers

# Added to each probability before the logarithm: a wrong label, or a polygon unlike the rest of
# its class, then costs a bounded amount and cannot dictate the shape.
FLOOR = 0.05


class Likelihood:
    """The loss of classifying the exemplars `queries` by the exemplars `references`.

    It only steers the search, so it is worked out in float32 on subsamples.
    """

    def __init__(self, layers: Layers, holdout: Holdout, queries: Ints, references: Ints) -> None:
        labels = layers.labels
        allowed = ~holdout[queries].between(holdout[references])
        same = (labels[queries, None] == labels[references]) & allowed
        self.kept = same.any(axis=1)  # the other queries have nobody of their class to be found by
        self.queries, allowed = queries[self.kept], allowed[self.kept]
        self.same = same[self.kept].astype(np.float32)

        # Both subsamples are weighted back to the priors.
        sizes = layers.incidence.sum(axis=0)
        priors = sizes if layers.priors is None else layers.priors
        left = np.maximum(product(allowed.astype(np.float64), layers.incidence[references]), 1)
        self.log_weights = np.where(allowed, np.log((priors / left)[:, labels[references]]), -np.inf).astype(np.float32)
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
        log_kernels -= log_kernels.max(axis=1, keepdims=True)
        kernels = np.exp(np.clip(log_kernels, -40, 0, out=log_kernels), out=log_kernels)
        total = kernels.sum(axis=1)
        right = np.einsum("qr,qr->q", kernels, self.same) / total
        return -float(self.shares @ np.log(right + FLOOR)), kernels, total, right

    def best_sharpness(self, log_kernels: Array) -> float:
        """The best factor, roughly, for the log kernels of points that have a radius of 1."""
        factors = np.geomspace(1, 3**8, 9)
        losses = [self.loss(log_kernels * np.float32(factor)) + self.caution * np.log(factor) for factor in factors]
        return float(factors[np.argmin(losses)])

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
            return (
                loss + strength * (apart @ apart) / 2 + self.caution * logs.mean(),
                gradient + strength * apart + self.caution / count,
            )

        options = {"maxiter": 25, "ftol": 1e-4}
        bounds = [(-2 * reach, reach)] * count
        logs: Floats = minimize(
            penalised, np.zeros(count), jac=True, method="L-BFGS-B", bounds=bounds, options=options
        ).x
        return logs


def log_kernels(queries: Array, references: Array) -> Array:
    """(q, r) float32 log kernels at σ = 1, without the term that is common to a row."""
    result = product(queries.astype(np.float32), references.astype(np.float32).T)
    result -= (0.5 * (references**2).sum(axis=1)).astype(np.float32)
    return result
