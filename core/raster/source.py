"""One raster file: its bands, and all the ways in which it can mark a pixel as no-data."""

from __future__ import annotations

import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.crs import CRS
from rasterio.enums import ColorInterp, MaskFlags
from rasterio.env import get_gdal_config, set_gdal_config
from rasterio.errors import NotGeoreferencedWarning, RasterioError, RasterioIOError
from rasterio.vrt import WarpedVRT
from rasterio.windows import Window

from ..arrays import Array, Bools
from ..cells import tidy
from ..errors import InputError
from ..i18n import tr
from .grid import Grid

GDAL_ERRORS = (RasterioError, RasterioIOError, CPLE_BaseError)  # before rasterio 1.4, none is a kind of another
CACHE_BYTES = 2**26
LARGEST_VALUE = 1e37  # beyond it lie only infinity and no-data values that lost their tag
WEB_DRIVERS = ("WMS", "WMTS", "WCS", "OGCAPI")
# Some programs name a band after its file. Band names go into models, which hold no paths.
FOLDERS = re.compile(r"(?<![\w)])(?:[A-Za-z]:)?[\\/](?=\S).*[\\/]")

warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)


@dataclass(frozen=True)
class Source:
    """A GDAL data set, with what a user may have set for it in the layer's properties."""

    path: str
    name: str = ""
    crs: str = ""  # WKT, in place of the file's
    nodata_ranges: Mapping[int, Sequence[tuple[float, float]]] = field(default_factory=dict)  # by band number; closed
    ignored_nodata: frozenset[int] = frozenset()  # the bands whose no-data tag is switched off
    options: Mapping[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return self.name or Path(self.path).name

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Name this raster in the errors of reading it."""
        try:
            yield
        except GDAL_ERRORS as error:
            raise InputError(
                tr(
                    "The raster '{name}' cannot be read. The file may be damaged or incomplete, "
                    "or have an unusable CRS ({reason}).",
                    name=self.title,
                    reason=error.__cause__ or error,
                )
            ) from error

    def open(self) -> Any:
        with self.reading():
            return rasterio.open(self.path, **self.options)


def web_layer(name: str) -> InputError:
    return InputError(
        tr(
            "'{name}' is a web layer or another layer without a file of its own. "
            "Export it as a GeoTIFF (Export > Save As) and use that.",
            name=name,
        )
    )


class RasterFile:
    """The bands of one source, read on the grid `onto` (by nearest neighbour) or on its own."""

    def __init__(self, source: Source, onto: Grid | None = None, nodata: Sequence[float] = ()) -> None:
        self.source = source
        with source.open() as dataset:
            self._require_usable(dataset)
            self.grid = Grid.of(dataset, source.crs)
            self.files: list[str] = _files(dataset)
            self.block = _block(dataset)
            self.alpha = [band for band in dataset.indexes if dataset.colorinterp[band - 1] == ColorInterp.alpha]
            self.bands = [band for band in dataset.indexes if band not in self.alpha]
            self.names = {band: FOLDERS.sub("", tidy(name)) for band, name in enumerate(dataset.descriptions, 1)}
            self.types = dict(zip(dataset.indexes, map(np.dtype, dataset.dtypes)))
            self.units = dict(zip(dataset.indexes, zip(dataset.scales, dataset.offsets)))
            flags = dict(zip(dataset.indexes, map(set, dataset.mask_flag_enums)))
            tags = {band: tag for band, tag in zip(dataset.indexes, dataset.nodatavals) if tag is not None}
        self._masked = {band for band in self.bands if flags[band] in (set(), {MaskFlags.per_dataset})}
        self.declares_nodata = bool(tags or nodata or self.alpha or self._masked or any(source.nodata_ranges.values()))
        self.nodata = {
            band: _storable(
                [*nodata, *([tags[band]] if band in tags.keys() - source.ignored_nodata else [])], self.types[band]
            )
            for band in self.bands
        }
        self.onto = None if onto is None or onto.matches(self.grid) else onto
        if self.onto and not (self.onto.georeferenced and self.grid.georeferenced):
            raise InputError(
                tr(
                    "The raster '{name}' differs in size from the first, and without "
                    "georeferencing they cannot be aligned.",
                    name=source.title,
                )
            )
        self._idle: list[Any] = []
        self._opened = ExitStack()

    def _require_usable(self, dataset: Any) -> None:
        name = self.source.title
        if dataset.driver in WEB_DRIVERS:
            raise web_layer(name)
        if not dataset.count:
            raise InputError(tr("'{name}' holds several rasters. Add the one you need as a layer.", name=name))
        if any("complex" in dtype for dtype in dataset.dtypes):
            raise InputError(tr("The raster '{name}' holds complex numbers. Convert it to amplitude first.", name=name))
        if dataset.driver == "ENVI" and _is_cut_short(dataset):
            raise InputError(tr("The raster '{name}' cannot be read, as its file is incomplete.", name=name))
        if dataset.transform.is_identity and (dataset.gcps[0] or dataset.rpcs):
            raise InputError(
                tr("The raster '{name}' is placed by control points only. Warp it to a grid first.", name=name)
            )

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
        with rasterio.Env(), self.source.reading():
            warped = WarpedVRT(
                dataset,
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

    def raw(self, bands: Sequence[int], window: Window) -> Array:
        """(rows, columns, bands) as stored. Pixels are the rows of all later work, so their bands lie together."""
        values = np.empty(
            (window.height, window.width, len(bands)), np.result_type(*(self.types[band] for band in bands))
        )
        with self._dataset() as dataset:
            if len({dataset.dtypes[band - 1] for band in bands}) == 1:
                dataset.read(list(bands), window=window, out=values.transpose(2, 0, 1))
            else:
                for place, band in enumerate(bands):
                    values[..., place] = dataset.read(band, window=window)
        return values

    def decode(self, values: Array, bands: Sequence[int], window: Window) -> tuple[Array, Bools]:
        """Raw values in their true units, and which of them are no-data."""
        missing = ~(np.abs(values) < LARGEST_VALUE) if values.dtype.kind == "f" else np.zeros(values.shape, bool)
        if len({self.nodata[band] for band in bands}) == 1:
            for value in self.nodata[bands[0]]:
                missing |= values == value
        else:
            for place, band in enumerate(bands):
                missing[..., place] |= np.isin(values[..., place], self.nodata[band])
        with self._dataset() as dataset:
            for alpha in self.alpha or ([dataset.count] if self.onto else []):
                missing[dataset.read(alpha, window=window) == 0] = True
            for place, band in enumerate(bands):
                if band in self._masked and not self.onto:  # warping turns a mask into alpha
                    missing[..., place] |= dataset.read_masks(band, window=window) == 0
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


def _files(dataset: Any) -> list[str]:
    """All that the raster is read from. GDAL does not list what lies under a VRT within a VRT."""
    files: list[str] = dataset.files
    for path in files:  # which grows on the way
        if path.lower().endswith(".vrt") and path != dataset.name:
            with Source(path).open() as inner:
                files.extend([own for own in inner.files if own not in files])
    return files


def _is_cut_short(envi: Any) -> bool:
    """GDAL would read the missing end as zeros."""
    header, path = envi.tags(ns="ENVI"), Path(envi.name)
    size = (
        int(header.get("header_offset", 0)) + envi.width * envi.height * envi.count * np.dtype(envi.dtypes[0]).itemsize
    )
    return header.get("file_compression", "0") == "0" and path.is_file() and path.stat().st_size < size


def _block(dataset: Any) -> tuple[int, int]:
    """The unit in which the data are really read. A VRT's own blocks say nothing about that."""
    if dataset.driver == "VRT" and len(dataset.files) > 1:
        with Source(dataset.files[-1]).open() as inner:
            if inner.count and inner.driver != "VRT":
                tall, wide = inner.block_shapes[0]
                return tall, dataset.width if wide == inner.width else wide
    block: tuple[int, int] = dataset.block_shapes[0]
    return block


class _SmallCache:
    """GDAL keeps every block it has seen, up to 5 % of the machine's memory. We see each just once.

    The limit belongs to the whole process, so it is put back when the last run ends.
    """

    def __init__(self) -> None:
        self._lock, self._runs, self._before = threading.Lock(), 0, 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._runs:
                self._before = get_gdal_config("GDAL_CACHEMAX")
                set_gdal_config("GDAL_CACHEMAX", CACHE_BYTES)
            self._runs += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._runs -= 1
            if not self._runs:
                set_gdal_config("GDAL_CACHEMAX", self._before)


small_cache = _SmallCache()
