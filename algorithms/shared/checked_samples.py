"""OUTPUT_SAMPLES: each sample with what the check made of it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...core.arrays import Bools
from ...core.classes import NO_CLASS
from ...core.feedback import Feedback
from ...core.i18n import tr
from ...core.models.interface import Prediction
from ...core.models.model import Model
from ...core.samples import Samples
from ...core.validation.regression import Errors
from ...core.validation.schemes import Check
from .job import Job
from .samples import TrainingData
from .sinks import Column, Shapes, class_column, column, copied_columns, write_table
from .styles import category_style

SUSPECT = 0.1  # a held-out probability of the sample's own class below this suggests a wrong label


def write_checked_samples(job: Job, data: TrainingData, model: Model, check: Check | None) -> None:
    samples = data.samples
    answer, answered = _answers(samples, model, check)
    if not model.network.REFITS_AGREE:
        answer = replace(answer, values=model.network.predict(samples.values).values)
    added = []
    if answer.labels is not None:
        added.append(class_column("predicted", model.classes, answer.labels, answered))
    if len(samples.classes):
        added += _status_columns(samples, answer, answered)
    if answer.values is not None:
        added += [column(name, float, values) for name, values in zip(model.network.value_names, answer.values.T)]
        if samples.targets is not None and not len(samples.classes):
            errors = Errors.of(samples.targets, answer.values)
            residuals = (errors.predicted - errors.observed).T
            added += [column(f"error_{name}", float, own) for name, own in zip(samples.target_names, residuals)]
    shapes = write_samples(job, "OUTPUT_SAMPLES", data, added)
    if shapes and len(samples.classes):
        categories = [
            ("unchecked", tr("not checked"), "#a0a0a0", 1.4),
            ("right", tr("right"), "#b8d8eb", 1.4),
            ("unclassified", tr("unclassified"), "#202020", 2.2),
            ("wrong", tr("wrong"), "#f2b134", 2.6),
            ("suspect", tr("check the label"), "#e3172b", 4.2),
        ]
        job.set_style("OUTPUT_SAMPLES", category_style("status", shapes.kind, categories))


def write_samples(job: Job, name: str, data: TrainingData, added: list[Column]) -> Shapes | None:
    """A row for each sample: its place, the columns of its source, and the added ones."""
    order = data.samples.in_given_order()
    rows, xy = data.samples.rows[order].tolist(), data.samples.xy
    added = [replace(own, cells=[own.cells[place] for place in order]) for own in added]
    shapes = Shapes.points(xy[order], data.crs) if data.stack and xy is not None else Shapes.of(data.layer, rows)
    write_table(job, name, copied_columns(data.layer, rows), added, shapes)
    return shapes


def _answers(samples: Samples, model: Model, check: Check | None) -> tuple[Prediction, Bools]:
    """An answer for each sample, and which of them are real."""
    everyone = np.arange(len(samples))
    if not len(samples.classes) and samples.targets is None:
        # Each refit numbers its clusters anew, so only the trained model's mean anything.
        return model.network.predict_pixels(samples.values, False, Feedback()), np.ones(len(samples), bool)
    checked, first = np.unique(check.rows if check else everyone[:0], return_index=True)
    held_out = check.held_out if check else model.network.predict(samples.values[:1])
    return held_out[first].spread_over(checked, len(samples)), np.isin(everyone, checked)


def _status_columns(samples: Samples, answer: Prediction, answered: Bools) -> list[Column]:
    own = (
        np.full(len(samples), np.nan)
        if answer.probabilities is None
        else answer.probabilities[np.arange(len(samples)), samples.labels]
    )
    status = np.select(
        [~answered, answer.labels == samples.labels, answer.labels == NO_CLASS, own < SUSPECT],
        ["unchecked", "right", "unclassified", "suspect"],
        "wrong",
    )
    return [
        column("confidence", float, own if answer.confidence is None else answer.confidence),
        column("p_label", float, own),
        column("status", str, status),
    ]
