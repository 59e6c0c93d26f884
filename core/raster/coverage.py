"""A class map measured: the area of each class, and a picture for a report."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..numerics import Array, Floats, Ints
from ..runtime import Feedback
from ..validation.coverage import Coverage, MapView
from .classmap import ClassMap
from .grid import Grid
from .source import Source
from .stack import Block, Stack
from .window import Window

SCALE_TOLERANCE = 0.05


def coverage(classmap: ClassMap, feedback: Feedback) -> Coverage:
    pixels, hectares = measure(classmap.stack, classmap.labels, len(classmap.legend.codes), feedback)
    return Coverage(classmap.legend.classes, pixels[:-1], None if hectares is None else hectares[:-1])


def measure(
    stack: Stack, labels_of: Callable[[Block, Window], Array], count: int, feedback: Feedback
) -> tuple[Ints, Floats | None]:
    """The pixels and the hectares of each of so many labels. Without a CRS there are no hectares."""
    grid, pixels, metres = stack.grid, np.zeros(count, np.int64), np.zeros(count)
    nominal, uneven = grid.nominal_area(), grid.has_uneven_pixels

    def in_window(block: Block, window: Window, _: Feedback) -> tuple[Ints, Array | int]:
        labels = labels_of(block, window)
        areas = np.bincount(labels, grid.pixel_areas(window).ravel(), count) if uneven else 0
        return _count_labels(labels, count), areas

    for _, (counts, areas) in stack.scan([0], in_window, feedback):
        pixels += counts
        metres += areas
    return pixels, metres / 1e4 if uneven else pixels * nominal / 1e4 if nominal else None


def view_map(path: Path, area: Window, feedback: Feedback, among: int = 1) -> MapView:
    """The pictures of a report share a million pixels, so that it stays small."""
    with Stack([Source(str(path))], area) as stack:
        classmap = ClassMap(stack, feedback.part(0, 0.3))
        covered = coverage(classmap, feedback.part(0.3, 1))
        picture = classmap.preview(min(640, math.isqrt(10**6 // among)))
        return MapView(covered, picture, *_extent(stack.grid, area))


def _extent(grid: Grid, area: Window) -> tuple[tuple[float, float] | None, bool]:
    """Its width and height in metres, by the pixel in its centre; and whether those in its corners agree with that."""
    if not grid.is_on_earth:
        return None, False
    across, down = np.array([[0.5, 0, 1, 0, 1], [0.5, 0, 0, 1, 1]])
    columns, rows = area.col_off + across * (area.width - 1), area.row_off + down * (area.height - 1)
    # Three corners of each of these five pixels.
    corners = grid.on_ellipsoid(np.array([columns, columns + 1, columns]), np.array([rows, rows, rows + 1]))
    sides = np.linalg.norm(corners[1:] - corners[0], axis=2)  # (width and height, pixels)
    if not (sides[:, 0] > 0).all():
        return None, False
    is_even = np.allclose(sides, sides[:, :1], rtol=SCALE_TOLERANCE, atol=0)
    return (float(sides[0, 0] * area.width), float(sides[1, 0] * area.height)), is_even


def _count_labels(labels: Array, count: int) -> Ints:
    if count <= 16:  # comparing bytes is that much faster than `bincount`
        return np.array([np.count_nonzero(labels == label) for label in range(count)])
    return np.bincount(labels.ravel(), minlength=count)
