"""A first look at a raster: the pixels of a lattice that includes its edge and its corners."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..numerics import Array, Bools, Ints
from .window import Window

# Each way. The lines of a patch lie close together, so that few blocks of a large file are read.
PATCHES, LINES, PATCH_SIDE = 8, 8, 64
FEW_CODES, MOST_CODES = 12, 255


@dataclass(frozen=True)
class Probe:
    rows: Ints
    columns: Ints
    values: Array  # (rows, columns, bands)
    missing: Bools  # the same shape

    @classmethod
    def of(cls, read: Callable[[Window], tuple[Array, Bools]], area: Window) -> Probe:
        down, across = (_lines(*span) for span in area.ranges)

        def patch(rows: Ints, columns: Ints) -> list[Array]:
            window = Window.of_slices(*(slice(int(lines[0]), int(lines[-1]) + 1) for lines in (rows, columns)))
            return [part[np.ix_(rows - rows[0], columns - columns[0])] for part in read(window)]

        patches = [[patch(rows, columns) for columns in across] for rows in down]
        values, missing = (np.vstack([np.hstack([piece[part] for piece in row]) for row in patches]) for part in (0, 1))
        return cls(np.concatenate(down), np.concatenate(across), values, missing)

    def present(self, band: int) -> Array:
        """The band's values that are not no-data."""
        values: Array = self.values[..., band][~self.missing[..., band]]
        return values

    def holds_codes(self, band: int) -> bool:
        """Whole numbers that are few, or that lie in patches. A measurement changes from place to place."""
        distinct, counts = np.unique(self.present(band), return_counts=True)
        if len(distinct) > MOST_CODES or (distinct % 1).any():
            return False
        if len(distinct) <= FEW_CODES:
            return True
        # The commonest value says nothing: heights have patches of 0 too.
        values = self.values[..., band]
        counted = ~self.missing[:, 1:, band] & (values[:, 1:] != distinct[counts.argmax()])
        same = (values[:, 1:] == values[:, :-1])[counted]
        return bool(2 * same.sum() > len(same))


def _lines(start: int, stop: int) -> list[Ints]:
    """The rows or the columns of each patch."""
    length = stop - start
    if length <= PATCHES * PATCH_SIDE:
        return [np.linspace(start, stop - 1, min(length, PATCHES * LINES)).round().astype(np.int64)]
    firsts = np.linspace(start, stop - PATCH_SIDE, PATCHES)
    return list((firsts[:, None] + np.linspace(0, PATCH_SIDE - 1, LINES)).round().astype(np.int64))
