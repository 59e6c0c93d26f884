"""What a report says of samples that the model had no part in: a test set, or a table with the true answers."""

from __future__ import annotations

from collections.abc import Sequence

from ..data import Classes
from ..runtime import tr, worded
from ..validation.accuracy import Accuracy
from ..validation.independent import Score
from . import regression
from .accuracy import against_baseline, by_class, class_cells, confusion
from .page import Element, Section, Verdict, number, percent, span


def score_findings(score: Score) -> list[str]:
    """For the log, the report and its methods paragraph."""
    if errors := score.errors:
        return [
            tr(
                "On {count} test samples, RMSE of '{name}' was {rmse} and R² was {r2}.",
                count=score.count,
                name=name,
                rmse=number(rmse),
                r2=number(r2, 3),
            )
            for name, rmse, r2 in zip(score.names, errors.rmse, errors.r2)
        ]
    return [
        tr(
            "On {count} test samples the accuracy was {share} (95 % Wilson interval: {span}; kappa: {kappa}).",
            count=score.count,
            share=percent(accuracy.overall),
            span=span(accuracy.interval()),
            kappa=number(accuracy.kappa, 3),
        )
        for accuracy in filter(None, [score.accuracy])
    ]


def score_verdicts(score: Score, validated: Accuracy | None = None) -> list[Verdict]:
    """`validated` is the accuracy that the training samples gave."""
    doubts = (
        [against_baseline(score.accuracy), _against_validation(score.accuracy, validated)] if score.accuracy else []
    )
    if score.errors:
        doubts += [judged for judged in regression.verdicts(score.errors, score.names) if judged.tone == "bad"]
    if score.repeated:
        flattering = tr(
            "Test samples that repeat a training sample: {count} of {total}. They flatter the result.",
            count=score.repeated,
            total=score.count,
        )
        doubts.append(Verdict(flattering, "bad"))
    return [Verdict(worded(*score_findings(score)), "plain"), *filter(None, doubts)]


def _against_validation(test: Accuracy, validated: Accuracy | None) -> Verdict | None:
    own, promised = test.interval(), validated.interval() if validated else None
    if not own or not promised or own[1] >= promised[0]:
        return None
    worse = tr(
        "That is clearly less than validation found, so the test samples differ from the training ones. For places "
        "like theirs, quote the test."
    )
    return Verdict(worse, "bad")


def score_section(score: Score, classes: Classes, grades: Sequence[int] = ()) -> Section:
    blocks: list[Element] = []
    cells = class_cells(classes)
    if score.errors:
        blocks += regression.scatter_plots(score.errors, score.names)
    if score.accuracy:
        blocks += [*confusion(score.accuracy, cells), *by_class(score.accuracy, cells, grades)]
    return Section(tr("Test samples"), blocks)


def table_sections(score: Score | None, classes: Classes) -> list[Section]:
    """Of a table that a saved model has answered."""
    if score is None:
        return [Section(tr("Result"), [tr("The answers were not scored, as the true ones are not known.")])]
    return [Section(tr("Result"), score_verdicts(score)), score_section(score, classes)]
