"""Every layer's values for one query, as in Table 1 of Korosov and Marfitsyna."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy.special import logsumexp

from ...model import Model, winners
from ...model.answers import Queries
from ...numerics import Floats, Ints
from ...report.accuracy import class_cells
from ...report.methods import cite
from ...report.page import Cell, Element, Numeral, ReportTable, Section, Verdict, number, percent
from ...runtime import Feedback, InputError, listing, tr
from .methods import WORKS, extension_methods
from .network import PNNNetwork

NEAREST, MOST_PREDICTORS = 15, 12  # the rows and the columns of the tables of samples


@dataclass(frozen=True)
class Explanation:
    network: PNNNetwork  # as it is at the query's place: with the priors that the surroundings give there
    asked: Queries
    alone: Floats | None  # (K,) the probabilities without the surroundings, if these had a say
    distances: Floats  # (n,) to each exemplar, in units of σ
    log_sums: Floats  # (K,) of each class's kernels; logarithms, since a remote query's are too small for a float
    distance_sums: Floats  # (K,) of plain distances in the predictors' own units
    sizes: Floats  # (K,)
    by_samples: Floats  # (K,) the probabilities that these sums give
    probabilities: Floats  # (K,) the network's: the same, unless it is condensed or the query has gaps

    @classmethod
    def of(cls, network: PNNNetwork, asked: Queries) -> Explanation:
        """Of the one query."""
        query, alone = asked.values[0], None
        if not asked.valid[0]:
            raise InputError("There is nothing to explain: the place is outside the raster, or too much is missing.")
        if asked.priors is not None:
            alone = np.asarray(network.predict(asked.values).doubting(asked.lost).probabilities)[0]
            network = replace(network.in_context, priors=asked.priors[0])
        neurons, point = network.neurons, network.in_sigmas(query[None])
        distances = np.linalg.norm(neurons.exemplars - point, axis=1)
        log_sums = np.array([logsumexp(-(distances[members > 0] ** 2) / 2) for members in neurons.incidence.T])
        distance_sums = np.linalg.norm(query - network.exemplars, axis=1) @ neurons.incidence
        sizes, by_samples = neurons.incidence.sum(axis=0), neurons.probabilities(point)[0]
        probabilities = np.asarray(network.predict(asked.values).doubting(asked.lost).probabilities)[0]
        return cls(network, asked, alone, distances, log_sums, distance_sums, sizes, by_samples, probabilities)

    @property
    def label(self) -> int:
        return int(winners(self.probabilities))

    @property
    def nearest(self) -> Ints:
        """Among the exemplars."""
        return np.argsort(self.distances, kind="stable")[:NEAREST]

    @property
    def nearest_by_distance_sum(self) -> int:
        """The verdict of the distance-sum classifier. Means are compared, since classes differ in size."""
        return int((self.distance_sums / self.sizes).argmin())


def explanation_sections(model: Model, explanation: Explanation, asked: str, nearest: Section) -> list[Section]:
    """`asked` says what the query is, and `nearest` shows its samples."""
    network, query = explanation.network, explanation.asked.values[0]
    cells, scaled = class_cells(model.classes), network.scaling(query)
    columns = zip(model.predictors.captions, query, scaled)
    inputs = [[name, number(value, 6), number(scaled_value, 6)] for name, value, scaled_value in columns]
    return [
        Section(tr("Result"), [_verdict(model, explanation), asked, *_gaps(model, explanation.asked)]),
        nearest,
        Section(tr("1. Input layer"), [ReportTable([tr("Predictor"), tr("Value"), tr("Scaled value")], inputs)]),
        Section(tr("2. Pattern layer"), _patterns(model, network, scaled, explanation)),
        Section(tr("3. Summation layer and 4. output layer"), _sums(cells, network.priors, explanation)),
        Section(tr("The condensed network"), _condensed(cells, explanation)),
        Section(tr("What the surroundings added"), _surroundings(cells, explanation)),
        Section(tr("Distance-sum classifier"), _distance_sums(cells, explanation)),
    ]


def explanation_methods(model: Model, explanation: Explanation, asked: str) -> list[str]:
    network = explanation.network
    traced = tr(
        "One answer of a probabilistic neural network, or PNN ({works}), was traced through its layers (samples: "
        "{samples}; predictors: {count}; σ = {sigma}).",
        works=cite(*WORKS),
        samples=len(network.labels),
        count=len(model.predictors),
        sigma=number(network.sigma),
    )
    return [traced, asked, *extension_methods(explanation.alone is not None, network.few_kernels)]


def _gaps(model: Model, asked: Queries) -> list[Element]:
    filled = listing(dict.fromkeys(compress(model.predictors.source_captions, asked.missing[0])), 20)
    reading = tr(
        "These were missing, and were filled from the other values: {names}. That takes a share of {lost} of what "
        "the predictors tell, so the answer is less sure than the layers below make it.",
        names=filled,
        lost=percent(float(asked.lost[0])),
    )
    return [reading] if filled else []


def _verdict(model: Model, explanation: Explanation) -> Verdict:
    name, probability = model.classes.titles[explanation.label], explanation.probabilities.max()
    answer = tr(
        "The network answers '{name}', with a probability of {probability}.",
        name=name,
        probability=percent(probability),
    )
    novelty = float(model.novelty.of_rows(explanation.asked, Feedback())[0])
    if novelty > 1:
        answer += " " + tr(
            "But the query is unlike all training samples (novelty {novelty}), so do not rely on it.",
            novelty=number(novelty, 3),
        )
    return Verdict(answer, "good" if novelty <= 1 and probability >= 0.8 else "doubt")


def _sums(cells: list[Cell], priors: Floats, explanation: Explanation) -> list[Element]:
    header = [tr("Class"), tr("Samples"), tr("Sum of kernels"), tr("Mean kernel"), tr("Prior"), tr("Probability")]
    columns = zip(cells, explanation.sizes, explanation.log_sums, priors, explanation.by_samples)
    rows = [
        [cell, number(size), _power(log_sum), _power(log_sum - math.log(size)), number(prior), number(probability, 6)]
        for cell, size, log_sum, prior, probability in columns
    ]
    reading = tr(
        "Each class's mean kernel is multiplied by its prior. The probabilities are the shares of these products."
    )
    return [reading, ReportTable(header, rows)]


def _condensed(cells: list[Cell], explanation: Explanation) -> list[Element]:
    if not (kernels := explanation.network.few_kernels):
        return []
    reading = tr(
        "To be fast, the model answers with {count} kernels that were fitted to the probabilities of all samples.",
        count=len(kernels.centres),
    )
    columns = zip(cells, explanation.by_samples, explanation.probabilities)
    rows = [[cell, *(number(share, 6) for share in shares)] for cell, *shares in columns]
    return [reading, ReportTable([tr("Class"), tr("By all samples"), tr("The model's answer")], rows)]


def _surroundings(cells: list[Cell], explanation: Explanation) -> list[Element]:
    if explanation.alone is None:
        return []
    reading = tr(
        "The colour and texture around this pixel set the priors here. By its own values alone, the pixel would be "
        "'{name}'.",
        name=cells[int(winners(explanation.alone))].text,
    )
    header = [tr("Class"), tr("The pixel alone"), tr("The surroundings alone"), tr("Together")]
    columns = zip(cells, explanation.alone, explanation.network.priors, explanation.probabilities)
    return [reading, ReportTable(header, [[cell, *map(percent, shares)] for cell, *shares in columns])]


def _distance_sums(cells: list[Cell], explanation: Explanation) -> list[Element]:
    name = cells[explanation.nearest_by_distance_sum].text
    reading = tr(
        "The simpler rule of the least mean distance, in the predictors' own units, answers '{name}'.", name=name
    )
    columns = zip(cells, explanation.distance_sums, explanation.sizes)
    rows = [[cell, number(total, 6), number(total / size, 6)] for cell, total, size in columns]
    return [reading, ReportTable([tr("Class"), tr("Sum of distances"), tr("Mean distance")], rows)]


def _patterns(model: Model, network: PNNNetwork, scaled: Floats, explanation: Explanation) -> list[Element]:
    shown = model.predictors.captions if len(scaled) <= MOST_PREDICTORS else ()
    cells = class_cells(model.classes)
    rows = [
        [
            cells[network.labels[row]],
            *(number(value, 3) for value in (scaled - network.scaling(network.exemplars[row]))[: len(shown)]),
            number(explanation.distances[row] * network.sigma, 6),
            _power(-(explanation.distances[row] ** 2) / 2),
        ]
        for row in explanation.nearest
    ]
    reading = tr(
        "The nearest {shown} of {count} samples, with the differences (Δ) in scaled values. A "
        "sample at distance d has the kernel exp(−d²/2σ²), with σ = {sigma}.",
        shown=len(rows),
        count=len(explanation.distances),
        sigma=number(network.sigma, 6),
    )
    if (network.shape != 1).any():
        reading += " " + tr("Distances are measured under the learned kernel shape.")
    return [reading, ReportTable([tr("Class"), *(f"Δ {name}" for name in shown), tr("Distance"), tr("Kernel")], rows)]


def _power(logarithm: float) -> str:
    """exp(logarithm), also where that is too small for a float."""
    if logarithm > -700:
        return number(math.exp(logarithm), 6)
    exponent, fraction = divmod(logarithm / math.log(10), 1)
    return Numeral(f"{number(10**fraction, 3)}e{exponent:.0f}", 0)
