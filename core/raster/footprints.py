"""Points, lines and polygons as the pixels that they cover."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..data import Part
from ..numerics import Bools, Floats, Ints
from ..runtime import Feedback
from .grid import Grid
from .libraries.choice import library
from .libraries.interface import Shape
from .window import Window


class Pins:
    """Single pixels, sorted so that those of a window are soon found."""

    def __init__(self, pixels: Ints, grid: Grid) -> None:
        self._order, self._width = np.argsort(pixels, kind="stable"), grid.width
        self._sorted = pixels[self._order]

    def in_window(self, window: Window) -> Ints:
        """Their positions among those that were given. -1, which is outside the grid, is in no window."""
        (top, bottom), (left, right) = window.ranges
        strip = slice(*np.searchsorted(self._sorted, [top * self._width, bottom * self._width]))
        columns = self._sorted[strip] % self._width
        positions: Ints = self._order[strip][(columns >= left) & (columns < right)]
        return positions


class Footprints:
    """Where the parts lie on a grid.

    A polygon covers the pixels whose centres it holds, or else the one under its inner point.
    A line covers every pixel that it crosses.
    """

    def __init__(self, parts: Sequence[Part], grid: Grid) -> None:
        self.grid, self._parts = grid, parts
        self.anchors = grid.pixel_numbers(np.array([part.point for part in parts]).reshape(-1, 2))
        self._pins, self._boxes = Pins(self.anchors, grid), np.zeros((len(parts), 4), np.int64)
        self._drawn = np.flatnonzero([bool(part.rings) for part in parts])
        if len(self._drawn):
            self._boxes[self._drawn] = _boxes([part.rings[0] for part in parts if part.rings], grid)

    def in_window(self, window: Window, feedback: Feedback | None = None) -> tuple[Ints, Ints]:
        """Each covered pixel's number in the grid, and the part that covers it. Pixels may repeat."""
        check, pixels, parts = (feedback or Feedback()).check, [], []
        for outline in self._touching(window):
            check()
            covered, box = outline.burn(window)
            rows, columns = np.nonzero(covered)
            pixels.append((rows + box.row_off) * self.grid.width + columns + box.col_off)
            parts.append(np.full(len(rows), outline.part))
        points = self._pins.in_window(window)
        single = ~np.isin(points, np.concatenate([points[:0], *parts]))
        # What has no pixel here may have one in another window.
        for place in np.flatnonzero(single & self._boxes[points].any(axis=1)):
            check()
            single[place] = not self._outline(points[place]).covers_a_pixel(self.grid)
        return np.concatenate([self.anchors[points[single]], *pixels]), np.concatenate([points[single], *parts])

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
        boxes = self._boxes[self._drawn].T
        touching = (boxes[0] < right) & (boxes[1] < bottom) & (boxes[2] > left) & (boxes[3] > top)
        return map(self._outline, self._drawn[touching])

    def _outline(self, number: int) -> _Outline:
        part = self._parts[number]
        rings = [np.column_stack(self.grid.to_pixels(*ring.T)) for ring in part.rings]
        return _Outline(number, Shape(rings, part.closed), self._boxes[number].tolist())


def _boxes(rings: Sequence[Floats], grid: Grid) -> Ints:
    """(rings, 4): left, top, right and bottom in whole pixels, cut to the grid. All are 0 for a ring outside it."""
    vertices = np.floor(np.column_stack(grid.to_pixels(*np.concatenate(rings).T)))
    starts = np.cumsum([0, *map(len, rings[:-1])])
    corners = np.minimum.reduceat(vertices, starts), np.maximum.reduceat(vertices, starts) + 1
    low, high = np.clip(corners, 0, [grid.width, grid.height]).astype(np.int64)
    boxes: Ints = np.hstack([low, high]) * (low < high).all(axis=1, keepdims=True)
    return boxes


@dataclass(frozen=True)
class _Outline:
    """A line or polygon in pixel coordinates."""

    part: int
    shape: Shape
    box: list[int]  # left, top, right, bottom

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


def as_on_grid(parts: Callable[[], Iterable[Part]], grid: Grid) -> Iterable[Part]:
    """Labels of a raster without georeferencing may be row numbers, which count down. QGIS draws it at negative y."""
    if not grid.georeferenced and all(part.point[1] >= 0 for part in parts()):
        return (
            replace(part, point=(part.point[0], -part.point[1]), rings=tuple(ring * [1, -1] for ring in part.rings))
            for part in parts()
        )
    return in_longitudes_of(grid, parts())


def in_longitudes_of(grid: Grid, parts: Iterable[Part]) -> Iterator[Part]:
    """A grid may run from 0° to 360°, or across 180°, while its labels run from −180°; or the other way round."""
    if not grid.is_geographic:
        yield from parts
        return
    corners = grid.to_map(np.array([0, grid.width] * 2), np.repeat([0, grid.height], 2))[0]
    west, east = corners.min(), corners.max()
    for part in parts:
        longitudes = part.rings[0][:, 0] if part.rings else np.array(part.point[:1])
        low, high = longitudes.min(), longitudes.max()
        turns = [turn for turn in (0, 360, -360) if low + turn < east and high + turn >= west] or [0]
        whole = [turn for turn in turns if west <= low + turn and high + turn <= east]
        # What lies across the seam of a world map is on both of its sides. The side with its inner point goes first.
        for turn in whole[:1] or sorted(turns, key=lambda turn: not west <= part.point[0] + turn < east):
            rings = tuple(ring + np.array([turn, 0]) for ring in part.rings)
            yield replace(part, point=(part.point[0] + turn, part.point[1]), rings=rings)
