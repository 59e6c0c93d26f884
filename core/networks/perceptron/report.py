"""The report's sections on a perceptron: its layers, its descent, and its training and control sets."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...data import Samples, Task
from ...numerics import Floats
from ...report.accuracy import LARGEST_MATRIX, class_cells, confusion, confusion_matrix, mistakes
from ...report.diagram import Tier
from ...report.figures import ACCENT, SECOND, Axis, Dots, Figure, Line, Mark
from ...report.page import NOTHING, Cell, Element, ReportTable, Section, number, percent
from ...report.regression import fit_table
from ...report.wiring import diagram_section, output_tier
from ...runtime import tr
from ...validation.accuracy import Accuracy
from ...validation.regression import Errors
from .layers import DenseLayers, flattened
from .network import PerceptronNetwork
from .schedule import Descent
from .settings import Activation, Criterion
from .trainer import PerceptronTrainer, Trial


def perceptron_sections(
    trainer: PerceptronTrainer, trial: Trial, samples: Samples, grades: Sequence[int]
) -> list[Section]:
    sections = [Section(tr("The network"), _network(trainer, trial, samples))]
    flattering = tr("These samples took part in the training, so this flatters the network.")
    for title, rows in ((tr("Training set"), ~trial.control), (tr("Control set"), trial.control)):
        if rows.any():
            sections.append(Section(title, [flattering, *_agreement(trial.network, samples[rows], grades)]))
    return sections


def perceptron_diagram(network: PerceptronNetwork, samples: Samples) -> Section:
    tiers = [*hidden_tiers(network), output_tier(samples, len(network.layers[-1].biases))]
    return diagram_section(samples, tiers, [layer.weights for layer in network.layers])


def hidden_tiers(network: PerceptronNetwork) -> list[Tier]:
    return [Tier(tr("Hidden neurons"))] * (len(network.layers) - 1)


def layout(layers: DenseLayers) -> str:
    """Such as "9 → 14 → 1"."""
    return " → ".join(map(str, [layers[0].weights.shape[1], *(len(layer.biases) for layer in layers)]))


def activations(layers: DenseLayers) -> str:
    """Of the hidden ones."""
    return ", ".join(Activation(layer.activation).title for layer in layers[:-1]) or NOTHING


def refusal_band(trainer: PerceptronTrainer, samples: Samples) -> list[str]:
    if trainer.reject == trainer.accept:
        return []
    band = tr(
        "A sample is left unclassified if its probability of '{name}' is from {reject} up to {accept}.",
        name=samples.classes.titles[1],
        reject=number(trainer.reject),
        accept=number(trainer.accept),
    )
    return [band]


def _network(trainer: PerceptronTrainer, trial: Trial, samples: Samples) -> list[Element]:
    layers = trial.network.layers
    settings = [
        [tr("Inputs and neurons"), layout(layers)],
        [tr("Hidden layers"), activations(layers)],
        [tr("Weights and thresholds"), number(len(flattened(layers)))],
        [tr("Criterion"), (trainer.criterion if samples.task is Task.CLASSIFY else Criterion.SQUARED_ERROR).title],
        [tr("Method"), trial.run.method.title],
        [tr("Weight decay"), number(trial.run.decay)],
        *([[tr("Priors"), trainer.priors.title]] if samples.classes else []),
    ]
    blocks: list[Element] = [ReportTable([tr("Setting"), tr("Value")], settings), *refusal_band(trainer, samples)]
    if trial.control.any():
        sets = tr(
            "The curves and the two sets below describe a network that learned from {training} samples and was "
            "watched on a control set of {control}. The control set steered the training, so it is not an "
            "independent test; the result at the top is.",
            training=np.count_nonzero(~trial.control),
            control=np.count_nonzero(trial.control),
        )
        blocks.append(sets)
        if trainer.final_fit:
            blocks.append(tr("The saved network was then trained on both sets."))
    return [*blocks, _descent(trial.run)]


def _descent(run: Descent) -> Figure:
    steps = np.arange(len(run.training_loss))
    marks: list[Mark] = [Line(steps, run.training_loss, tr("training set"))]
    if len(run.control_loss):
        marks += [
            Line(steps, run.control_loss, tr("control set"), SECOND),
            Dots([run.step], [run.control_loss[run.step]], tr("best step"), ACCENT, size=11),
        ]
    return Figure(marks, Axis(tr("Step"), whole=True), Axis(tr("Mean loss"), covers=[0]))


def _agreement(network: PerceptronNetwork, samples: Samples, grades: Sequence[int]) -> list[Element]:
    answer = network.predict(samples.values)
    if samples.task is Task.REGRESS and answer.values is not None:
        return [fit_table(Errors.of(samples.targets, answer.values), samples.target_names)]
    accuracy = Accuracy(samples.labels, np.asarray(answer.labels), samples.groups, len(samples.classes))
    return [mistakes(accuracy.predicted, accuracy.truth), *contingency(accuracy, class_cells(samples.classes), grades)]


def contingency(accuracy: Accuracy, classes: Sequence[Cell], grades: Sequence[int] = ()) -> list[Element]:
    """The confusion matrix with the published shares: of each true class below, and of each predicted one beside.

    The share of all is left out, as it would pass for the network's accuracy.
    """
    if len(classes) > LARGEST_MATRIX:
        return confusion(accuracy, classes)
    table = confusion_matrix(accuracy, classes)
    beside: dict[str, tuple[Floats, float | None]] = {tr("Correct"): (accuracy.users, None)}
    if grades:
        beside[tr("Wrong by two or more grades")] = accuracy.gross_errors(np.array(grades))
    rows = [list(row) for row in table.rows]
    for shares, overall in beside.values():
        cells = [*map(percent, shares), *([NOTHING] if accuracy.refused else []), percent(overall)]
        for row, cell in zip(rows, cells):
            row.append(cell)
    rows.append([tr("Correct"), *map(percent, accuracy.producers), *[""] * (1 + len(beside))])
    return [ReportTable([*table.header, *beside], rows, table.over)]
