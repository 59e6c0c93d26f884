"""Pixels sorted into cells of similar spectra. A poor sorting costs time, never correctness."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ....numerics import CACHED_PIXELS, Array, Floats, Ints, chunks, product
from .space import Space

MOST_PIXELS, MOST_CELLS = 2**21, 2**11  # together they fill 32 bits
BINS = 256
PILOTS_PER_CELL = 16
AXES, AXIS_PILOTS, AXIS_ROUNDS = 6, 1024, 6  # the axes that are cut, and the pixels and iterations that find them
MOST_WAYS = 3  # into which a level cuts a cell
LEAST_RADIUS = 1e-3  # in σ, for a cell of equal pixels
TRIAL_CELLS, TRIAL_BATCHES = 20, 12  # the first batch, which shows whether a step pays, is this many cells or 1/12


class Partition:
    """A tree grown on a sample of the pixels: each level cuts every cell at quantiles of one axis.

    Positions along an axis are binned, so that going down a level is one look-up in a table.
    """

    def __init__(self, space: Space, pixels: Array, rows: Ints, size: int) -> None:
        """Cells of about `size` of the pixels `rows`."""
        count = min(max(len(rows) // size, 1), MOST_CELLS)
        pilots = pixels.take(rows[np.random.default_rng(0).integers(len(rows), size=count * PILOTS_PER_CELL)], axis=0)
        points = space.place(pilots)
        axes = _principal_axes(points)
        positions = product(axes, points)
        low, high = np.sort(positions[:, :AXIS_PILOTS])[:, [1, -2]].T
        per_bin = np.maximum(high - low, 1e-9) / BINS
        self._weights = (space.direction(axes) / per_bin[:, None]).astype(np.float32)
        raw = product(self._weights, pilots.astype(np.float32).T)
        misses = (positions - low[:, None]) / per_bin[:, None] - raw
        self._shift = misses.mean(axis=1, keepdims=True).astype(np.float32)

        bins, cell = self._bins(pilots), np.zeros(len(pilots), np.int64)
        self._levels: list[tuple[int, Ints]] = []
        self.count = 1
        while self.count * 2 <= count:
            ways = min(count // self.count, MOST_WAYS)
            axis = int(np.abs(positions - _means(positions, cell, self.count)[:, cell]).sum(axis=1).argmax())
            places = cell * BINS + bins[axis]
            counts = np.bincount(places, minlength=self.count * BINS).reshape(-1, BINS)
            below = (counts.cumsum(axis=1) - counts / 2) / (counts.sum(axis=1, keepdims=True) + 1e-9)
            children = (np.arange(self.count)[:, None] * ways + (below * ways).astype(np.int64)).ravel()
            self._levels.append((axis, children * BINS))
            cell, self.count = children[places], self.count * ways

        self.anchors: Floats = _means(points, cell, self.count).T  # (cells, m)
        distances = np.sqrt(((points - self.anchors.T[:, cell]) ** 2).sum(axis=0, keepdims=True))
        self.radii: Floats = np.maximum(_means(distances, cell, self.count)[0], LEAST_RADIUS)  # typical, not largest

    def batches(self, pixels: Array, rows: Ints, length: int, most: int) -> Iterator[tuple[Floats, Floats, Ints, Ints]]:
        """At most so many cells at a time: their anchors and radii, their rows `in_runs`, and each run's cell.

        Each batch comes from all over the tree, so that the first speaks for the rest.
        """
        runs, owners = _fill_up(*self._sort(pixels, rows), length)
        count = max(-(-self.count // max(most, 1)), min(self.count // TRIAL_CELLS, TRIAL_BATCHES), 2)
        for batch in range(count):
            chosen, cells = np.flatnonzero(owners % count == batch), slice(batch, None, count)
            if len(chosen):
                yield self.anchors[cells], self.radii[cells], runs[chosen].astype(np.int64), owners[chosen] // count

    def _sort(self, pixels: Array, rows: Ints) -> tuple[Array, Ints]:
        """The rows by cell, and the size of each cell."""
        keys = np.empty(len(rows), np.uint32)
        for part in chunks(len(rows), CACHED_PIXELS):
            chosen = pixels[part] if len(rows) == len(pixels) else pixels.take(rows[part], axis=0)
            bins, place = self._bins(chosen), np.zeros(len(chosen), np.int64)
            for axis, children in self._levels:
                place += bins[axis]
                place = children.take(place)
            keys[part] = place * (MOST_PIXELS // BINS) + rows[part]
        # Sorting (cell, row) as one number is several times faster than an argsort of the cells.
        keys.sort()
        starts = np.searchsorted(keys, np.arange(self.count, dtype=np.uint32) * np.uint32(MOST_PIXELS))
        sizes = np.diff(starts, append=len(keys))
        keys &= np.uint32(MOST_PIXELS - 1)
        return keys, sizes

    def _bins(self, pixels: Array) -> Array:
        positions = product(self._weights, pixels.astype(np.float32, copy=False).T)
        positions += self._shift
        return np.clip(positions, 0, BINS - 1, out=positions).astype(np.uint8)


def in_runs(items: Ints, cells: Ints, length: int, fewest: int) -> tuple[Ints, Ints]:
    """The items in runs (r, length) of one cell each, and each run's cell, without the cells of too few items.

    `cells[items]` must rise.
    """
    sizes = np.bincount(cells[items])
    return _fill_up(items[np.repeat(sizes >= fewest, sizes)], sizes * (sizes >= fewest), length)


def _fill_up(items: Array, sizes: Ints, length: int) -> tuple[Array, Ints]:
    """A cell's last run is filled up by repeating an item."""
    fill = -sizes % length
    ends = np.repeat(sizes.cumsum(), fill)
    runs = np.insert(items, ends, items[ends - 1]).reshape(-1, length)
    return runs, np.repeat(np.arange(len(sizes)), (sizes + fill) // length)


def _principal_axes(points: Floats) -> Floats:
    """(axes, m), near enough, by subspace iteration, which stays cheap with hundreds of bands."""
    some = points[:, :AXIS_PILOTS] - points[:, :AXIS_PILOTS].mean(axis=1, keepdims=True)
    some /= np.abs(some).max() + 1e-300
    axes = np.random.default_rng(0).normal(size=(min(AXES, len(points)), len(points)))
    for _ in range(AXIS_ROUNDS):
        axes = np.linalg.qr(product(product(axes, some), some.T).T)[0].T
    return np.ascontiguousarray(axes)


def _means(values: Floats, cell: Ints, count: int) -> Floats:
    """(rows, cells): the mean of each row of values in each cell."""
    sums = np.array([np.bincount(cell, row, count) for row in values])
    means: Floats = sums / np.maximum(np.bincount(cell, minlength=count), 1)
    return means
