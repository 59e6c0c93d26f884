"""The cells in which the surroundings of a window's pixels are described. They start at the raster's corner."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..data import Corners, Surroundings
from ..data.surroundings import CELL, REACH
from ..model import Context
from ..numerics import Array, Bools, Floats, Ints, row_shares
from .window import Window

MARGIN = (REACH + 2) * CELL  # the most pixels that are read beside a window
MIDDLE = CELL // 2


def read_for(window: Window) -> Window:
    """All pixels that the surroundings of a window depend on, in whole cells."""
    (top, bottom), (left, right) = (
        ((start - MIDDLE) // CELL - REACH, (stop - 1 - MIDDLE) // CELL + 2 + REACH) for start, stop in window.ranges
    )
    return Window.of_slices(slice(top * CELL, bottom * CELL), slice(left * CELL, right * CELL))


class Cells:
    """Those between whose centres the pixels of a window lie. A cell without a valid pixel has no say."""

    def __init__(self, surroundings: Surroundings, values: Array, valid: Bools, window: Window) -> None:
        """The pixels are those of `read_for(window)`, row after row."""
        wide, self.window = read_for(window), window
        shape = wide.height, wide.width
        self.features, self.present = surroundings.features(values.reshape(*shape, -1), valid.reshape(shape))
        self.top, self.left = (start + REACH * CELL + MIDDLE for start, _ in wide.ranges)  # the first cell's centre

    def corners(self, rows: Ints, columns: Ints) -> Corners:
        """Of some valid pixels, by their rows and columns in the raster."""
        (row, down), (column, across) = np.divmod(rows - self.top, CELL), np.divmod(columns - self.left, CELL)
        lower, later = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
        cells = row[:, None] + lower, column[:, None] + later
        shares = np.abs(1 - lower - down[:, None] / CELL) * np.abs(1 - later - across[:, None] / CELL)
        return Corners(np.moveaxis(self.features, 0, -1)[cells], row_shares(shares * self.present[cells]))

    def nearest(self, rows: Ints, columns: Ints) -> Floats:
        """(rows, columns, features) of the cells that hold a lattice of the window's pixels."""
        down, across = (rows - self.top + MIDDLE) // CELL, (columns - self.left + MIDDLE) // CELL
        return np.moveaxis(self.features[:, down[:, None], across], 0, -1)

    def priors(self, context: Context) -> CellPriors:
        priors = context.priors_of(self.features.reshape(len(self.features), -1).T).T.reshape(-1, *self.present.shape)
        priors *= self.present
        return CellPriors(priors, self.window.moved(-self.left, -self.top))


@dataclass(frozen=True)
class CellPriors:
    priors: Floats  # (K, rows, columns)
    window: Window  # counted from the first cell's centre

    def in_rows(self, rows: slice) -> Floats:
        """(K, pixels) in these rows of the window: as at each pixel's `corners`, but for a factor of the pixel."""
        (first, start), count = divmod(self.window.row_off + rows.start, CELL), rows.stop - rows.start
        cells = self.priors[:, first : first + (start + count - 1) // CELL + 2]
        across = np.ascontiguousarray(cells.reshape(-1, cells.shape[2]).T)
        columns = np.ascontiguousarray(_between(across, self.window.col_off, self.window.width).T)
        return _between(columns.reshape(*cells.shape[:2], -1), start, count).reshape(len(cells), -1)


def _between(cells: Floats, start: int, count: int) -> Floats:
    """So many lines of pixels (..., count, n), interpolated between the lines of cells (..., lines, n)."""
    pixels, slopes = np.empty((*cells.shape[:-2], count, cells.shape[-1])), np.diff(cells, axis=-2)
    for offset in range(min(CELL, count)):
        (first, step), lines = divmod(start + offset, CELL), pixels[..., offset::CELL, :]
        own = np.s_[..., first : first + lines.shape[-2], :]
        np.add(cells[own], slopes[own] * (step / CELL), out=lines)
    return pixels
