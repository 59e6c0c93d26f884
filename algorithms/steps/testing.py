"""TEST_SAMPLES: read before the training, so that a slip costs no time, and answered after it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Union

import numpy as np

from ...core.data import NO_CLASS, Table, Task
from ...core.data.field_values import predictor_values
from ...core.data.settings import CoordinateFields
from ...core.data.table_samples import groups_by
from ...core.model import Model, Prediction
from ...core.model.answer_key import AnswerKey
from ...core.model.answers import AnsweredRows, Queries, answers
from ...core.numerics import Bools
from ...core.raster.checkpoints import Checkpoints
from ...core.raster.reader import PredictorReader
from ...core.report.independent import score_verdicts
from ...core.runtime import Feedback, InputError, tr, worded
from ...core.validation.independent import Score, Truth, equal_to_samples
from ...core.validation.schemes import Validation
from .run import Run
from .samples import TrainingData


@dataclass(frozen=True)
class TestRows:
    truth: Truth
    queries: Queries

    def score(self, model: Model, feedback: Feedback, finished_map: Path | None = None) -> Score:
        answer = _answers(model, self.queries, feedback)
        trained_on = equal_to_samples(model, self.queries.values)
        return self.truth.score(model, answer, self.queries.valid, trained_on, feedback)


@dataclass(frozen=True)
class TestPixels:
    truth: Truth
    points: Checkpoints
    trained_on: Bools
    reader: PredictorReader
    table: Table

    def score(self, model: Model, feedback: Feedback, finished_map: Path | None = None) -> Score:
        """With a `finished_map`, its classes are the answers: after the filter, and within the mask."""
        if finished_map:
            labels, answered = self.points.on_map(finished_map, feedback)
            answer = Prediction(labels)
        else:
            queries = self.points.queries(model, self.reader, self.table, feedback.part(0, 0.5))
            answer, answered = _answers(model, queries, feedback.part(0.5, 1)), queries.valid
        return self.truth.score(model, answer, answered, self.trained_on, feedback)


TestSet = Union[TestRows, TestPixels]


def _answers(model: Model, queries: Queries, feedback: Feedback) -> Prediction:
    feedback.tally(
        "Test samples whose gaps or unknown categories were filled from their other values: {count}.",
        (queries.valid & (queries.lost > 0)).sum(),
    )
    return answers(model.network, queries, feedback)


def answer_key_of(run: Run, data: TrainingData) -> AnswerKey:
    names = data.rows.classes.names
    merged = tuple(tuple(names[label] for label in labels) for labels in data.merged)
    class_field = data.settings.class_field if "SAMPLES" in run.inputs.vectors else ""
    return AnswerKey((class_field,) if class_field else data.samples.target_names, merged)


def read_test_set(run: Run, data: TrainingData, feedback: Feedback) -> TestSet | None:
    if "TEST_SAMPLES" not in run.inputs.vectors:
        return None
    samples, settings, answer_key = data.samples, data.settings, answer_key_of(run, data)
    field = run.values.text("TEST_CLASS_FIELD") or run.values.text("CLASS_FIELD")
    if samples.task is Task.CLUSTER:
        raise InputError("Test samples need a class field (CLASS_FIELD) to be judged by.")
    if samples.task is Task.CLASSIFY and not field:
        raise InputError("Choose the field that holds the class of the test samples (TEST_CLASS_FIELD).")
    wanted = [*filter(None, [field]), *settings.targets, *settings.coordinates.names, *samples.predictors.fields]
    layer = run.inputs.vectors["TEST_SAMPLES"].read_labelled(wanted, feedback)
    table = layer.table
    if samples.task is Task.REGRESS:
        truth = Truth.of_targets(table, samples.target_names, samples.predictors, feedback)
    else:
        truth = Truth.of_classes(table, field, samples.classes, answer_key, feedback)
    if table.matches([group_field := run.values.text("GROUP_FIELD")]):
        truth = replace(truth, groups=groups_by(table, group_field))
    if not data.reader or samples.xy is None:
        values = predictor_values(samples.predictors, table, feedback)
        return TestRows(truth, Queries.of(samples.predictors.completed(values)))
    grid, named = data.reader.grid, settings.coordinates
    fields = named if table.matches(named.names) else CoordinateFields(crs=named.crs)
    parts = replace(run.inputs.locator, fields=fields).parts_on_grid(layer, grid)
    known = [part for part in parts if truth.labels[part.row] != NO_CLASS]
    points = Checkpoints.under(data.reader, known, table.title, feedback)
    trained_on = np.isin(points.pixels, grid.pixel_numbers(samples.xy))
    return TestPixels(truth[points.rows], points, trained_on, data.reader, table)


def tell_score(run: Run, score: Score, validation: Validation | None, prefix: str = "TEST_") -> Score:
    """In the log, and as the results whose names begin with the `prefix`."""
    if score.accuracy:
        run.results[f"{prefix}ACCURACY"] = score.accuracy.overall
    if score.errors:
        run.results.update({prefix + name: value for name, value in score.errors.of_first.items()})
    for verdict in score_verdicts(score, validation.accuracy if validation else None):
        run.tell(verdict)
    return score


def score_table(run: Run, model: Model, table: Table, queries: Queries, rows: AnsweredRows) -> Score | None:
    """If the table has the true answers. A column that only has their name must not stop the run."""
    chosen, feedback = run.values.text("CLASS_FIELD"), run.feedback
    if chosen and not model.classes:
        raise InputError("This model has no classes. Leave the class field (CLASS_FIELD) empty.")
    fields = [chosen] if chosen else model.answer_key.fields
    if not (chosen or (fields and table.matches(fields) == len(fields))):
        return None
    try:
        if model.classes:
            truth = Truth.of_classes(table, fields[0], model.classes, model.answer_key, feedback)
        else:
            truth = Truth.of_targets(table, fields, model.predictors, feedback)
        score = truth.score(model, rows.prediction, rows.answered, equal_to_samples(model, queries.values), feedback)
    except InputError as error:
        if chosen:
            raise
        feedback.info(worded(tr("The answers were not scored."), str(error)))
        return None
    return tell_score(run, score, None, "")
