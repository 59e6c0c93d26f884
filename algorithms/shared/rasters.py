"""Raster layers as sources that any thread can read."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsPalettedRasterRenderer,
    QgsRasterLayer,
)

from ...core import limits
from ...core.classes import LARGEST_CODE, Classes
from ...core.errors import InputError
from ...core.features import Features
from ...core.i18n import tr
from ...core.models.model import Model
from ...core.raster.predictors import Predictors
from ...core.raster.scenes import match_scene
from ...core.raster.source import Source, web_layer
from ...core.raster.stack import Opened, Stack
from ...core.settings import SceneMatch

if TYPE_CHECKING:
    from .job import Job


@dataclass(frozen=True)
class RasterInput:
    source: Source
    legend: Classes | None = None  # if it is styled as a class map


def raster_inputs(job: Job, name: str) -> list[RasterInput]:
    value = job.raw(name)
    return [_raster_input(job, name, item) for item in (value if isinstance(value, list) else [value])]


def _raster_input(job: Job, name: str, value: Any) -> RasterInput:
    layer = job.algorithm.parameterAsRasterLayer({name: value}, name, job.context)
    if layer is None:
        raise InputError(tr("'{name}' cannot be opened as a raster.", name=value))
    if layer.providerType() != "gdal":
        raise web_layer(layer.name())
    provider, bands = layer.dataProvider(), range(1, layer.bandCount() + 1)
    path, *options = provider.dataSourceUri().split("|option:")
    source = Source(
        path,
        layer.name(),
        wkt(layer.crs()) if layer.crs() != provider.crs() else "",
        {band: [_closed(span) for span in provider.userNoDataValues(band)] for band in bands},
        frozenset(
            band for band in bands if provider.sourceHasNoDataValue(band) and not provider.useSourceNoDataValue(band)
        ),
        dict(option.partition("=")[::2] for option in options),
    )
    return RasterInput(source, _legend(layer))


def open_stack(job: Job) -> Stack:
    """INPUT as it is stored, open until the run ends."""
    return _opened(job, Stack([job.rasters["INPUT"][0].source]))


def open_predictors(job: Job, name: str = "INPUT", trained: Features | None = None) -> Predictors:
    """The raster with the further ones, open until the run ends. NODATA, if given, replaces that of training."""
    sources = [layer.source for layer in job.rasters[name] + job.rasters.get("EXTRA_RASTERS", [])]
    nodata = (job.number("NODATA"),) if job.given("NODATA") else trained.nodata if trained else ()
    numbers = [int(number) for number in job.numbers("BANDS")] if job.given("BANDS") else []
    return _opened(job, Predictors(sources, job.feedback, nodata, numbers, trained))


def open_for_model(job: Job, model: Model, name: str = "INPUT", fields: bool = True) -> tuple[Predictors, list[int]]:
    """The raster, matched to the model's scene, and its band for each feature; for the `fields` too, if asked."""
    stack = open_predictors(job, name, model.features)
    bands = stack.find(model.features if fields else replace(model.features, fields=()))
    match = job.choice("MATCH_SCENE", SceneMatch) if job.given("MATCH_SCENE") else SceneMatch.AUTOMATIC
    match_scene(model, stack, bands, match, not job.given("CHECK_SCALE") or job.switch("CHECK_SCALE"), job.feedback)
    return stack, bands


def _opened(job: Job, stack: Opened) -> Opened:
    job.outputs.protect(path for file in stack.files for path in file.files)
    job.keep_open(stack)
    return stack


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
    """Never an EPSG look-up: rasterio may have another PROJ database than QGIS."""
    return str(crs.toWkt(QgsCoordinateReferenceSystem.WktVariant.WKT_PREFERRED)) if crs.isValid() else ""
