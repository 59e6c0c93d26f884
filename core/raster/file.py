"""A raster that GDAL reads, on its own grid or warped onto another."""

from __future__ import annotations

import re
import threading
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from ..data.cells import tidy
from ..numerics import Array, Bools
from .categories import Category, read_categories
from .grid import UNREFERENCED, Grid
from .libraries.choice import library
from .libraries.interface import Dataset
from .raster import Raster
from .source import IDENTITY, Source, block_shape, file_names, files_under, require_usable
from .warping import warped_vrt
from .window import Window

OWN_MASKS = (0, 2)  # GDAL's flags for a mask of the band or of the file, which no alpha or no-data value stands for
# Some programs name a band after its file. Band names go into models, which hold no paths.
FOLDERS = re.compile(r"(?<![\w)])(?:[A-Za-z]:)?[\\/](?=\S).*[\\/]")


class RasterFile(Raster):
    def __init__(self, source: Source) -> None:
        with source.open() as dataset:
            header = dataset.header()
            require_usable(dataset, header, source.title)
            bands, transform = header.bands, UNREFERENCED if header.transform == IDENTITY else header.transform
            grid = Grid(header.width, header.height, transform, source.crs or header.crs)
            names = [FOLDERS.sub("", tidy(band.name)) for band in bands.values()]
            super().__init__(source, grid, names, [band.dtype for band in bands.values()])
            self.files, self.file_names = files_under(header), file_names(dataset, header)
            self.is_lossy = "JPEG" in dataset.tags("IMAGE_STRUCTURE").get("COMPRESSION", "").split()
            self.block, self.tags, self.palette = block_shape(dataset, header), dataset.tags(), dict(dataset.palette())
        self.alpha = [number for number, band in bands.items() if band.is_alpha]
        self.bands = [number for number in bands if number not in self.alpha]
        self.units = {number: (band.scale, band.offset) for number, band in bands.items()}
        tags = {number: band.nodata for number, band in bands.items() if band.nodata is not None}
        for number in tags.keys() - source.ignored_nodata:
            self.declare_nodata(number, [tags[number]])
        self.unset_nodata = {number: tags[number] for number in tags.keys() & source.ignored_nodata}
        self._masked = {number for number in self.bands if bands[number].mask_flags in OWN_MASKS}
        self._path, self._stored = header.path, dict(self.types)  # of all bands, whichever are used
        self._is_tiled_tiff = header.driver == "GTiff" and self.block[1] < grid.width
        self._handles: dict[int, Dataset] = {}

    def __getstate__(self) -> dict[str, Any]:
        """On another machine it opens handles of its own."""
        return {**vars(self), "_handles": {}}

    def close(self) -> None:
        while self._handles:
            self._handles.popitem()[1].close()

    def categories(self, band: int) -> list[Category]:
        return self._categories.get(band, [])

    @cached_property
    def _categories(self) -> dict[int, list[Category]]:
        with self.source.open() as dataset:
            return read_categories(dataset.as_vrt())

    def _dataset(self) -> Dataset:
        """This thread's own. GDAL's handles may not be passed on, as those of one thread share their sources."""
        thread = threading.get_ident()
        if thread not in self._handles:
            path, options = self.source.path, self.source.options
            if self.onto:
                dtype = np.result_type(np.uint8, *self._stored.values()).name
                path, options = warped_vrt(self._path, options, self.grid, self.onto, len(self._stored), dtype), {}
            self._handles[thread] = library().open_dataset(path, options)
        return self._handles[thread]

    def _read(self, dataset: Dataset, bands: list[int], window: Window) -> Array:
        """Past its cache, GDAL copies a choice of bands five times slower than the first ones in their order."""
        first = list(range(1, max(bands) + 1))
        if self._is_tiled_tiff and bands != first and len(first) <= 3 * len(bands):
            return dataset.read(first, window).take(np.subtract(bands, 1), axis=2)
        return dataset.read(bands, window)

    def _fetch(self, bands: Sequence[int], window: Window) -> tuple[Array, Bools]:
        with self.source.reading(direct=self._is_tiled_tiff):
            dataset, alike = self._dataset(), groupby(bands, self._stored.get)
            parts = [self._read(dataset, list(some), window).astype(dtype, copy=False) for dtype, some in alike]
            values = np.concatenate(parts, axis=2) if len(parts) > 1 else parts[0]
            missing = np.zeros(values.shape, bool)
            for alpha in [*self.alpha, len(self._stored) + 1] if self.onto else self.alpha:
                missing[dataset.read([alpha], window)[..., 0] == 0] = True
            for place, band in enumerate(bands):
                if band in self._masked and not self.onto:  # warping turns a mask into alpha
                    missing[..., place] |= dataset.read_mask(band, window) == 0
        return values, missing
