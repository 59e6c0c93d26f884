"""A class map measured: the area of each class, and a picture for a report."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np

from ..numerics import Array, Ints, geocentric
from ..runtime import Feedback
from ..validation.coverage import Coverage, MapView
from .classmap import ClassMap
from .grid import WGS84, Grid
from .libraries.choice import library
from .source import Source
from .stack import Block, Stack
from .window import Window

SCALE_TOLERANCE = 0.05


def coverage(classmap: ClassMap, feedback: Feedback) -> Coverage:
    count, grid = len(classmap.legend.codes), classmap.stack.grid
    nominal = grid.nominal_area()
    uneven = nominal is None and grid.is_on_earth

    def measure(block: Block, window: Window, _: Feedback) -> tuple[Ints, Array | None]:
        labels = classmap.labels(block)
        areas = np.bincount(labels, grid.pixel_areas(window).ravel(), count) if uneven else None
        return _count_labels(labels, count), areas

    counts, areas = zip(*(result for _, result in classmap.stack.scan([0], measure, feedback)))
    classes, pixels = classmap.legend.classes, np.sum(counts, axis=0)[:-1]
    if uneven:
        return Coverage(classes, pixels, np.sum(areas, axis=0)[:-1] / 1e4)
    return Coverage(classes, pixels, pixels * nominal / 1e4 if nominal else None)


def view_map(path: Path, area: Window, feedback: Feedback, among: int = 1) -> MapView:
    """The pictures of a report share a million pixels, so that it stays small."""
    with Stack([Source(str(path))], area) as stack:
        classmap = ClassMap(stack, feedback.part(0, 0.3))
        covered, picture = (
            coverage(classmap, feedback.part(0.3, 1)),
            classmap.preview(min(640, math.isqrt(10**6 // among))),
        )
        return MapView(covered, picture, *_extent(stack.grid, area))


def _extent(grid: Grid, area: Window) -> tuple[tuple[float, float] | None, bool]:
    """Its width and height in metres, by the pixel in its centre; and whether those in its corners agree with that."""
    if not grid.is_on_earth:
        return None, False
    across, down = np.array([[0.5, 0, 1, 0, 1], [0.5, 0, 0, 1, 1]])
    columns, rows = area.col_off + across * (area.width - 1), area.row_off + down * (area.height - 1)
    # Three corners of each of these five pixels.
    x, y = grid.to_map(np.r_[columns, columns + 1, columns], np.r_[rows, rows, rows + 1])
    with np.errstate(invalid="ignore"):
        corners = geocentric(*library().reproject(grid.crs, WGS84, np.array([x, y]))).reshape(3, 5, 3)
    sides = np.linalg.norm(corners[1:] - corners[0], axis=2)  # (width and height, pixels)
    if not (sides[:, 0] > 0).all():
        return None, False
    is_even = np.allclose(sides, sides[:, :1], rtol=SCALE_TOLERANCE, atol=0)
    return (float(sides[0, 0] * area.width), float(sides[1, 0] * area.height)), is_even


def _count_labels(labels: Array, count: int) -> Ints:
    if count <= 16:  # comparing bytes is that much faster than `bincount`
        return np.array([np.count_nonzero(labels == label) for label in range(count)])
    return np.bincount(labels.ravel(), minlength=count)
