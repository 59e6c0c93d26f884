"""The report's section on the PNN's kernel."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..feedback import Feedback
from ..i18n import tr
from ..models.pnn import PNNNetwork, PNNTrainer
from ..samples import Samples
from . import figures
from .accuracy import REQUIRED
from .page import Block, Figure, Section, Table, number


def kernel_sections(trainer: PNNTrainer, network: PNNNetwork, samples: Samples, feedback: Feedback) -> list[Section]:
    settings = [
        [tr("σ, in scaled units"), number(network.sigma)],
        [tr("Rule for σ"), trainer.sigma_rule.title if trainer.sigma is None else tr("given")],
        [tr("Scaling"), trainer.scaling.title],
        [tr("Priors"), trainer.priors.title],
    ]
    blocks: list[Block] = [Table([tr("Setting"), tr("Value")], settings)]
    curve = trainer.curve(samples, network, feedback)
    if curve:
        blocks += [
            tr("A small σ follows every sample, and a large one sees only the middle of each class."),
            sigma_figure(curve.widths, curve.accuracy, network.sigma),
        ]
    shape: list[Block] = []
    if (network.shape != 1).any():
        blocks.append(
            tr(
                "This curve uses the kernel shape that was learned from all samples, so it may flatter. "
                "For the accuracy at the top, the shape was learned again without the samples being checked."
            )
        )
        weights = np.abs(network.shape) if network.shape.ndim == 1 else np.linalg.norm(network.shape, axis=1)
        weights = weights * network.scaling(samples.values).std(axis=0)
        shape = [
            tr(
                "How much a typical difference in each feature counts in the "
                "distance between two samples. The mean is 1."
            ),
            figures.figure(
                [figures.bars(np.arange(len(weights)), weights / weights.mean())],
                tr("Feature"),
                tr("Weight"),
                figures.named_axis(samples.features.names),
                height=300,
            ),
        ]
    return [Section(tr("Accuracy against σ"), blocks), Section(tr("The learned kernel shape"), shape)]


def sigma_figure(widths: Floats, accuracy: Floats, used: float | None = None) -> Figure:
    traces = [
        figures.guide([widths.min(), widths.max()], [REQUIRED] * 2, tr("0.90 asked for")),
        figures.trace(widths, accuracy, tr("leave-one-out accuracy")),
    ]
    if used:
        traces.append(
            figures.trace(
                [used], accuracy[widths == used], tr("σ used"), mode="markers", marker={"color": "#d62f3a", "size": 13}
            )
        )
    return figures.figure(
        traces, "σ", tr("Accuracy"), {"type": "log", "dtick": "D2", "tickformat": ".1~g"}, {"tickformat": ".0%"}
    )
