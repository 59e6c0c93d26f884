"""Where a layer's rows lie: geometries or coordinate columns, as plain parts in a chosen CRS."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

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

from ... import core
from ...core.data import Part, Stream, Table
from ...core.data.cells import tidy
from ...core.data.coordinate_names import Pair
from ...core.data.coordinates import best_pairs, named_axes, only_pair, read_xy, rough_xy, shape_column
from ...core.data.labels import KnownPlaces
from ...core.data.places import probed_rows
from ...core.data.settings import CoordinateFields
from ...core.numerics import Floats
from ...core.runtime import Feedback, InputError
from .projections import DEGREES, places_of
from .vectors import Layer

POINT, POLYGON = QgsWkbTypes.GeometryType.PointGeometry, QgsWkbTypes.GeometryType.PolygonGeometry


def grid_crs(grid: core.Grid) -> QgsCoordinateReferenceSystem:
    return QgsCoordinateReferenceSystem.fromWkt(grid.crs) if grid.crs else QgsCoordinateReferenceSystem()


def point_geometry(xy: Floats) -> QgsGeometry:
    x, y = xy.tolist()
    return QgsGeometry.fromPointXY(QgsPointXY(x, y)) if math.isfinite(x + y) else QgsGeometry()


@dataclass(frozen=True)
class Geometries:
    geometries: Iterable[QgsGeometry]
    kind: Any
    crs: QgsCoordinateReferenceSystem

    @classmethod
    def points(cls, xy: Floats, crs: QgsCoordinateReferenceSystem) -> Geometries:
        return cls(list(map(point_geometry, xy)), QgsWkbTypes.Type.Point, crs)

    @classmethod
    def of(cls, layer: Layer, rows: Sequence[int] | None = None) -> Geometries | None:
        """Of these rows, or of all."""
        if layer.geometries is None:
            return None
        return cls(layer.geometries if rows is None else layer.geometries.at(rows), layer.geometry_type, layer.crs)


@dataclass(frozen=True)
class Locator:
    transforms: Any  # the project's QgsCoordinateTransformContext
    feedback: Feedback
    fields: CoordinateFields = field(default_factory=CoordinateFields)

    def located(self, layer: Layer, assumed: QgsCoordinateReferenceSystem) -> Layer:
        """The layer with points from its coordinate columns, if it has no geometry or the user named the columns."""
        if len(self.fields.names) == 1:
            raise InputError("Choose both the X field and the Y field, or neither.")
        if layer.geometries is not None and not self.fields.names:
            return layer
        table, recognised = layer.table, self._pairs(layer.table)
        if self.fields.names or recognised:
            xy, in_degrees = read_xy(table, self.fields.names or only_pair(table, recognised))
            geometries, kind = Stream.over(xy, self.feedback).map(point_geometry), QgsWkbTypes.Type.Point
        elif shape_column(table):
            (geometries, in_degrees), kind = _written_shapes(table), QgsWkbTypes.Type.Unknown
        else:
            table.require_decoded()
            raise InputError(
                "'{name}' has no geometry, and no columns named x and y or lon and lat. Choose the X and Y fields.",
                name=table.title,
            )
        return replace(layer, geometries=geometries, geometry_type=kind, crs=self._crs(in_degrees, assumed))

    def known_places(self, layer: Layer, predictors: Sequence[str]) -> list[KnownPlaces]:
        """By the geometry, and by the columns other than these. The run may not need them, so a bad cell is a gap."""
        table, sources = layer.table, [] if layer.geometries is None else [(_centres(layer.geometries), layer.crs)]
        recognised = ([x.name, y.name] for x, y in self._pairs(table, without=predictors))
        names = self.fields.names if len(self.fields.names) == 2 else next(recognised, [])
        if names:
            xy, in_degrees = rough_xy(table, names)
            sources.append((xy, self._crs(in_degrees)))
        elif shape_column(table):
            shapes, in_degrees = _written_shapes(table)
            sources.append((_centres(shapes), self._crs(in_degrees)))
        return [
            KnownPlaces(xy, places_of(xy[rows], crs, self.transforms) if len(rows := probed_rows(xy)) else None)
            for xy, crs in sources
        ]

    def parts(self, layer: Layer, crs: QgsCoordinateReferenceSystem) -> list[Part]:
        return list(self._each_part(layer, crs))

    def _each_part(self, layer: Layer, crs: QgsCoordinateReferenceSystem) -> Iterator[Part]:
        """Null and empty geometries have no parts. Nor have those that cannot be brought into the CRS."""
        transform = QgsCoordinateTransform(layer.crs, crs, self.transforms)
        moves, lost = crs.isValid() and layer.crs.isValid() and crs != layer.crs, len(layer.table)
        for row, original in enumerate(layer.geometries or ()):
            geometry = QgsGeometry(original)
            geometry.convertToStraightSegment()
            try:
                if moves:
                    geometry.transform(transform)
            except QgsCsException:
                continue
            parts = list(_parts_of(row, geometry))
            lost -= bool(parts)
            yield from parts
        self.feedback.tally(
            "Features of '{name}' with no usable geometry or coordinates: {count}.", lost, name=layer.table.title
        )

    def parts_on_grid(self, layer: Layer, grid: core.Grid) -> list[Part]:
        return list(self.each_part_on_grid(layer, grid))

    def each_part_on_grid(self, layer: Layer, grid: core.Grid) -> Iterator[Part]:
        crs, name, part = grid_crs(grid), layer.table.title, None
        layer = self.located(layer, crs)
        if crs.isValid() != layer.crs.isValid():
            self.feedback.note(
                "Only one of the raster and '{name}' has a CRS. Their coordinates were taken to be in the same one.",
                name=name,
            )
        for part in core.as_on_grid(lambda: self._each_part(layer, crs), grid):
            yield part
        if part is None:
            raise InputError(
                "'{name}' has no feature with a geometry that can be placed on the raster. Check the CRS of both.",
                name=name,
            )

    def mask_on_grid(self, layer: Layer, grid: core.Grid) -> list[Part]:
        parts = (part for part in self._each_part(layer, grid_crs(grid)) if part.closed and part.rings)
        polygons = list(core.in_longitudes_of(grid, parts))
        if not polygons:
            raise InputError("The mask '{name}' has no polygon.", name=layer.table.title)
        return polygons

    def _pairs(self, table: Table, without: Sequence[str] = ()) -> list[Pair]:
        crs, axes = self._crs(False), [axis for axis in named_axes(table) if axis.name not in without]
        return best_pairs(axes, crs.isGeographic() if crs.isValid() else None)

    def _crs(self, in_degrees: bool, assumed: Any = None) -> QgsCoordinateReferenceSystem:
        """Of the columns. It may be invalid."""
        if self.fields.crs is not None:
            return self.fields.crs
        return QgsCoordinateReferenceSystem(DEGREES) if in_degrees else assumed or QgsCoordinateReferenceSystem()


def _written_shapes(table: Table) -> tuple[Stream[QgsGeometry], bool]:
    """From WKT or GeoJSON, with whether it was the latter, which is in degrees."""
    column = table.only([table.place(shape_column(table))])
    is_geojson = True in {tidy(cell).startswith("{") for (cell,) in column.decoded_rows()}
    return column.rows.map(lambda row: _written_shape(tidy(row[0]))), is_geojson


def _written_shape(text: str) -> QgsGeometry:
    if not text.startswith("{"):
        return QgsGeometry.fromWkt(text)
    features = QgsJsonUtils.stringToFeatureList(f'{{"type": "Feature", "properties": {{}}, "geometry": {text}}}')
    return features[0].geometry() if features else QgsGeometry()


def _centres(geometries: Iterable[QgsGeometry]) -> Floats:
    centres = (geometry.centroid() for geometry in geometries)
    return _xy(QgsPointXY(np.nan, np.nan) if centre.isEmpty() else centre.asPoint() for centre in centres)


def _parts_of(row: int, geometry: QgsGeometry) -> Iterator[Part]:
    if geometry.isEmpty():
        return
    if geometry.isMultipart():
        for member in geometry.asGeometryCollection():
            yield from _parts_of(row, member)
        return
    kind = geometry.type()
    if kind == POINT:
        point = geometry.asPoint()
        yield Part(row, (point.x(), point.y()))
        return
    closed, surface = kind == POLYGON, geometry.pointOnSurface()
    rings = [_xy(ring) for ring in (geometry.asPolygon() if closed else [geometry.asPolyline()])]
    inner = (geometry if surface.isEmpty() else surface).vertexAt(0)
    if all(np.isfinite(ring).all() for ring in rings):
        # A line or ring with too few vertices is no more than a point.
        drawable = rings and len(rings[0]) >= (4 if closed else 2)
        yield Part(row, (inner.x(), inner.y()), tuple(rings) if drawable else (), closed)


def _xy(points: Any) -> Floats:
    return np.array([(point.x(), point.y()) for point in points]).reshape(-1, 2)
