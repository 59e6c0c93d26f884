"""A trained model judged on rows that are simply answered: its own, or an independent test set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..data import NO_CLASS, Classes, Predictors, Table, read_labels
from ..data.field_values import read_fields
from ..data.terms import NUMBER
from ..model import Model, Prediction
from ..model.answer_key import AnswerKey
from ..numerics import Bools, Floats, Ints
from ..runtime import Feedback, InputError, listing
from .accuracy import Accuracy
from .regression import Errors


def accuracy_on(model: Model, values: Floats, truth: Ints) -> Accuracy:
    answers = np.asarray(model.network.predict(values).labels)
    return Accuracy(truth, answers, np.arange(len(truth)), len(model.classes))


@dataclass(frozen=True)
class Score:
    """Of classes or of numbers."""

    accuracy: Accuracy | None
    errors: Errors | None
    names: tuple[str, ...]  # of the targets
    count: int  # of the samples that were scored
    repeated: int  # those of them that the model was trained on


@dataclass(frozen=True)
class Truth:
    """What some rows really are: their classes, or else their targets."""

    labels: Ints  # (n,) NO_CLASS where it is unknown; otherwise 0 if there are targets
    targets: Floats  # (n, t)
    groups: Ints  # (n,) their observations
    names: tuple[str, ...] = ()  # of the targets

    def __getitem__(self, rows: Ints) -> Truth:
        return Truth(self.labels[rows], self.targets[rows], self.groups[rows], self.names)

    @classmethod
    def of_classes(cls, table: Table, field: str, classes: Classes, answer_key: AnswerKey, feedback: Feedback) -> Truth:
        [(texts, member)] = table.distinct([field])
        written, labels = read_labels(texts, field, feedback.quiet(), keep_case=True)
        _note_blanks(table, [field], labels[member] == NO_CLASS, feedback)
        found = np.array([*(answer_key.find(name, classes) for name in written.names), NO_CLASS])
        strangers = listing(compress(written.names, found == NO_CLASS))
        if (found == NO_CLASS).all():
            raise InputError(
                "The field '{field}' of '{table}' holds {names}, and the model's classes are {classes}.",
                field=field,
                table=table.title,
                names=strangers,
                classes=listing(sum(answer_key.merged, ()) or classes.names),
            )
        feedback.tally(
            "Rows of '{table}' that are not scored, as the model lacks their class: {count} ({names}).",
            ((found[labels] == NO_CLASS) & (labels != NO_CLASS))[member].sum(),
            table=table.title,
            names=strangers,
        )
        return cls(found[labels][member], np.empty((len(table), 0)), np.arange(len(table)))

    @classmethod
    def of_targets(cls, table: Table, names: Sequence[str], predictors: Predictors, feedback: Feedback) -> Truth:
        targets = read_fields(table, names, [NUMBER] * len(names), predictors.nodata, bool(predictors.bands)).raw
        blank = np.isnan(targets).any(axis=1)
        _note_blanks(table, names, blank, feedback)
        return cls(np.where(blank, NO_CLASS, 0), targets, np.arange(len(table)), tuple(names))

    def score(self, model: Model, answer: Prediction, answered: Bools, trained_on: Bools, feedback: Feedback) -> Score:
        """A refusal is an error. A row that could not be asked is left out."""
        known = self.labels != NO_CLASS
        errors = Errors.of(self.targets, answer.values) if self.names and answer.values is not None else None
        if errors:
            answered = answered & ~np.isnan(errors.predicted).any(axis=1)
        rows = np.flatnonzero(known & answered)
        if not len(rows):
            raise InputError("No sample with a known answer has data enough to be scored.")
        feedback.tally(
            "Samples that are not scored, as they have too little data or lie outside the mask: {count}.",
            (known & ~answered).sum(),
        )
        sizes = len(rows), int(trained_on[rows].sum())
        if errors:
            return Score(None, Errors(errors.observed[rows], errors.predicted[rows]), self.names, *sizes)
        predicted = np.asarray(answer.labels)[rows]
        return Score(Accuracy(self.labels[rows], predicted, self.groups[rows], len(model.classes)), None, (), *sizes)


def _note_blanks(table: Table, fields: Sequence[str], blank: Bools, feedback: Feedback) -> None:
    values = {"table": table.title, "names": listing(fields)}
    if blank.all():
        raise InputError("No row of '{table}' has a value in {names}.", **values)
    feedback.tally(
        "Rows of '{table}' that are not scored, as they have no value in {names}: {count}.", blank.sum(), **values
    )


def equal_to_samples(model: Model, values: Floats) -> Bools:
    """Which rows have all the values of one that it was trained on."""
    known = {row.tobytes() for row in model.novelty.samples + 0.0}
    return np.fromiter(((row + np.float64(0)).tobytes() in known for row in values), bool, len(values))
