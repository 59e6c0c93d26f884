"""The parts of a report that show agreement, for validations and assessments alike."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data import Classes, class_colours
from ..runtime import tr
from ..validation.accuracy import Accuracy, Census
from .page import Cell, Element, Headline, ReportTable, Verdict, number, percent, span

REQUIRED = 0.90  # what Korosov and Marfitsyna ask for before a map is interpreted
LARGEST_MATRIX = 60


def class_cells(classes: Classes) -> list[Cell]:
    return [Cell(title, colour) for title, colour in zip(classes.titles, class_colours(classes))]


def against_baseline(accuracy: Accuracy) -> Verdict | None:
    """None if the accuracy is above that of a guess."""
    if accuracy.overall > accuracy.baseline + 1e-12:
        return None
    text = tr(
        "The accuracy of {found} does not beat always answering the largest class, which gives {baseline}.",
        found=f"{accuracy.overall:.3f}",
        baseline=f"{accuracy.baseline:.3f}",
    )
    return Verdict(text, "bad")


def verdict(accuracy: Accuracy) -> Verdict:
    if unbeaten := against_baseline(accuracy):
        advice = tr("See in the accuracy by class whether the smaller classes are found. Add samples or predictors.")
        return Verdict(f"{unbeaten.text} {advice}", unbeaten.tone)
    digits = 4 if abs(accuracy.overall - REQUIRED) < 1e-3 else 3
    interval, shown = accuracy.interval(), f"{accuracy.overall:.{digits}f}"
    if accuracy.overall < REQUIRED:
        missed = tr(
            "The accuracy of {found} does not reach the 0.90 that the authors of the PNN method ask for before a "
            "map is interpreted. The confusion matrix shows which classes are mixed up: add samples of them, merge "
            "them, or add predictors.",
            found=shown,
        )
        return Verdict(missed, "bad")
    reached = tr("The accuracy of {found} reaches the 0.90 that the authors of the PNN method ask for.", found=shown)
    if isinstance(accuracy, Census):
        return Verdict(reached, "good")
    if interval is None or interval[0] < REQUIRED:
        return Verdict(reached + " " + tr("With so few observations the true accuracy may still be lower."), "doubt")
    if interval[0] <= accuracy.baseline:
        close = tr(
            "But always answering the largest class gives {baseline}, which is too close to tell apart.",
            baseline=f"{accuracy.baseline:.3f}",
        )
        return Verdict(f"{reached} {close}", "doubt")
    return Verdict(reached, "good")


def headline(accuracy: Accuracy) -> Headline:
    interval, observations = span(accuracy.interval()), len(np.unique(accuracy.groups))
    spread = tr("95 % interval: {span}", span=interval)
    size = tr("Samples validated"), number(accuracy.total), tr("observations: {count}", count=observations)
    if isinstance(accuracy, Census):
        spread, size = tr("no sampling error"), (tr("Pixels compared"), number(accuracy.total), tr("a census"))
    items = [
        (tr("Overall accuracy"), percent(accuracy.overall), spread),
        (tr("Always the largest class"), percent(accuracy.baseline), tr("the accuracy to beat")),
        (tr("Balanced accuracy"), percent(accuracy.balanced), tr("the mean over the classes")),
        (tr("Kappa"), number(accuracy.kappa, 3), tr("0 is chance, 1 is perfect")),
        size,
    ]
    return Headline(items)


def confusion(accuracy: Accuracy, classes: Sequence[Cell]) -> list[Element]:
    """The matrix, with predicted classes in rows."""
    if len(classes) > LARGEST_MATRIX:
        return [tr("With more than {limit} classes the matrix is not drawn.", limit=LARGEST_MATRIX)]
    matrix, totals = accuracy.matrix, accuracy.matrix.sum(axis=0)
    headings = [*classes, *([Cell(tr("unclassified"))] if accuracy.refused else [])]

    def shaded(row: int, column: int) -> Cell | str:
        count, tone = matrix[row, column], "right" if row == column else "wrong"
        return Cell(str(count), tone=tone, strength=0.08 + 0.5 * count / totals[column]) if count else "0"

    rows: list[list[object]] = [
        [heading, *(shaded(row, column) for column in range(len(totals))), matrix[row].sum()]
        for row, heading in enumerate(headings)
    ]
    header = [tr("Predicted class ↓"), *(cell.text for cell in classes), tr("Total")]
    return [ReportTable(header, [*rows, [tr("Total"), *totals, accuracy.total]], over=tr("True class →"))]


def by_class(accuracy: Accuracy, classes: Sequence[Cell], grades: Sequence[int] = ()) -> list[Element]:
    """`grades` are the ranks of ordered classes."""
    header = [tr("Class"), tr("Producer's accuracy"), tr("95 % interval"), tr("User's accuracy"), tr("95 % interval")]
    rows: list[list[object]] = [
        [
            cell,
            percent(accuracy.producers[label]),
            span(accuracy.interval(accuracy.truth == label)),
            percent(accuracy.users[label]),
            span(accuracy.interval(accuracy.predicted == label)),
        ]
        for label, cell in enumerate(classes)
    ]
    if isinstance(accuracy, Census):  # without the intervals
        header, rows = [header[0], *header[1::2]], [[row[0], *row[1::2]] for row in rows]
    meaning = tr(
        "Producer's accuracy is the share of a true class that was found. "
        "User's accuracy is the share of a predicted class that is right."
    )
    blocks: list[Element] = [meaning]
    if grades:
        shares, overall = accuracy.gross_errors(np.array(grades))
        header.append(tr("Predictions wrong by two or more grades"))
        for row, share in zip(rows, shares):
            row.append(percent(share))
        blocks.append(tr("Of all samples, {share} are wrong by two or more grades.", share=percent(overall)))
    return [*blocks, ReportTable(header, rows)]
