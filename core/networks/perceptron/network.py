"""The trained perceptron."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ...model import BOUNDS, LOGARITHM, SCALING, Bounds, Logarithm, Network, Prediction, Record, winners
from ...numerics import TILE, Array, Bools, Floats, Scaling, chunks, product
from ...numerics.rounding import clear_winners, rounding
from ...runtime import Feedback
from .criteria import softmax
from .layers import DenseLayer, forward


@dataclass(frozen=True)
class PerceptronNetwork(Network):
    """With `names`, its outputs are these numbers. Without, one output tells two classes apart and K outputs K."""

    scaling: Scaling
    layers: tuple[DenseLayer, ...]
    names: tuple[str, ...] = ()
    # For two classes: the second from a probability of `accept` on, the first below `reject`, a refusal between.
    reject: float = 0.5
    accept: float = 0.5
    bounds: Bounds = field(default_factory=Bounds)
    logarithm: Logarithm | None = None  # if its outputs are logarithms

    def __post_init__(self) -> None:
        sizes = [len(self.scaling.offset), *(len(layer.biases) for layer in self.layers)]
        if not (
            self.layers
            and [layer.weights.shape[1] for layer in self.layers] == sizes[:-1]
            and len(self.names) in (0, sizes[-1])
            and len(self.bounds) in (0, len(self.names))
            and (self.logarithm is None or 0 < len(self.logarithm.shift) == len(self.bounds))
            and 0 <= self.reject <= self.accept <= 1
        ):
            raise ValueError("the parts of the perceptron do not agree")

    @property
    def value_names(self) -> tuple[str, ...]:
        return (*self.names, "extrapolated") if len(self.bounds) else self.names

    def predict(self, values: Floats) -> Prediction:
        sums = forward(self.layers, self.scaling(values).T, product)[-1]  # a map's workers call this too
        if self.names:
            return self._numbers(sums)
        p = softmax(sums).T
        return self._banded(p[:, 1], p) if len(sums) == 1 else Prediction(winners(p), p)

    def _numbers(self, sums: Array) -> Prediction:
        answers = self.logarithm.undo(sums) if self.logarithm else sums
        return Prediction(values=(np.vstack(self.bounds.keep(answers)) if len(self.bounds) else answers).T)

    def _banded(self, second: Array, probabilities: Array) -> Prediction:
        accepted = second >= self.accept
        return Prediction(accepted.astype(np.int64), probabilities).refusing(~accepted & (second >= self.reject))

    def predict_pixels(self, pixels: Array, probabilities: bool, feedback: Feedback) -> Prediction:
        widest = max(max(layer.weights.shape) for layer in self.layers)
        parts = chunks(len(pixels), max(2 * TILE // widest, 256))
        return Prediction.join([self._quickly(pixels[part], probabilities) for part, _ in feedback.each(parts)])

    def _quickly(self, pixels: Array, probabilities: bool) -> Prediction:
        """In float32. Pixels whose class its rounding could have changed are answered again by `predict`."""
        with np.errstate(all="ignore"):
            sums, error = self._rounded_sums(pixels)
        if not error < 1:  # values far beyond all samples
            return self.predict(pixels.astype(np.float64))
        if self.names:
            return self._numbers(sums)
        labels, doubtful = self._rounded_labels(sums, error)
        if doubtful.any():
            labels[doubtful] = self.predict(pixels[doubtful].astype(np.float64)).labels
        return Prediction(labels, softmax(sums).T if probabilities else None)

    def _rounded_sums(self, pixels: Array) -> tuple[Array, float]:
        """The outputs (outputs, p), and a bound on their error.

        No activation is steeper than 1, so none enlarges an error. Eight more operations than a neuron has inputs
        cover scaling, weights and activation, and twice their rounding covers the errors of errors.
        """
        offset, factor = self.scaling.offset.astype(np.float32), self.scaling.factor
        rounded: Array = np.subtract(pixels.T, offset[:, None], out=np.empty(pixels.shape[::-1], np.float32))
        rounded *= factor.astype(np.float32)[:, None]
        # What rounding took from the offsets goes into the first layer's biases.
        first = self.layers[0].after(Scaling((self.scaling.offset - offset) * factor, np.ones(len(factor))))
        error = np.zeros(len(rounded))
        for layer in (first, *self.layers[1:]):
            sizes = np.maximum(rounded.max(axis=1, initial=1), -rounded.min(axis=1, initial=0))
            gamma = 2 * rounding(len(sizes) + 8)
            error = np.abs(layer.weights) @ (error + gamma * sizes) + gamma * (np.abs(layer.biases) + 1)
            rounded = product(layer.weights.astype(np.float32), rounded)
            rounded += layer.biases.astype(np.float32)[:, None]
            layer.fire(rounded)
        return rounded, float(error.max())

    def _rounded_labels(self, sums: Array, error: float) -> tuple[Array, Bools]:
        if len(sums) == 1:
            p = softmax(sums)
            doubtful = (np.abs(p[1] - self.accept) <= error) | (np.abs(p[1] - self.reject) <= error)
            return np.asarray(self._banded(p[1], p.T).labels), doubtful
        labels, clear = clear_winners(sums, error)
        return labels, ~clear


LAYER = Record(DenseLayer, weights=Floats, biases=Floats, activation=int)
SCHEMA = Record(
    PerceptronNetwork,
    scaling=SCALING,
    layers=[LAYER],
    names=[str],
    reject=float,
    accept=float,
    bounds=BOUNDS,
    logarithm=LOGARITHM,
)
