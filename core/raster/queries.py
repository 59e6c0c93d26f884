"""Places on a raster as queries to a model, which get the answers that its map has there before the filter."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..data import Part, Predictors, Table
from ..data.field_values import predictor_values
from ..data.gaps import Completed
from ..model import Model
from ..model.answers import Queries
from ..numerics import Bools, Floats, Ints
from ..runtime import Feedback
from .reader import PredictorReader
from .reading import Reading
from .sampling import blocks_under
from .vicinity import priors_at


def queries_under(
    model: Model, reader: PredictorReader, table: Table, parts: Iterable[Part], feedback: Feedback
) -> Queries:
    return _in_context(model, reader, *rows_under(model.predictors, reader, table, parts, feedback), feedback)


def rows_under(
    predictors: Predictors, reader: PredictorReader, table: Table, parts: Iterable[Part], feedback: Feedback
) -> tuple[Completed, Ints]:
    """From the raster at one point of each row, and the rest from the table. A row's parts come together."""
    xy, row = np.full((len(table), 2), np.nan), -1
    for part in parts:
        if part.row != row:
            row, xy[part.row] = part.row, part.point
    given = predictors.given_by(reader.names, table)
    values = np.full((len(table), len(given)), np.nan)
    values[:, ~given] = predictor_values(predictors, table, feedback, ~given)
    return _placed(predictors, reader, values, given, xy, feedback)


def query_at(model: Model, reader: PredictorReader, point: tuple[float, float], feedback: Feedback) -> Queries:
    values = np.full((1, len(model.predictors)), np.nan)
    placed = _placed(model.predictors, reader, values, np.ones(values.size, bool), np.array([point]), feedback)
    return _in_context(model, reader, *placed, feedback)


def _placed(
    predictors: Predictors, reader: PredictorReader, values: Floats, given: Bools, xy: Floats, feedback: Feedback
) -> tuple[Completed, Ints]:
    """The values are completed with the predictors that are `given` by the raster. With their pixels."""
    pixels, reading = reader.grid.pixel_numbers(xy), Reading(reader, predictors.only(given))
    on_image = np.zeros(len(values), bool)
    for rows, block in blocks_under(reader, reading.bands, pixels, feedback.part(0, 0.3)):
        values[rows[:, None], np.flatnonzero(given)] = reading.encoded(block).with_gaps()
        on_image[rows] = ~block.missing.all(axis=1)
    values[~on_image] = np.nan
    return predictors.completed(values), pixels


def _in_context(model: Model, reader: PredictorReader, rows: Completed, pixels: Ints, feedback: Feedback) -> Queries:
    queries = Queries.of(rows)
    known = priors_at(model, reader, pixels[queries.valid], feedback.part(0.3, 1))
    if known is None:
        return queries
    priors = np.full((len(pixels), len(model.classes)), np.nan)
    priors[queries.valid] = known
    return replace(queries, priors=priors)
