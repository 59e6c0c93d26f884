"""What the steps of the fast path share: the space they work in, and the verdict on their bounds."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Array, Bools, Floats, product
from ..network import Layers

PROBABILITY_TOLERANCE = 8e-5  # with the rounding of the written raster, under the promised 1e-4


class Space:
    """The network in units of σ, centred on its exemplars, which are sorted by class."""

    def __init__(self, layers: Layers, offset: Floats, shape: Floats) -> None:
        """A pixel x lies at `(x - offset) × shape` among the exemplars; see `network.shaped`."""
        order = np.argsort(layers.labels, kind="stable")
        self.centre = layers.exemplars.mean(axis=0)
        self.exemplars = layers.exemplars[order] - self.centre
        self.labels = layers.labels[order]
        self.class_count = layers.class_count
        self.log_weights = np.log(layers.weights() / layers.weights()[self.labels].max())[self.labels]  # at most 0
        self._squares = (self.exemplars**2).sum(axis=1)
        present, starts, sizes = np.unique(self.labels, return_index=True, return_counts=True)
        self.members = {int(label): slice(start, start + size) for label, start, size in zip(present, starts, sizes)}
        self._offset, self._shape = offset[:, None], np.ascontiguousarray(shape.T)

    def place(self, pixels: Array) -> Floats:
        """(m, p) float64 positions of the pixels (p, m)."""
        points = np.subtract(pixels.T, self._offset, order="C")
        points = points * self._shape[:, None] if self._shape.ndim == 1 else product(self._shape, points)
        points -= self.centre[:, None]
        return points

    def direction(self, axes: Floats) -> Floats:
        """The weights (a, m) of raw pixel values that measure position along the axes (a, m)."""
        return axes * self._shape if self._shape.ndim == 1 else product(axes, self._shape)

    def log_kernels(self, points: Floats) -> Floats:
        """(points, n), with the weights."""
        logs = product(points, self.exemplars.T)
        logs += self.log_weights - self._squares / 2
        logs -= (points * points).sum(axis=1, keepdims=True) / 2
        return logs

    def distances(self, points: Floats, exemplars: slice = slice(None)) -> Floats:
        """(points, n), never too small."""
        squared = product(-2 * points, self.exemplars[exemplars].T)
        squared += self._squares[exemplars] * (1 + 1e-12)
        squared += (points * points).sum(axis=1, keepdims=True) * (1 + 1e-12)
        return np.sqrt(np.abs(squared, out=squared), out=squared)

    def anchor_rounding(self, anchors: Floats, gaps: Array) -> Floats:
        """The error in the log kernels that matter at anchors, which lie `gaps` from their nearest exemplars."""
        error: Floats = 1e-5 + self.rounding(np.float64) * 4 * (np.linalg.norm(anchors, axis=1) + gaps + 10) ** 2
        return error

    def slack(self, radius: Array, depth: Array, dtype: type, additions: int, lift: Array | float = 0.0) -> Array:
        """The rounding in the logarithm of a sum of kernels exp(q·z - |z|²/2 - |q|²/2 + lift) near the best.

        `radius` is |q|, and the best sum is exp(lift - depth). A log kernel is off by at most
        γ (|q| + |z|)²/2, and |z| ≤ |q| + |q - z|. Averaged over the kernels that make up the best sum,
        |q - z|²/2 is at most the depth plus log n. No kernel goes through more than `additions`.
        """
        reach = 2 * radius + np.sqrt(2 * np.abs(depth + math.log(len(self.exemplars))))
        adding = (additions + 8) * float(np.finfo(dtype).eps) / 2  # and the exponential's own
        slack: Array = self.rounding(dtype) * (reach**2 / 2 + np.abs(depth) + lift) + adding
        return slack

    def rounding(self, dtype: type) -> float:
        """The worst relative error of one log kernel's dot product (Higham's γ), inputs included."""
        return float((self.exemplars.shape[1] + 4) * np.finfo(dtype).eps / 2)


@dataclass(frozen=True)
class Verdict:
    settled: Bools  # (p,) the other two hold only here
    labels: Array  # (p,)
    probabilities: Array | None  # (K, p)


def judge(lower: Array, upper: Array, slack: Array, probabilities: bool, rest: Array | float = np.inf) -> Verdict:
    """Given (K, p) bounds on the class sums, good to a factor of exp(±slack), say what is certain.

    `rest`, if it is known, is the most that the lower sums lack between them.
    """
    best = lower.max(axis=0)
    give = np.exp(2 * slack)
    # The exponentials saturate near 1e35 and 1e-35, so sums that may be near these ends prove nothing.
    contenders = upper >= np.clip(best, 0, 1e30) / give
    settled = (contenders.sum(axis=0, dtype=np.uint16) == 1) & (best > 1e-20) & (slack < 10)
    labels = (contenders * np.arange(len(lower), dtype=np.uint16)[:, None]).max(axis=0)
    if not probabilities:
        return Verdict(settled, labels, None)
    # No share is off by more than all the rivals can amount to.
    rivals = np.where(contenders, 0, upper).sum(axis=0) / np.clip(best, 0, 1e30) * give
    # Nor by more than the rest's share of the total, and what the slack adds: less than
    # (give - 1) p (1 - p), which is greatest for the best class or for p = 1/2.
    total = lower.sum(axis=0)
    top = np.maximum(best / total, 0.5)
    doubt = rest / total * give + (give - 1) * (top * (1 - top) + 1e-7)
    return Verdict(settled & (np.fmin(rivals, doubt) < PROBABILITY_TOLERANCE), labels, lower / total)
