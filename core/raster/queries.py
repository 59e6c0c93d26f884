"""Places on a raster as queries to a model, which get the answers that its map has there before the filter."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..data import Part, Table
from ..data.field_values import predictor_values
from ..model import Model
from ..model.answers import Queries
from ..numerics import Bools, Floats
from ..runtime import Feedback
from .reader import PredictorReader
from .reading import Reading
from .sampling import blocks_under
from .vicinity import priors_at


def queries_under(
    model: Model, reader: PredictorReader, table: Table, parts: Iterable[Part], feedback: Feedback
) -> Queries:
    """From the raster at one point of each row, and the rest from the table. A row's parts come together."""
    xy, row = np.full((len(table), 2), np.nan), -1
    for part in parts:
        if part.row != row:
            row, xy[part.row] = part.row, part.point
    given = model.predictors.given_by(reader.names, table)
    values = np.full((len(table), len(given)), np.nan)
    values[:, ~given] = predictor_values(model.predictors, table, feedback, ~given)
    return _placed(model, reader, values, given, xy, feedback)


def query_at(model: Model, reader: PredictorReader, point: tuple[float, float], feedback: Feedback) -> Queries:
    values = np.full((1, len(model.predictors)), np.nan)
    return _placed(model, reader, values, np.ones(values.size, bool), np.array([point]), feedback)


def _placed(
    model: Model, reader: PredictorReader, values: Floats, given: Bools, xy: Floats, feedback: Feedback
) -> Queries:
    """The values are completed with the predictors that are `given` by the raster."""
    pixels, reading = reader.grid.pixel_numbers(xy), Reading(reader, model.predictors.only(given))
    on_image = np.zeros(len(values), bool)
    for rows, block in blocks_under(reader, reading.bands, pixels, feedback.part(0, 0.3)):
        values[rows[:, None], np.flatnonzero(given)] = reading.encoded(block).with_gaps()
        on_image[rows] = ~block.missing.all(axis=1)
    values[~on_image] = np.nan
    queries = Queries.of(model.predictors.completed(values))
    known = priors_at(model, reader, pixels[queries.valid], feedback.part(0.3, 1))
    if known is None:
        return queries
    priors = np.full((len(values), len(model.classes)), np.nan)
    priors[queries.valid] = known
    return replace(queries, priors=priors)
