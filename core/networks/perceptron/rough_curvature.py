"""A guess at the objective's curvature that is quick to divide by."""

from __future__ import annotations

import numpy as np

from ...numerics import Floats, matmul
from .descent import Objective
from .layers import forward

DAMPING = 1e-3  # for each sample; it keeps the guess invertible without decay
WIDEST = 256  # inputs or neurons of a layer. Beyond, dividing would cost more than the steps that it saves


class RoughCurvature:
    """At the start, and for each layer apart: the mean curvature by its sums ⊗ the moments of its inputs.

    For one linear layer under the squared error, this is the curvature itself but for the damping.
    """

    def __init__(self, objective: Objective) -> None:
        self._count = len(objective)
        wide = max(max(layer.weights.shape) for layer in objective.start) > WIDEST
        self._inverses = [] if wide else _inverse_factors(objective)

    def divide(self, vector: Floats) -> Floats:
        """`vector` is in the order of `flattened`."""
        quotient, start = vector / self._count, 0
        for left, right in self._inverses:
            end = start + len(left) * len(right)
            weights, biases = quotient[start : end - len(left)].reshape(len(left), -1), quotient[end - len(left) : end]
            both = matmul(matmul(left, np.concatenate([weights, biases[:, None]], axis=1)), right)
            weights[:], biases[:], start = both[:, :-1], both[:, -1], end
        return quotient


def _inverse_factors(objective: Objective) -> list[tuple[Floats, Floats]]:
    """For each layer, (neurons, neurons) and (inputs + 1, inputs + 1)."""
    count, signals = len(objective), forward(objective.start, objective.inputs)
    damping = np.sqrt(objective.decay / count + DAMPING)  # of each factor

    def moments(rows: Floats) -> Floats:
        return matmul(rows, rows.T) / count

    def inverse(factor: Floats) -> Floats:
        return np.linalg.inv(factor + damping * np.eye(len(factor)))

    by_outputs, inverses = np.eye(len(signals[-1])), []
    for layer, inputs, outputs in reversed(list(zip(objective.start, signals, signals[1:]))):
        by_sums = by_outputs * moments(layer.slope(outputs) * np.ones_like(outputs))
        by_outputs = matmul(layer.weights.T, matmul(by_sums, layer.weights))
        inverses.append((inverse(by_sums), inverse(moments(np.vstack([inputs, np.ones(count)])))))
    return inverses[::-1]
