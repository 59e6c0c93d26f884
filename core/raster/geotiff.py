"""Writing tiled, compressed GeoTIFFs."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.crs import CRS
from rasterio.errors import RasterioError
from rasterio.windows import Window

from ..runtime import InputError, tr
from .grid import Grid
from .source import GDAL_ERRORS

TILE_SIDE = 256
TILING = {"tiled": True, "blockxsize": TILE_SIDE, "blockysize": TILE_SIDE, "interleave": "band"}
COMPRESSION = {"compress": "deflate", "zlevel": 1, "bigtiff": "if_safer"}


@contextmanager
def create(
    path: Path, grid: Grid, dtype: str, nodata: float, names: Sequence[str], tags: Mapping[str, str], **options: object
) -> Iterator[Any]:
    """A new raster on the grid, with a band for each name."""
    profile = {**TILING, **COMPRESSION, "dtype": dtype, "nodata": nodata, **options}
    if grid.georeferenced:
        profile.update(transform=grid.transform, crs=CRS.from_wkt(grid.crs) if grid.crs else None)
    try:
        with rasterio.open(path, "w", "GTiff", grid.width, grid.height, len(names), **profile) as dataset:
            dataset.descriptions = tuple(names)
            dataset.update_tags(**tags)
            yield dataset
        _require_whole(path)
    except GDAL_ERRORS as error:
        raise InputError(
            "The raster '{name}' could not be written. Is the disk full? ({reason})",
            name=path.name,
            reason=error.__cause__ or error,
        ) from error


def create_floats(path: Path, grid: Grid, names: Sequence[str], tags: Mapping[str, str], window: Window) -> Any:
    """A float32 raster whose tiles fit the windows that it is written in, so that none is written twice."""
    wide = TILE_SIDE if window.width == grid.width else math.gcd(window.width, TILE_SIDE)
    tall = TILE_SIDE if window.height == grid.height else math.gcd(window.height, TILE_SIDE)
    return create(path, grid, "float32", np.nan, names, tags, blockxsize=wide, blockysize=tall, num_threads="all_cpus")


def _require_whole(path: Path) -> None:
    """rasterio does not report what fails while a file is being closed, as it does on a full disk."""
    size = path.stat().st_size
    with rasterio.open(path) as dataset:
        tall, wide = dataset.block_shapes[0]
        for band, row, column in np.ndindex(dataset.count, -(-dataset.height // tall), -(-dataset.width // wide)):
            items = f"BLOCK_OFFSET_{column}_{row}", f"BLOCK_SIZE_{column}_{row}"
            start, length = (int(dataset.get_tag_item(item, "TIFF", band + 1) or 0) for item in items)
            if not 0 < start < start + length <= size:
                raise RasterioError(tr("a part of it is missing"))
