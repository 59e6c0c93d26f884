"""Fuzzy rules, and how sibling rules compete for a row."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...data import NO_CLASS
from ...numerics import Array, Floats, Ints, chunks
from .growth import ROUNDING
from .settings import FITS

LOW, MEDIUM, HIGH = range(3)
SCORED_VALUES = 2**16  # held at once

Variable = tuple[int, float, float]  # a predictor, and where its lowest and highest terms peak
Edge = tuple[int, bool]  # the term at whose peak it is 0, and whether it rises from there


@dataclass(frozen=True)
class Condition:
    """A predictor is one of the terms from `first` to `last`. They peak at `low`, halfway, and at `high`."""

    predictor: int
    low: float
    high: float
    first: int
    last: int
    weight: float  # its points in a rule with a quorum; in another, the share of the neuron's rows that matched in it

    def __post_init__(self) -> None:
        if not (self.predictor >= 0 and self.low < self.high and LOW <= self.first <= self.last <= HIGH):
            raise ValueError("a condition has no terms")

    @property
    def restricts(self) -> bool:
        return (self.first, self.last) != (LOW, HIGH)

    @property
    def span(self) -> tuple[float, float]:
        """The values with a membership of at least a half. An open end is infinite."""
        start, stop = (self.low + term * (self.high - self.low) / 2 for term in (self.first - FITS, self.last + FITS))
        return -np.inf if self.first == LOW else start, np.inf if self.last == HIGH else stop


@dataclass(frozen=True)
class Rule:
    """IF all conditions THEN this class of the hierarchy, which its children divide further.

    A rule with a quorum asks not for all conditions, but for so many points from those that are met.
    """

    conditions: tuple[Condition, ...]
    prototype: Floats  # (m,) the mean of its rows, unscaled
    size: int = 0  # the number of its rows
    label: int = NO_CLASS  # set once the class is named
    children: tuple[Rule, ...] = ()
    quorum: float | None = None

    def points(self, values: Array, rows: Ints) -> Floats:
        predictors, low, high, first, last, weights = self._columns
        points = np.empty(len(rows))
        for part in chunks(len(rows), SCORED_VALUES // max(len(weights), 1) + 1):
            terms = (values[np.ix_(rows[part], predictors.astype(int))] - low) * (HIGH / (high - low))
            points[part] = np.einsum("nc,c->n", fits(terms.clip(LOW, HIGH), first, last), weights)
        return points

    @cached_property
    def _columns(self) -> Floats:
        return np.array([list(vars(condition).values()) for condition in self.conditions], float).reshape(-1, 6).T


def fits(terms: Floats, first: Array, last: Array) -> Floats:
    """The membership in the terms from `first` to `last` of values that are scaled from LOW to HIGH."""
    membership: Floats = np.clip(1 + np.minimum(terms - first, last - terms), 0, 1)
    return membership


def memberships(rules: Sequence[Rule], values: Array, rows: Ints) -> Floats:
    """(rules, rows): the least membership in any of a rule's conditions. `values` (n, m) may be of any type.

    The triangles of a condition's terms add up to 1 between their peaks, and fall to 0 at the next peak on either
    side. So a rule is the least of 1 and some straight edges. Siblings share most, and each is worked out once.
    A rule with a quorum has a half, and as much more or less as its points are above or below that.
    """
    least = np.ones((len(rules), len(rows)))
    for (predictor, low, high), edges in _edges(rules).items():
        terms = values[:, predictor][rows].astype(np.float64, copy=False)
        terms -= low
        terms *= 2 / (high - low)
        for (foot, rises), places in edges.items():
            edge = terms - foot if rises else foot - terms
            for place in places:
                np.minimum(least[place], edge, out=least[place])
    for place, rule in enumerate(rules):
        if rule.quorum is not None:
            np.minimum(least[place], FITS + rule.points(values, rows) - rule.quorum, out=least[place])
    return np.maximum(least, 0, out=least)


def _edges(rules: Sequence[Rule]) -> dict[Variable, dict[Edge, list[int]]]:
    """The places of the rules that have each edge."""
    edges: dict[Variable, dict[Edge, list[int]]] = defaultdict(lambda: defaultdict(list))
    for place, rule in enumerate(rules):
        for condition in rule.conditions if rule.quorum is None else ():
            variable = condition.predictor, condition.low, condition.high
            if condition.first > LOW:
                edges[variable][condition.first - 1, True].append(place)
            if condition.last < HIGH:
                edges[variable][condition.last + 1, False].append(place)
    return edges


def compete(
    rules: Sequence[Rule], values: Array, rows: Ints, in_order: bool = False, least: float = FITS, lead: float = 0.0
) -> tuple[Array, Floats]:
    """Each row's winning rule, the earliest on a tie or NO_CLASS if it is not accepted; and its membership.

    The largest membership wins or, `in_order`, the first that is at least a half and is accepted.
    """
    # Winners are numbered from 1 and set by arithmetic: a mask's branches would take longer than all the rest.
    winners, best, second = np.full(len(rows), bool(rules), np.int32), np.zeros(len(rows)), np.zeros(len(rows))
    for number, membership in enumerate(memberships(rules, values, rows), 1):
        if in_order:
            membership *= best + ROUNDING < max(least, FITS)
        np.maximum(winners, (membership > best + ROUNDING) * np.int32(number), out=winners)
        if lead:
            np.maximum(second, np.minimum(membership, best), out=second)
        np.maximum(best, membership, out=best)
    winners *= best + ROUNDING >= least
    if lead:
        winners *= best - second + ROUNDING >= lead
    return winners - 1, best  # NO_CLASS for 0


def walk(rules: Sequence[Rule], above: str = "") -> Iterator[tuple[str, Rule]]:
    """Every rule with its number, such as "2.1", each before its children."""
    for place, rule in enumerate(rules, 1):
        yield f"{above}{place}", rule
        yield from walk(rule.children, f"{above}{place}.")
