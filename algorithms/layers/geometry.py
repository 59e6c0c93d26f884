"""Where a layer's rows lie: geometries or coordinate columns, as plain parts in a chosen CRS."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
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
from ...core.data import Part, Table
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


def grid_crs(grid: core.Grid) -> QgsCoordinateReferenceSystem:
    return QgsCoordinateReferenceSystem.fromWkt(grid.crs) if grid.crs else QgsCoordinateReferenceSystem()


def point_geometry(xy: Floats) -> QgsGeometry:
    return QgsGeometry.fromPointXY(QgsPointXY(*xy)) if np.isfinite(xy).all() else QgsGeometry()


@dataclass(frozen=True)
class Geometries:
    geometries: Sequence[QgsGeometry]
    kind: Any
    crs: QgsCoordinateReferenceSystem

    @classmethod
    def points(cls, xy: Floats, crs: QgsCoordinateReferenceSystem) -> Geometries:
        return cls(list(map(point_geometry, xy)), QgsWkbTypes.Type.Point, crs)

    @classmethod
    def of(cls, layer: Layer, rows: Sequence[int]) -> Geometries | None:
        if layer.geometries is None:
            return None
        return cls([layer.geometries[row] for row in rows], layer.geometry_type, layer.crs)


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
            geometries, kind = list(map(point_geometry, xy)), QgsWkbTypes.Type.Point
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
        """Null and empty geometries have no parts. Nor have those that cannot be brought into the CRS."""
        transform = QgsCoordinateTransform(layer.crs, crs, self.transforms)
        moves = crs.isValid() and layer.crs.isValid() and crs != layer.crs
        parts: list[Part] = []
        for row, original in enumerate(layer.geometries or []):
            self.feedback.check()
            geometry = QgsGeometry(original)
            geometry.convertToStraightSegment()
            with suppress(QgsCsException):
                if moves:
                    geometry.transform(transform)
                parts += _parts_of(row, geometry)
        lost = len(layer.table) - len({part.row for part in parts})
        self.feedback.tally(
            "Features of '{name}' with no usable geometry or coordinates: {count}.", lost, name=layer.table.title
        )
        return parts

    def parts_on_grid(self, layer: Layer, grid: core.Grid) -> list[Part]:
        crs, name = grid_crs(grid), layer.table.title
        layer = self.located(layer, crs)
        if crs.isValid() != layer.crs.isValid():
            self.feedback.note(
                "Only one of the raster and '{name}' has a CRS. Their coordinates were taken to be in the same one.",
                name=name,
            )
        parts = self.parts(layer, crs)
        if not parts:
            raise InputError(
                "'{name}' has no feature with a geometry that can be placed on the raster. Check the CRS of both.",
                name=name,
            )
        return core.as_on_grid(parts, grid)

    def mask_on_grid(self, layer: Layer, grid: core.Grid) -> list[Part]:
        polygons = [part for part in self.parts(layer, grid_crs(grid)) if part.closed and part.rings]
        if not polygons:
            raise InputError("The mask '{name}' has no polygon.", name=layer.table.title)
        return core.in_longitudes_of(grid, polygons)

    def _pairs(self, table: Table, without: Sequence[str] = ()) -> list[Pair]:
        crs, axes = self._crs(False), [axis for axis in named_axes(table) if axis.name not in without]
        return best_pairs(axes, crs.isGeographic() if crs.isValid() else None)

    def _crs(self, in_degrees: bool, assumed: Any = None) -> QgsCoordinateReferenceSystem:
        """Of the columns. It may be invalid."""
        if self.fields.crs is not None:
            return self.fields.crs
        return QgsCoordinateReferenceSystem(DEGREES) if in_degrees else assumed or QgsCoordinateReferenceSystem()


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
