"""The report's sections on the PNN's kernel, and on several values of σ side by side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np

from ...data import Column, Samples, float_columns
from ...numerics import Floats
from ...report.accuracy import REQUIRED, class_warnings, unvalidated
from ...report.figures import ACCENT, MOST_BARS, Axis, Dots, Figure, Line, Mark, guide, ranking
from ...report.maps import area_unit, map_class_cells, pictures
from ...report.page import Element, ReportTable, Section, Verdict, number, percent, span
from ...report.profiles import is_series
from ...runtime import Feedback, tr
from ...validation.accuracy import Accuracy
from ...validation.coverage import MapView
from .network import PNNNetwork
from .trainer import PNNTrainer
from .widths import Curve


def kernel_sections(trainer: PNNTrainer, network: PNNNetwork, samples: Samples, feedback: Feedback) -> list[Section]:
    settings = [
        [tr("σ, in scaled units"), number(network.sigma)],
        [tr("Rule for σ"), trainer.sigma_rule.title if trainer.sigma is None else tr("given")],
        [tr("Scaling"), trainer.scaling.title],
        [tr("Priors"), trainer.prior_rule.title],
    ]
    blocks: list[Element] = [ReportTable([tr("Setting"), tr("Value")], settings)]
    curve = trainer.curve(samples, network, feedback)
    if curve:
        reading = tr(
            "A small σ follows every sample, and a large one sees only the middle of each class. The curve shows what "
            "another σ would gain or lose in a quick leave-one-out, with all else as it was learned from all samples."
        )
        if samples.vicinity:
            reading += " " + tr("The curve is of each pixel alone, without its surroundings and the filter.")
        blocks += [reading, _gain_figure(curve, network.sigma)]
    shape: list[Element] = []
    if (network.shape != 1).any():
        weights = np.abs(network.shape) if network.shape.ndim == 1 else np.linalg.norm(network.shape, axis=1)
        weights = weights * network.scaling(samples.values).std(axis=0)
        reading = tr(
            "How much a typical difference in each predictor counts in the distance between two samples. The mean is 1."
        )
        shape = [reading, *_weights(weights / weights.mean(), samples)]
    return [Section(tr("The width of the kernel"), blocks), Section(tr("The learned kernel shape"), shape)]


def _weights(weights: Floats, samples: Samples) -> list[Element]:
    """A bar for each predictor. Of many, the bars of the heaviest, and the course of all if they are a series."""
    names = samples.predictors.captions
    if len(names) <= MOST_BARS:
        return [ranking(names, weights, tr("Weight"))]
    heaviest = np.argsort(-weights, kind="stable")[:MOST_BARS]
    bars = ranking([names[predictor] for predictor in heaviest], weights[heaviest], tr("The strongest weights"))
    course = Figure(
        [Line(np.arange(len(names)), weights)], Axis(tr("Predictor"), names), Axis(tr("Weight"), covers=[0])
    )
    return [course, bars] if is_series(samples.values) else [bars]


def _gain_figure(curve: Curve, used: float) -> Figure:
    """Relative to the σ used. The curve's own level flatters, and would pass for the accuracy."""
    gains = 100 * (curve.accuracy - np.interp(used, curve.widths, curve.accuracy))
    marks: list[Mark] = [Line(curve.widths, gains, marked=True), Dots([used], [0], tr("σ used"), ACCENT, size=13)]
    return Figure(marks, Axis("σ", logarithmic=True), Axis(tr("Gain, percentage points")))


def sigma_sections(
    sigmas: Sequence[float], accuracies: Sequence[Accuracy | None], views: Sequence[MapView], samples: Samples
) -> list[Section]:
    titles = [f"σ = {number(sigma)}" for sigma in sigmas]
    warnings = [
        class_warnings(accuracy, samples.classes.titles, samples.left_out, view.coverage if view else None)
        for accuracy, view in zip_longest(accuracies, views)
    ]
    sections = [Section(tr("Accuracy against σ"), [*_merged(warnings, sigmas), *_sigma_result(sigmas, accuracies)])]
    if views:
        maps = [view.coverage for view in views]
        areas = [[cell, *(number(covered.sizes[label]) for covered in maps)] for label, cell in map_class_cells(maps)]
        blocks: list[Element] = [
            tr("Equal accuracy can hide different maps. Compare the areas of the classes that matter to you."),
            ReportTable([tr("Area, {unit}", unit=area_unit(maps[0])), *titles], areas),
            pictures(titles, views),
        ]
        sections.append(Section(tr("Maps"), blocks))
    return sections


def _sigma_result(sigmas: Sequence[float], accuracies: Sequence[Accuracy | None]) -> list[Element]:
    known = {sigma: accuracy for sigma, accuracy in zip(sigmas, accuracies) if accuracy}
    if not known:
        return [unvalidated()]
    header = ["σ", tr("Overall accuracy"), tr("95 % interval"), tr("Always the largest class"), tr("Kappa")]
    rows = [
        [number(sigma), percent(found.overall), span(found.interval()), percent(found.baseline), number(found.kappa, 3)]
        for sigma, found in known.items()
    ]
    marks = [
        guide([min(known), max(known)], [REQUIRED] * 2, tr("0.90 asked for")),
        Line(list(known), [found.overall for found in known.values()], tr("Overall accuracy"), marked=True),
    ]
    return [ReportTable(header, rows), Figure(marks, Axis("σ", logarithmic=True), Axis(tr("Accuracy"), percent=True))]


def _merged(warnings: Sequence[Sequence[Verdict]], sigmas: Sequence[float]) -> list[Verdict]:
    """Each once, with the values of σ that it holds for unless that is all of them."""
    merged = []
    for warning in dict.fromkeys(chain(*warnings)):
        some = [number(sigma) for sigma, own in zip(sigmas, warnings) if warning in own]
        merged.append(
            warning if len(some) == len(sigmas) else replace(warning, text=f"σ = {'; '.join(some)}. {warning.text}")
        )
    return merged


def sigma_columns(
    sigmas: Sequence[float], accuracies: Sequence[Accuracy | None], views: Sequence[MapView]
) -> list[Column]:
    columns = [
        Column("sigma", float, sigmas),
        Column("accuracy", float, [accuracy and accuracy.overall for accuracy in accuracies]),
        Column("kappa", float, [accuracy and accuracy.kappa for accuracy in accuracies]),
    ]
    if not views:
        return columns
    covered, sizes = views[0].coverage, np.array([view.coverage.sizes for view in views])
    return columns + float_columns(covered.classes.names, sizes, "pixels_" if covered.hectares is None else "ha_")
