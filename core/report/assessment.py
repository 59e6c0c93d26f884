"""The report on a map's assessment."""

from __future__ import annotations

import numpy as np

from ..data import UNCLASSIFIED
from ..runtime import tr
from ..validation.assessment import Assessment
from .accuracy import REQUIRED, by_class, class_cells, confusion, headline, verdict
from .maps import area_unit
from .page import NOTHING, Cell, Element, ReportTable, Section, Verdict, number, percent


def assessment_verdict(assessment: Assessment) -> Verdict:
    if assessment.is_training_data:
        text = tr(
            "This is no assessment: the reference data are the samples that the map was trained on. The figures show "
            "only how well it remembers them. Assess it with points that were not used for training."
        )
        return Verdict(text, "bad")
    judged = verdict(assessment.accuracy, "pnn")
    if assessment.strict_accuracy >= REQUIRED or judged.tone == "bad":
        return judged
    text = tr(
        "The accuracy is {found} where the map has a class. With its unclassified part as errors it is "
        "{strict}, which does not reach 0.90.",
        found=f"{assessment.accuracy.overall:.3f}",
        strict=f"{assessment.strict_accuracy:.3f}",
    )
    return Verdict(text, "bad")


def assessment_sections(assessment: Assessment) -> list[Section]:
    cells = class_cells(assessment.coverage.classes)
    cells += [Cell(name) for name in assessment.names[len(cells) :]]
    result: list[Element] = [assessment_verdict(assessment), headline(assessment.accuracy)]
    if assessment.weighted:
        weighted = tr(
            "All accuracies are weighted by the areas of the map's classes (Olofsson et al. 2014), and the "
            "confusion matrix counts points. They hold only if the points were placed at random, over the map or "
            "within each class."
        )
        result.append(weighted)
    if assessment.is_census:
        census = tr(
            "The reference covers the map, so this is a census and not a sample. The figures have no intervals, and "
            "are as right as the reference is."
        )
        result.append(census)
    if assessment.unclassified.any():
        refused = int(assessment.unclassified.sum())
        result += [
            tr(
                "Reference samples on unclassified pixels are not in these figures: {count} ({share}). "
                "Counted as errors, they would make the accuracy {accuracy}.",
                count=refused,
                share=percent(refused / (assessment.accuracy.total + refused)),
                accuracy=percent(assessment.strict_accuracy),
            ),
            ReportTable([tr("True class"), tr("On unclassified pixels")], list(zip(cells, assessment.unclassified))),
        ]
    return [
        Section(tr("Result"), result),
        Section(tr("Confusion matrix"), confusion(assessment.accuracy, cells)),
        Section(tr("Accuracy by class"), by_class(assessment.accuracy, cells)),
        Section(tr("Areas"), _areas(assessment, cells)),
    ]


def _areas(assessment: Assessment, cells: list[Cell]) -> list[Element]:
    estimate, unit = assessment.estimate, area_unit(assessment.coverage)
    header = [tr("Class"), tr("Mapped, {unit}", unit=unit)]
    rows: list[list[object]] = [[cell, number(size)] for cell, size in zip(cells, assessment.mapped)]
    if estimate and assessment.is_census:
        header.append(tr("In the reference, {unit}", unit=unit))
        rows = [[*row, number(area)] for row, area in zip(rows, estimate.areas)]
        reading = tr("The reference's areas are counted where the map has data.")
    elif estimate:
        header += [tr("Estimated, {unit}", unit=unit), tr("95 % interval")]
        for row, area, margin in zip(rows, estimate.areas, estimate.margins):
            row += [number(area), NOTHING if np.isnan(margin) else f"± {number(margin)}"]
        reading = tr("The estimates correct the mapped areas for the map's errors (Olofsson et al. 2014).")
        if np.isnan(estimate.margins[: len(cells)]).any():
            reading += " " + tr(
                "A missing interval does not mean an exact area: the points are too few to show how it varies."
            )
    elif assessment.is_training_data:
        reading = tr("Areas cannot be corrected for the map's errors with the samples that it was trained on.")
    elif assessment.weighted:
        reading = tr("Areas cannot be corrected for the map's errors, because a mapped class has no reference point.")
    else:
        reading = tr("To correct these areas for the map's errors, assess it with randomly placed points.")
    if assessment.mapped[-1]:
        rows.append([Cell(tr("unclassified"), UNCLASSIFIED), number(assessment.mapped[-1])])
    return [ReportTable(header, rows), reading]
