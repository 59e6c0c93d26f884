"""Geometry as plain numbers, on its way from a layer to a raster."""

from __future__ import annotations

from dataclasses import dataclass

from ..numerics import Floats


@dataclass(frozen=True)
class Part:
    """One point, line or polygon, in the raster's CRS. Each part of a multipart feature is one."""

    row: int  # the feature that it belongs to
    point: tuple[float, float]  # the point itself, or one inside
    rings: tuple[Floats, ...] = ()  # each (vertices, 2): the line, or the outline and the holes
    closed: bool = False  # a polygon
