"""What validation found, as the columns of tables."""

from __future__ import annotations

from dataclasses import astuple, replace
from itertools import chain

import numpy as np

from ..data import NO_CLASS, Column, Samples, Task, class_column, float_columns
from ..model import Model, Prediction
from ..model.kinds import kind_of
from ..numerics import Bools
from ..runtime import Feedback
from .assessment import Assessment
from .comparison import Comparison
from .regression import Errors
from .schemes import Validation

SUSPECT = 0.1  # a held-out probability of the sample's own class below this suggests a wrong label
AREAS = ["mapped", "estimated", "ci95", "low", "high"]
FIGURES = ["accuracy", "ci95_low", "ci95_high", "balanced", "kappa", "refused"]  # of each network in a comparison
FIGURES += ["gap", "gap_low", "gap_high", "train_s", "check_s"]


def validated_columns(samples: Samples, model: Model, validation: Validation | None) -> list[Column]:
    """For each sample, what the networks that had not seen it made of it."""
    answer, answered = _answers(samples, model, validation)
    if not model.network.REFITS_AGREE:
        answer = replace(answer, values=model.network.predict(samples.values).values)
    columns = [] if answer.labels is None else [class_column("predicted", model.classes, answer.labels, answered)]
    if samples.task is Task.CLASSIFY:
        columns += _status_columns(samples, answer, answered)
    if answer.values is not None:
        errors = Errors.of(samples.targets, answer.values)
        columns += float_columns(model.network.value_names, answer.values)
        columns += float_columns(samples.target_names, errors.predicted - errors.observed, "error_")
    return columns


def _answers(samples: Samples, model: Model, validation: Validation | None) -> tuple[Prediction, Bools]:
    """An answer for each sample, and which of them are real."""
    everyone = np.arange(len(samples))
    if samples.task is Task.CLUSTER:
        # Each refit numbers its clusters anew, so only the trained model's mean anything.
        return model.network.predict_pixels(samples.values, False, Feedback()), np.ones(len(samples), bool)
    validated, first = np.unique(validation.rows if validation else everyone[:0], return_index=True)
    held_out = validation.held_out if validation else model.network.predict(samples.values[:1])
    return held_out[first].spread_over(validated, len(samples)), np.isin(everyone, validated)


def _status_columns(samples: Samples, answer: Prediction, answered: Bools) -> list[Column]:
    of_label = np.full(len(samples), np.nan)
    if answer.probabilities is not None:
        of_label = answer.probabilities[np.arange(len(samples)), samples.labels]
    status = np.select(
        [~answered, answer.labels == samples.labels, answer.labels == NO_CLASS, of_label < SUSPECT],
        ["unchecked", "right", "unclassified", "suspect"],
        "wrong",
    )
    return [
        Column("confidence", float, of_label if answer.confidence is None else answer.confidence),
        Column("p_label", float, of_label),
        Column("status", str, status),
    ]


def comparison_columns(comparison: Comparison) -> list[Column]:
    entries, failures = comparison.entries, comparison.failures
    numbers = np.full((len(entries) + len(failures), len(FIGURES)), np.nan)
    for row, entry in zip(numbers, entries):
        accuracy, (gap, gap_interval) = entry.accuracy, comparison.gap(entry)
        row[:3] = accuracy.overall, *(accuracy.interval() or (None, None))
        row[3:6] = accuracy.balanced, accuracy.kappa, accuracy.refused / accuracy.total
        row[6:] = gap, *(gap_interval or (None, None)), entry.training_seconds, entry.validation_seconds
    trainers = [entry.trainer for entry in entries] + [failure.trainer for failure in failures]
    return [
        Column("network", str, list(map(kind_of, trainers))),
        *float_columns(FIGURES, numbers),
        Column("failure", str, [*[None] * len(entries), *(failure.reason for failure in failures)]),
    ]


def area_columns(assessment: Assessment, feedback: Feedback) -> list[Column]:
    names = [*assessment.names, *(["unclassified"] if assessment.mapped[-1] else [])]
    sizes = np.full((len(names), len(AREAS)), np.nan)
    sizes[:, 0] = assessment.mapped[: len(names)]
    if assessment.estimate:
        sizes[: len(assessment.names), 1:] = np.transpose(astuple(assessment.estimate))
    units = {"ha": sizes}
    if assessment.coverage.hectares is None:
        feedback.note("The map has no CRS, so its areas in hectares are unknown.")
        units = {"ha": np.full_like(sizes, np.nan), "px": sizes}
    columns = (float_columns((f"{name}_{unit}" for name in AREAS), values) for unit, values in units.items())
    return [Column("class", str, names), *chain(*columns)]
