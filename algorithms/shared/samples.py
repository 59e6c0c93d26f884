"""The "samples" parameters, read into training samples."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem

from ...core.arrays import Bools, Floats, Ints
from ...core.cells import BLANK, label_key, name_key, tidy, whole_number
from ...core.classes import NO_CLASS, Classes, read_labels
from ...core.errors import InputError, listing
from ...core.features import STOCK_FILL, Features
from ...core.feedback import Feedback
from ...core.holdout import Holdout
from ...core.i18n import tr
from ...core.observations import copies, equal_rows
from ...core.samples import Samples, capped, ready_to_train, refuse_ids, require_size
from ...core.settings import Validation
from ...core.tables import Table
from . import geometry
from .fields import feature_fields
from .job import Job
from .vectors import Layer, VectorInput

if TYPE_CHECKING:
    from ...core.raster.predictors import Predictors


@dataclass(frozen=True)
class TrainingData:
    samples: Samples
    layer: Layer
    rows: Samples  # all usable rows of the layer, with their fields alone
    stack: Predictors | None
    crs: QgsCoordinateReferenceSystem  # of `samples.xy`
    offered: Features  # before any was left out


def read_samples(
    job: Job,
    feedback: Feedback,
    targets: Sequence[str] = (),
    ready: Callable[[Samples, Feedback], Samples] = ready_to_train,
) -> TrainingData:
    """`targets` are fields with numbers to approximate. Without CLASS_FIELD the samples have no classes."""
    source = job.vectors["SAMPLES"]
    require_size(0, len(job.fields("FIELDS")))
    layer = source.read_labelled(job, [*job.fields("FIELDS"), *targets], feedback)
    fields = feature_fields(job, layer, targets)
    if "INPUT" not in job.rasters and (not fields or job.given("EXTRA_RASTERS")):
        raise InputError(tr("There is nothing to classify by. Choose a raster (INPUT) or numeric fields (FIELDS)."))
    rows = _table_samples(job, source, layer.table, fields, targets)
    validation = job.choice("VALIDATION", Validation)

    stack, crs, offered = None, layer.crs, rows.features
    if "INPUT" in job.rasters:
        from .raster_samples import read_raster_samples

        stack, offered, samples = read_raster_samples(job, layer, rows, ready, feedback)
        crs = geometry.grid_crs(stack.grid)
    else:
        samples = rows if validation is Validation.PLAIN else _with_repeats_joined(job, rows, layer)
        if validation is Validation.BUFFERED:
            layer = geometry.located(job, layer, crs)
            samples, crs = _placed(job, samples, layer), layer.crs
        samples = ready(capped(samples, job.integer("MAX_SAMPLES"), job.integer("SEED"), feedback), feedback)
    if len(samples.classes):
        refuse_ids(samples.labels, samples.groups, job.text("CLASS_FIELD"))
        samples = replace(samples, classes=source.styled(samples.classes, job.text("CLASS_FIELD")))
    if validation is Validation.BUFFERED:
        samples = _with_buffer(job, samples, crs)
    elif job.given("BUFFER") and job.number("BUFFER"):
        feedback.note(tr("The buffer was not used, because the check is not the one with a buffer (VALIDATION = 1)."))
    feedback.info(
        tr(
            "Samples: {samples}; features: {features}; classes: {classes}.",
            samples=len(samples),
            features=len(samples.features),
            classes=len(samples.classes),
        )
    )
    return TrainingData(samples, layer, rows, stack, crs, offered)


def _table_samples(
    job: Job, source: VectorInput, table: Table, fields: Sequence[str], targets: Sequence[str]
) -> Samples:
    """The usable rows, with the fields as their only features."""
    values = table.numbers([*fields, *targets])
    nodata = (job.number("NODATA"),) if job.given("NODATA") and "INPUT" not in job.rasters else ()
    values[np.isin(values, nodata if job.given("NODATA") else STOCK_FILL)] = np.nan
    values, answers = values[:, : len(fields)], values[:, len(fields) :]
    filled = np.isnan(values).sum(axis=0) < len(values)
    if not filled.all():
        job.feedback.note(
            tr("Fields left out because they are empty: {names}.", names=listing(np.array(fields)[~filled], 20))
        )
    gaps = np.isnan(np.hstack([values, answers]))
    gaps[:, : len(fields)] &= filled
    complete = gaps.sum(axis=1) == 0
    if not complete.all():
        job.feedback.note(
            tr(
                "Rows left out because a value is missing: {count}. The gaps are in {names}.",
                count=int((~complete).sum()),
                names=listing(compress([*fields, *targets], gaps.sum(axis=0))),
            )
        )

    classes, labels = Classes(), np.where(complete, 0, NO_CLASS)
    if job.given("CLASS_FIELD"):
        if name_key(job.text("CLASS_FIELD")) in map(name_key, source.key_fields):
            raise InputError(
                tr(
                    "The field '{name}' is the layer's row id. Choose the field that holds the class.",
                    name=job.text("CLASS_FIELD"),
                )
            )
        classes, labels = labels_of(job, table, complete, job.given("KEEP_CASE") and job.switch("KEEP_CASE"))
    features = Features(fields=tuple(tidy(table.names[table.place(name)]) for name in fields), nodata=nodata)
    samples = Samples(
        values,
        labels,
        classes,
        features,
        Holdout(_groups(job, table)),
        np.arange(len(table)),
        None,
        answers if targets else None,
        tuple(targets),
    )
    return samples.only_features(filled)[labels != NO_CLASS]


def labels_of(job: Job, table: Table, usable: Bools, keep_case: bool) -> tuple[Classes, Ints]:
    """The classes in CLASS_FIELD, among the usable rows."""
    field = job.text("CLASS_FIELD")
    cells = [cell if kept else None for cell, kept in zip(table.column(field), usable)]
    classes, labels = read_labels(cells, field, job.feedback, keep_case)
    blank = int(np.count_nonzero(usable & (labels == NO_CLASS)))
    if blank:
        job.feedback.note(tr("Rows left out because the field '{name}' is empty: {count}.", name=field, count=blank))
    return classes, labels


def _groups(job: Job, table: Table) -> Ints:
    """A row without a group is a group of its own."""
    if not job.given("GROUP_FIELD"):
        return np.arange(len(table))
    first: dict[object, int] = {}
    texts = ("" if text in BLANK else text for text in map(tidy, table.column(job.text("GROUP_FIELD"))))
    keys = (label_key(text) if whole_number(text) is None else whole_number(text) for text in texts)
    return np.array([row if key == "" else first.setdefault(key, row) for row, key in enumerate(keys)])


def _with_repeats_joined(job: Job, samples: Samples, layer: Layer) -> Samples:
    """Rows at one place are one observation, and so are the copies of a row."""
    if not len(samples):
        return samples
    joined = samples.joined_by(copies(samples.numbers, samples.labels))
    for xy, _ in geometry.known_places(job, layer):
        places = xy[samples.rows]
        if len(np.unique(equal_rows(places))) > 1:  # one place for the whole table is that of the survey
            joined = joined.joined_by(equal_rows(np.where(places.any(axis=1, keepdims=True), places, np.nan)))
    before, after = (len(np.unique(own.groups)) for own in (samples, joined))
    if after < before:
        job.feedback.note(
            tr(
                "Rows at one place, and copies of a row, are held out together. That makes {after} observations of "
                "{before}.",
                before=before,
                after=after,
            )
        )
    return joined


def _placed(job: Job, samples: Samples, layer: Layer) -> Samples:
    xy: Floats = np.full((len(layer.table), 2), np.nan)
    for part in geometry.parts(job, layer, layer.crs):
        xy[part.row] = part.point
    return replace(samples, xy=xy[samples.rows])[np.isfinite(xy[samples.rows].sum(axis=1))]


def _with_buffer(job: Job, samples: Samples, crs: QgsCoordinateReferenceSystem) -> Samples:
    if samples.xy is None or not job.number("BUFFER") > 0:
        raise InputError(tr("The check with a buffer needs a distance in metres (BUFFER)."))
    places, radii = geometry.in_metres(job, samples.xy, crs), np.full(len(samples), job.number("BUFFER"))
    return replace(samples, holdout=replace(samples.holdout, places=places, radii=radii))
