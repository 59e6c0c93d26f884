"""Points, lines and polygons as the pixels that they cover."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ..data import Part
from ..numerics import Bools, Floats, Ints, chunks
from ..runtime import Feedback
from .grid import Grid
from .libraries.choice import library
from .libraries.interface import Shape
from .window import Window

MOST_TOGETHER = 1000  # polygons that are burnt between two looks at Cancel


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
        self._pins, self._boxes = Pins(self.anchors, grid), np.zeros((len(parts), 4), np.int64, order="F")
        if drawn := [number for number, part in enumerate(parts) if part.rings]:
            self._boxes[drawn] = _boxes([parts[number].rings[0] for number in drawn], grid)

    def reached(self, windows: Sequence[Window]) -> list[Window]:
        """Those that a part may lie in, of the windows that cut the grid into rows and columns."""
        lefts, tops = (sorted({window[side] for window in windows}) for side in (0, 1))
        rows, columns = np.divmod(self.anchors[self.anchors >= 0], self.grid.width)
        reached = np.zeros((len(tops), len(lefts)), bool)
        reached[np.searchsorted(tops, rows, "right") - 1, np.searchsorted(lefts, columns, "right") - 1] = True
        boxes = self._boxes[self._boxes.any(axis=1)] - [0, 0, 1, 1]
        across, down = np.searchsorted(lefts, boxes[:, ::2], "right"), np.searchsorted(tops, boxes[:, 1::2], "right")
        for (left, right), (top, bottom) in zip(across.tolist(), down.tolist()):
            reached[top - 1 : bottom, left - 1 : right] = True
        return list(compress(windows, reached.ravel().tolist()))

    def in_window(self, window: Window, feedback: Feedback | None = None) -> tuple[Ints, Ints]:
        """Each covered pixel's number in the grid, and the part that covers it. Pixels may repeat."""
        feedback = feedback or Feedback()
        covered = dict(sorted(self._covered(window, feedback)))
        points = self._pins.in_window(window)
        single = ~np.isin(points, list(covered))
        # What has no pixel here, and reaches beyond the window, may have one there.
        boxes = self._boxes[points]
        for place in np.flatnonzero(single & (_cut(boxes, window) != boxes).any(axis=1) & boxes.any(axis=1)):
            feedback.check()
            single[place] = not self._covers_a_pixel(points[place])
        owners = np.repeat(np.array(list(covered), np.int64), list(map(len, covered.values())))
        return np.concatenate([self.anchors[points[single]], *covered.values()]), np.append(points[single], owners)

    def mask(self, window: Window) -> Bools:
        """(pixels,): which of the window's pixel centres lie in a polygon."""
        shapes = list(map(self._shape, self._touching(window)))
        inside: Bools = _burn(shapes, window).ravel() if shapes else np.zeros(window.height * window.width, bool)
        return inside

    def bounds(self) -> Window:
        """Around all lines and polygons on the grid; empty if there are none."""
        boxes = self._boxes[self._boxes.any(axis=1)]
        left, top, right, bottom = (*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)) if len(boxes) else (0,) * 4
        return Window(int(left), int(top), int(right - left), int(bottom - top))

    def _touching(self, window: Window) -> Ints:
        (top, bottom), (left, right) = np.maximum(window.ranges, 0)
        boxes = self._boxes.T
        return np.flatnonzero((boxes[0] < right) & (boxes[1] < bottom) & (boxes[2] > left) & (boxes[3] > top))

    def _shape(self, number: int) -> Shape:
        """In pixel coordinates."""
        part = self._parts[number]
        return Shape([np.column_stack(self.grid.to_pixels(*ring.T)) for ring in part.rings], part.closed)

    def _covered(self, window: Window, feedback: Feedback) -> Iterator[tuple[int, Ints]]:
        """The lines and polygons that cover pixels of the window, each with those pixels, in no order."""
        touching = self._touching(window)
        corners = zip(touching.tolist(), _cut(self._boxes[touching], window).tolist())
        boxes = {
            number: Window(left, top, right - left, bottom - top) for number, (left, top, right, bottom) in corners
        }
        polygons = {number: box for number, box in boxes.items() if self._parts[number].closed}
        # A call of GDAL costs as much as twenty small polygons do, so those that lie apart share one.
        groups = [(group, window) for group in _apart(polygons, window)]
        groups += [([number], box) for number, box in boxes.items() if number not in polygons]
        for group, canvas in groups:
            feedback.check()
            burnt = _burn(list(map(self._shape, group)), canvas, all_touched=group[0] not in polygons)
            for number in group:
                box = boxes[number]
                rows, columns = np.nonzero(burnt[box.slices_within(canvas)])
                if len(rows):
                    yield number, rows * self.grid.width + columns + (box.row_off * self.grid.width + box.col_off)

    def _covers_a_pixel(self, number: int) -> bool:
        shape, (left, top, right, bottom) = self._shape(number), self._boxes[number].tolist()
        strips = chunks(bottom - top, 2**20 // (right - left))
        windows = (Window(left, top + strip.start, right - left, strip.stop - strip.start) for strip in strips)
        return any(_burn([shape], window, all_touched=not shape.closed).any() for window in windows)


def _apart(boxes: dict[int, Window], window: Window) -> list[list[int]]:
    """Groups in which no two boxes share a pixel."""
    depth = np.zeros((window.height, window.width) if boxes else 0, np.int32)
    levels = defaultdict(list)
    for number, box in boxes.items():
        under = depth[box.slices_within(window)]
        under[:] = level = int(under.max()) + 1
        levels[level].append(number)
    return [level[part] for level in levels.values() for part in chunks(len(level), MOST_TOGETHER)]


def _cut(boxes: Ints, window: Window) -> Ints:
    (top, bottom), (left, right) = window.ranges
    return boxes.clip([left, top] * 2, [right, bottom] * 2)


def _boxes(rings: Sequence[Floats], grid: Grid) -> Ints:
    """(rings, 4): left, top, right and bottom in whole pixels, cut to the grid. All are 0 for a ring outside it."""
    vertices = np.floor(np.column_stack(grid.to_pixels(*np.concatenate(rings).T)))
    starts = np.cumsum([0, *map(len, rings[:-1])])
    corners = np.minimum.reduceat(vertices, starts), np.maximum.reduceat(vertices, starts) + 1
    low, high = np.clip(corners, 0, [grid.width, grid.height]).astype(np.int64)
    boxes: Ints = np.hstack([low, high]) * (low < high).all(axis=1, keepdims=True)
    return boxes


def _burn(shapes: Sequence[Shape], window: Window, all_touched: bool = False) -> Bools:
    return library().burn(shapes, window, all_touched).view(bool)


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
