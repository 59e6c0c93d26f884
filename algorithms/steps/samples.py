"""From the layer and the raster to samples, and from samples back to a layer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem

from ... import core
from ...core.data import Column, ready_to_train, require_size
from ...core.data.fields import plain_predictors
from ...core.data.labels import Labels
from ...core.data.row_names import RowNames, names_of_rows
from ...core.data.settings import SampleSettings, ValidationKind
from ...core.data.table_samples import Ready, SampleSet, nothing_to_classify_by, table_samples
from ...core.raster.label_draw import CLASS_FIELD, GROUP_FIELD, LabelDraw
from ...core.runtime import Feedback, InputError, listing
from ..layers.geometry import Geometries, grid_crs
from ..layers.projections import in_metres
from ..layers.sinks import points_layer
from ..layers.vectors import Layer
from .labels import LAYER_SETTINGS, note_unused, open_label_raster
from .masks import read_mask
from .run import Run


@dataclass(frozen=True)
class TrainingData(SampleSet):
    layer: Layer
    reader: core.PredictorReader | None
    mask: core.Mask | None
    crs: QgsCoordinateReferenceSystem  # of `samples.xy`


def read_samples(run: Run, settings: SampleSettings, feedback: Feedback, ready: Ready = ready_to_train) -> TrainingData:
    if "EXTRA_RASTERS" in run.inputs.rasters and not settings.has_raster:
        raise nothing_to_classify_by()
    if "SAMPLES_RASTER" in run.inputs.rasters:
        return _under_label_raster(run, settings, feedback, ready)
    note_unused(run, "SAMPLES", ["NO_LABEL"])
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
        mask, crs = read_mask(run, reader.grid), grid_crs(reader.grid)
        made = core.raster_samples(labels, reader, mask, settings, ready, feedback)
    else:
        if settings.validation is ValidationKind.BUFFERED:
            layer = locator.located(layer, crs)
            labels, crs = replace(labels, parts=locator.parts(layer, layer.crs)), layer.crs
        made = table_samples(labels, settings, ready, feedback)
    return TrainingData(made.samples, made.rows, made.offered, settings, layer, reader, mask, crs)


def _under_label_raster(run: Run, settings: SampleSettings, feedback: Feedback, ready: Ready) -> TrainingData:
    if not settings.has_raster:
        raise InputError("Labels as a raster (SAMPLES_RASTER) need a raster to classify by (INPUT).")
    if fields := [*settings.fields, *settings.targets, *filter(None, (settings.group_field, *settings.other_roles))]:
        raise InputError("A raster of labels has no fields, and these were chosen: {names}.", names=listing(fields))
    # Test samples are a layer, and have a use for these.
    note_unused(run, "SAMPLES_RASTER", () if "TEST_SAMPLES" in run.inputs.vectors else LAYER_SETTINGS)
    reader = run.open_reader("INPUT", nodata=settings.nodata, numbers=settings.bands)
    mask, crs = read_mask(run, reader.grid), grid_crs(reader.grid)
    raster = open_label_raster(run, "SAMPLES_RASTER", reader.grid, feedback.part(0, 0.2))
    draw = LabelDraw(raster, mask, settings.cap, settings.seed, feedback.part(0.2, 0.5))
    transforms = run.inputs.locator.transforms
    labels = replace(draw.labels(feedback), in_metres=lambda xy: in_metres(xy, crs, transforms, feedback))
    settings = replace(settings, class_field=CLASS_FIELD, group_field=GROUP_FIELD, keep_case=True)
    made = core.raster_samples(labels, reader, mask, settings, ready, feedback.part(0.5, 0.8))
    samples = draw.weighted(draw.with_codes(made.samples), reader, feedback.part(0.8, 1))
    return TrainingData(samples, made.rows, made.offered, settings, points_layer(labels.table, crs), reader, mask, crs)


def name_rows(run: Run, name: str, layer: Layer, taken: Sequence[str]) -> RowNames:
    """Of the `layer` that was read from this parameter. The columns `taken` are no ids."""
    return names_of_rows(layer.table, taken, run.inputs.vectors[name].key_fields, layer.feature_ids)


def name_sample_rows(run: Run, data: TrainingData) -> RowNames:
    """A raster of labels has no rows that the user could see, so its pixels go by their places."""
    if "SAMPLES" in run.inputs.vectors:
        settings = data.settings
        taken = [settings.class_field, *settings.coordinates.names, *settings.targets, *data.offered.fields]
        return name_rows(run, "SAMPLES", data.layer, taken)
    xy = np.zeros((len(data.layer.table), 2))
    xy[data.samples.rows] = data.samples.xy
    return RowNames("x y", [f"{x:.9g} {y:.9g}" for x, y in xy.tolist()])


def write_samples(run: Run, name: str, data: TrainingData, added: Sequence[Column]) -> Geometries | None:
    """A row for each sample: its place, the columns of its source, and the added ones."""
    order = data.samples.in_given_order()
    rows, xy = data.samples.rows[order].tolist(), data.samples.xy if data.reader else None
    added = [replace(column, cells=[column.cells[place] for place in order]) for column in added]
    shapes = Geometries.of(data.layer, rows) if xy is None else Geometries.points(xy[order], data.crs)
    run.outputs.write_table(name, added, data.layer.columns(rows), shapes)
    return shapes
