"""The bands of several rasters, as one stack on the first one's grid."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

import numpy as np

from ..data.gaps import has_enough
from ..numerics import Array, Bools, Floats, Ints
from ..runtime import Feedback
from ..runtime.parallel import core_count, in_parallel
from .file import RasterFile
from .grid import TILE_STEP
from .raster import Raster
from .source import Source, small_cache
from .window import Window

# In the windows of all threads together, so that a whole run needs about 1 GB at most.
WINDOW_PIXELS, WINDOW_VALUES = 2**22, 2**25
CUT_STEP = 256  # pixels, which suits the tiles of the outputs
Result = TypeVar("Result")
Opened = TypeVar("Opened", bound="Stack")


@dataclass(frozen=True)
class Block:
    values: Array  # (pixels, bands), row after row of the window
    missing: Bools  # the same shape
    # The pixels that have lost values as undeclared fill, and those that a quality band has taken some from.
    fill: Bools
    hidden: Bools

    def __getitem__(self, pixels: Array) -> Block:
        return Block(self.values[pixels], self.missing[pixels], self.fill[pixels], self.hidden[pixels])

    def within(self, window: Window, wider: Window) -> Block:
        """This window's block as that of a wider one."""

        def padded(part: Array, blank: bool) -> Array:
            whole = np.full((wider.height, wider.width, *part.shape[1:]), blank, part.dtype)
            whole[window.slices_within(wider)] = part.reshape(window.height, window.width, *part.shape[1:])
            return whole.reshape(-1, *part.shape[1:])

        return Block(*map(padded, (self.values, self.missing, self.fill, self.hidden), (False, True, False, False)))

    def blank(self, pixels: Ints, bands: Bools) -> Ints:
        """Make these bands missing at these pixels, and tell which of them had a value to lose."""
        before = self.missing[pixels]
        self.missing[pixels] = before | bands
        return pixels[~(before | ~bands).all(axis=1)]

    def usable(self) -> Bools:
        """The pixels that may have enough of their values."""
        count = self.missing.shape[1]
        return has_enough(count - np.count_nonzero(self.missing, axis=1), count)

    def with_gaps(self) -> Floats:
        """The values, with NaN for those that are missing."""
        return np.where(self.missing, np.nan, self.values.astype(np.float64))


class Stack:
    """The bands as they are stored, counted from 0 through all the rasters, without alpha.

    Use it in a `with`, or in one after another. Between them it holds no file open.
    """

    def __init__(self, sources: Sequence[Source | Raster], area: Window | None = None) -> None:
        """Scans keep to the `area`, beyond which there is known to be no data."""
        self.files = [RasterFile(source) if isinstance(source, Source) else source for source in sources]
        self.grid, self.paths = self.files[0].grid, [path for file in self.files for path in file.files]
        self.area, self._is_prepared = area or self.grid.window, False

    def __enter__(self: Opened) -> Opened:
        with ExitStack() as self._open:
            self._open.enter_context(small_cache)
            for file in self.files:
                self._open.callback(file.close)
            if not self._is_prepared:
                self._prepare()
            self._open, self._is_prepared = self._open.pop_all(), True
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def _prepare(self) -> None:
        for file in self.files:
            if file.onto is None:
                file.align(self.grid)
        self.bands = [(file, band) for file in self.files for band in file.bands]
        tall, wide = zip(*(file.block for file in self.files if not file.onto))
        self.block: tuple[int, int] = max(tall), max(wide)

    @property
    def threads(self) -> int:
        """For each one, GDAL holds a whole block of all bands."""
        tall, wide = min(self.block[0], self.grid.height), min(self.block[1], self.grid.width)
        return min(core_count(), max(2 * WINDOW_VALUES // (tall * wide * len(self.bands)), 2))

    def windows(self, depth: int, margin: int = 0, most: int | None = None, part: Window | None = None) -> list[Window]:
        """Windows for work that holds `depth` numbers per pixel: small for memory, and enough for all cores.

        They cover the grid, or a `part` of it.
        Where whole blocks, or a `margin`, would be too many pixels, they are cut, though they are then read again.
        """
        shared = most or max(self.grid.cells // (2 * self.threads), 2**16)
        pixels = min(WINDOW_PIXELS, WINDOW_VALUES // depth) // max(self.threads, 2)
        tall = self.block[0] if self.block[0] >= margin else CUT_STEP // 2  # or the margin is most of the work
        part = part or self.grid.window
        windows = self.grid.cropped(part).windows((tall, self.block[1]), min(pixels, shared))
        fitting = max(2 * pixels // (windows[0].height + 2 * margin), TILE_STEP)
        step = min(CUT_STEP, 2 ** (fitting.bit_length() - 1))
        widest = fitting // step * step
        return [
            Window(part.col_off + left + cut, part.row_off + top, min(widest, width - cut), height)
            for left, top, width, height in windows
            for cut in range(0, width, widest)
        ]

    def stored(self, bands: Sequence[int], window: Window) -> tuple[Array, Bools]:
        """(rows, columns, bands), and which of them the files declare to be no-data."""
        parts = [
            file.read([self.bands[position][1] for position in positions], window)
            for file, positions in groupby(bands, lambda position: self.bands[position][0])
        ]
        values, missing = (np.concatenate(part, axis=2) if len(part) > 1 else part[0] for part in zip(*parts))
        return values, missing

    def read(self, bands: Sequence[int], window: Window) -> Block:
        """Pixels beyond the edge of the grid are missing."""
        inner = window.intersection(self.grid.window)
        block = self._block(bands, inner)
        return block if inner == window else block.within(inner, window)

    def at(self, bands: Sequence[int], pixels: Ints) -> Block:
        """Some pixels, by their numbers. All that lies between them is read."""
        window, places = self.grid.locate(pixels)
        return self.read(bands, window)[places]

    def _block(self, bands: Sequence[int], window: Window) -> Block:
        values, missing = (part.reshape(-1, len(bands)) for part in self.stored(bands, window))
        return Block(values, missing, *np.zeros((2, len(values)), bool))

    def scan(
        self,
        bands: Sequence[int],
        work: Callable[[Block, Window, Feedback], Result],
        feedback: Feedback,
        windows: Sequence[Window] = (),
    ) -> Iterator[tuple[Window, Result]]:
        """`work` on these windows or on all, on all cores. The workers are stopped before the files are closed."""
        windows = windows or self.area.cropping(self.windows(len(bands)))
        results = in_parallel(
            lambda window, part: work(self.read(bands, window), window, part), windows, feedback, self.threads
        )
        return zip(windows, self._open.enter_context(closing(results)))

    def value_range(self, bands: Sequence[int], feedback: Feedback) -> tuple[Floats, Floats]:
        """The least and greatest value of each band over its own valid pixels."""

        def extremes(block: Block, *_: object) -> Floats:
            valid = [band[~left_out] for band, left_out in zip(block.values.T, block.missing.T)]
            return np.array([(band.min(), band.max()) if len(band) else (np.nan, np.nan) for band in valid], np.float64)

        ends = np.array([result for _, result in self.scan(bands, extremes, feedback)])
        return np.nanmin(ends[..., 0], axis=0), np.nanmax(ends[..., 1], axis=0)


def strips(blocks: Iterable[tuple[Window, Array]]) -> Iterator[Array]:
    """Windows of one value for each pixel, joined into strips of whole rows."""
    for _, row in groupby(blocks, lambda block: block[0].row_off):
        yield np.hstack([values.reshape(window.height, window.width) for window, values in row])
