"""The space that the steps of the fast path work in, and the rounding of their arithmetic."""

from __future__ import annotations

import math
from copy import copy
from functools import cached_property

import numpy as np

from ....numerics import Array, Floats, product, squared_by_product
from ....numerics.rounding import kernel_rounding, rounding
from ..formula import Neurons

NEAR_LOG = -8  # of a kernel at 4 σ
PROBED = 50  # exemplars, for the crowding
FARTHEST = 10  # σ beyond the nearest exemplar, past which no kernel matters
LEAST_ERROR = 1e-5  # of a log kernel that is kept in float32


class Space:
    """The network in units of σ, centred on its exemplars, which are sorted by class."""

    def __init__(self, neurons: Neurons, offset: Floats, shape: Floats) -> None:
        """A pixel x lies at `(x - offset) × shape` among the exemplars; see `numerics.shaped`."""
        self.leeway = 0.0  # the log of how far a class sum can be below the largest, and still win
        order = np.argsort(neurons.labels, kind="stable")
        self.centre = neurons.exemplars.mean(axis=0)
        self.exemplars = neurons.exemplars[order] - self.centre
        self.labels = neurons.labels[order]
        self.class_count = neurons.class_count
        self.log_weights = np.log(neurons.weights / neurons.weights[self.labels].max())[self.labels]  # at most 0
        self._squares = (self.exemplars**2).sum(axis=1)
        self.sizes = np.bincount(self.labels, minlength=self.class_count)
        ends = self.sizes.cumsum()
        self.members = {label: slice(ends[label] - size, ends[label]) for label, size in enumerate(self.sizes) if size}
        self._offset, self._shape = offset[:, None], np.ascontiguousarray(shape.T)

    def allowing(self, priors: Floats) -> Space:
        """For pixels whose class sums are multiplied by these priors of their own, which are at most 1."""
        space = copy(self)
        space.leeway = -math.log(priors.min(initial=1) or math.ulp(0))
        return space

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

    @cached_property
    def crowding(self) -> float:
        """The share of the exemplars that lie within about 4 σ of a typical one."""
        some = self.exemplars[:: len(self.exemplars) // PROBED + 1]
        return float(np.mean(self.log_kernels(some) - self.log_weights > NEAR_LOG))

    def distances(self, points: Floats, exemplars: slice = slice(None)) -> Floats:
        """(points, n), never too small."""
        squared = squared_by_product(points, self.exemplars[exemplars], 1 + 1e-12)
        return np.sqrt(np.abs(squared, out=squared), out=squared)

    def anchor_rounding(self, anchors: Floats, gaps: Array) -> Floats:
        """The error in the log kernels that matter at anchors, which lie `gaps` from their nearest exemplars."""
        reach = np.linalg.norm(anchors, axis=1) + gaps + FARTHEST + math.sqrt(2 * self.leeway)
        error: Floats = LEAST_ERROR + kernel_rounding(anchors.shape[1], np.float64) * 4 * reach**2
        return error

    def slack(self, radius: Array, depth: Array, dtype: type, additions: int, lift: Array | float = 0.0) -> Array:
        """The rounding in the logarithm of a sum of kernels exp(q·z - |z|²/2 - |q|²/2 + lift) near the best.

        `radius` is |q|, and the best sum is exp(lift - depth). A log kernel is off by at most
        γ (|q| + |z|)²/2, and |z| ≤ |q| + |q - z|. Averaged over the kernels that make up the best sum,
        |q - z|²/2 is at most the depth plus log n. No kernel goes through more than `additions`.
        """
        reach = 2 * radius + np.sqrt(2 * (np.abs(depth + math.log(len(self.exemplars))) + self.leeway))
        gamma, adding = kernel_rounding(self.exemplars.shape[1], dtype), rounding(additions + 8, dtype)  # with exp's
        slack: Array = gamma * (reach**2 / 2 + np.abs(depth) + self.leeway + lift) + adding
        return slack
