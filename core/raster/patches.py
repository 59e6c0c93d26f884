"""The connected patches of a class map that passes strip by strip. Nothing is kept but its last row."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

import numpy as np

from ..numerics import Array, Bools, Ints
from .runs import Links, Runs
from .seams import Seam, StripGraph, sums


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
        self._labels, self._patches = np.full(width, blank, np.uint16), np.zeros(width, np.int64)
        self._seam = Seam(width, [sums])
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
        runs = Runs(np.vstack([self._labels, strip]))
        members = runs.painted(np.arange(len(runs), dtype=np.int32))
        lengths = runs.lengths * (runs.starts >= runs.width)  # the row above is counted already
        links = [runs.alike(), *_by_corners(runs, members)]
        groups, [sizes] = self._seam.join(StripGraph(members[0], members[-1], links, [lengths]))
        patches, (continued, first) = groups + self._numbered, np.unique(self._patches, return_index=True)
        continuations = members[0, first].astype(np.int64)
        found = PatchStrip(
            self._pixels, members[1:].ravel(), runs.labels, patches, sizes[groups], continued, continuations
        )
        self._labels, self._patches = runs.rows[-1], patches[members[-1]]
        self._numbered, self._pixels = self._numbered + len(runs), self._pixels + strip.size
        self._describe(strip, runs.begins[1:])
        return found

    def _describe(self, strip: Array, begins: Bools) -> None:
        blank = strip == self._blank
        self._hash.update(np.packbits([begins, blank]).tobytes())
        self._borders += _changes(strip)
        self._open_borders += _changes(blank)


def _by_corners(runs: Runs, members: Array) -> list[Links]:
    """The runs of one label that meet at a corner. `members` has the run of each pixel."""
    rows, corner = runs.rows, runs.begins[:-1, 1:] & runs.begins[1:, 1:]
    falling, rising = corner & (rows[:-1, :-1] == rows[1:, 1:]), corner & (rows[:-1, 1:] == rows[1:, :-1])
    return [
        (members[:-1, :-1][falling], members[1:, 1:][falling]),
        (members[:-1, 1:][rising], members[1:, :-1][rising]),
    ]


def _changes(image: Array) -> int:
    return int(np.count_nonzero(image[1:] != image[:-1]) + np.count_nonzero(image[:, 1:] != image[:, :-1]))
