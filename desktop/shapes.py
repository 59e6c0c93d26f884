"""The geometry of labels. In a layer of polygons, a point is a square smaller than a pixel."""

from __future__ import annotations

from typing import Any

from qgis.core import Qgis, QgsCoordinateTransform, QgsCsException, QgsGeometry, QgsProject, QgsRasterLayer, QgsWkbTypes

POINT, POLYGON = QgsWkbTypes.GeometryType.PointGeometry, QgsWkbTypes.GeometryType.PolygonGeometry
HALF_SIDE = 0.35  # pixels: wherever such a square lies, it holds the centre of no other pixel than its own


def pixel_side(raster: QgsRasterLayer) -> float:
    return float(min(raster.rasterUnitsPerPixelX(), raster.rasterUnitsPerPixelY()))


def as_polygon(geometry: QgsGeometry, raster: QgsRasterLayer) -> QgsGeometry:
    """In the raster's CRS."""
    if geometry.type() == POLYGON:
        return geometry
    return geometry.buffer(HALF_SIDE * pixel_side(raster), 1, Qgis.EndCapStyle.Square, Qgis.JoinStyle.Bevel, 2)


def moved(geometry: QgsGeometry, source: Any, target: Any) -> QgsGeometry:
    """From one CRS to another, if both are known. It is empty if it has no place there."""
    geometry = QgsGeometry(geometry)
    try:
        geometry.transform(QgsCoordinateTransform(source, target, QgsProject.instance()))
    except QgsCsException:
        return QgsGeometry()
    return geometry
