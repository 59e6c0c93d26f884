"""The `Library` of rasterio."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import rasterio
from rasterio import shutil, warp, windows
from rasterio._err import CPLE_AppDefinedError, CPLE_BaseError
from rasterio._path import _parse_path
from rasterio.crs import CRS
from rasterio.enums import ColorInterp, Resampling
from rasterio.env import get_gdal_config, set_gdal_config
from rasterio.errors import CRSError, NotGeoreferencedWarning, RasterioError, RasterioIOError
from rasterio.features import rasterize
from rasterio.io import MemoryFile
from rasterio.transform import Affine

from ...numerics import Array, Floats
from ..window import Window
from .interface import BandHeader, Palette, RasterError, RasterHeader, Shape, Transform

warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)


@contextmanager
def using(settings: Mapping[str, str]) -> Iterator[None]:
    try:
        with rasterio.Env(**settings):
            yield
    except (RasterioError, RasterioIOError, CRSError, CPLE_BaseError) as error:  # before 1.4 they have no common base
        raise RasterError(str(error.__cause__ or error)) from error


class RasterioFile:
    def __init__(self, dataset: Any) -> None:
        self._dataset = dataset

    def header(self) -> RasterHeader:
        file = self._dataset
        alpha = [meaning == ColorInterp.alpha for meaning in file.colorinterp]
        names, flags = [name or "" for name in file.descriptions], map(sum, file.mask_flag_enums)
        bands = map(BandHeader, names, file.dtypes, file.nodatavals, file.scales, file.offsets, alpha, flags)
        place = Transform(*file.transform[:6]), file.crs.to_wkt() if file.crs else "", bool(file.gcps[0] or file.rpcs)
        path = _parse_path(file.name).as_vsi()  # rasterio has spellings of its own, such as zip://
        return RasterHeader(path, file.driver, file.files, file.width, file.height, *place, dict(enumerate(bands, 1)))

    def block(self) -> tuple[int, int]:
        tall, wide = self._dataset.block_shapes[0]
        return tall, wide

    def palette(self) -> Palette:
        return self._dataset.colormap(1) if self._dataset.colorinterp[0] == ColorInterp.palette else {}

    def tags(self, domain: str = "", band: int = 0) -> dict[str, str]:
        return dict(self._dataset.tags(band, ns=domain or None))

    def tag(self, name: str, domain: str, band: int) -> str | None:
        value: str | None = self._dataset.get_tag_item(name, domain, band)
        return value

    def as_vrt(self) -> str:
        with MemoryFile(ext=".vrt") as copy:
            shutil.copy(self._dataset, copy.name, driver="VRT")
            return str(copy.read().decode(errors="replace"))

    def read(self, bands: Sequence[int], window: Window, shape: tuple[int, int] | None = None) -> Array:
        values = np.empty((*(shape or (window.height, window.width)), len(bands)), self._dataset.dtypes[bands[0] - 1])
        self._dataset.read(list(bands), window=windows.Window(*window), out=values.transpose(2, 0, 1))
        return values

    def read_mask(self, band: int, window: Window) -> Array:
        mask: Array = self._dataset.read_masks(band, window=windows.Window(*window))
        return mask

    def place(self, transform: Transform, crs: str) -> None:
        self._dataset.transform = Affine(*transform)
        if crs:
            self._dataset.crs = CRS.from_wkt(crs)

    def describe(self, names: Sequence[str], nodata: float, tags: Mapping[str, str]) -> None:
        self._dataset.descriptions, self._dataset.nodata = tuple(names), nodata
        self._dataset.update_tags(**tags)

    def set_palette(self, palette: Palette) -> None:
        self._dataset.write_colormap(1, palette)

    def write(self, bands: Array, window: Window) -> None:
        self._dataset.write(bands, window=windows.Window(*window))

    def close(self) -> None:
        self._dataset.close()


def open_dataset(path: str, options: Mapping[str, str]) -> RasterioFile:
    return RasterioFile(rasterio.open(path, **options))


def create(path: str, shape: tuple[int, int, int], dtype: str, options: Mapping[str, object]) -> RasterioFile:
    count, height, width = shape
    return RasterioFile(rasterio.open(path, "w", "GTiff", width, height, count, dtype=dtype, **options))


def build_overviews(path: str, factors: Sequence[int]) -> None:
    with rasterio.open(path, "r+") as dataset:
        dataset.build_overviews(factors, Resampling.nearest)


def cache_bytes() -> int:
    return int(get_gdal_config("GDAL_CACHEMAX"))


def set_cache_bytes(size: int) -> None:
    set_gdal_config("GDAL_CACHEMAX", size)


def burn(shapes: Sequence[Shape], window: Window, all_touched: bool) -> Array:
    geometries = [
        {"type": "Polygon" if closed else "MultiLineString", "coordinates": [ring.tolist() for ring in rings]}
        for rings, closed in shapes
    ]
    shape, transform = (window.height, window.width), Affine.translation(window.col_off, window.row_off)
    burnt: Array = rasterize(geometries, shape, transform=transform, all_touched=all_touched, dtype="uint8")
    return burnt


def is_geographic(crs: str) -> bool:
    return bool(CRS.from_wkt(crs).is_geographic)


def metres_per_unit(crs: str) -> float | None:
    system = CRS.from_wkt(crs)
    return system.linear_units_factor[1] if system.is_projected else None


def same_crs(one: str, other: str) -> bool:
    return bool(CRS.from_wkt(one) == CRS.from_wkt(other))


def reproject(source: str, target: str, xy: Floats) -> Floats:
    systems = CRS.from_wkt(source), CRS.from_wkt(target)

    def moved(points: Floats) -> Floats:
        try:
            return np.array(warp.transform(*systems, *points))
        except CPLE_AppDefinedError:  # one point outside the projection's domain fails them all
            halves = np.array_split(points, 2, axis=1)
            return np.hstack(list(map(moved, halves))) if points.shape[1] > 1 else np.full((2, 1), np.inf)

    return moved(xy)
