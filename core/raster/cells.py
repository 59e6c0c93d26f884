"""The cells in which the surroundings of a window's pixels are described. They start at the raster's corner."""

from __future__ import annotations

import numpy as np

from ..data import Corners, Surroundings
from ..data.surroundings import CELL, REACH
from ..model import Context
from ..numerics import Floats, Ints, row_shares
from .stack import Block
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

    def __init__(self, surroundings: Surroundings, block: Block, window: Window) -> None:
        """The block is that of `read_for(window)`."""
        wide, self.window = read_for(window), window
        shape = wide.height, wide.width
        self.features, self.present = surroundings.features(
            block.values.reshape(*shape, -1), block.valid().reshape(shape)
        )
        self.top, self.left = (start + REACH * CELL + MIDDLE for start, _ in wide.ranges)  # the first cell's centre

    def corners(self, rows: Ints, columns: Ints) -> Corners:
        """Of some valid pixels, by their rows and columns in the raster."""
        (row, down), (column, across) = np.divmod(rows - self.top, CELL), np.divmod(columns - self.left, CELL)
        lower, later = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
        cells = row[:, None] + lower, column[:, None] + later
        shares = np.abs(1 - lower - down[:, None] / CELL) * np.abs(1 - later - across[:, None] / CELL)
        return Corners(np.moveaxis(self.features, 0, -1)[cells], row_shares(shares * self.present[cells]))

    def priors(self, context: Context) -> Floats:
        """(K, rows, columns): the same as at each pixel's `corners`, but for a factor that its classes share."""
        priors = np.zeros((len(context.priors), *self.present.shape))
        priors[:, self.present] = context.priors_of(self.features[:, self.present].T).T
        columns = _between(priors.swapaxes(1, 2), self.window.col_off - self.left, self.window.width)
        return _between(
            np.ascontiguousarray(columns.swapaxes(1, 2)), self.window.row_off - self.top, self.window.height
        )


def _between(cells: Floats, start: int, count: int) -> Floats:
    """So many rows of pixels (K, count, columns), interpolated between the rows of cells (K, rows, columns)."""
    rows = np.diff(cells, axis=1)[:, :, None] * (np.arange(CELL) / CELL)[:, None]
    rows += cells[:, :-1, None]
    return rows.reshape(len(cells), -1, cells.shape[2])[:, start : start + count]
