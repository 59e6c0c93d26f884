"""The report's sections on an autoassociative network."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

import numpy as np

from ...data import Samples, class_colours, subsample
from ...numerics import Floats, Scaling
from ...report import figures
from ...report.page import Element, Headline, ReportTable, Section, percent
from ...report.regression import MOST_POINTS
from ...runtime import Feedback, tr
from ..perceptron import layout
from .network import EncoderNetwork
from .trainer import EncoderTrainer

MOST_PLOTTED = 3  # components


def component_section(
    trainer: EncoderTrainer, network: EncoderNetwork, samples: Samples, feedback: Feedback
) -> Section:
    components = np.asarray(network.encoder.predict(samples.values).values)
    numbers = [
        (tr("Encoder"), layout(network.encoder.layers), tr("inputs and neurons")),
        (tr("Variation kept"), percent(trainer.variation_kept(samples, feedback)), tr("of held-out samples")),
    ]
    if trainer.hidden != 0:
        linear = replace(trainer, hidden=0).variation_kept(samples, feedback)
        numbers.append((tr("Kept by ordinary PCA"), percent(linear), tr("with as many components")))
    blocks: list[Element] = [Headline(numbers)]
    if network.classifier:
        caveat = tr(
            "The accuracy is that of a perceptron that sees only the components. They are chosen to keep the "
            "variation of the predictors, not to separate the classes, so a direct classifier often does better."
        )
        blocks.append(caveat)
    return Section(tr("Components"), [*blocks, *_plots(components, samples, trainer.seed)])


def meaning_section(network: EncoderNetwork, samples: Samples) -> Section:
    components = np.asarray(network.encoder.predict(samples.values).values)
    predictors, codes = (Scaling.z_score(values)(values) for values in (samples.values, components))
    correlations = predictors.T @ codes / (len(samples) - 1)
    rows = [[name, *(f"{r:.2f}" for r in row)] for name, row in zip(samples.predictors.names, correlations)]
    table = ReportTable([tr("Predictor"), *map(_title, range(components.shape[1]))], rows)
    reading = tr("The correlation of each predictor with each component.")
    return Section(tr("What the components stand for"), [reading, table])


def _title(component: int) -> str:
    return tr("Component {number}", number=component + 1)


def _plots(components: Floats, samples: Samples, seed: int) -> list[Element]:
    """Each pair of the first components. A single one is drawn against the classes."""
    drawn = subsample(samples.labels, MOST_POINTS, seed)
    points, labels = components[drawn], samples.labels[drawn]
    legend = list(zip(samples.classes.titles, class_colours(samples.classes))) or [("", figures.MAIN)]

    def traces(x: Floats, y: Floats) -> list[figures.Trace]:
        return [
            figures.trace(x[labels == label], y[labels == label], title, colour, "markers", opacity=0.7)
            for label, (title, colour) in enumerate(legend)
        ]

    blocks: list[Element] = [
        figures.figure(traces(points[:, x], points[:, y]), _title(x), _title(y), height=440)
        for x, y in combinations(range(min(points.shape[1], MOST_PLOTTED)), 2)
    ]
    if not blocks:
        classes = figures.named_axis([title for title, _ in legend])
        blocks = [figures.figure(traces(points[:, 0], labels.astype(np.float64)), _title(0), "", y=classes)]
    if len(drawn) < len(samples):
        blocks.append(tr("{count} of the {total} samples are drawn.", count=len(drawn), total=len(samples)))
    return blocks
