"""Points, lines and polygons as the pixels that they cover."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from rasterio.features import rasterize
from rasterio.transform import Affine
from rasterio.windows import Window

from ..arrays import Bools, Floats, Ints
from ..geometry import Part
from .grid import Grid


class Footprints:
    """Where the parts lie on a grid.

    A polygon covers the pixels whose centres it holds, or else the one under its inner point.
    A line covers every pixel that it crosses.
    """

    def __init__(self, parts: Sequence[Part], grid: Grid) -> None:
        self.grid = grid
        self.anchors = grid.pixel_numbers(np.array([part.point for part in parts]).reshape(-1, 2))
        self._outlines = [_Outline.of(number, part, grid) for number, part in enumerate(parts) if part.rings]
        self._boxes = np.array([outline.box for outline in self._outlines]).reshape(-1, 4)
        single = np.ones(len(parts), bool)
        for outline in self._outlines:
            single[outline.part] = not outline.covers_a_pixel(grid)
        points = np.flatnonzero(single & (self.anchors >= 0))
        self._points = points[np.argsort(self.anchors[points], kind="stable")]
        self._point_pixels = self.anchors[self._points]

    def in_window(self, window: Window) -> tuple[Ints, Ints]:
        """Each covered pixel's number in the grid, and the part that covers it. Pixels may repeat."""
        (top, bottom), (left, right) = window.toranges()
        width = self.grid.width
        points = self._points[slice(*np.searchsorted(self._point_pixels, [top * width, bottom * width]))]
        points = points[(self.anchors[points] % width >= left) & (self.anchors[points] % width < right)]
        pixels, parts = [self.anchors[points]], [points]
        for outline in self._touching(window):
            covered, box = outline.burn(window)
            rows, columns = np.nonzero(covered)
            pixels.append((rows + box.row_off) * width + columns + box.col_off)
            parts.append(np.full(len(rows), outline.part))
        return np.concatenate(pixels), np.concatenate(parts)

    def mask(self, window: Window) -> Bools:
        """(pixels,): which of the window's pixel centres lie in a polygon."""
        shapes = [outline.geometry for outline in self._touching(window)]
        inside: Bools = _burn(shapes, window).ravel() if shapes else np.zeros(window.height * window.width, bool)
        return inside

    def bounds(self) -> Window:
        """Around all lines and polygons on the grid; empty if there are none."""
        boxes = self._boxes[self._boxes.any(axis=1)]
        left, top, right, bottom = (*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)) if len(boxes) else (0,) * 4
        return Window(int(left), int(top), int(right - left), int(bottom - top))

    def _touching(self, window: Window) -> Iterator[_Outline]:
        (top, bottom), (left, right) = window.toranges()
        boxes = self._boxes.T
        touching = (boxes[0] < right) & (boxes[1] < bottom) & (boxes[2] > left) & (boxes[3] > top)
        return (self._outlines[place] for place in np.flatnonzero(touching))


@dataclass(frozen=True)
class _Outline:
    """A line or polygon in pixel coordinates."""

    part: int
    geometry: dict[str, Any]
    box: tuple[int, int, int, int]  # left, top, right, bottom: whole pixels, cut to the grid

    @classmethod
    def of(cls, number: int, part: Part, grid: Grid) -> _Outline:
        rings: list[Floats] = [np.column_stack(grid.to_pixels(*ring.T)) for ring in part.rings]
        corners = np.clip(
            [np.floor(rings[0].min(axis=0)), np.floor(rings[0].max(axis=0)) + 1], 0, [grid.width, grid.height]
        )
        coordinates = [ring.tolist() for ring in rings]
        geometry = {"type": "Polygon" if part.closed else "MultiLineString", "coordinates": coordinates}
        left, top, right, bottom = corners.astype(int).ravel().tolist()
        return cls(number, geometry, (left, top, right, bottom) if left < right and top < bottom else (0, 0, 0, 0))

    def burn(self, window: Window) -> tuple[Bools, Window]:
        """The covered pixels of the part of the window that the outline can touch, and that part."""
        left, top, right, bottom = self.box
        box = window.intersection(Window(left, top, right - left, bottom - top))
        return _burn([self.geometry], box, all_touched=self.geometry["type"] != "Polygon"), box

    def covers_a_pixel(self, grid: Grid) -> bool:
        left, top, right, bottom = self.box
        step = max(2**20 // max(right - left, 1), 1)
        return any(self.burn(Window(0, row, grid.width, step))[0].any() for row in range(top, bottom, step))


def _burn(geometries: Sequence[dict[str, Any]], window: Window, all_touched: bool = False) -> Bools:
    transform = Affine.translation(window.col_off, window.row_off)
    burnt: Bools = rasterize(
        geometries, (window.height, window.width), transform=transform, all_touched=all_touched, dtype="uint8"
    ).view(bool)
    return burnt


def locate(pixels: Ints, grid: Grid) -> tuple[Window, Ints]:
    """The smallest window around some pixels, and their places in it."""
    rows, columns = np.divmod(pixels, grid.width)
    top, left = int(rows.min()), int(columns.min())
    window = Window(left, top, int(columns.max()) + 1 - left, int(rows.max()) + 1 - top)
    return window, (rows - top) * window.width + columns - left
