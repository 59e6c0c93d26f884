"""Rasters of labels, and reference data of either kind."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from ...core.raster.classmap import ClassMap
from ...core.raster.grid import Grid
from ...core.raster.label_raster import LabelRaster
from ...core.raster.reference import Reference, layer_reference, raster_reference
from ...core.runtime import Feedback, label_of
from .. import parameters as p
from .run import Run

LAYER_SETTINGS = ("CLASS_FIELD", "X_FIELD", "Y_FIELD", "XY_CRS", "TEXT_ENCODING")


def open_label_raster(run: Run, name: str, grid: Grid, feedback: Feedback, known: Collection[int] = ()) -> LabelRaster:
    [raster], no_label = run.inputs.rasters[name], run.values.optional_number("NO_LABEL")
    return run.open_stack(LabelRaster(raster.source, grid, feedback, raster.legend, no_label, known))


def note_unused(run: Run, labels: str, names: Sequence[str]) -> None:
    """Those of the parameters that were given, though they go with the other kind of labels."""
    for name in filter(run.values.given, names):
        run.feedback.note(
            "{name} was not used, because it does not go with {labels}.", name=label_of(name), labels=label_of(labels)
        )


def read_reference(run: Run, name: str, classmap: ClassMap, feedback: Feedback) -> Reference:
    values, classes, grid = run.values, classmap.legend.classes, classmap.whole_grid
    matches, outside = values.written("CLASS_MATCHES"), values.text("OUTSIDE_CLASS")
    if name in run.inputs.rasters:
        note_unused(run, name, LAYER_SETTINGS)
        # Every code of a map of ours is a class, so in its reference too.
        raster = open_label_raster(run, name, grid, feedback, classes.codes if classmap.file.is_our_output else ())
        return raster_reference(raster, classes, matches, outside, feedback)
    note_unused(run, name, ["NO_LABEL"])
    field, coordinates = values.text("CLASS_FIELD"), p.inputs.read_coordinates(values)
    layer = run.inputs.vectors[name].read_labelled([field, *coordinates.names], feedback)
    parts = replace(run.inputs.locator, fields=coordinates).parts_on_grid(layer, grid)
    return layer_reference(layer.table, parts, field, classes, matches, outside, grid.is_on_earth, feedback)
