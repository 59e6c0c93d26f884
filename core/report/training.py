"""The sections that the report of every trained model has."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data import NO_CLASS, Samples, Task, observation_counts
from ..runtime import tr
from ..validation.accuracy import Calibration
from ..validation.schemes import Validation
from . import regression
from .accuracy import by_class, class_cells, confusion, headline, unvalidated, verdict
from .figures import Axis, Dots, Figure, Line, guide
from .page import Bullets, Element, ReportTable, Section, Verdict, number, percent
from .profiles import class_profiles
from .training_methods import validation_methods

MOST_PREDICTORS = 15  # on the page


def result_section(validation: Validation | None, network: str, warnings: Sequence[Verdict]) -> Section:
    """`network` is its kind, and `warnings` are about single classes or the test samples."""
    if validation is None:
        return Section(tr("Result"), [unvalidated(), *warnings])
    if accuracy := validation.accuracy:
        blocks: list[Element] = [verdict(accuracy, network), headline(accuracy), *warnings, describe(validation)]
    elif validation.errors:
        names = validation.samples.target_names
        blocks = [*regression.verdicts(validation.errors, names), regression.error_figures(validation.errors, names)]
        blocks += [*warnings, describe(validation)]
    else:
        blocks = _without_labels(validation)
    if validation.draws:
        draws = np.array(validation.draws)
        figures_of_draws = [draws.min(), draws.mean(), draws.max(), draws.std(ddof=min(1, len(draws) - 1))]
        header = [tr("Draws"), tr("Lowest"), tr("Mean"), tr("Highest"), tr("Standard deviation")]
        blocks.append(tr("The accuracy above pools all draws. From one draw to another it varies as follows."))
        blocks.append(ReportTable(header, [[len(draws), *map(percent, figures_of_draws)]]))
    return Section(tr("Result"), blocks)


def _without_labels(validation: Validation) -> list[Element]:
    blocks: list[Element] = [
        tr("The samples have no labels, so there is no accuracy. Judge for yourself what the classes mean.")
    ]
    refused = 0.0 if validation.held_out.labels is None else float(np.mean(validation.held_out.labels == NO_CLASS))
    if refused:
        blocks.append(tr("Of the held-out samples, {share} were left unclassified.", share=percent(refused)))
        blocks.append(describe(validation))
    return blocks


def describe(validation: Validation) -> str:
    scope = tr(
        "An observation is a table row, a point, a whole line, polygon or patch, or a whole group. "
        "The figures describe places like the labelled ones."
    )
    return " ".join([*validation_methods(validation), scope])


def error_sections(validation: Validation | None, grades: Sequence[int] = ()) -> list[Section]:
    if validation and validation.errors:
        plots = regression.scatter_plots(validation.errors, validation.samples.target_names)
        return [Section(tr("Predicted against observed"), plots)]
    if validation is None or validation.accuracy is None:
        return []
    cells = class_cells(validation.samples.classes)
    return [
        Section(tr("Confusion matrix"), confusion(validation.accuracy, cells)),
        Section(tr("Accuracy by class"), by_class(validation.accuracy, cells, grades)),
        Section(tr("Can the confidence be trusted?"), _calibration(validation)),
    ]


def _calibration(validation: Validation) -> list[Element]:
    accuracy, probabilities = validation.accuracy, validation.held_out.probabilities
    if probabilities is None or accuracy is None or accuracy.refused == accuracy.total:
        return []
    calibration = Calibration.of_answers(probabilities, accuracy.predicted, accuracy.truth, accuracy.shares)
    reading = tr("Overall, the confidence agrees with the share correct.")
    if calibration.excess > 0.05:
        reading = tr("The model is too sure of itself.")
    elif calibration.excess < -0.05:
        reading = tr("The model is right more often than it claims.")
    if accuracy.refused:
        reading += " " + tr("Samples that were left unclassified are not in this: {count}.", count=accuracy.refused)
    gap = tr(
        "Of the answers given with a confidence of 80 %, about 80 % should be right. "
        "Among the held-out samples the mean gap is {gap}.",
        gap=percent(calibration.error),
    )
    levels = zip(calibration.confidence, calibration.hit_rate, calibration.counts)
    rows = [[percent(confidence), percent(hit_rate), count] for confidence, hit_rate, count in levels]
    table = ReportTable([tr("Confidence"), tr("Share correct"), tr("Samples")], rows)
    return [f"{gap} {reading}", _calibration_figure(calibration), table]


def _calibration_figure(calibration: Calibration) -> Figure:
    """The area of a dot grows with its samples."""
    x, y = calibration.confidence, calibration.hit_rate
    sizes = 6 + 14 * np.sqrt(calibration.counts / calibration.counts.sum())
    dots = [Dots([confidence], [hit_rate], size=size) for confidence, hit_rate, size in zip(x, y, sizes)]
    lines = guide([0, 1], [0, 1], tr("perfect agreement")), Line(x, y, tr("held-out samples"))
    return Figure([*lines, *dots], Axis(tr("Confidence"), percent=True), Axis(tr("Share correct"), percent=True))


def sample_sections(samples: Samples) -> list[Section]:
    blocks: list[Element] = [
        tr("Samples: {samples}; predictors: {count}.", samples=len(samples), count=len(samples.predictors))
    ]
    if samples.task is Task.CLASSIFY:
        observations = observation_counts(samples.labels, samples.groups, len(samples.classes))
        rows = list(zip(class_cells(samples.classes), samples.classes.codes, samples.class_sizes, observations))
        blocks.append(ReportTable([tr("Class"), tr("Code"), tr("Samples"), tr("Observations")], rows))
    blocks.append(_predictors(samples))
    title = tr("Spectral profiles") if samples.predictors.bands else tr("Class profiles")
    return [Section(tr("Samples"), blocks), Section(title, class_profiles(samples))]


def _predictors(samples: Samples) -> ReportTable:
    predictors, values = samples.predictors, samples.values
    names = {tr("Predictor"): predictors.captions}
    if predictors.captions != predictors.names:
        names[tr("Its name in tables")] = predictors.names
    figures = [map(number, column) for column in (values.min(axis=0), values.mean(axis=0), values.max(axis=0))]
    header, rows = [*names, tr("Lowest"), tr("Mean"), tr("Highest")], list(zip(*names.values(), *figures))
    return ReportTable(header, rows, prose=range(1, len(names)), most=MOST_PREDICTORS)


def notes_section(notes: Sequence[str]) -> Section:
    return Section(tr("Left out or assumed"), [Bullets(notes) if notes else tr("Nothing was left out.")])
