"""Writing tiled, compressed GeoTIFFs."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

import numpy as np

from ..runtime import InputError, tr
from .grid import Grid
from .libraries.choice import library
from .libraries.interface import NewGeoTiff, RasterError
from .window import Window

TILE_SIDE = 256
TILING = {"tiled": "YES", "blockxsize": TILE_SIDE, "blockysize": TILE_SIDE, "interleave": "band"}
COMPRESSION = {"compress": "deflate", "zlevel": 1, "bigtiff": "if_safer"}
LARGE = 2048  # pixels along a side, beyond which a raster is more than a screenful and gets overviews
LEAST_SHARE = 0.02  # of it that must be mapped for that, or reading the empty rest would take most of the time


@contextmanager
def create(
    path: Path,
    grid: Grid,
    area: Window,
    dtype: str,
    nodata: float,
    names: Sequence[str],
    tags: Mapping[str, str],
    **options: object,
) -> Iterator[NewGeoTiff]:
    """A new raster on the grid, with a band for each name. Beyond the `area` that is written, GDAL fills in no-data."""
    shape, options = (len(names), grid.height, grid.width), {**TILING, **COMPRESSION, **options}
    try:
        with library().using({}):
            with closing(library().create(str(path), shape, dtype, options)) as dataset:
                if grid.georeferenced:
                    dataset.place(grid.transform, grid.crs)
                dataset.describe(names, nodata, tags)
                yield dataset
            _require_whole(path, {})
            factors = overview_factors(grid, area) if len(names) == 1 else []  # each band is read once more for them
            if factors:  # not before: GDAL crashes if it starts on them with a full disk
                library().build_overviews(str(path), factors)
            for level in range(len(factors)):
                _require_whole(path, {"OVERVIEW_LEVEL": str(level)})
    except RasterError as error:
        raise InputError(
            "The raster '{name}' could not be written. Is the disk full? ({reason})", name=path.name, reason=error
        ) from error


def create_floats(
    path: Path, grid: Grid, area: Window, names: Sequence[str], tags: Mapping[str, str], windows: Sequence[Window]
) -> AbstractContextManager[NewGeoTiff]:
    """A float32 raster whose tiles fit the windows that it is written in, so that none is written twice."""
    wide = math.gcd(TILE_SIDE, *(window.col_off for window in windows))
    tall = math.gcd(TILE_SIDE, *(window.row_off for window in windows))
    return create(
        path, grid, area, "float32", np.nan, names, tags, blockxsize=wide, blockysize=tall, num_threads="all_cpus"
    )


def overview_factors(grid: Grid, area: Window) -> list[int]:
    """4, 8, … until one fits into a tile. With 2, they would take five times as long."""
    side = max(grid.width, grid.height)
    if side <= LARGE or area.width * area.height < LEAST_SHARE * grid.cells:
        return []
    return [2**level for level in range(2, math.ceil(math.log2(side / TILE_SIDE)) + 1)]


def _require_whole(path: Path, options: Mapping[str, str]) -> None:
    """What fails while a file is being closed is not reported, as on a full disk. Its last tile may be cut short."""
    with closing(library().open_dataset(str(path), options)) as dataset:
        header, (tall, wide) = dataset.header(), dataset.block()
        starts = {
            (band, row, column): int(dataset.tag(f"BLOCK_OFFSET_{column}_{row}", "TIFF", band) or 0)
            for band in header.bands
            for row, column in np.ndindex(-(-header.height // tall), -(-header.width // wide))
        }
        if not all(starts.values()):
            raise RasterError(tr("a part of it is missing"))
        band, row, column = max(starts, key=starts.__getitem__)
        dataset.read([band], Window(column * wide, row * tall, 1, 1))
