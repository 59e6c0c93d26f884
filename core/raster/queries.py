"""Places on a raster as queries to a model, which get the answers that its map has there before the filter."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data import Part, Table
from ..model import Model
from ..model.answers import Queries
from ..numerics import Floats
from ..runtime import Feedback
from .reader import PredictorReader
from .sampling import Sampler
from .vicinity import priors_at


def queries_under(
    model: Model, reader: PredictorReader, table: Table, parts: Sequence[Part], feedback: Feedback
) -> Queries:
    """From the raster at one point of each row, and the rest from the table."""
    predictors, points = model.predictors, {part.row: Part(part.row, part.point) for part in reversed(parts)}
    given, rows = predictors.given_by(reader.names, table), np.array(list(points))
    values, xy = np.full((len(table), len(predictors)), np.nan), np.full((len(table), 2), np.nan)
    values[:, ~given], xy[rows] = predictors.in_table(table, ~given), [part.point for part in points.values()]
    bands = reader.find(predictors.only(given))
    values[np.ix_(rows, given)] = Sampler(reader, list(points.values())).values_at_points(bands, feedback.part(0, 0.3))
    return _placed(model, reader, values, xy, feedback.part(0.3, 1))


def query_at(model: Model, reader: PredictorReader, point: tuple[float, float], feedback: Feedback) -> Queries:
    values = Sampler(reader, [Part(0, point)]).values_at_points(reader.find(model.predictors), feedback)
    return _placed(model, reader, values, np.array([point]), feedback)


def _placed(model: Model, reader: PredictorReader, values: Floats, xy: Floats, feedback: Feedback) -> Queries:
    complete = Queries(values).complete
    known = priors_at(model, reader, reader.grid.pixel_numbers(xy[complete]), feedback)
    if known is None:
        return Queries(values)
    priors = np.full((len(values), len(model.classes)), np.nan)
    priors[complete] = known
    return Queries(values, priors)
