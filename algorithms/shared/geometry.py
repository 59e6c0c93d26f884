"""Where a layer's rows lie: geometries or coordinate columns, as parts in a chosen CRS."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCsException,
    QgsGeometry,
    QgsPointXY,
    QgsWkbTypes,
)

from ...core.arrays import Floats
from ...core.earth import geocentric
from ...core.errors import InputError
from ...core.geometry import Part
from ...core.i18n import tr
from ...core.tables import coordinate_names, names_degrees
from .job import Job
from .vectors import Layer

if TYPE_CHECKING:
    from ...core.raster.grid import Grid

DEGREES = "EPSG:4326"


def grid_crs(grid: Grid) -> QgsCoordinateReferenceSystem:
    return QgsCoordinateReferenceSystem.fromWkt(grid.crs) if grid.crs else QgsCoordinateReferenceSystem()


def point_geometry(xy: Floats) -> QgsGeometry:
    return QgsGeometry.fromPointXY(QgsPointXY(*xy)) if np.isfinite(xy).all() else QgsGeometry()


def located(job: Job, layer: Layer, assumed: QgsCoordinateReferenceSystem) -> Layer:
    """The layer with points from its coordinate columns, if it has no geometry or the user named the columns."""
    if job.given("X_FIELD") != job.given("Y_FIELD"):
        raise InputError(tr("Choose both the X field and the Y field, or neither."))
    if layer.geometries is not None and not job.given("X_FIELD"):
        return layer
    pairs = (
        [(job.text("X_FIELD"), job.text("Y_FIELD"))] if job.given("X_FIELD") else coordinate_names(layer.table.names)
    )
    if not pairs:
        layer.table.require_decoded()
        raise InputError(
            tr(
                "'{name}' has no geometry, and no columns named x and y or lon and lat. Choose the X and Y fields.",
                name=layer.table.title,
            )
        )
    xy = layer.table.numbers(pairs[0])
    if job.given("XY_CRS"):
        crs = job.algorithm.parameterAsCrs(job.parameters, "XY_CRS", job.context)
    elif names_degrees(pairs[0][0]) and (np.abs(xy) <= 360).all(axis=1).any():
        crs = QgsCoordinateReferenceSystem(DEGREES)
    else:
        crs = assumed
    return replace(layer, geometries=list(map(point_geometry, xy)), geometry_type=QgsWkbTypes.Type.Point, crs=crs)


def parts_on_grid(job: Job, layer: Layer, grid: Grid) -> list[Part]:
    crs = grid_crs(grid)
    layer = located(job, layer, crs)
    if crs.isValid() != layer.crs.isValid():
        job.feedback.note(
            tr(
                "Only one of the raster and '{name}' has a CRS. Their coordinates were taken to be in the same one.",
                name=layer.table.title,
            )
        )
    found = parts(job, layer, crs)
    if not found:
        raise InputError(
            tr(
                "'{name}' has no feature with a geometry that can be placed on the raster. Check the CRS of both.",
                name=layer.table.title,
            )
        )
    if not grid.georeferenced and all(part.point[1] >= 0 for part in found):
        # Row numbers, which count downwards; QGIS draws such a raster at negative y.
        found = [
            replace(part, point=(part.point[0], -part.point[1]), rings=tuple(ring * [1, -1] for ring in part.rings))
            for part in found
        ]
    return found


def parts(job: Job, layer: Layer, crs: QgsCoordinateReferenceSystem) -> list[Part]:
    """Null and empty geometries have no parts. Nor have those that cannot be brought into the CRS."""
    transform = QgsCoordinateTransform(layer.crs, crs, job.context.transformContext())
    moves = crs.isValid() and layer.crs.isValid() and crs != layer.crs
    found: list[Part] = []
    for row, original in enumerate(layer.geometries or []):
        job.feedback.check()
        geometry = QgsGeometry(original)
        geometry.convertToStraightSegment()
        try:
            if moves:
                geometry.transform(transform)
        except QgsCsException:
            continue
        found += _parts_of(row, geometry)
    lost = len(layer.table) - len({part.row for part in found})
    if lost:
        job.feedback.note(
            tr(
                "Features of '{name}' with no usable geometry or coordinates: {count}.",
                name=layer.table.title,
                count=lost,
            )
        )
    return found


def _parts_of(row: int, geometry: QgsGeometry) -> Iterator[Part]:
    if geometry.isEmpty():
        return
    if geometry.isMultipart():
        for member in geometry.asGeometryCollection():
            yield from _parts_of(row, member)
        return
    closed = geometry.type() == QgsWkbTypes.GeometryType.PolygonGeometry
    if geometry.type() == QgsWkbTypes.GeometryType.PointGeometry:
        rings, inner = [], geometry.vertexAt(0)
    else:
        rings = [_xy(ring) for ring in (geometry.asPolygon() if closed else [geometry.asPolyline()])]
        surface = geometry.pointOnSurface()
        inner = (geometry if surface.isEmpty() else surface).vertexAt(0)
    if all(np.isfinite(ring).all() for ring in rings):
        # A line or ring with too few vertices is no more than a point.
        drawable = rings and len(rings[0]) >= (4 if closed else 2)
        yield Part(row, (inner.x(), inner.y()), tuple(rings) if drawable else (), closed)


def _xy(points: Any) -> Floats:
    return np.array([(point.x(), point.y()) for point in points]).reshape(-1, 2)


def mask_parts(job: Job, grid: Grid) -> list[Part] | None:
    if "MASK" not in job.vectors:
        return None
    layer = job.vectors["MASK"].read([], job.feedback)
    polygons = [part for part in parts(job, layer, grid_crs(grid)) if part.closed and part.rings]
    if not polygons:
        raise InputError(tr("The mask '{name}' has no polygon.", name=layer.table.title))
    return polygons


def in_metres(job: Job, xy: Floats, crs: QgsCoordinateReferenceSystem) -> Floats:
    """(n, 3) places between which distances are metres on the ground, whatever the projection."""
    transform = QgsCoordinateTransform(crs, QgsCoordinateReferenceSystem(DEGREES), job.context.transformContext())
    if not (crs.isValid() and transform.isValid()):
        job.feedback.note(tr("The samples have no CRS on the Earth, so their coordinates were taken to be metres."))
        return np.column_stack([xy, np.zeros(len(xy))])
    try:
        return geocentric(*_xy(transform.transform(QgsPointXY(*point)) for point in xy).T)
    except QgsCsException as error:
        raise InputError(tr("Some samples lie outside the area of their CRS, so no buffer can be measured.")) from error
