"""The sections that the report of every trained model has."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data import NO_CLASS, Holdout, Samples, Task, class_colours, observation_counts
from ..data.settings import ValidationKind
from ..numerics import Scaling
from ..runtime import tr
from ..validation.accuracy import Calibration
from ..validation.schemes import Scheme, Validation
from . import figures, regression
from .accuracy import by_class, class_cells, confusion, headline, verdict
from .page import Bullets, Element, ReportTable, Section, Verdict, number, percent

MOST_PROFILES = 30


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
    scope = tr(
        "An observation is a table row, a point, a whole line or polygon, or a whole group. "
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
    calibration = Calibration.of_answers(probabilities, accuracy.predicted, accuracy.truth)
    reading = tr("Overall, the confidence agrees with the share correct.")
    if calibration.excess > 0.05:
        reading = tr("The model is too sure of itself.")
    elif calibration.excess < -0.05:
        reading = tr("The model is right more often than it claims.")
    if accuracy.refused:
        reading += " " + tr("Samples that were left unclassified are not in this: {count}.", count=accuracy.refused)
    sizes = [tr("samples: {count}", count=count) for count in calibration.counts]
    points = figures.trace(calibration.confidence, calibration.hit_rate, tr("held-out samples"), text=sizes)
    points["marker"]["size"] = 6 + 20 * np.sqrt(calibration.counts / calibration.counts.sum())
    traces = [figures.guide([0, 1], [0, 1], tr("perfect agreement")), points]
    axis = {"range": [0, 1.04], "tickformat": ".0%"}
    gap = tr(
        "Of the answers given with a confidence of 80 %, about 80 % should be right. "
        "Among the held-out samples the mean gap is {gap}.",
        gap=percent(calibration.error),
    )
    return [f"{gap} {reading}", figures.figure(traces, tr("Confidence"), tr("Share correct"), axis, axis)]


def sample_sections(samples: Samples) -> list[Section]:
    count, names = len(samples.predictors), ", ".join(samples.predictors.names)
    summary = tr("Samples: {samples}. Predictors ({count}): {names}.", samples=len(samples), count=count, names=names)
    blocks: list[Element] = [summary]
    if samples.task is Task.CLASSIFY:
        observations = observation_counts(samples.labels, samples.groups, len(samples.classes))
        rows = list(zip(class_cells(samples.classes), samples.classes.codes, samples.class_sizes, observations))
        blocks.append(ReportTable([tr("Class"), tr("Code"), tr("Samples"), tr("Observations")], rows))
    title = tr("Spectral profiles") if samples.predictors.bands else tr("Class profiles")
    return [Section(tr("Samples"), blocks), Section(title, profiles(samples))]


def profiles(samples: Samples) -> list[Element]:
    """In the predictors' own units if they share a scale, as bands do; otherwise in z-scores."""
    if not 0 < len(samples.classes) <= MOST_PROFILES:
        return []
    sizes = np.abs(samples.values).mean(axis=0)
    alike = not samples.predictors.fields and sizes.max() < 50 * sizes.min()
    values = samples.values if alike else Scaling.z_score(samples.values)(samples.values)
    x, traces = np.arange(values.shape[1]), []
    mode = "lines+markers" if len(x) < 40 else "lines"
    for label, (title, colour) in enumerate(zip(samples.classes.titles, class_colours(samples.classes))):
        if not samples.class_sizes[label]:
            continue
        low, middle, high = np.quantile(values[samples.labels == label], [0.25, 0.5, 0.75], axis=0)
        band = {"fill": "toself", "fillcolor": colour, "opacity": 0.2, "hoverinfo": "skip", "legendgroup": str(label)}
        traces += [
            figures.trace(np.append(x, x[::-1]), np.append(low, high[::-1]), "", colour, "none", **band),
            figures.trace(x, middle, title, colour, mode, legendgroup=str(label)),
        ]
    reading = tr(
        "The median of each class, and the range of its middle half. "
        "Classes whose profiles overlap are hard to tell apart."
    )
    unit = tr("Value") if alike else tr("z-score")
    axis = figures.named_axis(samples.predictors.names)
    return [reading, figures.figure(traces, tr("Predictor"), unit, axis)]


def notes_section(notes: Sequence[str]) -> Section:
    return Section(tr("Left out or assumed"), [Bullets(notes) if notes else tr("Nothing was left out.")])
