"""The parts of a report that show agreement, for validations and assessments alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ..data import NO_CLASS, Classes, class_colours
from ..numerics import Array, Bools, Ints
from ..runtime import listing, tr
from ..validation.accuracy import Accuracy, Census
from ..validation.coverage import Coverage
from .page import MOST_ROWS, Cell, Element, Headline, ReportTable, Verdict, formatted, number, percent, span

REQUIRED = 0.90  # what Korosov and Marfitsyna ask for before a map is interpreted
FEW_REFUSED = 0.05  # a share that explains no poor accuracy
LARGEST_MATRIX = 60


def class_cells(classes: Classes) -> list[Cell]:
    return [Cell(title, colour) for title, colour in zip(classes.titles, class_colours(classes))]


def against_baseline(accuracy: Accuracy) -> Verdict | None:
    """None if the accuracy is above that of a guess."""
    if accuracy.overall > accuracy.baseline + 1e-12:
        return None
    text = tr(
        "The accuracy of {found} does not beat always answering the largest class, which gives {baseline}.",
        found=formatted(accuracy.overall, ".3f"),
        baseline=formatted(accuracy.baseline, ".3f"),
    )
    return Verdict(f"{text} {_why_unbeaten(accuracy)}", "bad")


def _why_unbeaten(accuracy: Accuracy) -> str:
    sizes = accuracy.sizes.sum(axis=0)
    chance, refused = 1 / np.count_nonzero(sizes), accuracy.sizes[NO_CLASS].sum() / sizes.sum()
    if chance == 1:
        return tr("All the samples that were scored are of one class.")
    if refused > FEW_REFUSED and accuracy.overall > accuracy.baseline * (1 - refused):
        return tr("The cause is that {share} were left unclassified, which counts as wrong.", share=percent(refused))
    if accuracy.balanced > chance + (1 - chance) / 5:
        return tr(
            "The classes are unequal, and the smaller ones are found at the cost of errors in the largest: the "
            "balanced accuracy is {balanced}, where that guess has {chance}.",
            balanced=percent(accuracy.balanced),
            chance=percent(chance),
        )
    return tr("The classes are hardly told apart, even if all count the same. Add samples or other predictors.")


def verdict(accuracy: Accuracy, network: str) -> Verdict:
    """`network` is the kind that gave the answers, such as "pnn"; empty if that is not known."""
    if unbeaten := against_baseline(accuracy):
        return unbeaten
    judged = _against_required(accuracy) if network == "pnn" else _above_baseline(accuracy)
    loses_a_class = (accuracy.producers == 0).any()
    return replace(judged, tone="doubt") if judged.tone == "good" and loses_a_class else judged


def _above_baseline(accuracy: Accuracy) -> Verdict:
    """No figure is enough for every use, so it is judged by how many of a guess's errors it avoids."""
    beats = tr(
        "The accuracy of {found} beats always answering the largest class, which gives {baseline}.",
        found=formatted(accuracy.overall, ".3f"),
        baseline=formatted(accuracy.baseline, ".3f"),
    )
    interval = accuracy.interval()
    if not isinstance(accuracy, Census) and (interval is None or interval[0] <= accuracy.baseline):
        return Verdict(beats + " " + tr("With so few observations that may be chance."), "doubt")
    if 1 - accuracy.overall > (1 - accuracy.baseline) / 2:
        weak = tr("But over half as many errors remain. The confusion matrix shows which classes are mixed up.")
        return Verdict(f"{beats} {weak}", "doubt")
    return Verdict(beats + " " + tr("See in the accuracy by class whether that is enough for your purpose."), "good")


def _against_required(accuracy: Accuracy) -> Verdict:
    digits = 4 if abs(accuracy.overall - REQUIRED) < 1e-3 else 3
    interval, shown = accuracy.interval(), formatted(accuracy.overall, f".{digits}f")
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
            baseline=formatted(accuracy.baseline, ".3f"),
        )
        return Verdict(f"{reached} {close}", "doubt")
    return Verdict(reached, "good")


def unvalidated() -> Verdict:
    unknown = tr(
        "The accuracy is unknown: nothing could be validated. That needs samples from at least two separate "
        "places, and for every class."
    )
    return Verdict(unknown, "bad")


def class_warnings(
    accuracy: Accuracy | None,
    titles: Sequence[str],
    left_out: Sequence[str] = (),
    mapped: Coverage | None = None,
    judged: Bools | bool = False,
) -> list[Verdict]:
    """What one figure for all classes hides. `titles` are of the accuracy's classes, `left_out` of the others.

    The `judged` ones were checked, even if no sample has them.
    """
    found = np.empty(0) if accuracy is None else accuracy.producers
    absent = () if mapped is None else compress(mapped.classes.titles, mapped.pixels == 0)
    findings = [
        (tr("Classes left out of training, as they have no usable sample"), left_out),
        (tr("Classes that were never found"), compress(titles, found == 0)),
        (tr("Classes that are absent from the map"), absent),
        (
            tr("Classes that could not be checked, as no validated sample has them"),
            compress(titles, np.isnan(found) & ~np.asarray(judged)),
        ),
    ]
    return [Verdict(f"{text}: {listed}.", "doubt") for text, names in findings if (listed := listing(names, 20))]


def mistakes(predicted: Array, truth: Ints) -> str:
    """Of answers that were not held out. As a count, since a share would pass for the accuracy."""
    return tr(
        "Samples not classified correctly: {count} of {total}.", count=(predicted != truth).sum(), total=len(truth)
    )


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
    if len(classes) <= LARGEST_MATRIX:
        return [confusion_matrix(accuracy, classes)]
    answers = [*classes, Cell(tr("unclassified"))]
    pairs = sorted(
        np.argwhere(accuracy.matrix).tolist(), key=lambda at: (at[0] == at[1], -accuracy.matrix[at[0], at[1]])
    )
    rows = [[classes[true], answers[predicted], accuracy.matrix[predicted, true]] for predicted, true in pairs]
    return [
        tr(
            "With more than {limit} classes the matrix is a list, with the commonest errors first.",
            limit=LARGEST_MATRIX,
        ),
        ReportTable([tr("True class"), tr("Predicted class"), tr("Samples")], rows, prose=(1,), most=MOST_ROWS),
    ]


def confusion_matrix(accuracy: Accuracy, classes: Sequence[Cell]) -> ReportTable:
    """With predicted classes in rows."""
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
    return ReportTable(header, [*rows, [tr("Total"), *totals, accuracy.total]], over=tr("True class →"))


def by_class(accuracy: Accuracy, classes: Sequence[Cell], grades: Sequence[int] = ()) -> list[Element]:
    """`grades` are the ranks of ordered classes."""
    header = [
        tr("Class"),
        tr("Producer's accuracy"),
        tr("95 % interval"),
        tr("User's accuracy"),
        tr("95 % interval"),
        "F1",
    ]
    rows: list[list[object]] = [
        [
            cell,
            percent(accuracy.producers[label]),
            span(accuracy.interval(accuracy.truth == label)),
            percent(accuracy.users[label]),
            span(accuracy.interval(accuracy.predicted == label)),
            formatted(accuracy.f1[label], ".3f"),
        ]
        for label, cell in enumerate(classes)
    ]
    if isinstance(accuracy, Census):  # without the intervals
        header, rows = [header[0], *header[1::2]], [[row[0], *row[1::2]] for row in rows]
    meaning = tr(
        "Producer's accuracy is the share of a true class that was found. "
        "User's accuracy is the share of a predicted class that is right. F1 is their harmonic mean."
    )
    blocks: list[Element] = [meaning]
    if grades:
        shares, overall = accuracy.gross_errors(np.array(grades))
        header.append(tr("Predictions wrong by two or more grades"))
        for row, share in zip(rows, shares):
            row.append(percent(share))
        blocks.append(tr("Of all samples, {share} are wrong by two or more grades.", share=percent(overall)))
    return [*blocks, ReportTable(header, rows)]
