"""Sibling rules on all predictors, which add up points as an indicator score does.

Among hundreds of predictors some always stray, so no row meets all conditions of a rule. And whether rows match within
a fixed deviation says little: spectra hardly ever do, and lists of taxa always do, in what both lack.
"""

from __future__ import annotations

import numpy as np

from ...data import subsample
from ...numerics import Bools, Floats, Ints, Scaling, matmul
from ...runtime import Feedback
from .growth import ROUNDING, grow_by_direction
from .rules import HIGH, LOW, MEDIUM, Condition, Rule, fits
from .siblings import GROWTH_ROWS, term_range

RUNS = np.array([(LOW, LOW), (MEDIUM, HIGH), (HIGH, HIGH), (LOW, MEDIUM), (MEDIUM, MEDIUM)])  # a condition's terms
ROUNDS = 5  # in which rows are dealt to the rules, and the rules are made again from their rows


def scored_rules(
    values: Floats, labels: Ints | None, least_rows: int, seed: int, feedback: Feedback
) -> tuple[Rule, ...]:
    """A rule for each label, or without labels for each class that grows. None unless there are two."""
    shown = subsample(np.zeros(len(values), np.int64) if labels is None else labels, GROWTH_ROWS, seed)
    least_shown = least_rows * len(shown) / len(values)
    low, high = _ranges(values[shown])
    predictors = np.flatnonzero(low < high)
    if not len(predictors):
        return ()
    points = np.clip(Scaling.between(low, high)(values[shown]), 0, 1)[:, predictors]
    met = fits(HIGH * points[:, :, None], *RUNS.T)
    members = grow_by_direction(points, feedback) if labels is None else labels[shown]
    for _ in range(ROUNDS if labels is None else 1):
        feedback.check()
        classes = members == np.flatnonzero(np.bincount(members) >= least_shown)[:, None]
        if len(classes) < 2:
            return ()
        weights, quorums, members = _scores(met, classes)
    rules = []
    for own, quorum, rows in zip(weights, quorums.tolist(), classes):
        parts = predictors, low[predictors], high[predictors], *RUNS[own.argmax(axis=1)].T, own.max(axis=1)
        conditions = [one for one in map(Condition, *(part.tolist() for part in parts)) if one.weight]
        conditions.sort(key=lambda one: -one.weight)
        rules.append(Rule(tuple(conditions), values[shown[rows]].mean(axis=0), quorum=quorum))
    return tuple(rules)


def _ranges(values: Floats) -> tuple[Floats, Floats]:
    """Medium peaks no higher than the median of the values above the lowest, or only swarms would count."""
    low, high = term_range(values)
    above = np.count_nonzero(values > low, axis=0)
    medians = np.sort(values, axis=0)[len(values) - 1 - above // 2, np.arange(len(low))]
    return low, np.minimum(high, 2 * medians - low)


def _scores(met: Floats, classes: Bools) -> tuple[Floats, Floats, Ints]:
    """The weights (k, m, runs), the quorums (k,) and each row's winner, from how the rows meet each condition
    (n, m, runs) and which belong to each class (k, n).

    For each predictor a class takes the condition that it meets most above the average, and that excess is its weight.
    With a quorum halfway between the class's points and the average, the nearest prototype has the largest surplus.
    """
    flat, average = met.reshape(len(met), -1), met.mean(axis=0)
    excess = matmul(classes / classes.sum(axis=1, keepdims=True), flat).reshape(-1, *average.shape) - average
    is_best = np.arange(len(RUNS)) == excess.round(9).argmax(axis=2)[..., None]
    weights = np.where(is_best & (excess > ROUNDING), excess, 0)
    quorums = (weights * (average + weights / 2)).sum(axis=(1, 2))
    surplus = matmul(flat, weights.reshape(len(weights), -1).T) - quorums
    quorums += min(surplus.max(axis=1).min(), 0)  # a row near the average is no stranger
    most = max(weights.sum(axis=(1, 2)).max(), ROUNDING)
    return weights / most, quorums / most, surplus.round(9).argmax(axis=1)
