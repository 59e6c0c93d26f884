"""A raster of labels, or a mask, laid over the image."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing

from ..numerics import chunks
from ..runtime import Feedback, InputError
from ..runtime.parallel import in_parallel
from .grid import Grid
from .source import Source
from .stack import Result, Stack
from .window import Window

STRIP_ROWS = 128  # those of a warped block


class Overlay(Stack):
    """One raster on another's grid. Each pixel takes the cell under its centre, and is no-data if there is none."""

    def __init__(self, source: Source, grid: Grid, feedback: Feedback) -> None:
        super().__init__([source])
        self.file, self.grid, self.area, self._feedback = self.files[0], grid, grid.window, feedback

    def _prepare(self) -> None:
        file, own, grid = self.file, self.file.grid, self.grid
        if not (own.georeferenced and grid.georeferenced) and own.window != grid.window:
            raise InputError(
                "'{name}' has {size} pixels, and the raster under it has {other}. Without georeferencing, they must "
                "be of one size.",
                name=file.title,
                size=f"{own.width} × {own.height}",
                other=f"{grid.width} × {grid.height}",
            )
        if bool(own.crs) != bool(grid.crs):
            self._feedback.note(
                "Only one of the raster and '{name}' has a CRS. Their coordinates were taken to be in the same one.",
                name=file.title,
            )
        file.align(grid)
        if file.onto:
            with file.source.reading():
                self.area = grid.window_around(own)
        self.bands = [(file, band) for band in file.bands]
        self.block = (STRIP_ROWS, grid.width) if file.onto else file.block

    def each_strip(self, read: Callable[[Window], Result], feedback: Feedback) -> Iterator[Result]:
        """`read` on whole rows, from the top and on all cores. The strips are the same on any machine."""
        windows = [Window.of_slices(rows, slice(0, self.grid.width)) for rows in chunks(self.grid.height, STRIP_ROWS)]
        return self._open.enter_context(closing(in_parallel(lambda window, _: read(window), windows, feedback)))
