"""One set of sibling rules: which predictors it looks at, the classes grown on them, and their rules.

A rule with a condition on each of hundreds of predictors cannot be read, and refuses almost every row,
because one stray predictor is enough. So each set is grown on a few.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammaln

from ...data import NO_CLASS, subsample
from ...numerics import Array, Bools, Floats, Ints, Scaling, matmul
from ...runtime import Feedback
from .growth import ROUNDING, Thresholds, grow
from .rules import Condition, Rule, compete

TAIL = 0.05  # the share of rows at each end of a predictor that may not stretch its range
ROOM = 0.5  # standard deviations beyond the extremes of a class, where its next rows may well fall
MOST_REFUSED = 0.05  # a set that refuses more of its rows is grown again on fewer predictors
GROWTH_ROWS = 500  # growth takes rows one by one; so many find the classes, and all are then dealt to them
DOUBT = 2.0  # a smaller difference in log evidence does not tell two sets apart


@dataclass(frozen=True)
class Siblings:
    """The rows that are to be divided."""

    values: Floats  # (n, m)
    labels: Ints  # (n,)
    thresholds: Thresholds
    most_conditions: int  # 0 for all
    seed: int
    feedback: Feedback

    def by_likeness(self) -> tuple[Rule, ...]:
        """Without labels: on the predictors that say most about all the others."""
        return self._covering(self._points, np.ones(len(self.values), bool), fewest_rules=2)

    def for_strays(self, strays: Bools) -> tuple[Rule, ...]:
        """For rows that the rules so far refuse, on the predictors that tell them from the rest."""
        return self._covering(self._points if strays.all() else strays[:, None].astype(float), strays, fewest_rules=1)

    def by_labels(self, must_divide: bool) -> tuple[Rule, ...]:
        """On the predictors that say most about the labels; no rules if they explain the labels no better."""
        labels = np.unique(self.labels, return_inverse=True)[1]
        targets = np.eye(labels.max() + 1)[labels]
        scored = [
            (_evidence(winners, targets), rules)
            for rules, winners in self._candidates(targets, np.ones(len(labels), bool))
            if len(rules) > 1
        ]
        best = max((evidence for evidence, _ in scored), default=-math.inf)
        if not scored or (not must_divide and best < _evidence(np.zeros_like(labels), targets)):
            return ()
        # Short rules read best, but those on a single predictor cover all its range and can refuse nothing.
        good = [rules for evidence, rules in scored if evidence >= best - DOUBT]
        return min(good, key=lambda rules: abs(len(rules[0].conditions) - 2))

    @cached_property
    def _range(self) -> tuple[Floats, Floats]:
        return term_range(self.values)

    @cached_property
    def _points(self) -> Floats:
        return np.clip(Scaling.between(*self._range)(self.values), 0, 1)

    def _covering(self, targets: Floats, among: Bools, fewest_rules: int) -> tuple[Rule, ...]:
        best: tuple[Rule, ...] = ()
        fewest_refused = math.inf
        for rules, winners in self._candidates(targets, among):
            refused = int(np.count_nonzero(winners == NO_CLASS))
            if len(rules) >= fewest_rules and refused < fewest_refused:
                best, fewest_refused = rules, refused
                if refused <= math.ceil(MOST_REFUSED * len(winners)):
                    break
        return best

    def _candidates(self, targets: Floats, among: Bools) -> Iterator[tuple[tuple[Rule, ...], Array]]:
        """Rules for the rows `among` on ever fewer predictors, each set with the rule that takes each of those rows.

        They are judged by the best fit also if they will apply in order, which would favour sets that leave gaps.
        """
        rows = np.flatnonzero(among)
        if not self.most_conditions:
            choices = [np.flatnonzero(np.ptp(self._points, axis=0)).tolist()]
        else:
            ranked = telling_predictors(self._points, targets, self.most_conditions, self.feedback)
            choices = [sorted(ranked[:count]) for count in range(len(ranked), 0, -1)]
        for predictors in filter(None, choices):
            rules = self._rules(rows, predictors)
            winners = compete(rules, self.values, rows)[0]
            sizes = np.bincount(winners[winners != NO_CLASS], minlength=len(rules))
            rules = tuple(rule for rule, size in zip(rules, sizes) if size >= self.thresholds.rows)
            yield rules, compete(rules, self.values, rows)[0]

    def _rules(self, rows: Ints, predictors: list[int]) -> tuple[Rule, ...]:
        shown = rows[subsample(self.labels[rows], GROWTH_ROWS, self.seed)]
        points, (low, high) = self._points[shown][:, predictors], self._range
        members, weights = grow(points, self.thresholds, self.feedback)
        rules = []
        for neuron in np.flatnonzero(np.bincount(members) * len(rows) >= self.thresholds.rows * len(shown)):
            taken = points[members == neuron]
            room = ROOM * taken.std(axis=0)
            ends = np.clip([taken.min(axis=0) - room, taken.max(axis=0) + room], 0, 1)
            first, last = np.ceil(2 * ends - 0.5 - ROUNDING).astype(int)  # the best-fitting terms; the lower on a tie
            parts = (predictors, low[predictors], high[predictors], first, last, weights[neuron])
            conditions = tuple(map(Condition, *(np.asarray(part).tolist() for part in parts)))
            rules.append(Rule(conditions, self.values[shown[members == neuron]].mean(axis=0)))
        # The earliest rule wins a tie, so a wide one would hide the narrow ones inside it.
        return tuple(sorted(rules, key=lambda rule: math.prod(each.last - each.first + 1 for each in rule.conditions)))


def term_range(values: Floats) -> tuple[Floats, Floats]:
    """Where each predictor's lowest and highest terms peak."""
    rising, tail = np.sort(values, axis=0), int(TAIL * len(values))
    rare = rising[tail] == rising[-1 - tail]  # a rare taxon is all tail
    return np.where(rare, rising[0], rising[tail]), np.where(rare, rising[-1], rising[-1 - tail])


def telling_predictors(points: Floats, targets: Floats, most: int, feedback: Feedback) -> list[int]:
    """Predictors in turn, each adding most to a linear fit of the targets. So near copies of one are passed over."""
    points = points - points.mean(axis=0)
    products, chosen = matmul(points.T, targets), list[int]()
    for _ in range(most):
        feedback.check()
        variances = np.einsum("nm,nm->m", points, points)
        if variances.max() < 1e-9:
            break
        gains = np.where(variances < 1e-9, -1, (products**2).sum(axis=1) / np.maximum(variances, 1e-9))
        best = int(gains.round(9).argmax())
        chosen.append(best)
        shares = matmul(points[:, best], points) / variances[best]
        points = points - np.outer(points[:, best], shares)
        products = products - np.outer(shares, products[best])
    return chosen


def _evidence(winners: Array, targets: Floats) -> float:
    """The log probability of the labels if each rule has its own unknown mix of them (Jeffreys' prior).

    Unlike purity, it does not grow with the number of rules. A refusal costs as much as two blind guesses.
    """
    classes = targets.shape[1]
    counts = np.zeros((winners.max() + 2, classes))
    np.add.at(counts, winners, targets)
    counts, refused = counts[:NO_CLASS], counts[NO_CLASS].sum()
    within = (gammaln(counts + 0.5) - gammaln(0.5)).sum()
    totals = (gammaln(counts.sum(axis=1) + classes / 2) - gammaln(classes / 2)).sum()
    return float(within - totals - 2 * refused * math.log(classes))
