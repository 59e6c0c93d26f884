"""Labelled rows made into samples: all that is done without a raster, before it and after it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ..numerics import Ints
from ..runtime import Feedback, InputError, listing, tr, worded
from .categories import require_named, with_codes
from .cells import BLANK, label_key, name_key, tidy, value_key
from .classes import NO_CLASS, Classes, note_many_codes
from .field_samples import ChosenFields
from .fields import predictor_fields
from .grades import grades_of, in_grade_order, lacking
from .holdout import Holdout
from .labels import KnownPlaces, Labels, labels_of
from .long_signs import refuse_long_form
from .observations import copies, equal_rows
from .predictors import Predictors
from .samples import Samples, Task, capped, refuse_ids
from .settings import SampleSettings, ValidationKind
from .tables import Table

Ready = Callable[[Samples, Feedback], Samples]  # such as `ready_to_train`


@dataclass(frozen=True)
class SampleSet:
    samples: Samples
    rows: Samples  # all usable rows of the layer, with their fields alone
    offered: Predictors  # before any was left out
    settings: SampleSettings

    @property
    def grades(self) -> tuple[int, ...]:
        """Of each class; empty unless they are ordered."""
        classes, order = self.samples.classes, self.settings.grades
        return () if order is None or self.merged else grades_of(classes, order) or classes.codes

    @property
    def given_labels(self) -> Ints:
        """Of the samples among the classes of the `rows`, before any were merged."""
        labels: Ints = self.rows.labels[np.searchsorted(self.rows.rows, self.samples.rows)]
        return labels

    @property
    def merged(self) -> list[Ints]:
        """For each class of the samples, those of the `rows` that it stands for. Empty unless some were merged."""
        given, samples = self.given_labels, self.samples
        if len(np.unique(given)) <= max(len(samples.classes), 1):
            return []
        return [np.unique(given[samples.labels == label]) for label in range(len(samples.classes))]


def table_samples(labels: Labels, settings: SampleSettings, ready: Ready, feedback: Feedback) -> SampleSet:
    require_named(settings.categorical, settings.fields, settings.fields)
    samples = rows = usable_rows(labels, settings, feedback)
    if len(rows) and not len(rows.predictors):
        raise InputError(worded(tr("No field is left to classify by."), *feedback.notes))
    if len(rows) and settings.validation is not ValidationKind.PLAIN:
        samples = _with_repeats_joined(rows, labels.places, feedback)
    if settings.validation is ValidationKind.BUFFERED:
        xy = np.full((len(labels.table), 2), np.nan)
        for part in labels.parts:
            xy[part.row] = part.point
        samples = replace(samples, xy=xy[samples.rows])[np.isfinite(xy[samples.rows].sum(axis=1))]
    samples = with_codes(samples, {}, range(len(samples.predictors)), settings, feedback)
    samples = ready(capped(samples, settings.cap, settings.seed, feedback), feedback)
    return SampleSet(finished(samples, rows, labels, settings, feedback), rows, rows.predictors, settings)


def usable_rows(labels: Labels, settings: SampleSettings, feedback: Feedback) -> Samples:
    """With the fields as their only predictors."""
    table, fields, targets = labels.table, predictor_fields(labels, settings, feedback), settings.targets
    if not (fields or settings.has_raster):
        raise nothing_to_classify_by()
    refuse_long_form(table, fields, settings, feedback)
    chosen = ChosenFields.read(table, fields, settings, feedback)
    gaps = np.isnan(chosen.targets)
    complete = ~gaps.any(axis=1)
    feedback.tally(
        "Rows left out because a value is missing: {count}. The gaps are in {names}.",
        (~complete).sum(),
        names=listing(compress(targets, gaps.any(axis=0))),
    )
    classes, positions = Classes(), np.where(complete, 0, NO_CLASS)
    if settings.class_field:
        if name_key(settings.class_field) in map(name_key, labels.key_fields):
            raise InputError(
                "The field '{name}' is the layer's row id. Choose the field that holds the class.",
                name=settings.class_field,
            )
        classes, positions = labels_of(table, settings.class_field, complete, settings.keep_case, feedback)
        if settings.grades is not None:
            classes, positions = in_grade_order(classes, positions, settings.grades, feedback)
    samples = Samples(
        task=Task.CLASSIFY if settings.class_field else Task.REGRESS if targets else Task.CLUSTER,
        values=chosen.values,
        labels=positions,
        targets=chosen.targets,
        classes=classes,
        predictors=chosen.predictors,
        holdout=Holdout(groups_by(table, settings.group_field)),
        rows=np.arange(len(table)),
        target_names=tuple(targets),
    )
    return chosen.expanded(samples[positions != NO_CLASS], feedback)


def nothing_to_classify_by() -> InputError:
    return InputError("There is nothing to classify by. Choose a raster (INPUT) or numeric fields (FIELDS).")


def finished(samples: Samples, rows: Samples, labels: Labels, settings: SampleSettings, feedback: Feedback) -> Samples:
    """With the layer's names and colours for the classes, those of the `rows` that were lost, and the buffer."""
    if samples.task is Task.CLASSIFY:
        refuse_ids(samples.labels, samples.groups, settings.class_field, samples.classes.numeric)
        note_many_codes(samples.classes, settings.class_field, feedback)
        labelled, kept = labels.legend.applied_to(rows.classes), set(map(label_key, samples.classes.names))
        left_out = tuple(title for name, title in zip(labelled.names, labelled.titles) if label_key(name) not in kept)
        samples = replace(samples, classes=labels.legend.applied_to(samples.classes), left_out=left_out)
        if settings.grades and not grades_of(samples.classes, settings.grades):
            raise lacking(samples.classes.titles, settings.grades)
    if settings.validation is ValidationKind.BUFFERED:
        if samples.xy is None or not settings.buffer > 0:
            raise InputError("Validation with a buffer needs a distance in metres (BUFFER).")
        places, radii = labels.in_metres(samples.xy), np.full(len(samples), settings.buffer)
        samples = replace(samples, holdout=replace(samples.holdout, places=places, radii=radii))
    elif settings.buffer:
        feedback.note("The buffer was not used, because the validation is not the one with a buffer (VALIDATION = 1).")
    sizes = {"samples": len(samples), "predictors": len(samples.predictors), "classes": len(samples.classes)}
    feedback.info(tr("Samples: {samples}; predictors: {predictors}; classes: {classes}.", **sizes))
    return samples


def groups_by(table: Table, group_field: str) -> Ints:
    """A row without a group is a group of its own."""
    if not group_field:
        return np.arange(len(table))
    first: dict[object, int] = {}
    keys = ("" if text in BLANK else value_key(text) for text in map(tidy, table.column(group_field)))
    return np.array([row if key == "" else first.setdefault(key, row) for row, key in enumerate(keys)])


def _with_repeats_joined(samples: Samples, known: Sequence[KnownPlaces], feedback: Feedback) -> Samples:
    """Rows at one place are one observation, and so are the copies of a row."""
    joined = samples.joined_by(copies(samples.numbers, samples.labels))
    for places in (places.xy[samples.rows] for places in known):
        if len(np.unique(equal_rows(places))) > 1:  # one place for the whole table is that of the survey
            joined = joined.joined_by(equal_rows(np.where(places.any(axis=1, keepdims=True), places, np.nan)))
    before, after = (len(np.unique(some.groups)) for some in (samples, joined))
    if after < before:
        feedback.note(
            "Rows at one place, and copies of a row, are held out together. That makes {after} observations of "
            "{before}.",
            before=before,
            after=after,
        )
    return joined
