"""The report's sections on an autoassociative network."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

import numpy as np

from ..arrays import Floats
from ..colours import class_colours
from ..feedback import Feedback
from ..holdout import subsample
from ..i18n import tr
from ..models.encoder import EncoderNetwork, EncoderTrainer
from ..samples import Samples
from ..scaling import Scaling
from . import figures
from .page import Block, Headline, Section, Table, percent
from .perceptron import layout
from .regression import MOST_POINTS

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
    blocks: list[Block] = [Headline(numbers)]
    if network.classifier:
        blocks.append(
            tr(
                "The accuracy is that of a perceptron that sees only the components. They are chosen to keep the "
                "variation of the features, not to separate the classes, so a direct classifier often does better."
            )
        )
    return Section(tr("Components"), [*blocks, *_plots(components, samples, trainer.seed)])


def meaning_section(network: EncoderNetwork, samples: Samples) -> Section:
    components = np.asarray(network.encoder.predict(samples.values).values)
    features, codes = (Scaling.z_score(values)(values) for values in (samples.values, components))
    correlations = features.T @ codes / (len(samples) - 1)
    return Section(
        tr("What the components stand for"),
        [
            tr("The correlation of each feature with each component."),
            Table(
                [tr("Feature"), *map(_title, range(components.shape[1]))],
                [[name, *(f"{r:.2f}" for r in own)] for name, own in zip(samples.features.names, correlations)],
            ),
        ],
    )


def _title(component: int) -> str:
    return tr("Component {number}", number=component + 1)


def _plots(components: Floats, samples: Samples, seed: int) -> list[Block]:
    """Each pair of the first components. A single one is drawn against the classes."""
    drawn = subsample(samples.labels, MOST_POINTS, seed)
    points, labels = components[drawn], samples.labels[drawn]
    legend = list(zip(samples.classes.titles, class_colours(samples.classes))) or [("", figures.MAIN)]

    def traces(x: Floats, y: Floats) -> list[figures.Trace]:
        return [
            figures.trace(x[labels == label], y[labels == label], title, colour, "markers", opacity=0.7)
            for label, (title, colour) in enumerate(legend)
        ]

    blocks: list[Block] = [
        figures.figure(traces(points[:, x], points[:, y]), _title(x), _title(y), height=440)
        for x, y in combinations(range(min(points.shape[1], MOST_PLOTTED)), 2)
    ]
    if not blocks:
        classes = figures.named_axis([title for title, _ in legend])
        blocks = [figures.figure(traces(points[:, 0], labels.astype(np.float64)), _title(0), "", y=classes)]
    if len(drawn) < len(samples):
        blocks.append(tr("{count} of the {total} samples are drawn.", count=len(drawn), total=len(samples)))
    return blocks
