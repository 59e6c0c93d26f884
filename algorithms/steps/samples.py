"""From the layer and the raster to samples, and from samples back to a layer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from qgis.core import QgsCoordinateReferenceSystem

from ... import core
from ...core.data import Column, Part, ready_to_train, require_size
from ...core.data.fields import plain_predictors
from ...core.data.labels import Labels
from ...core.data.settings import SampleSettings, ValidationKind
from ...core.data.table_samples import Ready, SampleSet, nothing_to_classify_by, table_samples
from ...core.runtime import Feedback
from ..layers.geometry import Geometries, grid_crs
from ..layers.projections import in_metres
from ..layers.vectors import Layer
from .run import Run


@dataclass(frozen=True)
class TrainingData(SampleSet):
    layer: Layer
    reader: core.PredictorReader | None
    mask: list[Part] | None
    crs: QgsCoordinateReferenceSystem  # of `samples.xy`


def read_samples(run: Run, settings: SampleSettings, feedback: Feedback, ready: Ready = ready_to_train) -> TrainingData:
    if "EXTRA_RASTERS" in run.inputs.rasters and not settings.has_raster:
        raise nothing_to_classify_by()
    require_size(0, len(settings.fields))
    source, locator = run.inputs.vectors["SAMPLES"], replace(run.inputs.locator, fields=settings.coordinates)
    layer = source.read_labelled(settings.columns, feedback)
    labels = Labels(layer.table, layer.geometries is not None, source.key_fields, source.legend)
    places = locator.known_places(layer, plain_predictors(labels, settings)) if settings.fields else []
    reader, mask, crs = None, None, layer.crs
    labels = replace(labels, places=places, in_metres=lambda xy: in_metres(xy, crs, locator.transforms, feedback))
    if settings.has_raster:
        reader = run.open_reader("INPUT", nodata=settings.nodata, numbers=settings.bands)
        labels = replace(labels, parts=locator.parts_on_grid(layer, reader.grid))
        mask, crs = run.inputs.mask(reader.grid), grid_crs(reader.grid)
        made = core.raster_samples(labels, reader, mask, settings, ready, feedback)
    else:
        if settings.validation is ValidationKind.BUFFERED:
            layer = locator.located(layer, crs)
            labels, crs = replace(labels, parts=locator.parts(layer, layer.crs)), layer.crs
        made = table_samples(labels, settings, ready, feedback)
    return TrainingData(made.samples, made.rows, made.offered, settings, layer, reader, mask, crs)


def write_samples(run: Run, name: str, data: TrainingData, added: Sequence[Column]) -> Geometries | None:
    """A row for each sample: its place, the columns of its source, and the added ones."""
    order = data.samples.in_given_order()
    rows, xy = data.samples.rows[order].tolist(), data.samples.xy if data.reader else None
    added = [replace(column, cells=[column.cells[place] for place in order]) for column in added]
    shapes = Geometries.of(data.layer, rows) if xy is None else Geometries.points(xy[order], data.crs)
    run.outputs.write_table(name, added, data.layer.columns(rows), shapes)
    return shapes
