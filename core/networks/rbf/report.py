"""The report's sections on an RBF network, and the table of its units."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...data import Classes, Column, Samples, Task, float_columns
from ...data.row_names import RowNames
from ...model.settings import ScalingRule
from ...numerics import Floats, Scaling
from ...report.accuracy import class_cells, mistakes
from ...report.diagram import Tier
from ...report.figures import ACCENT, Axis, Figure, Line, cloud
from ...report.page import MOST_ROWS, Element, ReportTable, Section, number, percent
from ...report.profiles import class_profiles
from ...report.regression import MOST_PLOTS, drawn_part, fit_table
from ...report.wiring import diagram_section, output_tier
from ...runtime import Feedback, tr
from ...validation.regression import Errors
from ...validation.schemes import Validation
from . import RBFNetwork, RBFTrainer

MOST_UNITS_SHOWN = 20
MOST_COLUMNS = 12
DIGITS = 6


def network_sections(
    trainer: RBFTrainer,
    network: RBFNetwork,
    classes: Classes,
    samples: Samples,
    validation: Validation | None,
    named: RowNames,
) -> list[Section]:
    """`classes` are the model's: the samples' own, or its clusters."""
    clusters = samples.task is Task.CLUSTER
    return [
        _fit(network, classes, samples),
        Section(tr("Extrapolation"), _extrapolation(validation)),
        _diagram(network, replace(samples, classes=classes)),
        Section(tr("The network"), [_settings(trainer, network, clusters)]),
        Section(tr("Units"), _units(network, samples, () if clusters else network.targets or classes.titles)),
        Section(tr("Design matrix"), [] if clusters else _design(network, samples, named)),
    ]


def _fit(network: RBFNetwork, classes: Classes, samples: Samples) -> Section:
    title = tr("Fit to the training samples")
    flattering = tr("The network learned from these samples, so this flatters it.")
    if samples.task is Task.REGRESS:
        errors = Errors(samples.targets, network.approximate(samples.values))
        return Section(title, [flattering, fit_table(errors, network.targets), *_curves(network, samples, errors)])
    labels = np.asarray(network.predict_pixels(samples.values, False, Feedback()).labels)
    if samples.task is Task.CLUSTER:
        return Section(tr("Clusters"), _clusters(replace(samples, labels=labels, classes=classes)))
    return Section(title, [f"{mistakes(labels, samples.labels)} {flattering}"])


def _clusters(samples: Samples) -> list[Element]:
    sizes = samples.class_sizes
    rows = [[cell, size, percent(size / len(samples))] for cell, size in zip(class_cells(samples.classes), sizes)]
    return [
        tr("A sample belongs to the cluster of the unit that it activates most."),
        ReportTable([tr("Cluster"), tr("Samples"), tr("Share")], rows),
        *class_profiles(samples),
    ]


def _curves(network: RBFNetwork, samples: Samples, errors: Errors) -> list[Element]:
    """The fitted curve against the data, which can be drawn for one predictor."""
    if len(samples.predictors) > 1:
        return []
    grid = np.linspace(network.low, network.high, 300)
    curves, (some, omissions) = network.approximate(grid), drawn_part(errors)
    plots: list[Element] = [*omissions]
    for place, name in enumerate(network.targets[:MOST_PLOTS]):
        points = cloud(samples.values[some, 0], errors.observed[some, place], tr("samples"))
        curve = Line(grid[:, 0], curves[:, place], tr("fitted curve"), ACCENT)
        plots.append(Figure([points, curve], Axis(samples.predictors.captions[0]), Axis(name)))
    return plots


def _extrapolation(validation: Validation | None) -> list[Element]:
    blocks: list[Element] = [
        tr(
            "The units fade away from their centres, so the network cannot follow a trend beyond its samples. The "
            "column or band 'extrapolated' is 1 where any predictor lies outside the range of the samples, or where an "
            "answer was brought back into the range of its target."
        )
    ]
    if validation and validation.held_out.values is not None:
        share = percent(float(validation.held_out.values[:, -1].mean()))
        blocks.append(tr("Of the held-out samples, {share} were flagged so.", share=share))
    return blocks


def _diagram(network: RBFNetwork, samples: Samples) -> Section:
    """The weights of the first layer are the centres."""
    tiers = [Tier(tr("Radial units")), output_tier(samples, network.weights.shape[1])]
    weights = [Scaling.z_score(samples.values)(network.centres), network.weights.T]
    centres = tr("The weights of a radial unit's inputs are its centre: above or below the mean of each predictor.")
    return diagram_section(samples, tiers, weights, [centres])


def _settings(trainer: RBFTrainer, network: RBFNetwork, clusters: bool) -> ReportTable:
    rows = [
        [tr("Units"), str(len(network.radii))],
        [tr("Centres"), trainer.centre_rule.title if trainer.centres is None else tr("given")],
        [tr("Scaling"), (ScalingRule.Z_SCORE if trainer.standardise else ScalingRule.NONE).title],
    ]
    if not (clusters and trainer.searches):
        rows.append([tr("Radii"), trainer.radius_rule.title if trainer.radii is None else tr("given")])
    if not clusters:
        rows.append([tr("Ridge"), number(network.ridge)])
    for name, bias in zip(network.targets, network.bias):
        if bias:
            rows.append([tr("Bias of {name}", name=f"ln {name}" if network.logarithm else name), number(bias, DIGITS)])
    return ReportTable([tr("Setting"), tr("Value")], rows)


def _units(network: RBFNetwork, samples: Samples, outputs: tuple[str, ...]) -> list[Element]:
    names = samples.predictors.captions
    weight_titles = [tr("Weight for {name}", name=name) for name in outputs[:MOST_COLUMNS]]
    header = [tr("Unit"), tr("Radius"), "α", *weight_titles, *names[:MOST_COLUMNS]]
    weights = network.weights[:, : min(len(outputs), MOST_COLUMNS)]
    # Scaling and back leaves 1e-18 where a taxon is absent.
    centres = network.centres * (np.abs(network.centres) > 1e-12 * (network.high - network.low))
    cells = np.column_stack([network.radii, network.alpha, weights, centres[:, :MOST_COLUMNS]])
    reading = tr("Radii are in scaled units. The last columns give each centre, in the predictors' units.")
    blocks: list[Element] = [reading]
    if max(len(names), len(outputs)) > MOST_COLUMNS:
        blocks.append(tr("The table is cut short. The output OUTPUT_UNITS has all of it."))
    return [*blocks, ReportTable(header, _rows(range(1, len(cells) + 1), cells, DIGITS), most=MOST_UNITS_SHOWN)]


def _design(network: RBFNetwork, samples: Samples, named: RowNames) -> list[Element]:
    first = samples.in_given_order()[:MOST_ROWS]
    design = network.design(samples.values[first])[:, :MOST_COLUMNS]
    blocks: list[Element] = [tr("How active each unit is for each sample, from 0 to 1.")]
    if design.shape != (len(samples), len(network.radii)):
        design = design[:MOST_COLUMNS]
        blocks.append(tr("Only the first samples and units are shown."))
    header = [named.title, *map(str, range(1, design.shape[1] + 1))]
    rows = _rows((named.names[row] for row in samples.rows[first]), design.round(4), 4)
    return [*blocks, ReportTable(header, rows, over=tr("Unit"))]


def _rows(names: Iterable[object], cells: Floats, digits: int) -> list[list[object]]:
    return [[name, *(number(cell, digits) for cell in row)] for name, row in zip(names, cells)]


def unit_columns(network: RBFNetwork, samples: Samples) -> list[Column]:
    return [
        Column("unit", int, range(1, len(network.radii) + 1)),
        Column("radius", float, network.radii),
        Column("alpha", float, network.alpha),
        *float_columns(network.targets or samples.classes.names, network.weights, "weight_"),
        *float_columns(samples.predictors.names, network.centres, "centre_"),
    ]
