"""A raster's file: opening it, and the reasons why it cannot serve."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..runtime import InputError
from ..runtime.parallel import Override
from .libraries.choice import library
from .libraries.interface import Dataset, RasterError, RasterHeader, Transform

IDENTITY = Transform(1, 0, 0, 0, 1, 0)  # what GDAL gives for a raster that has none
CACHE_BYTES = 2**26
WEB_DRIVERS = ("WMS", "WMTS", "WCS", "OGCAPI")
# Otherwise GDAL reads the missing end of a PNG, a JPEG or a raw file as if it were there.
STRICT = {"GDAL_PNG_WHOLE_IMAGE_OPTIM": "NO", "GDAL_ERROR_ON_LIBJPEG_WARNING": "YES", "GDAL_ONE_BIG_READ": "NO"}
# Uncompressed tiles are then read several times faster, past the block cache. Strips would fail without a message.
DIRECT = {"GTIFF_DIRECT_IO": "YES"}
LOGIN = re.compile(r"(?<=://).+@")  # which QGIS puts into an address from its store of passwords


@dataclass(frozen=True)
class Source:
    """A GDAL data set, with what a user may have set for it in the layer's properties."""

    path: str = field(repr=False)  # it may hold a password
    name: str = ""
    crs: str = ""  # WKT, in place of the file's
    nodata_ranges: Mapping[int, Sequence[tuple[float, float]]] = field(default_factory=dict)  # by band number; closed
    ignored_nodata: frozenset[int] = frozenset()  # the bands whose no-data tag is switched off
    options: Mapping[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return self.name or Path(self.path).name

    @contextmanager
    def reading(self, direct: bool = False) -> Iterator[None]:
        """Name this raster in the errors of reading it."""
        try:
            with library().using(STRICT | DIRECT if direct else STRICT):
                yield
        except RasterError as error:
            raise InputError(
                "The raster '{name}' cannot be read. The file may be damaged or incomplete, "
                "or have an unusable CRS ({reason}).",
                name=self.title,
                reason=LOGIN.sub("", str(error)),
            ) from None

    @contextmanager
    def open(self) -> Iterator[Dataset]:
        with self.reading(), closing(library().open_dataset(self.path, self.options)) as dataset:
            yield dataset


def web_layer(name: str) -> InputError:
    return InputError(
        "'{name}' is a web layer or another layer without a file of its own. "
        "Export it as a GeoTIFF (Export > Save As) and use that.",
        name=name,
    )


def require_usable(dataset: Dataset, header: RasterHeader, name: str) -> None:
    if header.driver in WEB_DRIVERS:
        raise web_layer(name)
    if not header.bands:
        raise InputError("'{name}' holds several rasters. Add the one you need as a layer.", name=name)
    if any("complex" in band.dtype for band in header.bands.values()):
        raise InputError("The raster '{name}' holds complex numbers. Convert it to amplitude first.", name=name)
    if header.driver == "ENVI" and _is_cut_short(header, dataset.tags("ENVI"), Path(header.path)):
        raise InputError("The raster '{name}' cannot be read, as its file is incomplete.", name=name)
    if header.transform == IDENTITY and header.has_control_points:
        raise InputError("The raster '{name}' is placed by control points only. Warp it to a grid first.", name=name)


def files_under(header: RasterHeader) -> list[str]:
    """All that the raster is read from. GDAL does not list what lies under a VRT within a VRT."""
    files = list(header.files)
    for path in files:  # which grows on the way
        if path.lower().endswith(".vrt") and path != header.path:
            with Source(path).open() as inner:
                files.extend([file for file in inner.header().files if file not in files])
    return files


def file_names(dataset: Dataset, header: RasterHeader) -> dict[int, str]:
    """The name of the file that each band comes from. A VRT may stack a file for each."""
    names = dict.fromkeys(header.bands, Path(header.path).name)
    for band in header.bands if header.driver == "VRT" else ():
        sources = re.findall("<SourceFilename[^>]*>([^<]*)", "".join(dataset.tags("vrt_sources", band).values()))
        names[band] = Path(sources[0]).name if len(sources) == 1 else names[band]
    return names


def _is_cut_short(header: RasterHeader, envi: Mapping[str, str], path: Path) -> bool:
    """GDAL would read the missing end as zeros."""
    values = header.width * header.height * len(header.bands)
    size = int(envi.get("header_offset", 0)) + values * np.dtype(header.bands[1].dtype).itemsize
    return envi.get("file_compression", "0") == "0" and path.is_file() and path.stat().st_size < size


def block_shape(dataset: Dataset, header: RasterHeader) -> tuple[int, int]:
    """The unit in which the data are really read. A VRT's own blocks say nothing about that."""
    if header.driver == "VRT" and len(header.files) > 1:
        # What lies under a raw band is no raster by itself.
        with suppress(InputError), Source(header.files[-1]).open() as inner:
            under = inner.header()
            if under.bands and under.driver != "VRT":
                tall, wide = inner.block()
                return tall, header.width if wide == under.width else wide
    return dataset.block()


# GDAL keeps every block it has seen, up to 5 % of the machine's memory. We see each just once.
small_cache = Override(lambda: library().cache_bytes(), lambda size: library().set_cache_bytes(size), CACHE_BYTES)
