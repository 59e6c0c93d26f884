"""The weights of a portrait as a scale of indicators: the report's section, and the table."""

from __future__ import annotations

import numpy as np

from ...data import Column, Samples
from ...numerics import Ints
from ...report.figures import Axis, Bars, figure_of_rows
from ...report.page import Element, Numeral, ReportTable, Section, formatted, number
from ...runtime import tr
from . import PortraitNetwork
from .settings import Encoding
from .sides import CRISIS, FAVOURABLE

MOST_BARS = 30
MOST_WEIGHTS = 200  # a scale is read whole, and the book's has 166 species


def _scale(network: PortraitNetwork, samples: Samples) -> Ints:
    """The coordinates, from the best sign of well-being to the worst. Equal ones go by their names."""
    names = np.array(samples.predictors.names)[network.coordinates.predictors]
    order: Ints = np.lexsort((names, -network.plane.portrait.round(12)))
    return order


def weights_section(network: PortraitNetwork, samples: Samples, stepwise: bool) -> Section:
    coordinates, weights, scale = network.coordinates, network.plane.portrait, _scale(network, samples)
    kinds = list(map(Encoding, coordinates.kinds))
    names = [samples.predictors.captions[predictor] for predictor in coordinates.predictors]
    spans = [_span(kind, *bounds) for kind, bounds in zip(kinds, coordinates.bounds())]
    scale = scale[np.isin(coordinates.predictors[scale], coordinates.predictors[weights != 0])]
    ranks = np.argsort(np.argsort(-np.abs(weights[scale]), kind="stable"))
    strongest = scale[ranks < MOST_BARS]
    titles = [f"{names[at]}: {spans[at]}" if kinds[at] is Encoding.INTERVALS else names[at] for at in strongest]
    sides = (weights[strongest] > 0, FAVOURABLE), (weights[strongest] <= 0, CRISIS)
    bars = [Bars(np.flatnonzero(side), weights[strongest][side], colour=colour) for side, colour in sides]
    # A table that is cut short must keep both ends of the scale.
    listed = np.append(scale[ranks < MOST_WEIGHTS], scale[ranks >= MOST_WEIGHTS])
    rows = [[names[at], spans[at], formatted(weights[at], "+.4f")] for at in listed]
    meanings = {
        Encoding.CONTINUOUS: tr("A continuous predictor adds its weight times its place in its range, from 0 to 1."),
        Encoding.INTERVALS: tr("A predictor in intervals adds the weight of the one that holds its value."),
        Encoding.PRESENCE: tr("A predictor taken as present or absent adds its weight where it is present."),
    }
    blocks: list[Element] = [
        tr(
            "The index starts at {start}. {meaning} A positive weight indicates well-being, a negative one crisis.",
            start=number(-network.plane.threshold),
            meaning=" ".join(meanings[kind] for kind in Encoding if kind in kinds),
        ),
        figure_of_rows(bars, Axis(tr("The strongest weights")), titles),
        ReportTable([tr("Predictor"), tr("Values"), tr("Weight")], rows, most=MOST_WEIGHTS),
    ]
    if stepwise:
        selected = tr(
            "Stepwise selection kept {count} of {total} predictors. Validation repeated it in every fold.",
            count=len(np.unique(coordinates.predictors[scale])),
            total=len(samples.predictors),
        )
        blocks.insert(0, selected)
    return Section(tr("Indicator weights"), blocks)


def _span(encoding: Encoding, low: float, high: float) -> str:
    if encoding is Encoding.PRESENCE:
        return tr("present")
    text = (
        f"≤ {number(high)}"
        if np.isnan(low)
        else f"> {number(low)}"
        if np.isnan(high)
        else f"{number(low)} … {number(high)}"
    )
    return Numeral(text, low, high)


def weight_columns(network: PortraitNetwork, samples: Samples) -> list[Column]:
    coordinates, scale, names = network.coordinates, _scale(network, samples), samples.predictors.names
    low, high = coordinates.bounds()[scale].T
    return [
        Column("feature", str, [*(names[predictor] for predictor in coordinates.predictors[scale]), "(intercept)"]),
        Column("low", float, [*low, None]),
        Column("high", float, [*high, None]),
        Column("weight", float, [*network.plane.portrait[scale], -network.plane.threshold]),
        Column("encoding", str, [*(Encoding(kind).name.lower() for kind in coordinates.kinds[scale]), None]),
    ]
