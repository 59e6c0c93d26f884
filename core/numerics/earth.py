"""Longitude and latitude as places in metres, so that distances and areas are true anywhere."""

from __future__ import annotations

import numpy as np

from .arrays import Floats

SEMI_MAJOR_AXIS, ECCENTRICITY_SQUARED = 6378137.0, 6.69437999014e-3  # WGS 84


def geocentric(longitude: Floats, latitude: Floats) -> Floats:
    """(..., 3) on the ellipsoid. Up to 100 km, a chord is within 0.001 % of the distance over the ground."""
    east, north = np.radians(longitude), np.radians(latitude)
    normal = SEMI_MAJOR_AXIS / np.sqrt(1 - ECCENTRICITY_SQUARED * np.sin(north) ** 2)
    across = normal * np.cos(north)
    height = normal * (1 - ECCENTRICITY_SQUARED) * np.sin(north)
    return np.stack([across * np.cos(east), across * np.sin(east), height], axis=-1)
