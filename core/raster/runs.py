"""Rows of labels as runs: the stretches of one label within a row, which are far fewer than the pixels."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ..numerics import Array, Ints

Links = tuple[Array, Array]  # the two ends of each


class Runs:
    """They are numbered row after row."""

    def __init__(self, rows: Array) -> None:
        self.rows, self.width = rows, rows.shape[1]
        self.begins = np.ones(rows.shape, bool)
        np.not_equal(rows[:, 1:], rows[:, :-1], out=self.begins[:, 1:])
        self.starts = np.flatnonzero(self.begins)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def labels(self) -> Array:
        return self.rows.take(self.starts)

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.starts, append=self.rows.size)

    def along(self, row: int) -> Ints:
        """The run of each pixel of a row."""
        before = np.searchsorted(self.starts, row % len(self.rows) * self.width)
        runs: Ints = np.cumsum(self.begins[row], dtype=np.int64) + (before - 1)
        return runs

    def painted(self, values: Array) -> Array:
        """(rows, columns), from a value for each run."""
        return np.repeat(values, self.lengths).reshape(self.rows.shape)

    def stacked(self) -> Links:
        """Each pair of runs of which one lies on the other. They meet where the later of them begins."""
        upper, lower = self.begins[:-1].ravel(), self.begins[1:].ravel()
        meetings = np.flatnonzero(upper | lower)
        above, below = (np.cumsum(begins.take(meetings), dtype=np.int64) for begins in (upper, lower))
        return above - 1, below + (np.count_nonzero(self.begins[0]) - 1)

    def alike(self) -> Links:
        """Those of the stacked pairs that have one label."""
        above, below = self.stacked()
        same = np.flatnonzero(self.labels.take(above) == self.labels.take(below))
        return above.take(same), below.take(same)
