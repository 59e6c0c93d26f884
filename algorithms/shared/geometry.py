"""Where a layer's rows lie: geometries or coordinate columns, as parts in a chosen CRS."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCsException,
    QgsGeometry,
    QgsJsonUtils,
    QgsPointXY,
    QgsWkbTypes,
)

from ...core.arrays import Floats
from ...core.cells import name_key, tidy
from ...core.coordinate_names import Pair
from ...core.coordinates import best_pairs, named_axes, only_pair, read_xy, rough_axis
from ...core.earth import geocentric
from ...core.errors import InputError
from ...core.geometry import Part
from ...core.i18n import tr
from ...core.tables import Table
from .job import Job
from .roles import plain_features
from .vectors import Layer

if TYPE_CHECKING:
    from ...core.raster.grid import Grid

DEGREES = "EPSG:4326"
SHAPE_COLUMNS = (".geo", "wkt", "wkt_geom", "geojson", "geometry", "geom", "the_geom")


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
    table, found = layer.table, _coordinate_pairs(job, layer)
    if job.given("X_FIELD") or found:
        xy, in_degrees = read_xy(table, _named_pair(job) or only_pair(table, found))
        geometries, kind = list(map(point_geometry, xy)), QgsWkbTypes.Type.Point
    elif shape_column(table):
        (geometries, in_degrees), kind = _written_shapes(table), QgsWkbTypes.Type.Unknown
    else:
        table.require_decoded()
        raise InputError(
            tr(
                "'{name}' has no geometry, and no columns named x and y or lon and lat. Choose the X and Y fields.",
                name=table.title,
            )
        )
    return replace(layer, geometries=geometries, geometry_type=kind, crs=_columns_crs(job, in_degrees, assumed))


def known_places(job: Job, layer: Layer) -> list[tuple[Floats, QgsCoordinateReferenceSystem]]:
    """(rows, 2) and their CRS, which may be invalid: by the geometry, and by the columns."""
    places = [] if layer.geometries is None else [(_centres(layer.geometries), layer.crs)]
    found = _places_in_columns(job, layer)
    if found:
        places.append((found[0], _columns_crs(job, found[1], QgsCoordinateReferenceSystem())))
    return places


def _places_in_columns(job: Job, layer: Layer) -> tuple[Floats, bool] | None:
    """With whether they are degrees. The run may not need them, so a bad cell is only a gap."""
    table, features = layer.table, plain_features(job, layer)
    recognised = ([x.name, y.name] for x, y in _coordinate_pairs(job, layer, features))
    names = _named_pair(job) or next(recognised, [])
    if names:
        try:
            xy, in_degrees = read_xy(table, names)
        except InputError:
            xy, in_degrees = np.column_stack([rough_axis(table, table.names[table.place(n)]) for n in names]), False
        xy[np.isnan(xy).any(axis=1)] = np.nan
        return xy, in_degrees
    if shape_column(table):
        shapes, in_degrees = _written_shapes(table)
        return _centres(shapes), in_degrees
    return None


def _named_pair(job: Job) -> list[str]:
    return [job.text("X_FIELD"), job.text("Y_FIELD")] if job.given("X_FIELD") and job.given("Y_FIELD") else []


def _coordinate_pairs(job: Job, layer: Layer, without: Sequence[str] = ()) -> list[Pair]:
    crs = _columns_crs(job, False, QgsCoordinateReferenceSystem())
    axes = [axis for axis in named_axes(layer.table) if axis.name not in without]
    return best_pairs(axes, crs.isGeographic() if crs.isValid() else None)


def _columns_crs(job: Job, in_degrees: bool, assumed: QgsCoordinateReferenceSystem) -> QgsCoordinateReferenceSystem:
    if job.given("XY_CRS"):
        return job.algorithm.parameterAsCrs(job.parameters, "XY_CRS", job.context)
    return QgsCoordinateReferenceSystem(DEGREES) if in_degrees else assumed


def shape_column(table: Table) -> str:
    """The column with each row's geometry as text, as in Earth Engine's tables; "" if there is none."""
    for place, name in enumerate(table.names):
        if name_key(name) in SHAPE_COLUMNS and any(tidy(row[place]).endswith(("}", ")")) for row in table.rows):
            return name
    return ""


def _written_shapes(table: Table) -> tuple[list[QgsGeometry], bool]:
    """From WKT or GeoJSON, with whether it was the latter, which is in degrees."""
    texts = list(map(tidy, table.column(shape_column(table))))
    shapes = [_from_geojson(text) if text.startswith("{") else QgsGeometry.fromWkt(text) for text in texts]
    return shapes, any(text.startswith("{") for text in texts)


def _from_geojson(text: str) -> QgsGeometry:
    features = QgsJsonUtils.stringToFeatureList(f'{{"type": "Feature", "properties": {{}}, "geometry": {text}}}')
    return features[0].geometry() if features else QgsGeometry()


def _centres(geometries: Sequence[QgsGeometry]) -> Floats:
    centres = (geometry.centroid() for geometry in geometries)
    return _xy(QgsPointXY(np.nan, np.nan) if centre.isEmpty() else centre.asPoint() for centre in centres)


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
    return _in_longitudes_of(grid, found)


def _in_longitudes_of(grid: Grid, found: list[Part]) -> list[Part]:
    """A grid may run from 0° to 360°, or across 180°, while its labels run from −180°; or the other way round."""
    if not grid_crs(grid).isGeographic():
        return found
    corners = grid.to_map(np.array([0, grid.width] * 2), np.repeat([0, grid.height], 2))[0]
    west, east, turned = corners.min(), corners.max(), []
    for part in found:
        longitudes = part.rings[0][:, 0] if part.rings else np.array(part.point[:1])
        low, high = longitudes.min(), longitudes.max()
        turns = [turn for turn in (0, 360, -360) if low + turn < east and high + turn >= west] or [0]
        whole = [turn for turn in turns if west <= low + turn and high + turn <= east]
        # What lies across the seam of a world map is on both of its sides. The side with its inner point goes first.
        for turn in whole[:1] or sorted(turns, key=lambda turn: not west <= part.point[0] + turn < east):
            rings = tuple(ring + np.array([turn, 0]) for ring in part.rings)
            turned.append(replace(part, point=(part.point[0] + turn, part.point[1]), rings=rings))
    return turned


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
    return _in_longitudes_of(grid, polygons)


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
