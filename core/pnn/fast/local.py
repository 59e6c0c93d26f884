"""Bounds near an anchor: a shortlist of kernels is evaluated, and each class's rest is enclosed.

Take a pixel at anchor + δ, with r = |δ|. Up to a factor common to all classes, the kernel of exemplar
z is its value at the anchor times exp(δ·z). So a set of exemplars sums to

    (their sum at the anchor) × exp(δ·μ) × E[exp(δ·(z - μ))],

where E averages over the set, weighted by the kernels at the anchor, and μ = E[z]. The last factor is
at least 1 (Jensen). As E[δ·(z - μ)] = 0, it equals E[exp(x) - x] with x = δ·(z - μ), and so is at most
E[exp(r s) - r s] with s = |z - μ| (Cauchy-Schwarz). That depends on r alone, and is tabulated.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import PAIRS, SERIAL_PRODUCT, TILE, Array, Floats, Ints, chunks, product
from ...feedback import Feedback
from .bounds import Space, Verdict, judge
from .cells import MOST_CELLS, Cells
from .exponentials import EXACT, ROUGH, Exponential

RUN = 128  # pixels of one cell in one matrix product
# The table's radii, as multiples of a cell's typical one. It is worked out at the knots, and
# interpolated between them, which errs upwards because log E[exp(r s)] is convex in r.
RUNGS_PER_RADIUS = 12
KNOTS = np.array([0, 0.75, 1.25, 2, 3, 5])
RUNGS = np.arange(1, KNOTS[-1] * RUNGS_PER_RADIUS + 1) / RUNGS_PER_RADIUS
INTERPOLATION = np.array([np.interp(RUNGS, KNOTS, knot) for knot in np.eye(len(KNOTS))[1:]], np.float32)
NEVER = -1e25  # the log of a kernel that is not there


def local_sums(
    space: Space,
    pixels: Array,
    rows: Ints,
    probabilities: bool,
    feedback: Feedback,
    shortlist: int,
    cell_size: int,
    worthwhile: float,
) -> Iterator[tuple[Ints, Verdict]]:
    """Verdicts on the pixels `rows`. It gives up if it settles less than the share `worthwhile`."""
    cells = Cells(space, pixels, rows, min(len(rows) // cell_size, MOST_CELLS))
    runs, owners = cells.runs(pixels, rows, RUN)
    batches = max(cells.count * len(space.exemplars) // PAIRS + 1, 2)
    tried = settled = 0
    for batch in range(batches):
        chosen = slice(batch, None, batches)  # from all over the tree, so that one batch speaks for the rest
        own = np.flatnonzero(owners % batches == batch)
        if not len(own):
            continue
        bounds = LocalBounds(
            space, cells.anchors[chosen], cells.radii[chosen], shortlist, EXACT if probabilities else ROUGH
        )
        for part in chunks(len(own), TILE // (RUN * max(space.class_count, pixels.shape[1], 6))):
            feedback.step(tried / runs.size)
            some = runs[own[part]].ravel().astype(np.int64)
            verdict = judge(
                *bounds.enclose(space.place(pixels.take(some, axis=0)), owners[own[part]] // batches), probabilities
            )
            tried, settled = tried + len(some), settled + int(np.count_nonzero(verdict.settled))
            yield some, verdict
        if settled < worthwhile * tried:
            return


class LocalBounds:
    """What the bounds need for each of several anchors, worked out once for all their pixels."""

    def __init__(self, space: Space, anchors: Floats, radii: Floats, shortlist: int, exp: Exponential) -> None:
        z = space.exemplars
        squares = (z * z).sum(axis=1)
        logs = product(anchors, z.T) + (space.log_weights - squares / 2)  # (anchors, n)
        # Everything is measured from the heaviest exemplar, whose kernel is then 1 all over the cell.
        heaviest = z[logs.argmax(axis=1)]
        logs -= logs.max(axis=1, keepdims=True)
        self.anchors, self.radii, self.exp = anchors, radii, exp
        self.shortlist = np.empty((len(anchors), 0, z.shape[1] + 1), np.float32)
        self.incidence = np.empty((len(anchors), space.class_count, 0), np.float32)
        self.bunch = 8 if shortlist >= 100 and space.class_count > 3 else 1
        if shortlist:
            threat = logs + 1.5 * radii[:, None] * _distances(heaviest, z)
            picked = np.sort(np.argpartition(-threat.astype(np.float32), shortlist - 1, axis=1)[:, :shortlist])
            kernels = self._affine(z.take(picked, axis=0) - heaviest[:, None], np.take_along_axis(logs, picked, axis=1))
            self._bunch_up(kernels, space.labels[picked], space.class_count)
            np.put_along_axis(logs, picked, NEVER, axis=1)

        log_sums, means, spread = _rest(space, logs, radii)
        present = list(space.members)
        self.rest = self._affine(np.zeros((len(anchors), space.class_count, z.shape[1])), np.array(NEVER))
        self.rest[:, present] = self._affine(means - heaviest[:, None], log_sums)
        self.spread = np.zeros((space.class_count, len(anchors), len(RUNGS) + 1), np.float32)
        self.spread[present, :, :-1] = spread.swapaxes(0, 1) * exp.scale
        self.spread[:, :, -1] = np.inf  # beyond the table nothing is known

        # Kernels that matter lie no farther from the pixel than the heaviest does, but for their weights
        # and their number. That bounds the terms of their float32 dot products, and so the rounding.
        self._rounding = space.rounding(np.float32)
        self._margin = float(np.ptp(space.log_weights) + np.log(len(z)))
        self._gaps = np.linalg.norm(heaviest - anchors, axis=1).astype(np.float32)
        self._floor = (
            2e-5 + exp.error + space.rounding(np.float64) * 4 * (np.linalg.norm(anchors, axis=1) + self._gaps) ** 2
        ).astype(np.float32)

    def enclose(self, points: Floats, owners: Ints) -> tuple[Array, Array, Array]:
        """The lower and upper class sums (K, p) and their slack, for runs of points around `owners`."""
        offsets = np.empty((len(points) + 1, len(owners), RUN), np.float32)
        np.subtract(
            points.reshape(len(points), -1, RUN),
            self.anchors[owners].T[:, :, None],
            out=offsets[:-1],
            casting="same_kind",
        )
        offsets[-1] = 1
        r = np.sqrt(np.einsum("mbp,mbp->bp", offsets[:-1], offsets[:-1]))
        rung = np.clip(
            r * (1.001 * RUNGS_PER_RADIUS / self.radii[owners, None]).astype(np.float32), 0, len(RUNGS)
        ).astype(np.int64)
        rung += owners[:, None] * self.spread.shape[2]

        runs = offsets.swapaxes(0, 1)
        lower = np.empty((len(self.spread), len(owners), RUN), np.float32)
        np.matmul(self.rest[owners], runs, out=lower.swapaxes(0, 1))
        upper = self.spread.reshape(len(lower), -1).take(rung, axis=1, mode="clip")
        upper += lower
        lower, upper = self.exp(lower), self.exp(upper)
        if self.shortlist.size:
            sums = self._shortlist_sums(runs, owners).swapaxes(0, 1)
            lower += sums
            upper += sums

        far = r + self._gaps[owners, None]
        reach = far + np.sqrt(far * far + 2 * self._margin)
        slack = self._rounding * (2 * r * reach + far * far / 2 + self._margin) + self._floor[owners, None]
        return lower.reshape(len(lower), -1), upper.reshape(len(upper), -1), slack.ravel()

    def _shortlist_sums(self, runs: Array, owners: Ints) -> Array:
        """(runs, K, RUN) for the offsets (runs, m + 1, RUN)."""
        length, width = self.shortlist.shape[1:]
        sums = np.zeros((len(runs), self.incidence.shape[1], RUN), np.float32)
        slabs = -(-length * RUN * max(width, sums.shape[1] // self.bunch, 8) // SERIAL_PRODUCT)
        for bunches in chunks(length // self.bunch, -(-length // self.bunch // slabs)):
            slab = slice(bunches.start * self.bunch, bunches.stop * self.bunch)
            for part in chunks(len(owners), TILE // (RUN * (slab.stop - slab.start))):
                kernels = self.exp(self.shortlist[owners[part], slab] @ runs[part])
                if self.bunch > 1:
                    kernels = kernels.reshape(len(kernels), -1, self.bunch, RUN).sum(axis=2)
                sums[part] += self.incidence[owners[part], :, bunches] @ kernels
        return sums

    def _bunch_up(self, kernels: Array, labels: Ints, class_count: int) -> None:
        """Lay each shortlist out in bunches of one class, which add up faster than single kernels."""
        anchor = np.arange(len(labels))[:, None]
        sizes = np.bincount((anchor * class_count + labels).ravel(), minlength=len(labels) * class_count)
        fill = (-sizes % self.bunch).reshape(len(labels), class_count)
        places = np.arange(labels.shape[1]) + (fill.cumsum(axis=1) - fill)[anchor, labels]
        bunches = places.max() // self.bunch + 1
        self.shortlist = np.zeros((len(labels), bunches * self.bunch, kernels.shape[2]), np.float32)
        self.shortlist[..., -1] = NEVER
        self.shortlist[anchor, places] = kernels
        self.incidence = np.zeros((len(labels), class_count, bunches), np.float32)
        self.incidence[anchor, labels, places // self.bunch] = 1

    def _affine(self, slopes: Floats, intercepts: Floats) -> Array:
        """Rows that turn (δ, 1) into what the exponential takes."""
        rows = np.empty((*slopes.shape[:-1], slopes.shape[-1] + 1), np.float32)
        rows[..., :-1], rows[..., -1] = slopes * self.exp.scale, intercepts * self.exp.scale + self.exp.bias
        return rows


def _rest(space: Space, logs: Floats, radii: Floats) -> tuple[Floats, Floats, Array]:
    """For each anchor and class: the log of its sum, μ, and log E[exp(r s) - r s] at the rungs."""
    members, z = list(space.members.values()), space.exemplars
    starts, sizes = [own.start for own in members], [own.stop - own.start for own in members]
    top = np.maximum.reduceat(logs, starts, axis=1)
    logs -= np.repeat(top, sizes, axis=1)
    kernels = EXACT(logs.copy())
    totals = np.add.reduceat(kernels, starts, axis=1)
    means = np.stack([product(kernels[:, own], z[own]) for own in members], axis=1) / totals[:, :, None]
    s = np.hstack([_distances(means[:, place], z[own]) for place, own in enumerate(members)]) * radii[:, None]
    mean_s = np.add.reduceat(kernels * s, starts, axis=1) / totals

    at_knots = np.stack(
        [np.add.reduceat(EXACT(s * knot + logs), starts, axis=1) / totals for knot in KNOTS[1:]], axis=-1
    )
    # An overflow becomes a finite but hopeless bound, which leaves the smaller radii usable.
    at_knots = np.where(np.isfinite(at_knots), np.log(at_knots) * (1 + 1e-5), 1e9).astype(np.float32)
    moments = at_knots @ INTERPOLATION
    spread = moments + np.log1p(-(mean_s[:, :, None] * RUNGS).astype(np.float32) * np.exp(-moments))
    return top + np.log(totals), means, spread


def _distances(points: Floats, z: Floats) -> Floats:
    """(points, n), never too small."""
    squared = product(-2 * points, z.T)
    squared += (z * z).sum(axis=1) * (1 + 1e-12)
    squared += (points * points).sum(axis=1, keepdims=True) * (1 + 1e-12)
    return np.sqrt(np.abs(squared, out=squared), out=squared)
