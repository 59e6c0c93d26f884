"""The report's sections on the generalized portrait, and its tables."""

from __future__ import annotations

import numpy as np

from ...data import NO_CLASS, Column, Samples, class_colours, float_columns
from ...data.row_names import RowNames
from ...numerics import Floats
from ...report.accuracy import class_cells
from ...report.figures import GREY, Axis, Bars, Figure, Line, Mark, cloud, guide, thinned
from ...report.page import MOST_ROWS, Element, Headline, ReportTable, Section, number, percent
from ...runtime import tr
from ...validation.accuracy import Accuracy
from ...validation.schemes import Validation
from . import PortraitNetwork
from .profile import Profile, Stations
from .sides import CRISIS

TRANSITIONAL = "#f2b134"


def training_accuracy(network: PortraitNetwork, samples: Samples) -> float:
    return float(np.mean(network.predict(samples.values).labels == samples.labels))


def plane_section(network: PortraitNetwork, samples: Samples, accuracy: Accuracy | None) -> Section:
    index, dropped = network.index(samples.values), network.dropped(samples)
    edges = np.histogram_bin_edges(np.clip(index, *np.quantile(index, [0.005, 0.995])), 30)
    # One edge lies on the plane, or the sides would seem to overlap there.
    edges = np.append(edges, 2 * edges[-1] - edges[-2]) - edges[0] % (edges[1] - edges[0])
    counts = [np.histogram(np.clip(index[samples.labels == label], edges[0], edges[-1]), edges)[0] for label in (0, 1)]
    middles, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    bars = [
        Bars(middles, heights, title, colour, thickness=width, upright=True, opacity=0.65)
        for heights, title, colour in zip(counts, samples.classes.titles, class_colours(samples.classes))
    ]
    wrong = np.asarray(network.predict(samples.values).labels) != samples.labels
    of_all = tr("of {count}", count=len(samples))
    gap = tr("between the two sides") if network.plane.gap > 0 else tr("the sides overlap by this much")
    headline = [
        (tr("Gap"), number(network.plane.gap, 3), gap),
        (tr("Samples dropped"), number(int(dropped.sum())), tr("the margin is soft") if network.plane.soft else of_all),
        (tr("Training samples on the wrong side"), number(int(np.sum(wrong))), of_all),
    ]
    found = accuracy.producers if accuracy else [np.nan] * 2
    rates = [
        [cell, size, int(np.sum(wrong[samples.labels == label])), percent(found[label])]
        for label, (cell, size) in enumerate(zip(class_cells(samples.classes), samples.class_sizes))
    ]
    header = [tr("Class"), tr("Samples"), tr("Training samples on the wrong side"), tr("Found when held out")]
    blocks: list[Element] = [
        Headline(headline),
        ReportTable(header, rates),
        tr(
            "The index of well-being is the distance from the plane, and is positive for '{name}'. With many "
            "predictors a plane separates its own samples whatever their labels: compare sets of predictors by the "
            "accuracy at the top.",
            name=samples.classes.titles[network.favourable],
        ),
        Figure(bars, Axis(tr("Index of well-being")), Axis(tr("Samples"), whole=True), height=220),
    ]
    return Section(tr("The plane"), blocks)


def dropped_section(network: PortraitNetwork, samples: Samples, named: RowNames) -> Section:
    dropped = samples[network.dropped(samples)]
    if not len(dropped):
        return Section(tr("Dropped samples"), [tr("None: the classes separate as they are.")])
    index, cells = network.index(dropped.values), class_cells(samples.classes)
    worst = np.argsort(np.where(dropped.labels == network.favourable, index, -index), kind="stable")
    rows = [
        [named.names[dropped.rows[sample]], cells[dropped.labels[sample]], number(index[sample], 3)] for sample in worst
    ]
    blocks: list[Element] = [
        tr(
            "These obstruct the separation, the worst first. Check their labels and values. "
            "A polygon appears once for each dropped pixel."
        ),
        ReportTable([named.title, tr("Class"), tr("Index of well-being")], rows, prose=(1,), most=MOST_ROWS),
    ]
    return Section(tr("Dropped samples"), blocks)


def profile_section(network: PortraitNetwork, samples: Samples, stations: Stations, field: str) -> Section:
    index = network.index(samples.values)
    profile = Profile.of(stations, index)
    along = np.linspace(profile.positions[0], profile.positions[-1], 100)
    placed = np.flatnonzero(~np.isnan(stations.positions))
    some, omissions = thinned(len(placed))
    shown, labelled = placed[some], samples.labels[placed[some]] != NO_CLASS
    kinds = (shown[labelled], tr("samples"), GREY), (shown[~labelled], tr("rows without a class"), TRANSITIONAL)
    marks: tuple[Mark, ...] = (
        *(cloud(stations.positions[rows], index[rows], title, colour) for rows, title, colour in kinds if len(rows)),
        guide(along[[0, -1]], [0, 0]),
        Line(profile.positions, profile.index, tr("mean of the station"), marked=True),
        Line(along, profile.trend(along), tr("trend"), CRISIS),
    )
    blocks: list[Element] = [
        tr("Above 0 a station is on the favourable side. The trend is a cubic curve through the stations' means."),
        *omissions,
        Figure(marks, Axis(field, stations.names or None), Axis(tr("Index of well-being"))),
    ]
    return Section(tr("Profile along the stations"), blocks)


def grades_section(
    network: PortraitNetwork, samples: Samples, grades: Floats, validation: Validation | None
) -> Section:
    """`grades` are those of the source's rows, and NaN where unknown."""
    scale, index = network.scales[0], network.index(samples.values)
    errors = {tr("Training"): scale(index) - grades[samples.rows]}
    if validation and validation.held_out.values is not None:
        errors[tr("Control")] = validation.held_out.values[:, 1] - grades[validation.samples.rows[validation.rows]]
    known = {name: np.abs(error[~np.isnan(error)]) for name, error in errors.items() if not np.isnan(error).all()}
    rows = [[name, *(hit.sum() for hit in (miss == 0, miss == 1, miss > 1))] for name, miss in known.items()]
    along = np.linspace(index.min(), index.max(), 400)
    graded = np.flatnonzero(~np.isnan(grades[samples.rows]))
    some, omissions = thinned(len(graded))
    marks = (
        cloud(index[graded[some]], grades[samples.rows[graded[some]]], tr("known grades")),
        Line(along, scale(along), tr("calibrated grade"), CRISIS),
    )
    blocks: list[Element] = [
        tr(
            "Grade = {intercept:.4g} {slope:+.4g} × index, rounded and kept within {lowest:g} to {highest:g}.",
            **vars(scale),
        ),
        ReportTable([tr("Set"), tr("Correct"), tr("Wrong by one grade"), tr("Wrong by two or more")], rows),
        *omissions,
        Figure(marks, Axis(tr("Index of well-being")), Axis(tr("Grade"), whole=True)),
    ]
    return Section(tr("Calibration to the grades"), blocks)


def index_columns(network: PortraitNetwork, samples: Samples) -> list[Column]:
    answers = np.asarray(network.predict(samples.values).values)
    return [*float_columns(network.value_names, answers), Column("dropped", int, network.dropped(samples))]


def profile_columns(network: PortraitNetwork, samples: Samples, stations: Stations) -> list[Column]:
    profile = Profile.of(stations, network.index(samples.values))
    names = [stations.names[int(place)] for place in profile.positions if stations.names]
    return [
        Column("station", str, names) if names else Column("station", float, profile.positions),
        Column("samples", int, profile.counts),
        Column("wellbeing", float, profile.index),
        Column("trend", float, profile.trend(profile.positions)),
    ]
