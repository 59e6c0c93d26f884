"""One raster's bands as numbers on a grid, with all the ways in which it can declare a pixel to be no-data."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import product
from typing import Any

import numpy as np
import rasterio.shutil
from rasterio.crs import CRS
from rasterio.enums import ColorInterp, MaskFlags
from rasterio.io import MemoryFile
from rasterio.vrt import WarpedVRT
from rasterio.windows import Window

from ..arrays import Array, Bools, chunks
from ..cells import tidy
from ..errors import InputError
from ..i18n import tr
from ..tags import OUTPUT_TAGS
from .grid import Grid
from .source import Source, block_shape, file_names, files_under, require_usable

LARGEST_VALUE = 1e37  # beyond it lie only infinity and no-data values that lost their tag
FINEST = 32  # the most cells each way that are averaged into a pixel
AVERAGED_VALUES = 2**22  # held at once
# Some programs name a band after its file. Band names go into models, which hold no paths.
FOLDERS = re.compile(r"(?<![\w)])(?:[A-Za-z]:)?[\\/](?=\S).*[\\/]")


class RasterFile:
    """Bands go by their numbers, from 1. They are read as they are stored, until `align` or `use_colours`."""

    def __init__(self, source: Source, nodata: Sequence[float] = ()) -> None:
        self.source = source
        with source.open() as dataset:
            require_usable(dataset, source.title)
            self.grid = Grid.of(dataset, source.crs)
            self.files: list[str] = files_under(dataset)
            self.file_names = file_names(dataset, source.path)
            self.is_lossy = "JPEG" in dataset.tags(ns="IMAGE_STRUCTURE").get("COMPRESSION", "").split()
            self.block = block_shape(dataset)
            self.tags: dict[str, str] = dataset.tags()
            self.alpha = [band for band in dataset.indexes if dataset.colorinterp[band - 1] == ColorInterp.alpha]
            self.bands = [band for band in dataset.indexes if band not in self.alpha]
            self.names = {band: FOLDERS.sub("", tidy(name)) for band, name in enumerate(dataset.descriptions, 1)}
            self.types = dict(zip(dataset.indexes, map(np.dtype, dataset.dtypes)))
            self.units = dict(zip(dataset.indexes, zip(dataset.scales, dataset.offsets)))
            self.palette = dataset.colormap(1) if dataset.colorinterp[0] == ColorInterp.palette else {}
            flags = dict(zip(dataset.indexes, map(set, dataset.mask_flag_enums)))
            tags = {band: tag for band, tag in zip(dataset.indexes, dataset.nodatavals) if tag is not None}
        self._masked = {band for band in self.bands if flags[band] in (set(), {MaskFlags.per_dataset})}
        self.nodata = {
            band: _storable([*nodata, *([tags[band]] if band in tags.keys() - source.ignored_nodata else [])], kind)
            for band, kind in self.types.items()
        }
        self.unset_nodata = {band: tags[band] for band in tags.keys() & source.ignored_nodata}
        self.onto: Grid | None = None
        self.averaged: set[int] = set()
        self.unaveraged: dict[int, list[float]] = {}  # values that must not blend with their neighbours
        self._colours: Array | None = None
        self._fineness = 1
        self._idle: list[Any] = []
        self._opened = ExitStack()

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
                tr(
                    "The raster '{name}' differs in size from the first, and without "
                    "georeferencing they cannot be aligned.",
                    name=self.source.title,
                )
            )
        self.close()
        self.averaged, self._fineness = set(averaged), self.cells_per_pixel(grid) if averaged else 1
        self.onto = grid.divided(self._fineness)

    def close(self) -> None:
        self._idle.clear()
        self._opened.close()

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
        cells, absent = (
            part.reshape(shape) for part in self._cells(bands, Window(*(side * own for own in window.flatten())))
        )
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

    @contextmanager
    def _dataset(self) -> Iterator[Any]:
        """A handle for this thread alone: GDAL's may not be shared."""
        try:
            dataset = self._idle.pop()
        except IndexError:
            dataset = self._open()
        with self.source.reading():
            yield dataset
        self._idle.append(dataset)

    def _open(self) -> Any:
        dataset = self.source.open()
        self._opened.callback(dataset.close)
        if self.onto is None:
            return dataset
        # A side without a CRS is taken to be in the other's. With none at all, any will do.
        shared = self.onto.crs or self.grid.crs or 'LOCAL_CS["none",UNIT["metre",1]]'
        with self.source.reading():
            # The warper would take any band tagged as alpha for a mask, and blend it.
            plain = dataset if self.alpha or ColorInterp.alpha not in dataset.colorinterp else self._untagged(dataset)
            warped = WarpedVRT(
                plain,
                src_crs=CRS.from_wkt(self.grid.crs or shared),
                crs=CRS.from_wkt(shared),
                transform=self.onto.transform,
                width=self.onto.width,
                height=self.onto.height,
                src_nodata=None,  # no-data passes through as a value, since it may differ by band
                nodata=None,
                dtype=np.result_type(*self.types.values()).name,
                add_alpha=not self.alpha,
                tolerance=1e-5,
            )
        self._opened.callback(warped.close)
        return warped

    def _untagged(self, dataset: Any) -> Any:
        """A view of the data set in which no band is alpha."""
        memory = self._opened.enter_context(MemoryFile(ext=".vrt"))
        rasterio.shutil.copy(dataset, memory.name, driver="VRT")
        with rasterio.open(memory.name, "r+") as view:
            view.colorinterp = [ColorInterp.undefined] * view.count
        return self._opened.enter_context(rasterio.open(memory.name))

    def decoded(self, bands: Sequence[int], window: Window) -> tuple[Array, Bools]:
        """As `read`, but with a palette's indices, and cell by cell."""
        # Pixels are the rows of all later work, so their bands lie together.
        values = np.empty(
            (window.height, window.width, len(bands)), np.result_type(*(self.types[band] for band in bands))
        )
        with self._dataset() as dataset:
            if len({dataset.dtypes[band - 1] for band in bands}) == 1:
                dataset.read(list(bands), window=window, out=values.transpose(2, 0, 1))
            else:
                for place, band in enumerate(bands):
                    values[..., place] = dataset.read(band, window=window)
            missing = ~(np.abs(values) < LARGEST_VALUE) if values.dtype.kind == "f" else np.zeros(values.shape, bool)
            for alpha in self.alpha or ([dataset.count] if self.onto else []):
                missing[dataset.read(alpha, window=window) == 0] = True
            for place, band in enumerate(bands):
                if band in self._masked and not self.onto:  # warping turns a mask into alpha
                    missing[..., place] |= dataset.read_masks(band, window=window) == 0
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


def _storable(values: Sequence[float], dtype: np.dtype[Any]) -> tuple[Any, ...]:
    """Those of the values that a band of this type can hold, as it would hold them."""
    if dtype.kind == "f":
        return tuple(dtype.type(value) for value in values if abs(value) < LARGEST_VALUE)
    limits = np.iinfo(dtype)
    return tuple(dtype.type(value) for value in values if limits.min <= value <= limits.max and value == int(value))
