"""A raster's grid of pixels, and the windows that it is worked through in."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ..numerics import Floats, Ints, chunks, geocentric, product
from .libraries.choice import library
from .libraries.interface import Transform
from .window import Window

# Where QGIS draws a raster without georeferencing: from the origin, down into negative y.
UNREFERENCED = Transform(1, 0, 0, 0, -1, 0)
WGS84 = (
    'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],'
    'PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]'
)
LARGEST_BLOCK = 2**22  # pixels; a larger one is worked through in parts
TILE_STEP = 16  # the sides of a TIFF tile are multiples of this


@dataclass(frozen=True)
class Grid:
    width: int
    height: int
    transform: Transform
    crs: str  # WKT; "" if there is none

    @property
    def cells(self) -> int:
        return self.width * self.height

    @property
    def window(self) -> Window:
        return Window(0, 0, self.width, self.height)

    @property
    def georeferenced(self) -> bool:
        return bool(self.transform != UNREFERENCED or self.crs)

    @property
    def is_geographic(self) -> bool:
        return bool(self.crs and library().is_geographic(self.crs))

    def matches(self, other: Grid) -> bool:
        if (self.width, self.height) != (other.width, other.height):
            return False
        if not (self.georeferenced and other.georeferenced):
            return True
        corners = np.array([[0, self.width, 0], [0, 0, self.height]], np.float64)
        shift = np.abs(np.array(self.to_pixels(*other.to_map(*corners))) - corners).max()
        return bool(shift < 1e-3) and self.shares_crs_with(other)

    def shares_crs_with(self, other: Grid) -> bool:
        """A grid without one is taken to be in the other's."""
        return not (self.crs and other.crs) or library().same_crs(self.crs, other.crs)

    def cropped(self, window: Window) -> Grid:
        """The window may reach beyond the edge."""
        x, y = self.to_map(window.col_off, window.row_off)
        return Grid(window.width, window.height, self.transform._replace(c=x, f=y), self.crs)

    def divided(self, parts: int) -> Grid:
        """With each pixel cut into so many each way."""
        t = self.transform
        finer = Transform(t.a / parts, t.b / parts, t.c, t.d / parts, t.e / parts, t.f)
        return Grid(self.width * parts, self.height * parts, finer, self.crs)

    def cells_along_a_pixel_of(self, other: Grid) -> float:
        """In the middle of the other grid; 1 if that has no place on this one."""
        corners = self._in_pixels(other, other.width / 2 + np.array([0, 1, 0]), other.height / 2 + np.array([0, 0, 1]))
        return math.sqrt(abs(np.linalg.det(corners[:, 1:] - corners[:, :1]))) if np.isfinite(corners).all() else 1

    def covers(self, other: Grid) -> float:
        """About what share of the other grid."""
        across, down = (np.indices((20, 20)).reshape(2, -1) + 0.5) / 20
        column, row = self._in_pixels(other, across * other.width, down * other.height)
        return float(np.mean((column >= 0) & (column < self.width) & (row >= 0) & (row < self.height)))

    def window_around(self, other: Grid) -> Window:
        """Beyond it the other grid has no cell. A grid that lies mostly elsewhere may bend too much to tell."""
        across, down = np.indices((21, 21)).reshape(2, -1) / 20
        places = self._in_pixels(other, across * other.width, down * other.height)
        if self.covers(other) < 0.5 or not np.isfinite(places).all():
            return self.window
        margin = 1 + np.ptp(places, axis=1).max() / 20
        left, top = map(int, places.min(axis=1) - margin)
        right, bottom = map(int, places.max(axis=1) + margin)
        return self.window.intersection(Window(left, top, right - left, bottom - top))

    def window_over(self, west: float, south: float, east: float, north: float) -> Window:
        """Its pixels that reach into a box of its CRS. If none does, some on its nearest edge."""
        corners = np.nan_to_num([[west, east, west, east], [south, south, north, north]]).clip(-1e30, 1e30)
        spans = []
        for places, size in zip(self.to_pixels(*corners), (self.width, self.height)):
            start = math.floor(places.min().clip(0, size - 1))
            spans.append(slice(start, math.ceil(places.max().clip(start + 1, size))))
        return Window.of_slices(*spans[::-1])

    def _in_pixels(self, other: Grid, columns: Floats, rows: Floats) -> Floats:
        """(2, n): the columns and rows here of places on the other grid."""
        x, y = other.to_map(columns, rows)
        if not self.shares_crs_with(other):
            x, y = library().reproject(other.crs, self.crs, np.array([x, y]))
        with np.errstate(invalid="ignore"):
            return np.array(self.to_pixels(x, y))

    def to_map(self, column: Any, row: Any) -> tuple[Any, Any]:
        t = self.transform
        return t.a * column + t.b * row + t.c, t.d * column + t.e * row + t.f

    def to_pixels(self, x: Any, y: Any) -> tuple[Any, Any]:
        t = self.transform
        return (t.e * (x - t.c) - t.b * (y - t.f)) / t.determinant, (t.a * (y - t.f) - t.d * (x - t.c)) / t.determinant

    def pixel_numbers(self, xy: Floats) -> Ints:
        """row × width + column under each point; -1 outside. A point on an edge goes right or down."""
        with np.errstate(invalid="ignore"):
            # The nudge keeps rounding from moving a point off the edge that it is on.
            column, row = (np.floor(position + 1e-7) for position in self.to_pixels(*xy.T))
            inside = (column >= 0) & (column < self.width) & (row >= 0) & (row < self.height)
            return np.where(inside, row * self.width + column, -1).astype(np.int64)

    def centres(self, numbers: Ints) -> Floats:
        row, column = np.divmod(numbers, self.width)
        return np.column_stack(self.to_map(column + 0.5, row + 0.5))

    def locate(self, numbers: Ints) -> tuple[Window, Ints]:
        """The smallest window around some pixels, and their places in it."""
        rows, columns = np.divmod(numbers, self.width)
        top, left = int(rows.min()), int(columns.min())
        window = Window(left, top, int(columns.max()) + 1 - left, int(rows.max()) + 1 - top)
        return window, (rows - top) * window.width + columns - left

    def on_ground(self, xy: Floats) -> Floats:
        """Places whose distances are in proportion to those on the ground."""
        return geocentric(*xy.T) if self.is_geographic else xy

    def windows(self, block: tuple[int, int], pixels: int) -> list[Window]:
        """Windows of about so many pixels, row by row, that split no usual block (height, width) of the input."""
        tall, wide = block[0], min(block[1], self.width)
        if tall * wide > LARGEST_BLOCK:  # such as a whole image in one strip
            tall = max(LARGEST_BLOCK // 8 // wide, 1)
        if tall < 4 * TILE_STEP:
            tall = math.lcm(tall, TILE_STEP) if tall <= TILE_STEP else tall
        columns = self.width if wide == self.width else _even_step(self.width, wide, math.sqrt(pixels))
        rows = _even_step(self.height, tall, pixels / columns)
        return list(_tiling(self.height, rows, self.width, columns))

    def nominal_area(self) -> float | None:
        """Square metres of a pixel, as everyone expects them, where the projection keeps areas to 1 %, as UTM does."""
        if not (self.crs and (metres := library().metres_per_unit(self.crs))):
            return None
        nominal = float(abs(self.transform.determinant) * metres**2)
        probes = self._ground_areas(np.linspace(0, self.height - 1, 5), np.linspace(0, self.width - 1, 5))
        return None if (np.abs(probes / nominal - 1) > 0.01).any() else nominal

    @property
    def has_uneven_pixels(self) -> bool:
        """Whether their areas on the ground differ from the nominal one."""
        return self.is_on_earth and self.nominal_area() is None

    @property
    def pixel_size(self) -> float:
        """In metres, or without a CRS in its own units; 0 without georeferencing. Two digits betray no latitude."""
        area = abs(self.transform.determinant) * self.georeferenced
        if self.is_on_earth:
            area = self._ground_areas(np.array([self.height // 2]), np.array([self.width // 2])).item()
        return float(f"{math.sqrt(area):.2g}") if math.isfinite(area) else 0.0

    @property
    def is_on_earth(self) -> bool:
        return self.is_geographic or bool(self.crs and library().metres_per_unit(self.crs))

    def pixel_areas(self, window: Window) -> Floats:
        """Square metres of each pixel on the ellipsoid, for a grid in degrees or in Web Mercator, say."""
        rows, columns = (np.arange(*span) for span in window.ranges)
        row_knots, down = _interpolation(rows, 257)
        column_knots, across = _interpolation(columns, 33)
        return product(product(down.T, np.nan_to_num(self._ground_areas(row_knots, column_knots))), across)

    def on_ellipsoid(self, columns: Floats, rows: Floats) -> Floats:
        """(..., 3): these places of the grid, in metres from the centre of the Earth."""
        x, y = self.to_map(columns, rows)
        degrees = library().reproject(self.crs, WGS84, np.array([x.ravel(), y.ravel()]))
        with np.errstate(invalid="ignore"):
            return geocentric(*np.reshape(degrees, (2, *x.shape)))

    def _ground_areas(self, rows: Floats, columns: Floats) -> Floats:
        """(rows, columns): half the cross product of each pixel's diagonals."""
        column, row = np.meshgrid(columns, rows)
        corners = self.on_ellipsoid(
            np.array([column, column + 1, column + 1, column]), np.array([row, row + 1, row, row + 1])
        )
        areas: Floats = np.linalg.norm(np.cross(corners[1] - corners[0], corners[3] - corners[2]), axis=-1) / 2
        return areas


def _interpolation(lines: Ints, most: int) -> tuple[Floats, Floats]:
    """At most so many knots, and their weights (knots, lines) at the rows or columns."""
    knots = np.linspace(lines[0], lines[-1], min(len(lines), most))
    return knots, np.array([np.interp(lines, knots, unit) for unit in np.eye(len(knots))])


@lru_cache(4)  # live labelling asks for the same ones at every click
def _tiling(height: int, rows: int, width: int, columns: int) -> tuple[Window, ...]:
    return tuple(Window.of_slices(*span) for span in itertools.product(chunks(height, rows), chunks(width, columns)))


def _even_step(length: int, unit: int, wanted: float) -> int:
    """A multiple of `unit` near `wanted` that cuts `length` into nearly equal parts."""
    units = math.ceil(length / unit)
    parts = math.ceil(units / max(round(wanted / unit), 1))
    return math.ceil(math.ceil(units / parts) * unit / TILE_STEP) * TILE_STEP
