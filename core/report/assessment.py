"""The report on a map's assessment."""

from __future__ import annotations

from dataclasses import astuple
from itertools import compress

import numpy as np

from ..data import UNCLASSIFIED
from ..runtime import listing, tr
from ..validation.areas import Z95, WeightedAccuracy
from ..validation.assessment import Assessment
from .accuracy import REQUIRED, by_class, class_cells, class_warnings, confusion, headline, verdict
from .maps import area_unit
from .methods import OLOFSSON, STEHMAN, ZOU, cite
from .page import Cell, Element, ReportTable, Section, Verdict, between, formatted, number, percent, span


def assessment_verdict(assessment: Assessment) -> Verdict:
    if assessment.is_training_data:
        text = tr(
            "This is no assessment: the reference data are the samples that the map was trained on. The figures show "
            "only how well it remembers them. Assess it with points that were not used for training."
        )
        return Verdict(text, "bad")
    judged = verdict(assessment.accuracy, assessment.network)
    if assessment.network != "pnn" or assessment.strict_accuracy >= REQUIRED or judged.tone == "bad":
        return judged
    text = tr(
        "The accuracy is {found} where the map has a class. With its unclassified part as errors it is "
        "{strict}, which does not reach 0.90.",
        found=formatted(assessment.accuracy.overall, ".3f"),
        strict=formatted(assessment.strict_accuracy, ".3f"),
    )
    return Verdict(text, "bad")


def assessment_sections(assessment: Assessment) -> list[Section]:
    cells = class_cells(assessment.coverage.classes)
    cells += [Cell(name) for name in assessment.names[len(cells) :]]
    users = assessment.accuracy.users
    warnings = class_warnings(
        assessment.accuracy, assessment.names, mapped=assessment.coverage, judged=~np.isnan(users)
    )
    if wrong := listing(compress(assessment.names, users == 0), 20):
        warnings.append(
            Verdict(tr("Map classes that were wrong wherever they were checked: {names}.", names=wrong), "doubt")
        )
    result: list[Element] = [assessment_verdict(assessment), headline(assessment.accuracy), *warnings]
    if assessment.is_designed:
        designed = tr(
            "The points are a designed sample. All accuracies are weighted by the areas of its strata, and the "
            "confusion matrix counts points."
        )
        result.append(designed)
    elif assessment.weighted:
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
        Section(tr("Areas"), _areas(assessment, cells)),
        Section(tr("Confusion matrix"), confusion(assessment.accuracy, cells)),
        Section(tr("Accuracy by class"), by_class(assessment.accuracy, cells)),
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
        header += [tr("Estimated, {unit}", unit=unit), tr("95 % interval"), tr("Standard error")]
        for row, area, margin, low, high in zip(rows, *astuple(estimate)):
            row += [number(area), between(low, high), number(margin / Z95)]
        reading = tr(
            "The estimates correct the mapped areas for the map's errors. The intervals allow for a class to hide "
            "where no point found it, so they are not symmetric."
        )
    elif assessment.is_training_data:
        reading = tr("Areas cannot be corrected for the map's errors with the samples that it was trained on.")
    elif assessment.weighted:
        reading = tr("Areas cannot be corrected for the map's errors, because a stratum has no reference point.")
    else:
        reading = tr("To correct these areas for the map's errors, assess it with points from pnn:designsample.")
    if assessment.mapped[-1]:
        rows.append([Cell(tr("unclassified"), UNCLASSIFIED), number(assessment.mapped[-1])])
    return [ReportTable(header, rows), reading]


def assessment_methods(assessment: Assessment) -> list[str]:
    """The reference, the estimators and the result."""
    accuracy = assessment.accuracy
    if assessment.is_training_data:
        return [tr("The reference data were the samples that the map was trained on, so no accuracy was estimated.")]
    if isinstance(accuracy, WeightedAccuracy):
        sampled = accuracy.points_by_stratum
        sizes = {"count": sampled.sum(), "strata": len(sampled), "least": sampled.min(), "most": sampled.max()}
        design = tr(
            "The {count} labelled points on the map were a stratified random sample, with {least} to {most} in "
            "each of {strata} strata, which were the classes of the map that it was drawn from. Accuracies and "
            "areas were estimated with the areas of the strata as weights ({works}).",
            works=cite(OLOFSSON, STEHMAN),
            **sizes,
        )
        assumed = tr(
            "The {count} points were taken to be a random sample within each of {strata} map classes, which had "
            "{least} to {most} of them. Accuracies and areas were estimated with the classes' areas as weights "
            "({works}).",
            works=cite(OLOFSSON),
            **sizes,
        )
        sentences = [design if assessment.is_designed else assumed]
    elif assessment.is_census:
        sentences = [tr("The reference covered the map, and {count} pixels were compared.", count=accuracy.total)]
    else:
        sentences = [
            tr(
                "The {count} pixels of the reference were no probability sample. The interval allows for those of "
                "one polygon or patch to err together.",
                count=accuracy.total,
            )
        ]
    if assessment.unclassified.any():
        sentences.append(tr("The accuracy is that of the classified part of the map."))
    figures = {"share": percent(accuracy.overall), "kappa": number(accuracy.kappa, 3)}
    if interval := accuracy.interval():
        found = tr(
            "The overall accuracy was {share} (95 % interval: {span}; kappa: {kappa}).", span=span(interval), **figures
        )
    else:
        found = tr("The overall accuracy was {share} (kappa: {kappa}).", **figures)
    areas = tr(
        "The 95 % intervals of the areas combine the Jeffreys intervals of the strata by the method of variance "
        "estimates recovery ({works}).",
        works=cite(ZOU),
    )
    return [*sentences, found, areas] if assessment.weighted and assessment.estimate else [*sentences, found]
