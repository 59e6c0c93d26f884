"""Which features of a layer a model's exemplars came from. A model holds no ids or places, so values must tell."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...data import Part, Predictors, Table
from ...data.field_values import predictor_values
from ...model import Model
from ...numerics import Bools, Floats, Ints
from ...raster.reader import PredictorReader
from ...raster.reading import Reading
from ...raster.sampling import Sampler
from ...runtime import Feedback, InputError, tr, worded
from .network import PNNNetwork

WITNESSES = 40  # exemplars that tell whether a layer is the one: a few could match by chance
ROUNDING = 1e-9  # as a share of a predictor's greatest size

Batch = tuple[Ints, Floats]  # rows of the layer, and a sample's values (with NaN for gaps) for each


@dataclass(frozen=True)
class Origin:
    rows: Sequence[int]  # those of the layer that have the exemplar's values; none if it was not found
    filled: Bools  # (m,) its values that were not measured


@dataclass(frozen=True)
class Provenance:
    origins: Sequence[Origin]  # of the exemplars that were asked about
    found: int  # among these and the witnesses
    sought: int

    @classmethod
    def of(cls, model: Model, network: PNNNetwork, asked: Ints, table: Table, batches: Iterable[Batch]) -> Provenance:
        witnesses = np.linspace(0, len(network.labels) - 1, WITNESSES).astype(np.int64)
        sought = np.append(asked, np.setdiff1d(witnesses, asked))
        tolerance = ROUNDING * np.abs(network.exemplars).max(axis=0)
        origins = _origins(model.predictors, network.exemplars[sought], tolerance, batches)
        origins = _of_their_classes(origins, network.labels[sought], model, table)
        return cls(origins[: len(asked)], sum(bool(origin.rows) for origin in origins), len(sought))


def rows_as_samples(predictors: Predictors, table: Table, feedback: Feedback) -> Iterator[Batch]:
    yield np.arange(len(table)), _fields(predictors, table, feedback)


def pixels_as_samples(
    predictors: Predictors, table: Table, reader: PredictorReader, parts: Sequence[Part], feedback: Feedback
) -> Iterator[Batch]:
    """All that the parts cover, window by window, each with the fields of its row."""
    is_band = np.arange(len(predictors)) < len(predictors.bands)
    fields = _fields(predictors, table, feedback, ~is_band)
    reading, sampler = Reading(reader, predictors.only(is_band)), Sampler(reader, parts)
    owners = np.array([part.row for part in parts])
    for pixels, covering in sampler.covered(feedback):
        bands = reading.encoded(reader.at(reading.bands, pixels)).with_gaps()
        yield owners[covering], np.hstack([bands, fields[owners[covering]]])


def _fields(predictors: Predictors, table: Table, feedback: Feedback, among: Bools | None = None) -> Floats:
    try:
        return predictor_values(predictors, table, feedback, among)
    except InputError as error:
        other = tr("'{name}' cannot be the layer that the model was trained on (SAMPLES).", name=table.title)
        raise InputError(worded(other, str(error))) from error


def _origins(predictors: Predictors, exemplars: Floats, tolerance: Floats, batches: Iterable[Batch]) -> list[Origin]:
    """The rows that share the most values with each exemplar, if the others are just what would fill their gaps.

    Such others are those of a twin, which was lent the gaps of a raster.
    """
    shared, filled = np.zeros((2, *exemplars.shape), bool)
    found: list[set[int]] = [set() for _ in exemplars]
    for rows, values in batches:
        offered = predictors.completed(values.copy())
        rows, offered = rows[offered.valid], offered[offered.valid]
        columns = np.ascontiguousarray(offered.values.T)
        for place, exemplar in enumerate(exemplars if len(rows) else ()):
            same = (columns >= (exemplar - tolerance)[:, None]) & (columns <= (exemplar + tolerance)[:, None])
            counts = same.sum(axis=0, dtype=np.int16)
            if counts[best := counts.argmax()] > shared[place].sum():
                shared[place], filled[place], found[place] = same[:, best], offered.missing[best], set()
            if counts[best] == shared[place].sum() > 0:
                found[place].update(rows[(same == shared[place, :, None]).all(axis=0)].tolist())
    refilled = predictors.completed(exemplars.copy(), ~shared)
    is_whole = refilled.valid & (np.abs(refilled.values - exemplars) <= tolerance).all(axis=1)
    return [
        Origin(sorted(rows) if whole else [], gaps & whole)
        for rows, gaps, whole in zip(found, filled | ~shared, is_whole)
    ]


def _of_their_classes(origins: list[Origin], labels: Ints, model: Model, table: Table) -> list[Origin]:
    """Rows of other classes may have the same values."""
    if not table.matches(model.answer_key.fields):
        return origins
    written = table.column(model.answer_key.fields[0])
    own = (
        [row for row in one.rows if model.classes.find(written[row]) == label] for one, label in zip(origins, labels)
    )
    return [replace(origin, rows=rows or origin.rows) for origin, rows in zip(origins, own)]
