"""The report on one query."""

from __future__ import annotations

import math

import numpy as np

from ..arrays import Floats
from ..feedback import Feedback
from ..i18n import tr
from ..models.model import Model
from ..models.pnn import PNNNetwork
from ..pnn.explanation import Explanation
from ..pnn.network import winners
from .accuracy import class_cells
from .page import Block, Section, Table, Verdict, number, percent

NEAREST, MOST_DIFFERENCES = 15, 12


def explanation_sections(model: Model, network: PNNNetwork, query: Floats, found: Explanation) -> list[Section]:
    probabilities = network.layers.probabilities(network.in_sigmas(query[None]))[0]
    cells, names, scaled = class_cells(model.classes), model.features.names, network.scaling(query)
    novelty = float(model.novelty(query[None], Feedback())[0])
    answer = tr(
        "The network answers '{name}', with a probability of {probability}.",
        name=cells[winners(probabilities)].text,
        probability=percent(probabilities.max()),
    )
    if novelty > 1:
        answer += " " + tr(
            "But the query is unlike all training samples (novelty {novelty}), so do not rely on it.",
            novelty=number(novelty, 3),
        )
    by_distance: list[Block] = [
        tr(
            "The simpler rule of the least mean distance, in the features' own units, answers '{name}'.",
            name=cells[found.nearest_by_distance_sum].text,
        ),
        Table(
            [tr("Class"), tr("Sum of distances"), tr("Mean distance")],
            [
                [cell, number(total, 6), number(total / size, 6)]
                for cell, total, size in zip(cells, found.distance_sums, found.sizes)
            ],
        ),
    ]
    sums = [
        [cell, number(size), _power(log_sum), _power(log_sum - math.log(size)), number(prior), number(probability, 6)]
        for cell, size, log_sum, prior, probability in zip(
            cells, found.sizes, found.log_sums, network.priors, probabilities
        )
    ]
    return [
        Section(tr("Result"), [Verdict(answer, "good" if novelty <= 1 and probabilities.max() >= 0.8 else "doubt")]),
        Section(
            tr("1. Input layer"),
            [
                Table(
                    [tr("Feature"), tr("Value"), tr("Scaled value")],
                    [[name, number(value, 6), number(own, 6)] for name, value, own in zip(names, query, scaled)],
                )
            ],
        ),
        Section(tr("2. Pattern layer"), _patterns(model, network, scaled, found)),
        Section(
            tr("3. Summation layer and 4. output layer"),
            [
                tr(
                    "Each class's mean kernel is multiplied by its prior. The "
                    "probabilities are the shares of these products."
                ),
                Table(
                    [
                        tr("Class"),
                        tr("Samples"),
                        tr("Sum of kernels"),
                        tr("Mean kernel"),
                        tr("Prior"),
                        tr("Probability"),
                    ],
                    sums,
                ),
            ],
        ),
        Section(tr("Distance-sum classifier"), by_distance),
    ]


def _patterns(model: Model, network: PNNNetwork, scaled: Floats, found: Explanation) -> list[Block]:
    shown = model.features.names if len(scaled) <= MOST_DIFFERENCES else ()
    cells = class_cells(model.classes)
    rows = [
        [
            cells[network.labels[row]],
            *(number(value, 3) for value in (scaled - network.scaling(network.exemplars[row]))[: len(shown)]),
            number(found.distances[row] * network.sigma, 6),
            _power(-(found.distances[row] ** 2) / 2),
        ]
        for row in np.argsort(found.distances, kind="stable")[:NEAREST]
    ]
    reading = tr(
        "The nearest {shown} of {count} samples, with the differences (Δ) in scaled values. A "
        "sample at distance d has the kernel exp(−d²/2σ²), with σ = {sigma}.",
        shown=len(rows),
        count=len(found.distances),
        sigma=number(network.sigma, 6),
    )
    if (network.shape != 1).any():
        reading += " " + tr("Distances are measured under the learned kernel shape.")
    return [reading, Table([tr("Class"), *(f"Δ {name}" for name in shown), tr("Distance"), tr("Kernel")], rows)]


def _power(logarithm: float) -> str:
    """exp(logarithm), also where that is too small for a float."""
    if logarithm > -700:
        return number(math.exp(logarithm), 6)
    exponent, fraction = divmod(logarithm / math.log(10), 1)
    return f"{10**fraction:.3g}e{exponent:.0f}"
