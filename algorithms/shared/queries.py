"""The rows of a layer as queries to a model, and its answers as columns."""

from __future__ import annotations

import numpy as np

from ...core.arrays import Floats, chunks
from ...core.errors import InputError, listing
from ...core.features import STOCK_FILL
from ...core.feedback import Feedback
from ...core.geometry import Part
from ...core.i18n import tr
from ...core.models.interface import Prediction
from ...core.models.model import Model
from ...core.models.rejection import Rejection
from .geometry import parts_on_grid
from .job import Job
from .sinks import Column, Shapes, class_column, column, copied_columns, write_table
from .vectors import Layer

FEWEST_FOR_SCALE = 20  # a few odd rows may be just what the user wants to ask about


def read_queries(job: Job, model: Model, table: str, raster: str, feedback: Feedback) -> tuple[Layer, Floats]:
    """(rows, features), with NaN for missing values. Bands come from the raster, or without one from columns."""
    features, from_raster = model.features, raster in job.rasters and bool(model.features.bands)
    names = features.fields if from_raster else features.names
    coordinates = [job.text(name) for name in ("X_FIELD", "Y_FIELD") if job.given(name)]
    layer = job.vectors[table].read([*names, *coordinates], feedback)
    missing = [name for name in names if not layer.table.matches([name])]
    if len(missing) > 1:
        layer.table.require_decoded()
        raise InputError(
            tr(
                "The model needs the fields {missing}, which '{table}' lacks. Its fields are {names}.",
                missing=listing(missing, 15),
                table=layer.table.title,
                names=listing(layer.table.names, 15),
            )
        )
    values = layer.table.numbers(names)
    nodata = (job.number("NODATA"),) if job.given("NODATA") else features.nodata
    if not nodata or not (from_raster or (features.bands and features.fields)):
        values[np.isin(values, nodata or STOCK_FILL)] = np.nan
    if from_raster:
        from ...core.raster.sampling import Sampler
        from .rasters import open_for_model

        stack, places = open_for_model(job, model, raster, fields=False)
        first = list(
            {part.row: Part(part.row, part.point) for part in reversed(parts_on_grid(job, layer, stack.grid))}.values()
        )
        bands = np.full((len(values), len(features.bands)), np.nan)
        bands[[part.row for part in first]] = Sampler(stack, first).values_at_points(places, feedback)
        values = np.hstack([bands, values])
    return layer, values


def write_answers(
    job: Job,
    name: str,
    model: Model,
    layer: Layer,
    values: Floats,
    rejection: Rejection,
    check_scale: bool,
    feedback: Feedback,
) -> None:
    """The output `name`: the layer with the model's answers to its `values`."""
    rows, added = range(len(values)), _answer_columns(model, values, rejection, check_scale, feedback)
    write_table(job, name, copied_columns(layer, rows), added, Shapes.of(layer, rows))


def _answer_columns(
    model: Model, values: Floats, rejection: Rejection, check_scale: bool, feedback: Feedback
) -> list[Column]:
    complete = np.isnan(values).sum(axis=1) == 0
    queries = values[complete]
    if not complete.all():
        feedback.note(tr("Rows that get no answer because a value is missing: {count}.", count=int((~complete).sum())))
    if check_scale and len(queries) >= FEWEST_FOR_SCALE:
        model.novelty.require_scale(queries, model.features.names)
    if rejection.min_confidence:
        model.require_probabilities()
    parts = list(chunks(len(queries), 500)) or [slice(0)]
    answer = Prediction.join([model.network.predict(queries[part]) for part, _ in feedback.part(0, 0.8).each(parts)])
    novelty = np.full(len(values), np.nan)
    novelty[complete] = model.novelty(queries, feedback.part(0.8, 1))
    answer = rejection.apply(answer, novelty[complete]).spread_over(np.flatnonzero(complete), len(values))

    columns = []
    if answer.labels is not None:
        columns.append(class_column("predicted", model.classes, answer.labels, complete))
    if answer.probabilities is not None and answer.confidence is not None:
        columns.append(column("confidence", float, answer.confidence))
        columns += [column(f"p_{name}", float, own) for name, own in zip(model.classes.names, answer.probabilities.T)]
    if answer.values is not None:
        columns += [column(name, float, own) for name, own in zip(model.network.value_names, answer.values.T)]
    return [*columns, column("novelty", float, novelty)]
