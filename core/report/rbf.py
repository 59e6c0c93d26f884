"""The report's sections on an RBF network."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..classes import Classes
from ..feedback import Feedback
from ..i18n import tr
from ..models.rbf import RBFNetwork, RBFTrainer
from ..samples import Samples
from ..settings import ScalingRule
from ..validation.regression import Errors
from ..validation.schemes import Check
from . import figures
from .accuracy import class_cells
from .page import Block, Section, Table, number, percent
from .regression import MOST_PLOTS, MOST_POINTS, error_figures
from .training import profiles

MOST_ROWS = 60
MOST_COLUMNS = 12
DIGITS = 6


def network_sections(
    trainer: RBFTrainer, network: RBFNetwork, classes: Classes, samples: Samples, check: Check | None
) -> list[Section]:
    """`classes` are the model's: the samples' own, or its clusters."""
    clusters = not network.targets and not len(samples.classes)
    return [
        _fit(network, classes, samples),
        Section(tr("Extrapolation"), _extrapolation(check)),
        Section(tr("The network"), [_settings(trainer, network, clusters)]),
        Section(tr("Units"), _units(network, samples, () if clusters else network.targets or classes.titles)),
        Section(tr("Design matrix"), [] if clusters else _design(network, samples)),
    ]


def _fit(network: RBFNetwork, classes: Classes, samples: Samples) -> Section:
    title = tr("Fit to the training samples")
    flattering = tr("The network learned from these samples, so this flatters it.")
    if samples.targets is not None and network.targets:
        errors = Errors(samples.targets, network.approximate(samples.values))
        return Section(title, [flattering, error_figures(errors, network.targets), *_curves(network, samples, errors)])
    labels = np.asarray(network.predict_pixels(samples.values, False, Feedback()).labels)
    if not len(samples.classes):
        return Section(tr("Clusters"), _clusters(replace(samples, labels=labels, classes=classes)))
    share = percent(float(np.mean(labels == samples.labels)))
    return Section(title, [tr("Classified correctly: {share}.", share=share) + " " + flattering])


def _clusters(samples: Samples) -> list[Block]:
    sizes = samples.class_sizes
    rows = [[cell, size, percent(size / len(samples))] for cell, size in zip(class_cells(samples.classes), sizes)]
    return [
        tr("A sample belongs to the cluster of the unit that it activates most."),
        Table([tr("Cluster"), tr("Samples"), tr("Share")], rows),
        *profiles(samples),
    ]


def _curves(network: RBFNetwork, samples: Samples, errors: Errors) -> list[Block]:
    """The fitted curve against the data, which can be drawn for one feature."""
    if len(samples.features) > 1:
        return []
    grid = np.linspace(network.low, network.high, 300)
    curves, some = network.approximate(grid), slice(None, None, len(samples) // MOST_POINTS + 1)
    return [
        figures.figure(
            [
                figures.trace(samples.values[some, 0], errors.observed[some, place], tr("samples"), mode="markers"),
                figures.trace(grid[:, 0], curves[:, place], tr("fitted curve"), "#d62f3a", "lines"),
            ],
            samples.features.names[0],
            name,
        )
        for place, name in enumerate(network.targets[:MOST_PLOTS])
    ]


def _extrapolation(check: Check | None) -> list[Block]:
    blocks: list[Block] = [
        tr(
            "The units fade away from their centres, so the network cannot follow a trend beyond its samples. "
            "The column or band 'extrapolated' is 1 where any feature lies outside the range of the samples, "
            "or where an answer was brought back into the range of its target."
        )
    ]
    if check and check.held_out.values is not None:
        share = percent(float(check.held_out.values[:, -1].mean()))
        blocks.append(tr("Of the held-out samples, {share} were flagged so.", share=share))
    return blocks


def _settings(trainer: RBFTrainer, network: RBFNetwork, clusters: bool) -> Table:
    rows = [
        [tr("Units"), str(len(network.radii))],
        [tr("Centres"), trainer.centre_rule.title if trainer.centres is None else tr("given")],
        [tr("Scaling"), (ScalingRule.Z_SCORE if trainer.standardise else ScalingRule.NONE).title],
    ]
    if not (clusters and trainer.searches):
        rows.append([tr("Radii"), trainer.radius_rule.title if trainer.radii is None else tr("given")])
    if not clusters:
        rows.append([tr("Ridge"), number(network.ridge)])
    rows += [
        [tr("Bias of {name}", name=name), number(bias, DIGITS)]
        for name, bias in zip(network.targets, network.bias)
        if bias
    ]
    return Table([tr("Setting"), tr("Value")], rows)


def _units(network: RBFNetwork, samples: Samples, outputs: tuple[str, ...]) -> list[Block]:
    names = samples.features.names
    header = [
        tr("Unit"),
        tr("Radius"),
        "α",
        *(tr("Weight for {name}", name=name) for name in outputs[:MOST_COLUMNS]),
        *names[:MOST_COLUMNS],
    ]
    weights = network.weights[:, : min(len(outputs), MOST_COLUMNS)]
    cells = np.column_stack([network.radii, network.alpha, weights, network.centres[:, :MOST_COLUMNS]])
    blocks: list[Block] = [tr("Radii are in scaled units. The last columns give each centre, in the features' units.")]
    if len(cells) > MOST_ROWS or max(len(names), len(outputs)) > MOST_COLUMNS:
        blocks.append(tr("The table is cut short. The output OUTPUT_UNITS has all of it."))
    return [*blocks, Table(header, _numbered(cells[:MOST_ROWS], DIGITS))]


def _design(network: RBFNetwork, samples: Samples) -> list[Block]:
    design = network.design(samples.values[:MOST_ROWS])[:, :MOST_COLUMNS]
    blocks: list[Block] = [tr("How active each unit is for each sample, from 0 to 1.")]
    if design.shape != (len(samples), len(network.radii)):
        design = design[:MOST_COLUMNS]
        blocks.append(tr("Only the first samples and units are shown."))
    header = [tr("Sample"), *map(str, range(1, design.shape[1] + 1))]
    return [*blocks, Table(header, _numbered(design.round(4), 4), over=tr("Unit"))]


def _numbered(cells: Floats, digits: int) -> list[list[object]]:
    return [[place, *(number(cell, digits) for cell in row)] for place, row in enumerate(cells, 1)]
