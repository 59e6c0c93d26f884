"""The connected patches of a class map that passes strip by strip. Nothing is kept but its last row."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

import numpy as np

from ..numerics import Array, Bools, Ints, components


@dataclass(frozen=True)
class PatchStrip:
    """A strip's pixels, row after row, as runs of one label. The patches get new numbers with each strip."""

    first: int  # the number of its first pixel in the grid
    runs: Array  # (pixels,) the run that each lies in
    labels: Array  # (runs,)
    patches: Ints  # (runs,)
    sizes: Ints  # (runs,) the pixels of each one's patch, in this strip and above it
    # The numbers that the patches along the row above had, rising; and a run of each, which tells what they are now.
    continued: Ints
    continuations: Ints

    def follow(self, patches: Ints) -> tuple[Bools, Ints]:
        """Which of the patches of earlier strips reach down to this one, and a run of each that does."""
        goes_on = np.isin(patches, self.continued)
        return goes_on, self.continuations[np.searchsorted(self.continued, patches[goes_on])]


class Patches:
    """Pixels of one label are joined by a side or a corner, so that a slanting line is one patch."""

    def __init__(self, width: int, blank: int) -> None:
        """`blank` is the label of the pixels that have none."""
        self._labels, self._patches, self._sizes = np.full(width, blank, np.uint16), *np.zeros((2, width), np.int64)
        self._blank, self._pixels, self._numbered, self._hash = blank, 0, 1, hashlib.sha256()
        self._borders = self._open_borders = 0  # between pixels: all of them, and those with the blank on one side

    @property
    def are_a_map(self) -> bool:
        """Whether they border on each other more than on the blank, as plots that were drawn one by one do not."""
        return self._borders > 2 * self._open_borders

    @property
    def digest(self) -> str:
        """Of where the patches lie, whatever their classes are called. As short as that of places."""
        return self._hash.hexdigest()[:8]

    def add(self, strip: Array) -> PatchStrip:
        """The labels (rows, columns) of the next rows."""
        rows = np.vstack([self._labels, strip])
        begins = np.ones(rows.shape, bool)
        begins[:, 1:] = rows[:, 1:] != rows[:, :-1]
        starts = np.flatnonzero(begins)
        lengths = np.diff(starts, append=rows.size)
        runs = np.repeat(np.arange(len(starts), dtype=np.int32), lengths).reshape(rows.shape)
        # Runs of the row above may be joined further up. That row is counted already, with its patches.
        continued, first, member = np.unique(self._patches, return_index=True, return_inverse=True)
        continuations = runs[0, first].astype(np.int64)
        links = [(runs[0], continuations[member]), *self._touching(rows, begins, runs)]
        patches = components(len(starts), *map(np.concatenate, zip(*links)))
        lengths[: runs[1, 0]] = 0
        lengths[continuations] = self._sizes[first]
        sizes = np.bincount(patches, lengths).astype(np.int64)[patches]
        patches += self._numbered
        found = PatchStrip(
            self._pixels, runs[1:].ravel(), rows.ravel()[starts], patches, sizes, continued, continuations
        )
        self._labels, self._patches, self._sizes = rows[-1], patches[runs[-1]], sizes[runs[-1]]
        self._numbered, self._pixels = self._numbered + len(starts), self._pixels + strip.size
        self._describe(strip, begins[1:])
        return found

    def _describe(self, strip: Array, begins: Bools) -> None:
        blank = strip == self._blank
        self._hash.update(np.packbits([begins, blank]).tobytes())
        self._borders += _changes(strip)
        self._open_borders += _changes(blank)

    @staticmethod
    def _touching(rows: Array, begins: Bools, runs: Array) -> list[tuple[Array, Array]]:
        """Each pair of runs that meet, where the later of them begins."""
        above = (rows[:-1] == rows[1:]) & (begins[:-1] | begins[1:])
        corner = begins[:-1, 1:] & begins[1:, 1:]
        falling, rising = corner & (rows[:-1, :-1] == rows[1:, 1:]), corner & (rows[:-1, 1:] == rows[1:, :-1])
        return [
            (runs[:-1][above], runs[1:][above]),
            (runs[:-1, :-1][falling], runs[1:, 1:][falling]),
            (runs[:-1, 1:][rising], runs[1:, :-1][rising]),
        ]


def _changes(image: Array) -> int:
    return int(np.count_nonzero(image[1:] != image[:-1]) + np.count_nonzero(image[:, 1:] != image[:, :-1]))
