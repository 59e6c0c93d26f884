"""Fully connected layers: signals forward, derivatives back. Samples are in columns throughout."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ...numerics import Array, Floats, Scaling, matmul
from .settings import Activation, Architecture


@dataclass(frozen=True)
class DenseLayer:
    """Each neuron gives F(Σ w·x + bias). The bias is the published threshold T with its sign changed."""

    weights: Floats  # (neurons, inputs)
    biases: Floats  # (neurons,)
    activation: int = Activation.LINEAR

    def __post_init__(self) -> None:
        if (
            self.weights.ndim != 2
            or not self.weights.size
            or self.biases.shape != self.weights.shape[:1]
            or self.activation not in list(Activation)
        ):
            raise ValueError("the weights, biases and activation of a layer do not agree")

    def fire(self, sums: Array) -> Array:
        """F of the sums, in place."""
        if self.activation == Activation.TANH:
            np.tanh(sums, out=sums)
        elif self.activation == Activation.LOGISTIC:  # by way of tanh, which cannot overflow
            sums[:] = 0.5 + 0.5 * np.tanh(0.5 * sums)
        elif self.activation == Activation.RELU:
            np.maximum(sums, 0, out=sums)
        return sums

    def slope(self, outputs: Floats) -> Array | float:
        """The derivative of F where it gave these outputs."""
        if self.activation == Activation.TANH:
            return 1 - outputs**2
        if self.activation == Activation.LOGISTIC:
            return outputs * (1 - outputs)
        return outputs > 0 if self.activation == Activation.RELU else 1.0

    def after(self, scaling: Scaling) -> DenseLayer:
        """The scaling and this layer, as one layer."""
        weights = self.weights * scaling.factor
        return DenseLayer(weights, self.biases - weights @ scaling.offset, self.activation)


DenseLayers = tuple[DenseLayer, ...]


def random_layers(inputs: int, architecture: Architecture, seed: int) -> DenseLayers:
    """The weights are small, so that no neuron starts saturated."""
    random, layers = np.random.default_rng(seed), []
    for size, activation in architecture:
        weights = random.normal(0, (inputs + size) ** -0.5, (size, inputs))
        layers.append(DenseLayer(weights, random.normal(0, 0.1, size), activation))
        inputs = size
    return tuple(layers)


def forward(layers: DenseLayers, inputs: Floats, times: Callable[[Array, Array], Array] = matmul) -> list[Floats]:
    """The inputs (m, n), and then each layer's outputs."""
    signals = [inputs]
    for layer in layers:
        sums = times(layer.weights, signals[-1])
        sums += layer.biases[:, None]
        signals.append(layer.fire(sums))
    return signals


def gradient(layers: DenseLayers, signals: list[Floats], by_output: Floats) -> Floats:
    """(weights,): the derivative of a sum over the samples, from its derivatives (outputs, n) by the outputs."""
    parts = [
        part
        for by_sum, inputs in _back(layers, signals, by_output)
        for part in (by_sum.sum(axis=1), matmul(by_sum, inputs.T).ravel())
    ]
    return np.concatenate(parts[::-1])


def jacobian(layers: DenseLayers, signals: list[Floats], by_output: Floats) -> Floats:
    """(weights, n): the same for each sample apart."""
    parts = [
        part
        for by_sum, inputs in _back(layers, signals, by_output)
        for part in (by_sum, (by_sum[:, None] * inputs).reshape(-1, inputs.shape[1]))
    ]
    return np.concatenate(parts[::-1])


def _back(layers: DenseLayers, signals: list[Floats], by_output: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Back-propagation: from the last layer to the first, the derivatives by its sums, and its inputs."""
    for depth in reversed(range(len(layers))):
        by_sum = by_output * layers[depth].slope(signals[depth + 1])
        yield by_sum, signals[depth]
        if depth:
            by_output = matmul(layers[depth].weights.T, by_sum)


def flattened(layers: DenseLayers) -> Floats:
    """All weights and biases as one vector, in the order of `gradient`."""
    return np.concatenate([np.append(layer.weights, layer.biases) for layer in layers])


def refilled(layers: DenseLayers, vector: Floats) -> DenseLayers:
    """Layers like these, with the weights and biases of `vector`."""
    filled = []
    for layer in layers:
        size, end = layer.weights.size, layer.weights.size + len(layer.biases)
        filled.append(DenseLayer(vector[:size].reshape(layer.weights.shape), vector[size:end], layer.activation))
        vector = vector[end:]
    return tuple(filled)
