"""Kernels added up ring by ring around an anchor, until those farther out cannot change the answer.

Take a pixel at anchor + δ, with r = |δ|, and any point μ. The kernel of exemplar z is its value at the
anchor times exp(δ·(μ - anchor) - r²/2) times exp(δ·(z - μ)). The last factor is at most exp(r |z - μ|)
(Cauchy-Schwarz). So the sum of all rings that are still to come is bounded by a table over r.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ....numerics import CACHED_PIXELS, PAIRS, SERIAL_PRODUCT, TILE, Array, Floats, Ints, chunks, matmul
from ....numerics.exponentials import MOST_LIFT, ROUGH, Exponential
from ....runtime import Feedback
from .ledger import Ledger
from .partition import Partition, in_runs
from .radii import RUNGS, log_sums_at_rungs, rungs
from .space import Space

RUN = 64  # pixels of one cell in one matrix product
BUNCH = 8
NEVER = -1e25  # the log of a kernel that is not there
BATCH_PIXELS = 2**16
REST_ROOM = np.float32(1.01)  # for the rounding of the bound on the later rings
LEAST_BUNCH_WORK = 128  # multiplications counted for a bunch and a pixel, so that slabs stay small with few bands
OUTER_PIXEL = 1.5  # the distance from its anchor, in its cell's radii, of the pixel that orders the rings
ORDER_STEPS = 16  # to a unit of log kernel, within which the order does not matter
# Costs, in kernels of the full sums: of one in a ring, of setting it up for a cell's run, and the least for all rings.
RING_KERNEL, RING_SETUP, FEWEST_OVERHEADS = 1.25, 3, 4
LAST_RING = 1.5  # once this many times the kernels so far exceed the full sums, these come next
IDLE_RING = 0.8  # the share of its pixels that too small a first ring leaves unsettled


def ring_sums(
    ledger: Ledger, rows: Ints, feedback: Feedback, cell_size: int, ends: list[int], exp: Exponential, overhead: float
) -> None:
    """`ends` count the exemplars up to each ring, never all. `overhead` is in kernels for each pixel.

    It gives up if it costs more than the full sums of the pixels that it settles.
    """
    space, pixels, full = ledger.space, ledger.pixels, ledger.kernels_needed(rows)
    if FEWEST_OVERHEADS * overhead > full:
        return
    partition = Partition(space, pixels, rows, cell_size)
    most, tried, gain = min(PAIRS // len(space.exemplars), BATCH_PIXELS // cell_size), 0, 0.0
    for anchors, radii, runs, owners in partition.batches(pixels, rows, RUN, most):
        rings, batch = Rings(space, anchors, radii, ends, exp), runs.ravel()
        rings.take(space.place(pixels.take(batch, axis=0)), owners)
        places = np.arange(runs.size).reshape(runs.shape)
        for ring, (start, end) in enumerate(zip([0, *rings.ends], rings.ends)):
            feedback.step(min(tried / len(rows), 1))
            unsettled = np.zeros(runs.size, bool)
            for some, *bounds in rings.add(ring, places, owners):
                unsettled[some] = ~ledger.record(batch[some], *bounds)
            gain -= places.size * (RING_KERNEL * (end - start) + overhead / 2)
            if end == ends[0] < ends[-1] and unsettled.mean() > IDLE_RING:
                ends = ends[1:]  # for later batches: too small a first ring only adds a round
            # The next ring is as long as all before it. For a few pixels of a cell, the full sums cost less.
            fewest = int(RING_SETUP * RUN * end / full) + 1
            places, owners = in_runs(np.flatnonzero(unsettled), rings.owners, RUN, fewest)
            if not len(owners) or LAST_RING * end > full:
                break
        tried, gain = tried + runs.size, gain + runs.size * (full - ledger.kernels_needed(batch) - overhead / 2)
        if gain < 0:
            return


class Rings:
    """The exemplars in their order around each of several anchors, and the pixels of these anchors' cells."""

    def __init__(self, space: Space, anchors: Floats, radii: Floats, ends: list[int], exp: Exponential) -> None:
        self.space, self.anchors, self.radii, self.ends, self.exp = space, anchors, radii, ends, exp
        logs = space.log_kernels(anchors)
        self.centres, top = space.exemplars[logs.argmax(axis=1)], logs.max(axis=1)
        # Far from all exemplars the kernels are lifted, so that they do not vanish.
        self.lift = np.minimum(-top, MOST_LIFT)
        self.top = top + self.lift
        logs -= top[:, None]
        slopes = space.distances(self.centres) * radii[:, None]
        self.order = _falling(logs + OUTER_PIXEL * slopes)  # innermost are those that can matter most
        flat = self.order + np.arange(len(anchors))[:, None] * logs.shape[1]
        later = log_sums_at_rungs(logs.take(flat), slopes.take(flat), ends, ROUGH).swapaxes(0, 1)
        self.rest = np.full((len(ends), len(anchors), len(RUNGS) + 1), np.inf, np.float32)
        self.rest[:, :, :-1] = np.logaddexp.accumulate(later[::-1])[::-1]
        floor = exp.error + space.anchor_rounding(anchors, np.sqrt(2 * np.abs(top)))
        self.logs, self.floor = logs, floor[:, None].astype(np.float32)

    def take(self, points: Floats, owners: Ints) -> None:
        """Runs of points (m, p) around `owners`."""
        offsets = points.reshape(len(points), -1, RUN) - self.anchors[owners].T[:, :, None]
        squares = np.einsum("mbp,mbp->bp", offsets, offsets)
        self.queries = np.empty((squares.size, len(points) + 2), np.float32)
        self.queries[:, :-2] = offsets.reshape(len(points), -1).T
        self.queries[:, -2], self.queries[:, -1] = 1, squares.ravel() / -2
        common = np.einsum("mbp,bm->bp", offsets, (self.centres - self.anchors)[owners]) - squares / 2
        self.common = (common + self.top[owners, None]).astype(np.float32).ravel()
        self.r = np.sqrt(squares.astype(np.float32))
        self.rungs = rungs(self.r, self.radii, owners).ravel()
        self.owners = np.repeat(owners, RUN)
        self.sums = np.zeros((self.space.class_count, squares.size), np.float32)

    def add(self, ring: int, places: Ints, owners: Ints) -> Iterator[tuple[Array, ...]]:
        """Add a ring's kernels to the runs of points `places`. It yields points with the bounds on their sums."""
        cells, member = np.unique(owners, return_inverse=True)
        exemplars, incidence = self._ring(ring, cells)
        additions = BUNCH + self.ends[ring] // BUNCH + 2 * (ring + 1)
        for part in chunks(len(places), CACHED_PIXELS // RUN):
            some, lift = places[part].ravel(), self.lift[owners[part], None].astype(np.float32)
            sums = _class_sums(exemplars, incidence, member[part], self.queries.take(some, axis=0), self.exp)
            if ring:
                sums += self.sums.take(some, axis=1)
            for kept, added in zip(self.sums, sums):  # faster than all rows at once
                kept[some] = added
            rest = np.exp(self.rest[ring].take(self.rungs.take(some)) + self.common.take(some)) * REST_ROOM
            depth = lift - np.log(sums.max(axis=0)).reshape(-1, RUN)
            slack = self.space.slack(self.r.take(places[part]), depth, np.float32, additions, lift)
            slack += self.floor[owners[part]]
            yield some, sums, sums + rest, slack.ravel(), rest

    def _ring(self, ring: int, cells: Ints) -> tuple[Array, Array]:
        """For each cell: rows (BUNCH, b, m + 2) that turn (δ, 1, -r²/2) into log kernels, and their classes (K, b).

        They lie in b bunches of one class each, which add up faster than single kernels.
        """
        space, exp, cell = self.space, self.exp, np.arange(len(cells))[:, None]
        members = np.sort(self.order[cells, ([0, *self.ends])[ring] : self.ends[ring]])
        rows = np.empty((*members.shape, self.anchors.shape[1] + 2), np.float32)
        rows[..., :-2] = space.exemplars.take(members, axis=0) - self.anchors[cells, None]
        rows[..., -2] = self.logs[cells[:, None], members] + self.top[cells, None] + exp.bias / exp.scale
        rows[..., -1] = 1

        labels = space.labels[members]
        sizes = np.bincount((cell * space.class_count + labels).ravel(), minlength=len(cells) * space.class_count)
        fill = (-sizes % BUNCH).reshape(len(cells), -1)
        bunch, place = np.divmod(np.arange(labels.shape[1]) + (fill.cumsum(axis=1) - fill)[cell, labels], BUNCH)
        exemplars = np.zeros((len(cells), BUNCH, bunch.max() + 1, rows.shape[2]), np.float32)
        exemplars[..., -2] = NEVER
        exemplars[cell, place, bunch] = rows * np.float32(exp.scale)
        incidence = np.zeros((len(cells), space.class_count, exemplars.shape[2]), np.float32)
        incidence[cell, labels, bunch] = 1
        return exemplars, incidence


def _class_sums(exemplars: Array, incidence: Array, cells: Ints, queries: Array, exp: Exponential) -> Array:
    """(K, p) for runs of queries (p, m + 2) in `cells`."""
    runs = queries.reshape(len(cells), RUN, -1).swapaxes(1, 2)
    (classes, bunches), depth = incidence.shape[1:], runs.shape[1]
    sums = np.zeros((len(cells), classes, RUN), np.float32)
    slabs = -(-bunches // max(SERIAL_PRODUCT // (RUN * max(BUNCH * depth, classes, LEAST_BUNCH_WORK)), 1))
    for slab in chunks(bunches, -(-bunches // slabs)):
        rows = exemplars[:, :, slab].reshape(len(exemplars), -1, depth)
        for part in chunks(len(cells), TILE // (RUN * rows.shape[1])):
            kernels = exp(matmul(rows[cells[part]], runs[part]))
            bunched = kernels.reshape(len(kernels), BUNCH, -1).sum(axis=1)
            sums[part] += matmul(incidence[cells[part], :, slab], bunched.reshape(len(kernels), -1, RUN))
    return sums.swapaxes(0, 1).reshape(classes, -1)


def _falling(values: Floats) -> Ints:
    """An argsort of each row, near enough and several times faster: value and place share 32 bits."""
    bits = values.shape[1].bit_length()
    steps = (values.max(axis=1, keepdims=True) - values) * ORDER_STEPS
    keys = np.clip(steps, 0, 2 ** (32 - bits) - 1).astype(np.uint32)
    keys <<= np.uint32(bits)
    keys |= np.arange(values.shape[1], dtype=np.uint32)
    keys.sort(axis=1)
    return np.asarray(keys & np.uint32(2**bits - 1), np.int64)
