"""Rows without a class, such as the stations between a river's extremes. They get the index, and do not shape it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...data import NO_CLASS, Samples
from ...data.gaps import Completed
from ...data.table_samples import SampleSet
from ...numerics import Floats, Ints
from ...runtime import Feedback


def transitional_samples(data: SampleSet, table: Completed, xy: Floats | None, feedback: Feedback) -> Samples:
    """`table` has the predictors of every row of the source, and `xy` its place on the raster."""
    rows = np.setdiff1d(np.arange(len(table.valid)), data.rows.rows)
    feedback.tally(
        "Rows without a class that get no index, because too much is missing or they lie off the raster: {count}.",
        np.count_nonzero(~table.valid[rows]),
    )
    rows = rows[table.valid[rows]]
    feedback.tally(
        "Rows without a class that were not learned from, but get the index and count in any profile and calibration: "
        "{count}.",
        len(rows),
    )
    feedback.tally(
        "Rows without a class whose missing values were filled from their other values: {count}.",
        table.missing[rows].any(axis=1).sum(),
    )
    labels = np.full(len(rows), NO_CLASS)
    return _like(data.samples, table.values[rows], labels, rows, None if xy is None else xy[rows])


def with_transitional(samples: Samples, transitional: Samples | None) -> Samples:
    """All that get the index, the samples first."""
    if transitional is None:
        return samples
    values, labels, rows = (
        np.concatenate([getattr(samples, name), getattr(transitional, name)]) for name in ("values", "labels", "rows")
    )
    xy = None if samples.xy is None or transitional.xy is None else np.vstack([samples.xy, transitional.xy])
    return _like(samples, values, labels, rows, xy)


def _like(samples: Samples, values: Floats, labels: Ints, rows: Ints, xy: Floats | None) -> Samples:
    return replace(Samples.labelled(values, labels, samples.classes, samples.predictors, rows), rows=rows, xy=xy)
