"""Raster layers as sources that any thread can read."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any

from qgis.core import QgsCoordinateReferenceSystem, QgsPalettedRasterRenderer, QgsRasterLayer

from ... import core
from ...core.data import LARGEST_CODE, Classes
from ...core.runtime import InputError, limits
from ..parameters.values import Values
from .vector_files import is_path_of, title_of

LABEL_RASTERS = ("SAMPLES_RASTER", "REFERENCE_RASTER", "BEFORE", "AFTER")


@dataclass(frozen=True)
class RasterInput:
    source: core.Source
    legend: Classes | None = None  # if it is styled as a class map


def raster_inputs(values: Values, name: str) -> list[RasterInput]:
    """One by one, since QGIS's reader of a list would drop what it cannot open."""
    value = values.raw(name)
    return [_raster_input(values, name, item) for item in (value if isinstance(value, list) else [value])]


def _raster_input(values: Values, name: str, value: Any) -> RasterInput:
    layer = values.read("RasterLayer", name, value=value)
    if layer is None:
        raise InputError("'{name}' cannot be opened as a raster.", name=value)
    if name in LABEL_RASTERS and is_path_of(value, layer) and not layer.project():
        layer.loadDefaultStyle()  # Processing opens files without their styles
    return RasterInput(raster_source(layer), _legend(layer))


def raster_source(layer: QgsRasterLayer) -> core.Source:
    if layer.providerType() != "gdal":
        raise core.web_layer(layer.name())
    provider, bands = layer.dataProvider(), range(1, layer.bandCount() + 1)
    # With the login of an `authcfg`. QGIS's `decodeUri` would mangle a GeoPackage's table that has options.
    path, *settings = re.split(r"\|(?=option:|credential:)", provider.dataSourceUri(True))
    # QGIS has handed the credentials to GDAL, which we share with it.
    options = [setting.removeprefix("option:") for setting in settings if setting.startswith("option:")]
    return core.Source(
        path,
        title_of(layer),
        wkt(layer.crs()) if layer.crs() != provider.crs() else "",
        {band: [_closed(span) for span in provider.userNoDataValues(band)] for band in bands},
        frozenset(
            band for band in bands if provider.sourceHasNoDataValue(band) and not provider.useSourceNoDataValue(band)
        ),
        dict(option.partition("=")[::2] for option in options),
    )


def _closed(span: Any) -> tuple[float, float]:
    """QGIS marks an open end with NaN."""
    return -math.inf if math.isnan(span.min()) else span.min(), math.inf if math.isnan(span.max()) else span.max()


def _legend(layer: QgsRasterLayer) -> Classes | None:
    if not isinstance(layer.renderer(), QgsPalettedRasterRenderer):
        return None
    rows = {
        int(row.value): row
        for row in layer.renderer().classes()
        if row.value % 1 == 0 and abs(row.value) <= LARGEST_CODE
    }
    codes = sorted(rows)[: limits.CLASSES]
    return Classes(
        tuple(rows[code].label or str(code) for code in codes),
        tuple(codes),
        colours=tuple(rows[code].color.name() for code in codes),
    )


def wkt(crs: QgsCoordinateReferenceSystem) -> str:
    """Never a code, which a custom CRS does not have."""
    return str(crs.toWkt(QgsCoordinateReferenceSystem.WktVariant.WKT_PREFERRED)) if crs.isValid() else ""
