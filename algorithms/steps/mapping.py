"""A model applied to the raster, with styled outputs."""

from __future__ import annotations

from ...core.model import Model
from ...core.raster.classmap import ClassMap
from ...core.raster.float_outputs import FLOAT_OUTPUTS, VALUES
from ...core.raster.grid import Grid
from ...core.raster.mapping import MapOptions, map_raster
from ...core.raster.overlay import Overlay
from ...core.raster.reader import PredictorReader
from ...core.raster.scenes import match_scene
from ...core.raster.stack import Stack
from ...core.raster.window import Window
from ...core.runtime import Feedback, InputError, tr
from .. import parameters as p
from ..layers.styles import RAMPS, class_style, ramp_style
from .run import Run


def open_classmap(run: Run, feedback: Feedback, name: str = "INPUT", onto: Grid | None = None) -> ClassMap:
    [raster] = run.inputs.rasters[name]
    stack = Overlay(raster.source, onto, feedback) if onto else Stack([raster.source])
    return ClassMap(run.open_stack(stack), feedback, raster.legend)


def open_for_model(run: Run, model: Model, check_scale: bool = True) -> PredictorReader:
    """INPUT, matched to the model's scene."""
    reader = run.open_reader("INPUT", trained=model.predictors)
    match_scene(model, reader, p.models.read_match(run.values), check_scale, run.feedback)
    return reader


def write_map(run: Run, model: Model, reader: PredictorReader, options: MapOptions, feedback: Feedback) -> Window:
    """A model without classes writes its values to OUTPUT. It returns the area that was mapped."""
    names = {output: name for output in FLOAT_OUTPUTS if (name := f"OUTPUT_{output.name.upper()}") in run.files}
    if not model.classes:
        if VALUES in names:
            raise InputError("This model has no classes, so its values go to OUTPUT. Leave OUTPUT_VALUES empty.")
        names[VALUES] = "OUTPUT"
    feedback.info(tr("Mapping…"))
    floats = {output: run.files[name] for output, name in names.items()}
    summary = map_raster(model, reader, run.files["OUTPUT"] if model.classes else None, floats, options, feedback)
    if model.classes:
        run.outputs.set_style("OUTPUT", class_style(summary.legend, bool(summary.unclassified)))
        feedback.tally("Pixels left unclassified: {count}.", summary.unclassified)
    for output, name in names.items():
        run.outputs.set_style(name, ramp_style(*RAMPS.get(output.name, summary.ranges[output])))
    return summary.area
