"""The same places on the ground, and in the CRSs in which people are likely to have written them down."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem, QgsCoordinateTransform, QgsCsException, QgsPointXY

from ...core.data.places import Places
from ...core.numerics import Floats, geocentric
from ...core.runtime import Feedback, InputError

DEGREES = "EPSG:4326"
WEB_MERCATOR, UTM_NORTH, UTM_SOUTH = 3857, 32600, 32700  # EPSG codes; a UTM zone's number is added


def places_of(xy: Floats, crs: QgsCoordinateReferenceSystem, transforms: Any) -> Places:
    """With views in degrees, in Web Mercator and in UTM."""
    world = QgsCoordinateReferenceSystem(DEGREES)
    degrees = _moved(xy, QgsCoordinateTransform(crs, world, transforms))
    if not (np.abs(degrees) <= (360, 90)).all():  # no CRS, or not their true one
        return Places(xy, xy)
    zones = ((degrees[:, 0] + 180) // 6 % 60 + 1).astype(int) + np.where(degrees[:, 1] < 0, UTM_SOUTH, UTM_NORTH)
    projected = {
        code: _moved(degrees, QgsCoordinateTransform(world, QgsCoordinateReferenceSystem(f"EPSG:{code}"), transforms))
        for code in (WEB_MERCATOR, *np.unique(zones))
    }
    in_own_zones = np.array([projected[zone][row] for row, zone in enumerate(zones)])
    return Places(xy, _on_the_ground(degrees), (degrees, in_own_zones, *projected.values()))


def in_metres(xy: Floats, crs: QgsCoordinateReferenceSystem, transforms: Any, feedback: Feedback) -> Floats:
    """(n, 3) places between which distances are metres on the ground, whatever the projection."""
    transform = QgsCoordinateTransform(crs, QgsCoordinateReferenceSystem(DEGREES), transforms)
    if not (crs.isValid() and transform.isValid()):
        feedback.note("The samples have no CRS on the Earth, so their coordinates were taken to be metres.")
        return np.column_stack([xy, np.zeros(len(xy))])
    degrees = _moved(xy, transform)
    if np.isnan(degrees).any():
        raise InputError("Some samples lie outside the area of their CRS, so no buffer can be measured.")
    return geocentric(*degrees.T)


def _moved(xy: Floats, transform: QgsCoordinateTransform) -> Floats:
    """NaN where it cannot be done."""
    moved = np.full(xy.shape, np.nan)
    for row, point in enumerate(xy if transform.isValid() else []):
        with suppress(QgsCsException):
            place = transform.transform(QgsPointXY(*point))
            moved[row] = place.x(), place.y()
    return moved


def _on_the_ground(degrees: Floats) -> Floats:
    """In the plane that touches the Earth at their middle."""
    places = geocentric(*degrees.T)
    up = places.mean(axis=0)
    east = np.cross([0, 0, 1], up)
    directions = np.array([east, np.cross(up, east)])
    ground: Floats = places @ directions.T / np.linalg.norm(directions, axis=1)
    return ground
