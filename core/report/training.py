"""The sections that the report of every trained model has."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data import NO_CLASS, Holdout, Samples, Task, observation_counts
from ..data.settings import ValidationKind
from ..runtime import tr
from ..validation.accuracy import Calibration
from ..validation.schemes import Scheme, Validation
from . import regression
from .accuracy import by_class, class_cells, confusion, headline, verdict
from .figures import Axis, Dots, Figure, Line, guide
from .page import Bullets, Element, ReportTable, Section, Verdict, number, percent
from .profiles import class_profiles


def result_section(validation: Validation | None) -> Section:
    if validation is None:
        unknown = tr(
            "The accuracy is unknown: nothing could be validated. That needs samples from at least two separate "
            "places, and for every class."
        )
        return Section(tr("Result"), [Verdict(unknown, "bad")])
    if validation.accuracy:
        blocks: list[Element] = [verdict(validation.accuracy), headline(validation.accuracy), describe(validation)]
    elif validation.errors:
        names = validation.samples.target_names
        blocks = [*regression.verdicts(validation.errors, names), regression.error_figures(validation.errors, names)]
        blocks.append(describe(validation))
    else:
        blocks = _without_labels(validation)
    if validation.draws:
        draws = np.array(validation.draws)
        figures_of_draws = [draws.min(), draws.mean(), draws.max(), draws.std(ddof=min(1, len(draws) - 1))]
        header = [tr("Draws"), tr("Lowest"), tr("Mean"), tr("Highest"), tr("Standard deviation")]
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
    method = _method(validation.scheme, validation.samples.validation_holdout)
    if validation.samples.matched:
        method += " " + tr(
            "The samples lie in clusters, so near ones were held out together, to keep them as far from the rest as "
            "the raster's pixels are (Milà et al. 2022). The intervals count each cluster as one observation."
        )
    if validation.samples.areas is not None:
        method += " " + tr(
            "The labels are a whole map, so each sample counts as much as the area that it stands for. The confusion "
            "matrix counts samples."
        )
    scope = tr(
        "An observation is a table row, a point, a whole line, polygon or patch, or a whole group. "
        "The figures describe places like the labelled ones, before any filter or rejection."
    )
    return f"{method} {scope}"


def _method(scheme: Scheme, holdout: Holdout) -> str:
    if scheme.kind is ValidationKind.BUFFERED:
        return tr(
            "Leave-one-out with a buffer: each sample was predicted without its own "
            "observation and without any sample within {metres} m.",
            metres=number(None if holdout.radii is None else holdout.radii.max()),
        )
    if scheme.kind is ValidationKind.K_FOLD:
        return tr(
            "The observations were dealt into {count} folds, and each fold was "
            "predicted by a model trained on the others.",
            count=scheme.folds,
        )
    if scheme.kind is ValidationKind.RESAMPLING:
        return tr(
            "Repeated resampling: {size} observations were drawn at random, time and "
            "again, and leave-one-out was run within each draw.",
            size=scheme.draw_size,
        )
    return tr("Leave-one-out: each observation was predicted without its own samples.")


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
    count, names = len(samples.predictors), ", ".join(samples.predictors.names)
    summary = tr("Samples: {samples}. Predictors ({count}): {names}.", samples=len(samples), count=count, names=names)
    blocks: list[Element] = [summary]
    if samples.task is Task.CLASSIFY:
        observations = observation_counts(samples.labels, samples.groups, len(samples.classes))
        rows = list(zip(class_cells(samples.classes), samples.classes.codes, samples.class_sizes, observations))
        blocks.append(ReportTable([tr("Class"), tr("Code"), tr("Samples"), tr("Observations")], rows))
    title = tr("Spectral profiles") if samples.predictors.bands else tr("Class profiles")
    return [Section(tr("Samples"), blocks), Section(title, class_profiles(samples))]


def notes_section(notes: Sequence[str]) -> Section:
    return Section(tr("Left out or assumed"), [Bullets(notes) if notes else tr("Nothing was left out.")])
