"""Arrays over a view of the raster. When the view moves, they keep what is still in it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ..numerics import Array, Bools, Ints
from ..raster.grid import Grid
from ..raster.window import Window


@dataclass(frozen=True)
class Lattice:
    """Squares of `step` pixels each way. They start at the raster's corner."""

    window: Window  # counted in squares
    step: int

    @classmethod
    def over(cls, pixels: Window, step: int) -> Lattice:
        return cls(Window(*(side // step for side in pixels.in_steps(step))), step)

    @property
    def pixels(self) -> Window:
        return Window(*(side * self.step for side in self.window))

    @property
    def middles(self) -> list[Ints]:
        """The rows and the columns of the pixels that stand for the squares."""
        return [np.arange(*span) * self.step + self.step // 2 for span in self.window.ranges]

    def grid_on(self, grid: Grid) -> Grid:
        cropped = grid.cropped(self.pixels)
        t, step = cropped.transform, self.step
        transform = t._replace(a=t.a * step, b=t.b * step, d=t.d * step, e=t.e * step)
        return Grid(self.window.width, self.window.height, transform, grid.crs)

    def resampled(self, image: Array, source: Lattice, blank: Array) -> Array:
        """An image on the `source` lattice as one on this, by nearest neighbour."""
        result = np.empty((self.window.height, self.window.width, *blank.shape), blank.dtype)
        result[:] = blank
        lines = [own // source.step - start for own, (start, _) in zip(self.middles, source.window.ranges)]
        down, across = (slice(*np.searchsorted(own, [0, size])) for own, size in zip(lines, image.shape))
        result[down, across] = image.take(lines[1][across], axis=1).take(lines[0][down], axis=0)
        return result


@dataclass(frozen=True)
class Sheet:
    lattice: Lattice
    images: dict[str, Array]  # each (rows, columns, …)
    known: Bools  # the squares that need no more work

    @classmethod
    def empty(cls) -> Sheet:
        return cls(Lattice(Window(0, 0, 0, 0), 1), {}, np.zeros((0, 0), bool))

    def moved(self, lattice: Lattice, blanks: Mapping[str, Array]) -> Sheet:
        """With an image for each of the `blanks`, which is what a square holds before it is worked out."""
        if lattice == self.lattice and blanks.keys() == self.images.keys():
            return self
        images = {
            name: lattice.resampled(self.images.get(name, np.empty((0, 0, *blank.shape))), self.lattice, blank)
            for name, blank in blanks.items()
        }
        known = lattice.resampled(self.known, self.lattice, np.array(False))
        known &= lattice.step == self.lattice.step and blanks.keys() <= self.images.keys()
        return Sheet(lattice, images, known)

    def gaps(self, windows: Iterable[Window]) -> list[Lattice]:
        """Of the squares that begin in each window of pixels, the least lattice that holds the unknown ones."""
        step, whole, gaps = self.lattice.step, self.lattice.window, []
        for window in windows:
            own = Window.of_slices(*(slice(-(-start // step), -(-stop // step)) for start, stop in window.ranges))
            unknown = ~self.known[own.slices_within(whole)]
            rows, columns = (np.flatnonzero(unknown.any(axis=axis)).tolist() for axis in (1, 0))
            if rows:
                gap = Window.of_slices(slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1))
                gaps.append(Lattice(gap.moved(own.col_off, own.row_off), step))
        return gaps

    def fill(self, part: Lattice, images: Mapping[str, Array]) -> None:
        place = part.window.slices_within(self.lattice.window)
        for name, image in images.items():
            self.images[name][place] = image
        self.known[place] = True
