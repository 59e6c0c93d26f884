"""One raster's bands as numbers on a grid, with all the ways in which it can declare a pixel to be no-data."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from ..numerics import Array, Bools, chunks
from ..runtime import InputError
from .categories import Category
from .grid import UNREFERENCED, Grid
from .settings import OUTPUT_TAGS
from .source import Source
from .window import Window

LARGEST_VALUE = 1e37  # beyond it lie only infinity and no-data values that lost their tag
FINEST = 32  # the most cells each way that are averaged into a pixel
AVERAGED_VALUES = 2**22  # held at once


class Raster(ABC):
    """Bands go by their numbers, from 1. They are read as they are stored, until `align` or `use_colours`."""

    def __init__(self, source: Source, grid: Grid, names: Sequence[str], types: Sequence[Any]) -> None:
        self.source, self.title, self.grid, self.block = source, source.title, grid, (1, grid.width)
        self.names = dict(enumerate(names, 1))
        self.types: dict[int, np.dtype[Any]] = dict(enumerate(map(np.dtype, types), 1))
        self.bands, self.alpha = list(self.names), list[int]()
        self.units = dict.fromkeys(self.names, (1.0, 0.0))  # the scale and the offset
        self.nodata: dict[int, tuple[Any, ...]] = dict.fromkeys(self.names, ())
        self.unset_nodata: dict[int, float] = {}  # the tags that the user has switched off
        self.files, self.file_names = list[str](), dict.fromkeys(self.names, "")
        self.tags, self.palette, self.is_lossy = dict[str, str](), dict[int, tuple[int, ...]](), False
        self.onto: Grid | None = None
        self.averaged: set[int] = set()
        self.unaveraged: dict[int, list[float]] = {}  # values that must not blend with their neighbours
        self._colours: Array | None = None
        self._fineness = 1

    @abstractmethod
    def _fetch(self, bands: Sequence[int], window: Window) -> tuple[Array, Bools]:
        """(rows, columns, bands) as stored, and which of them a mask hides. Both are the caller's to change."""

    def close(self) -> None:  # noqa: B027 (only a file has something to close)
        pass

    def categories(self, band: int) -> list[Category]:
        """What its attribute table or its category names say of a band's codes. Empty if it has neither."""
        return []

    def declare_nodata(self, band: int, values: Sequence[float]) -> None:
        self.nodata[band] += _storable(values, self.types[band])

    @property
    def is_our_output(self) -> bool:
        return bool(self.tags.keys() & set(OUTPUT_TAGS))

    @property
    def in_colours(self) -> bool:
        return self._colours is not None

    def description(self, band: int) -> str:
        """The band's name, and its file's if that holds no other."""
        alone = Counter(map(self.file_names.get, self.bands))[self.file_names[band]] == 1
        return f"{self.names[band]} {self.file_names[band]}" if alone else self.names[band]

    def use_colours(self) -> None:
        """Read a paletted picture as the three bands red, green and blue."""
        self._colours = np.array([self.palette.get(index, (0,) * 4) for index in range(max(self.palette) + 2)], "uint8")
        self.bands, self.alpha = [1, 2, 3], []
        self.names, self.types = dict.fromkeys(self.bands, ""), dict.fromkeys(self.bands, self.types[1])
        self.file_names = dict.fromkeys(self.bands, self.file_names[1])

    def is_eight_bit(self, band: int) -> bool:
        return self.in_colours or self.types[band].itemsize == 1

    def true_value(self, band: int, stored: float) -> float:
        scale, offset = (1, 0) if self.in_colours else self.units[band]
        return float(stored * scale + offset)

    def cells_per_pixel(self, grid: Grid) -> int:
        """How many of its cells lie along a pixel of the grid."""
        with self.source.reading():
            return min(math.ceil(self.grid.cells_along_a_pixel_of(grid) - 0.2), FINEST)

    def align(self, grid: Grid, averaged: Sequence[int] = ()) -> None:
        """Read on this grid from now on: these bands as means, the others by nearest neighbour."""
        if grid.matches(self.grid):
            return
        if not (grid.georeferenced and self.grid.georeferenced):
            raise InputError(
                "The raster '{name}' differs in size from the first, and without "
                "georeferencing they cannot be aligned.",
                name=self.title,
            )
        self.close()
        self.averaged, self._fineness = set(averaged), self.cells_per_pixel(grid) if averaged else 1
        self.onto = grid.divided(self._fineness)

    def read(self, bands: Sequence[int], window: Window) -> tuple[Array, Bools]:
        """(rows, columns, bands) in true units, and which of them are no-data."""
        if self._fineness == 1:
            return self._cells(bands, window)
        shape = window.height, window.width, len(bands)
        values, missing = np.empty(shape), np.empty(shape, bool)
        side = math.isqrt(AVERAGED_VALUES // len(bands)) // self._fineness
        for rows, columns in product(chunks(window.height, side), chunks(window.width, side)):
            left, top = window.col_off + columns.start, window.row_off + rows.start
            part = left, top, columns.stop - columns.start, rows.stop - rows.start
            values[rows, columns], missing[rows, columns] = self._means(bands, Window(*part))
        return values, missing

    def _means(self, bands: Sequence[int], window: Window) -> tuple[Array, Bools]:
        """A pixel needs its middle cell or half of all. If that cell is not to be averaged, it takes its value."""
        side = self._fineness
        shape = window.height, side, window.width, side, len(bands)
        finer = Window(*(side * length for length in window))
        cells, absent = (part.reshape(shape) for part in self._cells(bands, finer))
        counted = ~absent
        for place, band in enumerate(bands):
            counted[..., place] &= band in self.averaged and ~np.isin(cells[..., place], self.unaveraged.get(band, ()))
        middle = np.s_[:, side // 2, :, side // 2]
        sums = np.where(counted, cells, 0).sum(axis=1, dtype=np.float64).sum(axis=2)
        counts = counted.sum(axis=1).sum(axis=2)
        as_it_is = ~counted[middle] & ~absent[middle]
        return np.where(as_it_is, cells[middle], sums / np.maximum(counts, 1)), absent[middle] & (2 * counts < side**2)

    def _cells(self, bands: Sequence[int], window: Window) -> tuple[Array, Bools]:
        if self._colours is None:
            return self.decoded(bands, window)
        indices, missing = self.decoded([1], window)
        colours = self._colours.take(indices[..., 0].astype(np.intp), axis=0, mode="clip")
        return colours.take(np.subtract(bands, 1), axis=2), (missing | (colours[..., 3:] == 0)).repeat(len(bands), 2)

    def decoded(self, bands: Sequence[int], window: Window) -> tuple[Array, Bools]:
        """As `read`, but with a palette's indices, and cell by cell."""
        values, missing = self._fetch(bands, window)
        if values.dtype.kind == "f":
            missing |= ~(np.abs(values) < LARGEST_VALUE)
        if len({self.nodata[band] for band in bands}) == 1:
            for value in self.nodata[bands[0]]:
                missing |= values == value
        else:
            for place, band in enumerate(bands):
                missing[..., place] |= np.isin(values[..., place], self.nodata[band])
        scales, offsets = np.array([self.units[band] for band in bands]).T
        if (scales != 1).any() or offsets.any():
            values = values * scales + offsets
        for place, band in enumerate(bands):
            for low, high in self.source.nodata_ranges.get(band, ()):
                if values.dtype.kind == "f":  # typed by hand, a limit is seldom the very float that is stored
                    low, high = low - 2e-7 * abs(low), high + 2e-7 * abs(high)
                missing[..., place] |= (values[..., place] >= low) & (values[..., place] <= high)
        return values, missing


class ComputedRaster(Raster):
    """Bands that no file holds: those of an array, or predictors that are derived from other bands."""

    def __init__(self, grid: Grid, names: Sequence[str], dtype: Any, compute: Callable[[Window], Array]) -> None:
        """`compute` gives (bands, rows, columns), with NaN or a mask for no-data."""
        super().__init__(Source("", " ".join(names)), grid, names, [dtype] * len(names))
        self._compute = compute

    @classmethod
    def of_array(cls, image: Array, names: Sequence[str]) -> ComputedRaster:
        grid = Grid(image.shape[2], image.shape[1], UNREFERENCED, "")
        return cls(grid, names, image.dtype, lambda window: image[(..., *window.slices_within(grid.window))])

    def _fetch(self, bands: Sequence[int], window: Window) -> tuple[Array, Bools]:
        image, places = self._compute(window).transpose(1, 2, 0), np.subtract(bands, 1)
        return np.ma.getdata(image).take(places, axis=2), np.ma.getmaskarray(image).take(places, axis=2)


def _storable(values: Sequence[float], dtype: np.dtype[Any]) -> tuple[Any, ...]:
    """Those of the values that a band of this type can hold, as it would hold them."""
    if dtype.kind == "f":
        return tuple(dtype.type(value) for value in values if abs(value) < LARGEST_VALUE)
    limits = np.iinfo(dtype)
    return tuple(dtype.type(value) for value in values if limits.min <= value <= limits.max and value == int(value))
