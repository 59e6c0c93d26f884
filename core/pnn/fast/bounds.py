"""What the steps of the fast path share: the space they work in, and the verdict on their bounds."""

from __future__ import annotations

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
        self.log_weights = np.log(layers.weights())[self.labels]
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

    def rounding(self, dtype: type) -> float:
        """The worst relative error of one log kernel's dot product (Higham's γ), inputs included."""
        return float((self.exemplars.shape[1] + 4) * np.finfo(dtype).eps / 2)


@dataclass(frozen=True)
class Verdict:
    settled: Bools  # (p,) the other two hold only here
    labels: Array  # (p,)
    probabilities: Array | None  # (K, p)


def judge(lower: Array, upper: Array, slack: Array, probabilities: bool) -> Verdict:
    """Given (K, p) bounds on the class sums, good to a factor of exp(±slack), say what is certain."""
    best = lower.max(axis=0)
    give = np.exp(2 * slack)
    # The exponentials saturate near 1e35 and 1e-35, so sums near these ends prove nothing.
    contenders = upper >= np.clip(best, 0, 1e30) / give
    settled = (contenders.sum(axis=0, dtype=np.uint16) == 1) & (best > 1e-20)
    labels = (contenders * np.arange(len(lower), dtype=np.uint16)[:, None]).max(axis=0)
    if not probabilities:
        return Verdict(settled, labels, None)
    # The gaps can move a share by their own share of the total; the slack, by less than
    # (give - 1) p (1 - p), which is greatest for the best class or for p = 1/2.
    total = lower.sum(axis=0)
    top = np.maximum(best / total, 0.5)
    doubt = (upper - lower).sum(axis=0) / total * give + (give - 1) * (top * (1 - top) + 1e-7)
    return Verdict(settled & (doubt < PROBABILITY_TOLERANCE), labels, lower / total)
