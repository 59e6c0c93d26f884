"""The sections on finished maps: their areas and their assessment."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data import UNCLASSIFIED
from ..runtime import tr
from ..validation.assessment import Assessment, Coverage, MapView
from .accuracy import REQUIRED, by_class, class_cells, confusion, headline, verdict
from .page import NOTHING, Cell, Element, Pictures, ReportTable, Section, Verdict, number, percent


def map_section(view: MapView) -> Section:
    covered = view.coverage
    rows = [
        [
            cell,
            number(covered.pixels[label]),
            NOTHING if covered.hectares is None else number(covered.hectares[label]),
            percent(covered.sizes[label] / covered.sizes.sum()),
        ]
        for label, cell in map_class_cells([covered])
    ]
    return Section(
        tr("The map"),
        [
            Pictures([(tr("The class map, after the filter"), view.picture)]),
            ReportTable([tr("Class"), tr("Pixels"), tr("Area, ha"), tr("Share")], rows),
            tr("Rasters of confidence, probabilities and novelty describe each pixel before the filter."),
        ],
    )


def map_class_cells(maps: Sequence[Coverage]) -> list[tuple[int, Cell]]:
    unclassified = [Cell(tr("unclassified"), UNCLASSIFIED)] if any(covered.pixels[-1] for covered in maps) else []
    return list(enumerate([*class_cells(maps[0].classes), *unclassified]))


def area_unit(covered: Coverage) -> str:
    return tr("pixels") if covered.hectares is None else tr("ha")


def assessment_verdict(found: Assessment) -> Verdict:
    if not found.is_training_data:
        judged = verdict(found.accuracy)
        if found.strict_accuracy >= REQUIRED or judged.tone == "bad":
            return judged
        return Verdict(
            tr(
                "The accuracy is {found} where the map has a class. With its unclassified part as errors it is "
                "{strict}, which does not reach 0.90.",
                found=f"{found.accuracy.overall:.3f}",
                strict=f"{found.strict_accuracy:.3f}",
            ),
            "bad",
        )
    return Verdict(
        tr(
            "This is no assessment: the reference data are the samples that the map was trained on. The figures show "
            "only how well it remembers them. Assess it with points that were not used for training."
        ),
        "bad",
    )


def assessment_sections(found: Assessment) -> list[Section]:
    cells = class_cells(found.coverage.classes)
    cells += [Cell(name) for name in found.names[len(cells) :]]
    result: list[Element] = [assessment_verdict(found), headline(found.accuracy)]
    if found.weighted:
        result.append(
            tr(
                "All accuracies are weighted by the areas of the map's classes (Olofsson et al. 2014), and the "
                "confusion matrix counts points. They hold only if the points were placed at random, over the map or "
                "within each class."
            )
        )
    if found.unclassified.any():
        refused, total = int(found.unclassified.sum()), found.accuracy.total + int(found.unclassified.sum())
        result += [
            tr(
                "Reference samples on unclassified pixels are not in these figures: {count} ({share}). "
                "Counted as errors, they would make the accuracy {accuracy}.",
                count=refused,
                share=percent(refused / total),
                accuracy=percent(found.strict_accuracy),
            ),
            ReportTable([tr("True class"), tr("On unclassified pixels")], list(zip(cells, found.unclassified))),
        ]
    return [
        Section(tr("Result"), result),
        Section(tr("Confusion matrix"), confusion(found.accuracy, cells)),
        Section(tr("Accuracy by class"), by_class(found.accuracy, cells)),
        Section(tr("Areas"), _areas(found, cells)),
    ]


def _areas(found: Assessment, cells: list[Cell]) -> list[Element]:
    estimate, unit = found.estimate, area_unit(found.coverage)
    header = [tr("Class"), tr("Mapped, {unit}", unit=unit)]
    rows: list[list[object]] = [[cell, number(size)] for cell, size in zip(cells, found.mapped)]
    if estimate:
        header += [tr("Estimated, {unit}", unit=unit), tr("95 % interval")]
        for row, area, margin in zip(rows, estimate.areas, estimate.margins):
            row += [number(area), NOTHING if np.isnan(margin) else f"± {number(margin)}"]
        reading = tr("The estimates correct the mapped areas for the map's errors (Olofsson et al. 2014).")
        if np.isnan(estimate.margins[: len(cells)]).any():
            reading += " " + tr(
                "A missing interval does not mean an exact area: the points are too few to show how it varies."
            )
    elif found.is_training_data:
        reading = tr("Areas cannot be corrected for the map's errors with the samples that it was trained on.")
    elif found.weighted:
        reading = tr("Areas cannot be corrected for the map's errors, because a mapped class has no reference point.")
    else:
        reading = tr("To correct these areas for the map's errors, assess it with randomly placed points.")
    if found.mapped[-1]:
        rows.append([Cell(tr("unclassified"), UNCLASSIFIED), number(found.mapped[-1])])
    return [ReportTable(header, rows), reading]
