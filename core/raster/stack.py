"""The bands of several rasters, as one stack on the first one's grid."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

import numpy as np
from rasterio.windows import Window

from ..arrays import Array, Bools, Floats
from ..errors import InputError
from ..feedback import Feedback
from ..i18n import tr
from ..parallel import core_count, in_parallel
from .grid import Grid
from .source import RasterFile, Source, small_cache

WINDOW_PIXELS, WINDOW_VALUES = 2**20, 2**24
Result = TypeVar("Result")


@dataclass(frozen=True)
class Block:
    values: Array  # (pixels, bands), row after row of the window
    missing: Bools  # the same shape
    fill: Bools  # (pixels,) 0 in every band of a raster that declares no no-data
    black: int  # how many are like that in 8-bit rasters, where black may be real

    def valid(self, zero_is_data: bool) -> Bools:
        valid = np.ones(len(self.values), bool) if zero_is_data else ~self.fill
        if self.missing.any():
            for band in self.missing.T:  # faster than `any` along so short an axis
                valid &= ~band
        return valid


class Stack:
    """Bands are counted from 0 through all the rasters, without alpha bands. Use it in a `with`."""

    def __init__(self, sources: Sequence[Source], nodata: Sequence[float] = ()) -> None:
        first = RasterFile(sources[0], nodata=nodata)
        self.grid: Grid = first.grid
        self.nodata = tuple(nodata)
        self.files = [first, *(RasterFile(source, first.grid, nodata) for source in sources[1:])]
        self.bands = [(file, band) for file in self.files for band in file.bands]
        self.names = tuple(file.names[band] for file, band in self.bands)
        self.block = tuple(np.max([file.block for file in self.files if not file.onto], axis=0).tolist())
        # Zero fill shows in three or more bands of one raster, or of one scene with a file per band.
        scenes = defaultdict(list)
        for position, (file, band) in enumerate(self.bands):
            if not file.declares_nodata:
                scenes[file if len(file.bands) >= 3 else (file.grid, file.types[band])].append(position)
        self._scenes = [positions for positions in scenes.values() if len(positions) >= 3]

    def __enter__(self) -> Stack:
        self._open = ExitStack()
        self._open.enter_context(small_cache)
        for file in self.files:
            self._open.callback(file.close)
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def choose(self, numbers: Sequence[int], feedback: Feedback) -> list[int]:
        """The first raster's bands with these numbers (all of them if there are none), and all further bands."""
        first = self.files[0]
        for number in numbers:
            if number not in first.names:
                raise InputError(
                    tr(
                        "The raster '{name}' has no band {number}: it has {count}.",
                        name=first.source.title,
                        number=number,
                        count=len(first.names),
                    )
                )
        for file in self.files:
            for number in file.alpha:
                feedback.note(
                    tr(
                        "Band {number} of '{name}' is an alpha band. It is used as a mask, not as a feature.",
                        number=number,
                        name=file.source.title,
                    )
                )
        chosen = [
            place
            for place, (file, band) in enumerate(self.bands)
            if file is not first or not numbers or band in numbers
        ]
        if not chosen:
            raise InputError(tr("No band is left to classify by."))
        return chosen

    def windows(self, depth: int) -> list[Window]:
        """Windows for work that holds `depth` numbers per pixel: small for memory, and enough for all cores."""
        shared = max(self.grid.cells // (2 * core_count()), 2**16)
        room = 2 if core_count() <= 2 else 1  # larger windows map a tenth faster, where few are held at once
        return self.grid.windows(
            (self.block[0], self.block[1]), min(room * min(WINDOW_PIXELS, WINDOW_VALUES // depth), shared)
        )

    def read(self, bands: Sequence[int], window: Window) -> Block:
        raw: dict[int, Array] = {}
        parts = []
        for file, group in groupby(bands, lambda position: self.bands[position][0]):
            positions = list(group)
            numbers = [self.bands[position][1] for position in positions]
            stored = file.raw(numbers, window)
            raw.update(zip(positions, stored.reshape(-1, len(numbers)).T))
            parts.append(file.decode(stored, numbers, window))
        values, missing = (np.concatenate(part, axis=2) if len(part) > 1 else part[0] for part in zip(*parts))

        fill, black = np.zeros(window.height * window.width, bool), 0
        for scene in self._scenes:
            if raw.keys() & set(scene):
                zero = self._all_zero(scene, raw, window)
                if all(self.bands[position][0].types[self.bands[position][1]].itemsize == 1 for position in scene):
                    black += len(zero)
                else:
                    fill[zero] = True
        return Block(values.reshape(-1, len(bands)), missing.reshape(-1, len(bands)), fill, black)

    def _all_zero(self, scene: Sequence[int], raw: dict[int, Array], window: Window) -> Array:
        """The pixels that are 0 in every band that has a number. Unused bands are read only while some are left."""
        first, *others = sorted(scene, key=lambda position: position not in raw)
        zero = np.flatnonzero(raw[first] == 0)
        for position in others:
            if len(zero):
                file, band = self.bands[position]
                values = raw[position] if position in raw else file.raw([band], window).ravel()
                zero = zero[(values[zero] == 0) | np.isnan(values[zero])]
        return zero

    def scan(
        self,
        bands: Sequence[int],
        work: Callable[[Block, Window, Feedback], Result],
        feedback: Feedback,
        depth: int = 0,
    ) -> Iterator[tuple[Window, Result]]:
        """`work` on every block, on all cores. The workers are stopped before the files are closed."""
        windows = self.windows(max(len(bands), depth))
        results = in_parallel(lambda window, own: work(self.read(bands, window), window, own), windows, feedback)
        return zip(windows, self._open.enter_context(closing(results)))

    def value_range(self, bands: Sequence[int], zero_is_data: bool, feedback: Feedback) -> tuple[Floats, Floats]:
        """The least and greatest value of each band over its own valid pixels."""

        def extremes(block: Block, *_: object) -> Floats:
            unused = block.missing if zero_is_data else block.missing | block.fill[:, None]
            valid = [band[~left_out] for band, left_out in zip(block.values.T, unused.T)]
            return np.array([(band.min(), band.max()) if len(band) else (np.nan, np.nan) for band in valid], np.float64)

        found = np.array([result for _, result in self.scan(bands, extremes, feedback)])
        return np.nanmin(found[..., 0], axis=0), np.nanmax(found[..., 1], axis=0)
