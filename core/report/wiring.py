"""The section that draws a network, from its samples' predictors to their classes or targets."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data import Samples, Task, class_colours
from ..numerics import Floats
from ..runtime import tr
from .diagram import MOST_NODES, Diagram, Tier
from .page import Section


def output_tier(samples: Samples, count: int) -> Tier:
    """Of `count` outputs. Two classes may share one, which stands for the second."""
    if samples.task is Task.REGRESS:
        return Tier(tr("Output layer"), samples.target_names)
    return Tier(tr("Output layer"), samples.classes.titles[-count:], class_colours(samples.classes)[-count:])


def diagram_section(
    samples: Samples, tiers: Sequence[Tier], weights: Sequence[Floats], remarks: Sequence[str] = ()
) -> Section:
    """The `tiers` follow the inputs, and each has its `weights` (nodes, those of the tier before)."""
    *inner, last = weights
    if samples.task is Task.REGRESS:  # each target has units of its own
        last = last / np.maximum(np.abs(last).max(axis=1, keepdims=True), 1e-300)
    diagram = Diagram([Tier(tr("Input layer"), samples.predictors.captions), *tiers], [*inner, last])
    reading = [
        tr(
            "Signals run from left to right. The thicker a link, the larger its weight beside the others of its layer. "
            "Where links are many, the weak ones are left out."
        ),
        *remarks,
    ]
    if len(samples.classes) == 2 and len(last) == 1:
        second, first = samples.classes.titles[::-1]
        reading.append(tr("The one output is high for '{second}' and low for '{first}'.", second=second, first=first))
    if max(diagram.sizes) > MOST_NODES:
        reading.append(tr("Of a larger layer, the {count} nodes with the strongest links are drawn.", count=MOST_NODES))
    return Section(tr("Diagram of the network"), [" ".join(reading), diagram])
