"""The rows of a layer as queries to a model."""

from __future__ import annotations

from dataclasses import replace

from ... import core
from ...core.data.settings import CoordinateFields
from ...core.model import Model
from ...core.raster.settings import SceneMatch
from ...core.runtime import Feedback
from ..layers.vectors import Layer
from .run import Run


def read_queries(
    run: Run,
    model: Model,
    table: str,
    raster: str,
    coordinates: CoordinateFields,
    feedback: Feedback,
    match: SceneMatch = SceneMatch.AUTOMATIC,
    check_scale: bool = True,
) -> tuple[Layer, core.Queries]:
    """A query for each row. The raster gives what it has, and columns give the rest."""
    predictors, has_raster = model.predictors, raster in run.inputs.rasters
    wanted = predictors.fields if has_raster else predictors.titles
    layer = run.inputs.vectors[table].read([*wanted, *coordinates.names], feedback, streamed=True)
    if has_raster:
        reader = run.open_reader(raster, trained=predictors)
        given = predictors.given_by(reader.names, layer.table)
        if given.any():
            core.match_scene(model, reader, match, check_scale, feedback, given)
            parts = replace(run.inputs.locator, fields=coordinates).each_part_on_grid(layer, reader.grid)
            return layer, core.queries_under(model, reader, layer.table, parts, feedback)
        feedback.note("The raster was not used, because no band is named as a field of the model.")
    if model.network.context:
        feedback.note(
            "The model has learned from the surroundings of pixels, which a table lacks. Each row is classified by its "
            "own values, which is less accurate. For the map's answers, give the raster too."
        )
    return layer, core.Queries.of(predictors.completed(core.predictor_values(predictors, layer.table, feedback)))
