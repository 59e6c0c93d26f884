"""Fuzzy rules, and how sibling rules compete for a row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...data import NO_CLASS
from ...numerics import Array, Floats, Ints
from .growth import ROUNDING
from .settings import FITS

LOW, MEDIUM, HIGH = range(3)


@dataclass(frozen=True)
class Condition:
    """A predictor is one of the terms from `first` to `last`. They peak at `low`, halfway, and at `high`."""

    predictor: int
    low: float
    high: float
    first: int
    last: int
    weight: float  # the share of the neuron's rows that matched its prototype in this predictor

    def __post_init__(self) -> None:
        if not (self.predictor >= 0 and self.low < self.high and LOW <= self.first <= self.last <= HIGH):
            raise ValueError("a condition has no terms")

    @property
    def restricts(self) -> bool:
        return (self.first, self.last) != (LOW, HIGH)

    @property
    def span(self) -> tuple[float | None, float | None]:
        """The values with a membership of at least a half. None is an open end."""
        start, stop = (self.low + term * (self.high - self.low) / 2 for term in (self.first - FITS, self.last + FITS))
        return None if self.first == LOW else start, None if self.last == HIGH else stop

    def membership(self, values: Floats) -> Floats:
        """The sum of the terms' triangles: 1 between their peaks, and falling to 0 at the next peak."""
        terms = np.clip((values - self.low) * (2 / (self.high - self.low)), LOW, HIGH)
        membership: Floats = np.clip(np.minimum(terms - (self.first - 1), (self.last + 1) - terms), 0, 1)
        return membership


@dataclass(frozen=True)
class Rule:
    """IF all conditions THEN this class of the hierarchy, which its children divide further."""

    conditions: tuple[Condition, ...]
    prototype: Floats  # (m,) the mean of its rows, unscaled
    size: int = 0  # the number of its rows
    label: int = NO_CLASS  # set once the class is named
    children: tuple[Rule, ...] = ()

    def membership(self, values: Floats, rows: Ints) -> Floats:
        membership = np.ones(len(rows))
        for condition in self.conditions:
            if condition.restricts:
                np.minimum(membership, condition.membership(values[:, condition.predictor][rows]), out=membership)
        return membership


def compete(
    rules: Sequence[Rule], values: Floats, rows: Ints, least: float = FITS, lead: float = 0.0
) -> tuple[Array, Floats]:
    """Each row's winning rule, the earliest on a tie or NO_CLASS if it is not accepted; and its membership."""
    winners, best, second = np.full(len(rows), NO_CLASS), np.full(len(rows), -1.0), np.zeros(len(rows))
    for place, rule in enumerate(rules):
        membership = rule.membership(values, rows)
        np.putmask(winners, membership > best + ROUNDING, place)
        np.maximum(second, np.minimum(membership, best), out=second)
        np.maximum(best, membership, out=best)
    np.putmask(winners, (best + ROUNDING < least) | (best - second + ROUNDING < lead), NO_CLASS)
    return winners, np.maximum(best, 0)


def walk(rules: Sequence[Rule], above: str = "") -> Iterator[tuple[str, Rule]]:
    """Every rule with its number, such as "2.1", each before its children."""
    for place, rule in enumerate(rules, 1):
        yield f"{above}{place}", rule
        yield from walk(rule.children, f"{above}{place}.")
