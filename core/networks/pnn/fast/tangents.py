"""Bounds on the class sums without a single kernel, from each class's tangent plane at an anchor.

Take a pixel at anchor + δ, with r = |δ|. Up to a factor common to all classes, the kernel of exemplar
z is its value at the anchor times exp(δ·z). So a class sums to

    (its sum at the anchor) × exp(δ·μ) × E[exp(δ·(z - μ))],

where E averages over the class, weighted by the kernels at the anchor, and μ = E[z]. The last factor is
at least 1 (Jensen). As E[δ·(z - μ)] = 0, it equals E[exp(x) - x] with x = δ·(z - μ), and so is at most
E[exp(r s) - r s] with s = |z - μ| (Cauchy-Schwarz). That depends on r alone, and is tabulated.
"""

from __future__ import annotations

import numpy as np

from ....numerics import PAIRS, TILE, Array, Floats, Ints, chunks, matmul, product
from ....numerics.exponentials import EXACT, ROUGH
from ....numerics.rounding import kernel_rounding
from ....runtime import Feedback
from .ledger import Ledger
from .partition import Partition
from .radii import RUNGS, log_sums_at_rungs, rungs
from .space import Space

RUN = 128  # pixels of one cell in one matrix product
LEAST_DEPTH = 6  # numbers held for a pixel, however few its bands and classes are


def tangent_bounds(ledger: Ledger, rows: Ints, feedback: Feedback, cell_size: int, overhead: float) -> None:
    """It gives up if it spares fewer kernels than its `overhead` for each pixel is worth."""
    space, pixels = ledger.space, ledger.pixels
    partition, count = Partition(space, pixels, rows, cell_size), len(space.exemplars)
    tried = spared = 0.0
    for anchors, radii, runs, owners in partition.batches(pixels, rows, RUN, PAIRS // count):
        tangents = Tangents(space, anchors, radii)
        for part in chunks(len(runs), TILE // (RUN * max(space.class_count, pixels.shape[1], LEAST_DEPTH))):
            feedback.step(min(tried / len(rows), 1))
            some = runs[part].ravel()
            ledger.record(some, *tangents.enclose(space.place(pixels.take(some, axis=0)), owners[part]))
        tried, spared = tried + runs.size, spared + runs.size * (count - ledger.kernels_needed(runs.ravel()))
        if spared < overhead * tried:
            return


class Tangents:
    """What the bounds need for each of several anchors, worked out once for all their pixels."""

    def __init__(self, space: Space, anchors: Floats, radii: Floats) -> None:
        logs = space.log_kernels(anchors)
        # Everything is measured from the heaviest exemplar, whose kernel is then 1 all over the cell.
        heaviest = space.exemplars[logs.argmax(axis=1)]
        log_sums, means, spread = _moments(space, logs - logs.max(axis=1, keepdims=True), radii)
        self.anchors, self.radii, present = anchors, radii, list(space.members)
        self.planes = np.zeros((len(anchors), space.class_count, anchors.shape[1] + 1), np.float32)
        self.planes[:, present, :-1] = (means - heaviest[:, None]) * ROUGH.scale
        self.planes[:, present, -1] = log_sums * ROUGH.scale + ROUGH.bias
        self.spread = np.zeros((space.class_count, len(anchors), len(RUNGS) + 1), np.float32)
        self.spread[present, :, :-1] = spread.swapaxes(0, 1) * ROUGH.scale
        self.spread[:, :, -1] = np.inf  # beyond the table nothing is known

        # Kernels that matter lie no farther from the pixel than the heaviest does, but for their weights
        # and their number. That bounds the terms of their float32 dot products, and so the rounding.
        self._rounding = kernel_rounding(anchors.shape[1])
        self._margin = float(np.ptp(space.log_weights) + np.log(len(space.exemplars))) + space.leeway
        self._gaps = np.linalg.norm(heaviest - anchors, axis=1).astype(np.float32)
        self._floor = (ROUGH.error + space.anchor_rounding(anchors, self._gaps)).astype(np.float32)

    def enclose(self, points: Floats, owners: Ints) -> tuple[Array, Array, Array]:
        """The lower and upper class sums (K, p) and their slack, for runs of points around `owners`."""
        offsets = np.empty((len(points) + 1, len(owners), RUN), np.float32)
        np.subtract(points.reshape(len(points), -1, RUN), self.anchors[owners].T[:, :, None], out=offsets[:-1])
        offsets[-1] = 1
        r = np.sqrt(np.einsum("mbp,mbp->bp", offsets[:-1], offsets[:-1]))
        lower = np.empty((len(self.spread), len(owners), RUN), np.float32)
        matmul(self.planes[owners], offsets.swapaxes(0, 1), out=lower.swapaxes(0, 1))
        upper = self.spread.reshape(len(lower), -1).take(rungs(r, self.radii, owners), axis=1, mode="clip")
        upper += lower
        lower, upper = (ROUGH(ROUGH.capped(logs.reshape(len(logs), -1))) for logs in (lower, upper))

        far = r + self._gaps[owners, None]
        reach = far + np.sqrt(far * far + 2 * self._margin)
        slack = self._rounding * (2 * r * reach + far * far / 2 + self._margin) + self._floor[owners, None]
        return lower, upper, slack.ravel()


def _moments(space: Space, logs: Floats, radii: Floats) -> tuple[Floats, Floats, Array]:
    """For each anchor and class: the log of its sum, μ, and log E[exp(r s) - r s] at the rungs."""
    members, z = list(space.members.values()), space.exemplars
    starts, sizes = [span.start for span in members], [span.stop - span.start for span in members]
    top = np.maximum.reduceat(logs, starts, axis=1)
    logs -= np.repeat(top, sizes, axis=1)
    # The bounds hold for weights that are rounded, as long as μ is their own mean.
    kernels = EXACT(logs.astype(np.float32)).astype(np.float64)
    totals = np.add.reduceat(kernels, starts, axis=1)
    means = np.stack([product(kernels[:, span], z[span]) for span in members], axis=1) / totals[:, :, None]
    s = np.hstack([space.distances(means[:, place], span) for place, span in enumerate(members)]) * radii[:, None]
    mean_s = np.add.reduceat(kernels * s, starts, axis=1) / totals
    moments = log_sums_at_rungs(logs, s, starts, EXACT) - np.log(totals).astype(np.float32)[:, :, None]
    spread = moments + np.log1p(-(mean_s[:, :, None] * RUNGS).astype(np.float32) * np.exp(-moments))
    return top + np.log(totals), means, spread
