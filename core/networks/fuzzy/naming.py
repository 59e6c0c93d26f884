"""Labels for a hierarchy that grew without them.

Where the labels have little to do with the predictors, the commonest one among a few rows is chance. So the rows of a
rule are joined by imaginary ones with its parent's mix of labels: as many as foretell each row best from the others.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.special import xlogy

from ...numerics import Floats, Ints
from .network import FuzzyNetwork
from .rules import Rule

IMAGINARY_ROWS = 2.0 ** np.arange(-1, 9)[:, None]


def named_with_care(network: FuzzyNetwork, values: Floats, labels: Ints) -> FuzzyNetwork:
    numbers = [*network.numbered, ""]  # the last for refusals, and for the parent of the top rules
    ending = np.zeros((len(numbers), network.class_count))
    np.add.at(ending, (network.descend(values)[0], labels), 1)
    parents = {number: number.rpartition(".")[0] for number in network.numbered}
    passing = dict(zip(numbers, ending.copy()))
    for number in reversed(parents):
        passing[parents[number]] += passing[number]

    def mixes(left_out: int) -> dict[str, Floats]:
        """The share of each label in each rule (choices, labels), without so many rows of that label."""
        shares = {"": np.tile(passing[""] / len(labels), (len(IMAGINARY_ROWS), 1))}
        for number, parent in parents.items():
            counts, size = (np.maximum(rows - left_out, 0) for rows in (passing[number], passing[number].sum()))
            shares[number] = (counts + IMAGINARY_ROWS * shares[parent]) / (size + IMAGINARY_ROWS)
        return shares

    foretold, shares = mixes(left_out=1), mixes(left_out=0)
    choice = np.argmax(sum(xlogy(rows, foretold[number]).sum(axis=1) for number, rows in zip(numbers, ending)))

    def named(rules: tuple[Rule, ...], above: str) -> tuple[Rule, ...]:
        numbered = ((f"{above}{place}", rule) for place, rule in enumerate(rules, 1))
        return tuple(
            replace(rule, label=int(shares[number][choice].argmax()), children=named(rule.children, f"{number}."))
            for number, rule in numbered
        )

    return replace(network, rules=named(network.rules, ""))
