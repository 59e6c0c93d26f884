"""What training minimises, and the published way down it: Levenberg–Marquardt."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ... import numerics
from ...numerics import Floats, Ints, chunks, matmul
from ...runtime import Feedback
from .criteria import Loss
from .layers import DenseLayers, flattened, forward, gradient, jacobian, refilled

BIAS_DECAY = 0.01  # of the weights' decay: enough to keep the bias of an absent class finite
SETTLED = 1e-5  # a step that lowers the objective by a smaller share ends the descent

# It sees the weights and the objective's value after each step, and may raise to end the descent.
Watch = Callable[[Floats, float], None]


@dataclass(frozen=True)
class Objective:
    """The loss on some samples plus ½ · decay · Σw², as a function of all weights in one vector."""

    start: DenseLayers
    loss: Loss
    inputs: Floats  # (m, n) scaled
    wanted: Floats  # (classes or targets, n)
    decay: float = 0.0

    def __len__(self) -> int:
        return int(self.inputs.shape[1])

    def __getitem__(self, rows: Ints) -> Objective:
        return replace(self, inputs=self.inputs.take(rows, axis=1), wanted=self.wanted.take(rows, axis=1))

    @cached_property
    def decays(self) -> Floats:
        shares = [np.repeat([1, BIAS_DECAY], [layer.weights.size, len(layer.biases)]) for layer in self.start]
        decays: Floats = self.decay * np.concatenate(shares)
        return decays

    def penalty(self, weights: Floats) -> float:
        return float(self.decays @ weights**2) / 2

    def mean_loss(self, weights: Floats) -> float:
        return self.loss(forward(refilled(self.start, weights), self.inputs)[-1], self.wanted)[0] / len(self)

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        """The value and the gradient."""
        layers = refilled(self.start, weights)
        value, slope = self.penalty(weights), self.decays * weights
        for part in chunks(len(self), 1024):  # so that the signals stay in the cache
            signals = forward(layers, self.inputs[:, part])
            loss, by_output = self.loss(signals[-1], self.wanted[:, part])
            value += loss
            slope += gradient(layers, signals, by_output)
        return value, slope

    def curvature(self, weights: Floats, feedback: Feedback) -> Floats:
        """G = Σ Jᵀ A J, with the decay's."""
        layers, total = refilled(self.start, weights), np.diag(self.decays)
        for part in chunks(len(self), 512):
            signals = forward(layers, self.inputs[:, part])
            for root in self.loss.roots(signals[-1]):
                feedback.check()
                rows = jacobian(layers, signals, root)
                total += matmul(rows, rows.T)
        return total


def levenberg_marquardt(objective: Objective, steps: int, watch: Watch, feedback: Feedback) -> None:
    """Each step solves (G + μI) Δ = −g. μ falls after a step that helps, and rises until one does."""
    weights, damping = flattened(objective.start), 0.01
    value, slope = objective(weights)
    for _ in range(steps):
        curvature, before = objective.curvature(weights, feedback), value
        while value == before:
            feedback.check()
            if damping > 1e10:
                return
            try:
                factor = numerics.cho_factor(curvature + damping * np.eye(len(weights)), check_finite=False)
            except np.linalg.LinAlgError:
                damping *= 10
                continue
            tried = weights - numerics.cho_solve(factor, slope, check_finite=False)
            tried_value, tried_slope = objective(tried)
            if tried_value < value:
                weights, value, slope, damping = tried, tried_value, tried_slope, max(damping / 10, 1e-10)
            else:
                damping *= 10
        watch(weights, value)
        if before - value < SETTLED * max(value, 1):
            return
