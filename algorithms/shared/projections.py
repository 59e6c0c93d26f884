"""The same places in the CRSs in which people are likely to have written them down."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem, QgsCoordinateTransform, QgsCsException, QgsPointXY

from ...core.arrays import Floats
from ...core.earth import geocentric
from ...core.places import Places
from .geometry import DEGREES
from .job import Job

WEB_MERCATOR, UTM_NORTH, UTM_SOUTH = 3857, 32600, 32700  # EPSG codes; a UTM zone's number is added


def places_of(job: Job, xy: Floats, crs: QgsCoordinateReferenceSystem) -> Places:
    """With views in degrees, in Web Mercator and in UTM."""
    world = QgsCoordinateReferenceSystem(DEGREES)
    degrees = _moved(job, xy, crs, world)
    if not (np.abs(degrees) <= (360, 90)).all():  # no CRS, or not their true one
        return Places(xy, xy)
    zones = ((degrees[:, 0] + 180) // 6 % 60 + 1).astype(int) + np.where(degrees[:, 1] < 0, UTM_SOUTH, UTM_NORTH)
    projected = {
        code: _moved(job, degrees, world, QgsCoordinateReferenceSystem(f"EPSG:{code}"))
        for code in (WEB_MERCATOR, *np.unique(zones))
    }
    in_own_zones = np.array([projected[zone][row] for row, zone in enumerate(zones)])
    return Places(xy, _on_the_ground(degrees), (degrees, in_own_zones, *projected.values()))


def _moved(job: Job, xy: Floats, crs: QgsCoordinateReferenceSystem, target: QgsCoordinateReferenceSystem) -> Floats:
    """NaN where it cannot be done."""
    transform = QgsCoordinateTransform(crs, target, job.context.transformContext())
    moved = np.full(xy.shape, np.nan)
    for row, point in enumerate(xy if transform.isValid() else []):
        with suppress(QgsCsException):
            found = transform.transform(QgsPointXY(*point))
            moved[row] = found.x(), found.y()
    return moved


def _on_the_ground(degrees: Floats) -> Floats:
    """In the plane that touches the Earth at their middle."""
    places = geocentric(*degrees.T)
    up = places.mean(axis=0)
    east = np.cross([0, 0, 1], up)
    directions = np.array([east, np.cross(up, east)])
    ground: Floats = places @ directions.T / np.linalg.norm(directions, axis=1)
    return ground
