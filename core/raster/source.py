"""A raster's file: opening it, and the reasons why it cannot serve."""

from __future__ import annotations

import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.env import get_gdal_config, set_gdal_config
from rasterio.errors import NotGeoreferencedWarning, RasterioError, RasterioIOError

from ..runtime import InputError

GDAL_ERRORS = (RasterioError, RasterioIOError, CPLE_BaseError)  # before rasterio 1.4, none is a kind of another
CACHE_BYTES = 2**26
WEB_DRIVERS = ("WMS", "WMTS", "WCS", "OGCAPI")
# Otherwise GDAL reads the missing end of a PNG, a JPEG or a raw file as if it were there.
STRICT = {"GDAL_PNG_WHOLE_IMAGE_OPTIM": False, "GDAL_ERROR_ON_LIBJPEG_WARNING": True, "GDAL_ONE_BIG_READ": False}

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
            with rasterio.Env(**STRICT):
                yield
        except GDAL_ERRORS as error:
            raise InputError(
                "The raster '{name}' cannot be read. The file may be damaged or incomplete, "
                "or have an unusable CRS ({reason}).",
                name=self.title,
                reason=error.__cause__ or error,
            ) from error

    def open(self) -> Any:
        with self.reading():
            return rasterio.open(self.path, **self.options)


def web_layer(name: str) -> InputError:
    return InputError(
        "'{name}' is a web layer or another layer without a file of its own. "
        "Export it as a GeoTIFF (Export > Save As) and use that.",
        name=name,
    )


def require_usable(dataset: Any, name: str) -> None:
    if dataset.driver in WEB_DRIVERS:
        raise web_layer(name)
    if not dataset.count:
        raise InputError("'{name}' holds several rasters. Add the one you need as a layer.", name=name)
    if any("complex" in dtype for dtype in dataset.dtypes):
        raise InputError("The raster '{name}' holds complex numbers. Convert it to amplitude first.", name=name)
    if dataset.driver == "ENVI" and _is_cut_short(dataset):
        raise InputError("The raster '{name}' cannot be read, as its file is incomplete.", name=name)
    if dataset.transform.is_identity and (dataset.gcps[0] or dataset.rpcs):
        raise InputError("The raster '{name}' is placed by control points only. Warp it to a grid first.", name=name)


def files_under(dataset: Any) -> list[str]:
    """All that the raster is read from. GDAL does not list what lies under a VRT within a VRT."""
    files: list[str] = dataset.files
    for path in files:  # which grows on the way
        if path.lower().endswith(".vrt") and path != dataset.name:
            with Source(path).open() as inner:
                files.extend([file for file in inner.files if file not in files])
    return files


def file_names(dataset: Any, path: str) -> dict[int, str]:
    """The name of the file that each band comes from. A VRT may stack a file for each."""
    names = dict.fromkeys(dataset.indexes, Path(path).name)
    for band in dataset.indexes if dataset.driver == "VRT" else ():
        sources = re.findall("<SourceFilename[^>]*>([^<]*)", "".join(dataset.tags(band, ns="vrt_sources").values()))
        names[band] = Path(sources[0]).name if len(sources) == 1 else names[band]
    return names


def _is_cut_short(envi: Any) -> bool:
    """GDAL would read the missing end as zeros."""
    header, path = envi.tags(ns="ENVI"), Path(envi.name)
    pixels = envi.width * envi.height * envi.count
    size = int(header.get("header_offset", 0)) + pixels * np.dtype(envi.dtypes[0]).itemsize
    return header.get("file_compression", "0") == "0" and path.is_file() and path.stat().st_size < size


def block_shape(dataset: Any) -> tuple[int, int]:
    """The unit in which the data are really read. A VRT's own blocks say nothing about that."""
    if dataset.driver == "VRT" and len(dataset.files) > 1:
        # What lies under a raw band is no raster by itself.
        with suppress(InputError), Source(dataset.files[-1]).open() as inner:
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
