"""Profiles: how classes, or rules, run across the predictors."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..data import Samples, class_colours
from ..numerics import Floats, Scaling
from ..runtime import tr
from .figures import Axis, Figure, Line, Mark, Ribbon
from .page import Element

MOST_PROFILES = 30
MOST_TOGETHER = 7  # in one figure
MOST_PREDICTORS = 250


def class_profiles(samples: Samples) -> list[Element]:
    """In the predictors' own units if they share a scale, as bands do; otherwise in z-scores."""
    if not len(samples.classes):
        return []
    sizes = np.abs(samples.values).mean(axis=0)
    alike = not samples.predictors.fields and sizes.max() < 50 * sizes.min()
    values = samples.values if alike else Scaling.z_score(samples.values)(samples.values)
    present = np.count_nonzero(samples.class_sizes)
    drawn = np.sort(np.argsort(-samples.class_sizes, kind="stable")[: min(present, MOST_PROFILES)])
    quartiles = np.array([np.quantile(values[samples.labels == label], [0.25, 0.5, 0.75], axis=0) for label in drawn])
    blocks: list[Element] = [
        tr(
            "The median of each class, and the range of its middle half. "
            "Classes whose profiles overlap are hard to tell apart."
        )
    ]
    if len(drawn) < present:
        blocks.append(tr("Only the {count} largest classes are drawn.", count=len(drawn)))
    legend = list(zip(samples.classes.titles, class_colours(samples.classes)))
    unit = tr("Value") if alike else tr("z-score")
    return blocks + profile_figures(quartiles, [legend[label] for label in drawn], samples.predictors.names, unit)


def profile_figures(
    profiles: Floats, legend: Sequence[tuple[str, str]], predictors: Sequence[str], unit: str
) -> list[Element]:
    """`profiles` are (k, 1, m) lines, or (k, 3, m) lines between the edges of ribbons. Each has a (name, colour).

    Many are dealt into several figures of one scale.
    """
    step = math.ceil(len(predictors) / MOST_PREDICTORS)
    profiles, x = profiles[:, :, ::step], Axis(tr("Predictor"), predictors[::step])
    places, y = np.arange(profiles.shape[2]), Axis(unit, covers=(profiles.min(), profiles.max()))
    blocks: list[Element] = [tr("One predictor in {count} is drawn.", count=step)] if step > 1 else []
    for together in np.array_split(np.arange(len(profiles)), math.ceil(len(profiles) / MOST_TOGETHER)):
        ribbons: list[Mark] = []
        lines: list[Mark] = []
        for place in together.tolist():
            profile, (name, colour) = profiles[place], legend[place]
            lines.append(Line(places, profile[len(profile) // 2], name, colour, marked=True))
            if len(profile) > 1:
                ribbons.append(_ribbon(profile[0], profile[-1], colour))
        blocks.append(Figure([*ribbons, *lines], x, y))
    return blocks


def _ribbon(low: Floats, high: Floats, colour: str) -> Ribbon:
    if len(low) == 1:  # it would have no width
        return Ribbon([-0.1, 0.1], low.repeat(2), high.repeat(2), colour)
    return Ribbon(np.arange(len(low)), low, high, colour)
