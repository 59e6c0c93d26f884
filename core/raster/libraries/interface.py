"""What a raster library does for us. Bands go by their numbers, from 1."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ...numerics import Array, Floats
from ..window import Window

Palette = Mapping[int, tuple[int, ...]]  # red, green, blue and perhaps alpha, by pixel value


class RasterError(Exception):
    """GDAL's reason for a failure."""


class Transform(NamedTuple):
    """x = a · column + b · row + c, and y = d · column + e · row + f."""

    a: float
    b: float
    c: float
    d: float
    e: float
    f: float

    @classmethod
    def from_gdal(cls, numbers: Sequence[float]) -> Transform:
        c, a, b, f, d, e = numbers
        return cls(a, b, c, d, e, f)

    def to_gdal(self) -> tuple[float, ...]:
        return self.c, self.a, self.b, self.f, self.d, self.e

    @property
    def determinant(self) -> float:
        return self.a * self.e - self.b * self.d


class Shape(NamedTuple):
    """A polygon with its holes, or some lines."""

    rings: Sequence[Floats]  # (points, 2): columns and rows
    closed: bool


@dataclass(frozen=True)
class BandHeader:
    name: str
    dtype: str  # as numpy calls it; or any name with "complex"
    nodata: float | None
    scale: float
    offset: float
    is_alpha: bool
    mask_flags: int  # GDAL's GMF_…


@dataclass(frozen=True)
class RasterHeader:
    path: str  # as GDAL takes it
    driver: str
    files: list[str]
    width: int
    height: int
    transform: Transform  # the identity, if there is none
    crs: str  # WKT; "" if there is none
    has_control_points: bool  # or rational polynomials
    bands: dict[int, BandHeader]


class Dataset(Protocol):
    """An open raster, for one thread at a time."""

    def header(self) -> RasterHeader: ...

    def block(self) -> tuple[int, int]:
        """The height and width of the first band's blocks."""

    def palette(self) -> Palette:
        """Of the first band; empty if it is not paletted."""

    def tags(self, domain: str = "", band: int = 0) -> dict[str, str]: ...

    def tag(self, name: str, domain: str, band: int) -> str | None:
        """Also one that `tags` does not list."""

    def as_vrt(self) -> str:
        """GDAL's description of it, which alone gives rasterio the category names and attribute tables."""

    def read(self, bands: Sequence[int], window: Window, shape: tuple[int, int] | None = None) -> Array:
        """(rows, columns, bands) of one type, in C order. Another `shape` takes the nearest pixels."""

    def read_mask(self, band: int, window: Window) -> Array:
        """(rows, columns), with 0 where the band is hidden."""

    def close(self) -> None: ...


class NewGeoTiff(Protocol):
    def place(self, transform: Transform, crs: str) -> None: ...

    def describe(self, names: Sequence[str], nodata: float, tags: Mapping[str, str]) -> None: ...

    def set_palette(self, palette: Palette) -> None: ...

    def write(self, bands: Array, window: Window) -> None:
        """(bands, rows, columns)."""

    def close(self) -> None: ...


class Library(Protocol):
    """Each adapter is a module with these functions. A CRS is given as WKT."""

    def using(self, settings: Mapping[str, str]) -> AbstractContextManager[None]:
        """Within it GDAL has these settings on this thread, and its failures are a `RasterError`."""

    def open_dataset(self, path: str, options: Mapping[str, str]) -> Dataset: ...

    def create(
        self, path: str, shape: tuple[int, int, int], dtype: str, options: Mapping[str, object]
    ) -> NewGeoTiff: ...

    def build_overviews(self, path: str, factors: Sequence[int]) -> None:
        """Of the nearest pixels, inside the file."""

    def cache_bytes(self) -> int: ...

    def set_cache_bytes(self, size: int) -> None: ...

    def burn(self, shapes: Sequence[Shape], window: Window, all_touched: bool) -> Array:
        """(rows, columns) of bytes: 1 under the shapes, and 0 elsewhere."""

    def is_geographic(self, crs: str) -> bool: ...

    def metres_per_unit(self, crs: str) -> float | None:
        """None unless it is projected."""

    def same_crs(self, one: str, other: str) -> bool: ...

    def reproject(self, source: str, target: str, xy: Floats) -> Floats:
        """(2, n), easting or longitude first. A point that has no place there is infinite."""


def gdal_type(dtype: str) -> str:
    """GDAL's name for one of numpy's. It ignores letter case."""
    return "Byte" if dtype == "uint8" else dtype
