"""The report's sections on an autoassociative network."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

import numpy as np

from ...data import PALETTE, Samples, class_colours, subsample
from ...numerics import Floats, Ints, Scaling
from ...report.diagram import Tier
from ...report.figures import (
    MAIN,
    MOST_BARS,
    MOST_IN_LEGEND,
    MOST_POINTS,
    Annotations,
    Axis,
    Figure,
    Mark,
    cloud,
    figure_of_rows,
)
from ...report.page import Element, Headline, ReportTable, Section, formatted, percent
from ...report.profiles import prototype_figures
from ...report.wiring import diagram_section, output_tier
from ...runtime import Feedback, tr
from ..perceptron import hidden_tiers, layout
from .network import EncoderNetwork
from .trainer import EncoderTrainer

MOST_PLOTTED = 3  # components
MOST_BY_COLOUR = 10  # more classes are also named where they lie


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
    names, titles = samples.predictors.captions, list(map(_title, range(components.shape[1])))
    blocks: list[Element] = [tr("The correlation of each predictor with each component.")]
    if len(names) > MOST_BARS:  # too many to read in a table
        drawn, legend = correlations.T[:MOST_PLOTTED], list(zip(titles, PALETTE))
        blocks += prototype_figures(drawn, np.ones(len(drawn), int), legend, samples.values, names, tr("Correlation"))
    rows = [[name, *(formatted(r, ".2f") for r in row)] for name, row in zip(names, correlations)]
    table = ReportTable([tr("Predictor"), *titles], rows, most=MOST_BARS)
    return Section(tr("What the components stand for"), [*blocks, table])


def encoder_diagram(network: EncoderNetwork, samples: Samples) -> Section:
    tiers, layers = [*hidden_tiers(network.encoder), Tier(tr("Components"))], network.encoder.layers
    for head in network.classifier:
        tiers += [*hidden_tiers(head), output_tier(samples, len(head.layers[-1].biases))]
        layers += head.layers
    half = tr("The layers that restored the inputs from the components served only for training, and are not drawn.")
    return diagram_section(samples, tiers, [layer.weights for layer in layers], [half])


def _title(component: int) -> str:
    return tr("Component {number}", number=component + 1)


def _plots(components: Floats, samples: Samples, seed: int) -> list[Element]:
    """Each pair of the first components. A single one is drawn against the classes."""
    drawn = subsample(samples.labels, MOST_POINTS, seed)
    points, labels = components[drawn], samples.labels[drawn]
    legend = list(zip(samples.classes.titles, class_colours(samples.classes))) or [("", MAIN)]
    blocks: list[Element] = [
        Figure(_classes(points[:, [x, y]], labels, legend), Axis(_title(x)), Axis(_title(y)), height=400)
        for x, y in combinations(range(min(points.shape[1], MOST_PLOTTED)), 2)
    ]
    if not blocks:
        # Spread across their row, so that they do not hide each other.
        places = labels + np.random.default_rng(seed).uniform(-0.25, 0.25, len(labels))
        strips = [
            cloud(points[labels == label, 0], places[labels == label], colour=colour)
            for label, (_, colour) in enumerate(legend)
        ]
        blocks = [figure_of_rows(strips, Axis(_title(0)), [title for title, _ in legend], row=40)]
    elif len(legend) > MOST_BY_COLOUR:
        blocks.append(tr("A class is named at its median, where there is room. Larger classes come first."))
    if len(drawn) < len(samples):
        blocks.append(tr("{count} of the {total} samples are drawn.", count=len(drawn), total=len(samples)))
    return blocks


def _classes(points: Floats, labels: Ints, legend: list[tuple[str, str]]) -> list[Mark]:
    """`points` are (n, 2), and the `legend` has the name and the colour of each class."""
    members = [points[labels == label] for label in range(len(legend))]
    marks: list[Mark] = [
        cloud(own[:, 0], own[:, 1], title if len(legend) <= MOST_IN_LEGEND else "", colour)
        for own, (title, colour) in zip(members, legend)
    ]
    if len(legend) > MOST_BY_COLOUR:
        largest = sorted(np.unique(labels), key=lambda label: -len(members[label]))
        x, y = np.transpose([np.median(members[label], axis=0) for label in largest])
        marks.append(Annotations(x, y, [legend[label][0] for label in largest]))
    return marks
