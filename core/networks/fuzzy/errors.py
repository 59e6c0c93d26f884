"""Errors of the first and second kind: false alarms about the norm, and departures from it that were missed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data import NO_CLASS, Classes, Samples, Task
from ...model import Model
from ...report.accuracy import class_cells
from ...report.page import Element, ReportTable, Section, percent
from ...runtime import InputError, listing, tr
from ...runtime.lists import Written
from ...validation.accuracy import Accuracy
from ...validation.independent import accuracy_on


def read_norm(written: Written, classes: Classes) -> list[int]:
    norm = classes.require_all(written)
    if len(norm) == len(classes):
        raise InputError("All classes are named as the norm (NORM). Leave out those that depart from it.")
    return norm


@dataclass(frozen=True)
class ErrorCounts:
    """Of one set of rows. A refusal is of neither kind."""

    normal: int  # rows of the norm
    others: int
    false_alarms: int
    misses: int
    refusals: int

    @classmethod
    def of(cls, accuracy: Accuracy, norm: Sequence[int]) -> ErrorCounts:
        is_norm = np.isin(np.arange(accuracy.class_count), norm)
        sizes, answered = accuracy.matrix.sum(axis=0), accuracy.matrix[:NO_CLASS]
        parts = sizes[is_norm], sizes[~is_norm], answered[~is_norm][:, is_norm], answered[is_norm][:, ~is_norm]
        normal, others, false_alarms, misses = (int(part.sum()) for part in parts)
        return cls(normal, others, false_alarms, misses, accuracy.refused)


def judged_sets(model: Model, samples: Samples, control: Accuracy | None, test: Accuracy | None) -> dict[str, Accuracy]:
    """Those that there are, by their titles."""
    training = accuracy_on(model, samples.values, samples.labels) if samples.task is Task.CLASSIFY else None
    named = zip((tr("Training"), tr("Control"), tr("Test")), (training, control, test))
    return {title: accuracy for title, accuracy in named if accuracy}


def error_lines(sets: dict[str, Accuracy], norm: Sequence[int]) -> list[str]:
    return [
        tr(
            "{title}. False alarms (first kind): {false_alarms} of {normal}; misses (second kind): {misses} of "
            "{others}; refusals: {refusals}.",
            title=title,
            **vars(ErrorCounts.of(accuracy, norm)),
        )
        for title, accuracy in sets.items()
        if norm
    ]


def errors_section(sets: dict[str, Accuracy], classes: Classes, norm: Sequence[int]) -> Section:
    about_sets = tr(
        "The control set is the rows held out in validation, and gives the accuracy at the top. The rules were grown "
        "from the training set, so its counts flatter."
    )
    blocks = [*(_against_norm(sets, classes, norm) if norm else _by_class(sets, classes)), about_sets]
    return Section(tr("Errors of both kinds"), blocks if sets else [])


def _against_norm(sets: dict[str, Accuracy], classes: Classes, norm: Sequence[int]) -> list[Element]:
    rows: list[list[object]] = []
    for title, accuracy in sets.items():
        errors = ErrorCounts.of(accuracy, norm)
        rows.append([title, accuracy.total, accuracy.matrix.trace()])
        for count, among in (
            (errors.false_alarms, errors.normal),
            (errors.misses, errors.others),
            (errors.refusals, accuracy.total),
        ):
            rows[-1] += [count, percent(count / among if among else None)]
    kinds = [tr("False alarms (first kind)"), tr("Share of the norm"), tr("Misses (second kind)")]
    kinds += [tr("Share of the others"), tr("Refusals"), tr("Share of all")]
    return [
        tr(
            "The norm is {names}. An error of the first kind is a false alarm: a row of the norm was given another "
            "class. One of the second kind is a miss: a row of another class was taken for the norm. A refusal is "
            "neither, and nor is a mix-up of two classes on the same side.",
            names=listing(classes.titles[label] for label in norm),
        ),
        ReportTable([tr("Set"), tr("Rows"), tr("Correct"), *kinds], rows),
    ]


def _by_class(sets: dict[str, Accuracy], classes: Classes) -> list[Element]:
    rows: list[list[object]] = []
    for title, accuracy in sets.items():
        right = accuracy.matrix.trace()
        wrong = accuracy.total - right - accuracy.refused  # each is of both kinds, for two classes
        rows.append([title, tr("all"), accuracy.total, right, wrong, wrong, accuracy.refused])
        for label, cell in enumerate(class_cells(classes)):
            errors, answers = ErrorCounts.of(accuracy, [label]), accuracy.matrix[:, label]
            counts = errors.normal, answers[label], errors.false_alarms, errors.misses, answers[NO_CLASS]
            rows.append([title, cell, *counts])
    header = [tr("Set"), tr("Class"), tr("Rows"), tr("Correct"), tr("First kind"), tr("Second kind"), tr("Refusals")]
    return [
        tr(
            "These errors are counted against a norm, such as healthy or undisturbed. None was named (NORM), so each "
            "class stands for it in turn. An error of the first kind is a row of the class that was given to another. "
            "One of the second kind is a row of another class that was given to this one."
        ),
        ReportTable(header, rows, prose=(1,)),
    ]
