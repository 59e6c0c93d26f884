"""Points, lines and polygons as the pixels that they cover."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..data import Part
from ..numerics import Bools, Floats, Ints
from .grid import Grid
from .libraries.choice import library
from .libraries.interface import Shape
from .window import Window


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
        (top, bottom), (left, right) = window.ranges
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
        shapes = [outline.shape for outline in self._touching(window)]
        inside: Bools = _burn(shapes, window).ravel() if shapes else np.zeros(window.height * window.width, bool)
        return inside

    def bounds(self) -> Window:
        """Around all lines and polygons on the grid; empty if there are none."""
        boxes = self._boxes[self._boxes.any(axis=1)]
        left, top, right, bottom = (*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)) if len(boxes) else (0,) * 4
        return Window(int(left), int(top), int(right - left), int(bottom - top))

    def _touching(self, window: Window) -> Iterator[_Outline]:
        (top, bottom), (left, right) = window.ranges
        boxes = self._boxes.T
        touching = (boxes[0] < right) & (boxes[1] < bottom) & (boxes[2] > left) & (boxes[3] > top)
        return (self._outlines[place] for place in np.flatnonzero(touching))


@dataclass(frozen=True)
class _Outline:
    """A line or polygon in pixel coordinates."""

    part: int
    shape: Shape
    box: tuple[int, int, int, int]  # left, top, right, bottom: whole pixels, cut to the grid

    @classmethod
    def of(cls, number: int, part: Part, grid: Grid) -> _Outline:
        rings: list[Floats] = [np.column_stack(grid.to_pixels(*ring.T)) for ring in part.rings]
        low, high = np.floor(rings[0].min(axis=0)), np.floor(rings[0].max(axis=0)) + 1
        corners = np.clip([low, high], 0, [grid.width, grid.height])
        left, top, right, bottom = corners.astype(int).ravel().tolist()
        box = (left, top, right, bottom) if left < right and top < bottom else (0, 0, 0, 0)
        return cls(number, Shape(rings, part.closed), box)

    def burn(self, window: Window) -> tuple[Bools, Window]:
        """The covered pixels of the part of the window that the outline can touch, and that part."""
        left, top, right, bottom = self.box
        box = window.intersection(Window(left, top, right - left, bottom - top))
        return _burn([self.shape], box, all_touched=not self.shape.closed), box

    def covers_a_pixel(self, grid: Grid) -> bool:
        left, top, right, bottom = self.box
        step = max(2**20 // max(right - left, 1), 1)
        return any(self.burn(Window(0, row, grid.width, step))[0].any() for row in range(top, bottom, step))


def _burn(shapes: Sequence[Shape], window: Window, all_touched: bool = False) -> Bools:
    return library().burn(shapes, window, all_touched).view(bool)


def locate(pixels: Ints, grid: Grid) -> tuple[Window, Ints]:
    """The smallest window around some pixels, and their places in it."""
    rows, columns = np.divmod(pixels, grid.width)
    top, left = int(rows.min()), int(columns.min())
    window = Window(left, top, int(columns.max()) + 1 - left, int(rows.max()) + 1 - top)
    return window, (rows - top) * window.width + columns - left


def digest_of_places(parts: Sequence[Part], grid: Grid) -> str:
    """Of the set of pixels under the labelled parts' points, in any order and without those outside the grid.

    It has only 32 bits, so that countless sets share it and none can be found by trying them.
    """
    pixels = np.unique(grid.pixel_numbers(np.array([part.point for part in parts]).reshape(-1, 2)))
    return hashlib.sha256(pixels[pixels >= 0].astype("<i8").tobytes()).hexdigest()[:8]


def as_on_grid(parts: list[Part], grid: Grid) -> list[Part]:
    """Labels of a raster without georeferencing may be row numbers, which count down. QGIS draws it at negative y."""
    if not grid.georeferenced and all(part.point[1] >= 0 for part in parts):
        return [
            replace(part, point=(part.point[0], -part.point[1]), rings=tuple(ring * [1, -1] for ring in part.rings))
            for part in parts
        ]
    return in_longitudes_of(grid, parts)


def in_longitudes_of(grid: Grid, parts: list[Part]) -> list[Part]:
    """A grid may run from 0° to 360°, or across 180°, while its labels run from −180°; or the other way round."""
    if not grid.is_geographic:
        return parts
    corners = grid.to_map(np.array([0, grid.width] * 2), np.repeat([0, grid.height], 2))[0]
    west, east, turned = corners.min(), corners.max(), []
    for part in parts:
        longitudes = part.rings[0][:, 0] if part.rings else np.array(part.point[:1])
        low, high = longitudes.min(), longitudes.max()
        turns = [turn for turn in (0, 360, -360) if low + turn < east and high + turn >= west] or [0]
        whole = [turn for turn in turns if west <= low + turn and high + turn <= east]
        # What lies across the seam of a world map is on both of its sides. The side with its inner point goes first.
        for turn in whole[:1] or sorted(turns, key=lambda turn: not west <= part.point[0] + turn < east):
            rings = tuple(ring + np.array([turn, 0]) for ring in part.rings)
            turned.append(replace(part, point=(part.point[0] + turn, part.point[1]), rings=rings))
    return turned
