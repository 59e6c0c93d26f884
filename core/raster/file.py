"""A raster that GDAL reads, on its own grid or warped onto another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import rasterio.shutil
from rasterio.crs import CRS
from rasterio.enums import ColorInterp, MaskFlags
from rasterio.io import MemoryFile
from rasterio.vrt import WarpedVRT
from rasterio.windows import Window

from ..data.cells import tidy
from ..numerics import Array, Bools
from .grid import Grid
from .raster import Raster
from .source import Source, block_shape, file_names, files_under, require_usable

# Some programs name a band after its file. Band names go into models, which hold no paths.
FOLDERS = re.compile(r"(?<![\w)])(?:[A-Za-z]:)?[\\/](?=\S).*[\\/]")


class RasterFile(Raster):
    def __init__(self, source: Source) -> None:
        with source.open() as dataset:
            require_usable(dataset, source.title)
            names = [FOLDERS.sub("", tidy(name)) for name in dataset.descriptions]
            super().__init__(source, Grid.of(dataset, source.crs), names, dataset.dtypes)
            self.files, self.file_names = files_under(dataset), file_names(dataset, source.path)
            self.is_lossy = "JPEG" in dataset.tags(ns="IMAGE_STRUCTURE").get("COMPRESSION", "").split()
            self.block, self.tags = block_shape(dataset), dataset.tags()
            self.alpha = [band for band in dataset.indexes if dataset.colorinterp[band - 1] == ColorInterp.alpha]
            self.bands = [band for band in dataset.indexes if band not in self.alpha]
            self.units = dict(zip(dataset.indexes, zip(dataset.scales, dataset.offsets)))
            self.palette = dataset.colormap(1) if dataset.colorinterp[0] == ColorInterp.palette else {}
            flags = dict(zip(dataset.indexes, map(set, dataset.mask_flag_enums)))
            tags = {band: tag for band, tag in zip(dataset.indexes, dataset.nodatavals) if tag is not None}
        for band in tags.keys() - source.ignored_nodata:
            self.declare_nodata(band, [tags[band]])
        self.unset_nodata = {band: tags[band] for band in tags.keys() & source.ignored_nodata}
        self._masked = {band for band in self.bands if flags[band] in (set(), {MaskFlags.per_dataset})}
        self._idle, self._opened = list[Any](), ExitStack()

    def __getstate__(self) -> dict[str, Any]:
        """On another machine it opens handles of its own."""
        return {**vars(self), "_idle": [], "_opened": ExitStack()}

    def close(self) -> None:
        self._idle.clear()
        self._opened.close()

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

    def _fetch(self, bands: Sequence[int], window: Window) -> tuple[Array, Bools]:
        # Pixels are the rows of all later work, so their bands lie together.
        dtype = np.result_type(*(self.types[band] for band in bands))
        values = np.empty((window.height, window.width, len(bands)), dtype)
        with self._dataset() as dataset:
            if len({dataset.dtypes[band - 1] for band in bands}) == 1:
                dataset.read(list(bands), window=window, out=values.transpose(2, 0, 1))
            else:
                for place, band in enumerate(bands):
                    values[..., place] = dataset.read(band, window=window)
            missing = np.zeros(values.shape, bool)
            for alpha in self.alpha or ([dataset.count] if self.onto else []):
                missing[dataset.read(alpha, window=window) == 0] = True
            for place, band in enumerate(bands):
                if band in self._masked and not self.onto:  # warping turns a mask into alpha
                    missing[..., place] |= dataset.read_masks(band, window=window) == 0
        return values, missing
