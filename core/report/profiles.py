"""Profiles: how classes, or rules, run across the predictors."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..data import Samples, class_colours
from ..numerics import Floats, Ints, Scaling
from ..runtime import tr
from .figures import MOST_BARS, Axis, Dots, Figure, Line, Mark, Ribbon, figure_of_rows
from .page import Element

MOST_PROFILES = 30
MOST_TOGETHER = 7  # in one figure
MOST_PREDICTORS = 250
SERIES = 0.6  # the usual correlation of neighbours: over 0.8 in spectra, and near 0 in a list of taxa

Keys = Sequence[tuple[str, str]]  # the name and the colour of each profile


def is_series(values: Floats) -> bool:
    """Whether a line across the predictors can be read: they are few, or run on from each other as a spectrum does."""
    if values.shape[1] <= MOST_BARS:
        return True
    scaled = Scaling.z_score(values)(values)
    return bool(np.median(np.abs((scaled[:, 1:] * scaled[:, :-1]).mean(axis=0))) > SERIES)


def class_profiles(samples: Samples) -> list[Element]:
    if not len(samples.classes):
        return []
    present = np.count_nonzero(samples.class_sizes)
    drawn = np.sort(np.argsort(-samples.class_sizes, kind="stable")[: min(present, MOST_PROFILES)])
    titles, colours = samples.classes.titles, class_colours(samples.classes)
    legend = [(titles[label], colours[label]) for label in drawn]
    reading, *figures = (_as_lines if is_series(samples.values) else _as_rows)(samples, drawn, legend)
    omissions = [tr("Only the {count} largest classes are drawn.", count=len(drawn))] if len(drawn) < present else []
    return [reading, *omissions, *figures]


def _as_lines(samples: Samples, drawn: Ints, legend: Keys) -> list[Element]:
    """In the predictors' own units if they share a scale, as bands do; otherwise in z-scores."""
    sizes = np.abs(samples.values).mean(axis=0)
    alike = not samples.predictors.fields and sizes.max() < 50 * sizes.min()
    values = samples.values if alike else Scaling.z_score(samples.values)(samples.values)
    quartiles = np.array([np.quantile(values[samples.labels == label], [0.25, 0.5, 0.75], axis=0) for label in drawn])
    reading = tr(
        "The median of each class, and the range of its middle half. "
        "Classes whose profiles overlap are hard to tell apart."
    )
    unit = tr("Value") if alike else tr("z-score")
    return [reading, *_line_figures(quartiles, legend, samples.predictors.captions, unit)]


def _as_rows(samples: Samples, drawn: Ints, legend: Keys) -> list[Element]:
    """By means, since the median of most taxa is 0 in every class."""
    values = Scaling.z_score(samples.values)(samples.values)
    means = np.array([values[samples.labels == label].mean(axis=0) for label in drawn])
    reading = tr("The mean of each class. Classes whose dots lie far apart are told apart by that predictor.")
    return [
        reading,
        *_row_figures(means, samples.class_sizes[drawn], legend, samples.predictors.captions, tr("z-score")),
    ]


def _row_figures(profiles: Floats, sizes: Ints, legend: Keys, predictors: Sequence[str], unit: str) -> list[Element]:
    """A row of dots for each of the predictors in which the `profiles` (k, m), of so many samples each, differ most."""
    spread = sizes @ (profiles - np.average(profiles, axis=0, weights=sizes)) ** 2
    telling = np.argsort(-spread, kind="stable")[:MOST_BARS]
    telling = telling[np.argsort(profiles[:, telling].argmax(axis=0), kind="stable")]  # by who has most of it
    profiles, names = profiles[:, telling], [predictors[place] for place in telling]
    x = Axis(unit, covers=(profiles.min(), profiles.max()))
    blocks: list[Element] = [
        tr(
            "Of the {total} predictors, the {count} that differ most are drawn.",
            count=len(names),
            total=len(predictors),
        )
    ]
    for together in _dealt(len(profiles)):
        dots = [
            Dots(profiles[place], np.arange(len(names)), *legend[place], size=9, opacity=0.85) for place in together
        ]
        blocks.append(replace(figure_of_rows(dots, x, names), y=Axis(names=names)))
    return blocks


def prototype_figures(
    profiles: Floats, sizes: Ints, legend: Keys, values: Floats, predictors: Sequence[str], unit: str
) -> list[Element]:
    """The `profiles` (k, m) as lines or as rows, whichever suits the samples' `values`."""
    if is_series(values):
        return _line_figures(profiles[:, None], legend, predictors, unit)
    return _row_figures(profiles, sizes, legend, predictors, unit)


def _dealt(count: int) -> list[list[int]]:
    return [part.tolist() for part in np.array_split(np.arange(count), math.ceil(count / MOST_TOGETHER))]


def _line_figures(profiles: Floats, legend: Keys, predictors: Sequence[str], unit: str) -> list[Element]:
    """`profiles` are (k, 1, m) lines, or (k, 3, m) lines between the edges of ribbons.

    Many are dealt into several figures of one scale.
    """
    step = math.ceil(len(predictors) / MOST_PREDICTORS)
    profiles, x = profiles[:, :, ::step], Axis(tr("Predictor"), predictors[::step])
    places, y = np.arange(profiles.shape[2]), Axis(unit, covers=(profiles.min(), profiles.max()))
    blocks: list[Element] = [tr("One predictor in {count} is drawn.", count=step)] if step > 1 else []
    for together in _dealt(len(profiles)):
        ribbons: list[Mark] = []
        lines: list[Mark] = []
        for place in together:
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
