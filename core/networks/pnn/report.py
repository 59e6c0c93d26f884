"""The report's sections on the PNN's kernel, and on several values of σ side by side."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...data import Column, Samples, float_columns
from ...numerics import Floats
from ...report.accuracy import REQUIRED
from ...report.figures import ACCENT, MOST_BARS, Axis, Dots, Figure, Line, Mark, guide, ranking
from ...report.maps import area_unit, map_class_cells, pictures
from ...report.page import Element, ReportTable, Section, number, percent
from ...runtime import Feedback, tr
from ...validation.accuracy import Accuracy
from ...validation.coverage import MapView
from .network import PNNNetwork
from .trainer import PNNTrainer


def kernel_sections(trainer: PNNTrainer, network: PNNNetwork, samples: Samples, feedback: Feedback) -> list[Section]:
    settings = [
        [tr("σ, in scaled units"), number(network.sigma)],
        [tr("Rule for σ"), trainer.sigma_rule.title if trainer.sigma is None else tr("given")],
        [tr("Scaling"), trainer.scaling.title],
        [tr("Priors"), trainer.priors.title],
    ]
    blocks: list[Element] = [ReportTable([tr("Setting"), tr("Value")], settings)]
    curve = trainer.curve(samples, network, feedback)
    if curve:
        blocks += [
            tr("A small σ follows every sample, and a large one sees only the middle of each class."),
            sigma_figure(curve.widths, curve.accuracy, network.sigma),
        ]
    if samples.vicinity:
        blocks.append(tr("The curve is of each pixel alone, without its surroundings and the filter."))
    shape: list[Element] = []
    if (network.shape != 1).any():
        caveat = tr(
            "This curve uses the kernel shape that was learned from all samples, so it may flatter. For the "
            "accuracy at the top, the shape was learned again without the held-out samples."
        )
        blocks.append(caveat)
        weights = np.abs(network.shape) if network.shape.ndim == 1 else np.linalg.norm(network.shape, axis=1)
        weights = weights * network.scaling(samples.values).std(axis=0)
        reading = tr(
            "How much a typical difference in each predictor counts in the distance between two samples. The mean is 1."
        )
        shape = [reading, *_weights(weights / weights.mean(), samples.predictors.names)]
    return [Section(tr("Accuracy against σ"), blocks), Section(tr("The learned kernel shape"), shape)]


def _weights(weights: Floats, names: Sequence[str]) -> list[Element]:
    """A bar for each predictor. Of many, the course of all and the bars of the heaviest."""
    if len(names) <= MOST_BARS:
        return [ranking(names, weights, tr("Weight"))]
    heaviest = np.argsort(-weights, kind="stable")[:MOST_BARS]
    return [
        Figure([Line(np.arange(len(names)), weights)], Axis(tr("Predictor"), names), Axis(tr("Weight"), covers=[0])),
        ranking([names[predictor] for predictor in heaviest], weights[heaviest], tr("The strongest weights")),
    ]


def sigma_figure(widths: Floats, accuracy: Floats, used: float | None = None) -> Figure:
    marks: list[Mark] = [
        guide([widths.min(), widths.max()], [REQUIRED] * 2, tr("0.90 asked for")),
        Line(widths, accuracy, tr("leave-one-out accuracy"), marked=True),
    ]
    if used:
        marks.append(Dots(widths[widths == used], accuracy[widths == used], tr("σ used"), ACCENT, size=13))
    return Figure(marks, Axis("σ", logarithmic=True), Axis(tr("Accuracy"), percent=True))


def sigma_sections(
    sigmas: Sequence[float], accuracies: Sequence[Accuracy | None], views: Sequence[MapView]
) -> list[Section]:
    titles = [f"σ = {number(sigma)}" for sigma in sigmas]
    overall = np.array([accuracy.overall if accuracy else np.nan for accuracy in accuracies])
    baselines = [accuracy.baseline if accuracy else None for accuracy in accuracies]
    rows = [
        [tr("Overall accuracy"), *map(percent, overall)],
        [tr("Always the largest class"), *map(percent, baselines)],
        [tr("Kappa"), *(number(accuracy.kappa if accuracy else None, 3) for accuracy in accuracies)],
    ]
    curve = sigma_figure(np.array(sigmas), overall)
    sections = [Section(tr("Accuracy against σ"), [ReportTable(["", *titles], rows), curve])]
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
