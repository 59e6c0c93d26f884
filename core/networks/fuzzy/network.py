"""The trained hierarchy of rules."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...data import NO_CLASS
from ...model import Maybe, Network, Prediction, Record
from ...numerics import Array, Floats, Ints, chunks
from ...runtime import Feedback
from .rules import Condition, Rule, compete, walk

MEMBERSHIPS = 2**20  # held at once. With fewer, the threads of a map queue for the interpreter


@dataclass(frozen=True)
class FuzzyNetwork(Network):
    rules: tuple[Rule, ...]  # the top level
    class_count: int
    named: bool  # whether the labels are the user's classes, or else one for each rule
    least_membership: float  # P5
    least_lead: float  # P6
    in_order: bool = False  # of sibling rules the first that fits wins, and not the one that fits best

    def __post_init__(self) -> None:
        rules_agree = all(
            0 <= rule.label < self.class_count
            and rule.prototype.shape == (self.rules[0].prototype.size,)
            and all(condition.predictor < len(rule.prototype) for condition in rule.conditions)
            for rule in self.numbered.values()
        )
        if not (rules_agree and 0 <= self.least_membership <= 1 and 0 <= self.least_lead <= 1):
            raise ValueError("the rules do not agree with the classes or the predictors")

    @cached_property
    def numbered(self) -> dict[str, Rule]:
        return dict(walk(self.rules))

    @property
    def depth(self) -> int:
        return max((number.count(".") + 1 for number in self.numbered), default=0)

    def descend(self, values: Array) -> tuple[Ints, Floats]:
        """Each query's last accepted rule, as a place in `numbered`, and the least membership on the way to it.

        A query that the top level refuses has NO_CLASS, and the membership of the best rule there.
        """
        places = {number: place for place, number in enumerate(self.numbered)}
        reached, weakest = np.full(len(values), NO_CLASS, np.int64), np.ones(len(values))
        waiting = [("", self.rules, np.arange(len(values)))]
        while waiting:
            above, rules, rows = waiting.pop()
            winners, membership = compete(rules, values, rows, self.in_order, self.least_membership, self.least_lead)
            if not above:
                weakest = membership
            for place, rule in enumerate(rules):
                won = np.flatnonzero(winners == place)
                number, taken = f"{above}{place + 1}", rows[won]
                reached[taken] = places[number]
                weakest[taken] = np.minimum(weakest[taken], membership[won])
                if rule.children and len(taken):
                    waiting.append((f"{number}.", rule.children, taken))
        return reached, weakest

    def predict(self, values: Array) -> Prediction:
        reached, membership = self.descend(values)
        return Prediction(self._labels[reached], values=membership[:, None])

    def predict_pixels(self, pixels: Array, probabilities: bool, feedback: Feedback) -> Prediction:
        siblings = max([len(self.rules), *(len(rule.children) for rule in self.numbered.values()), 1])
        parts = chunks(len(pixels), MEMBERSHIPS // siblings)
        return Prediction.join([self.predict(pixels[part]) for part, _ in feedback.each(parts)])

    def labels(self, values: Floats) -> Ints:
        return self._labels[self.descend(values)[0]]

    @cached_property
    def _labels(self) -> Ints:
        return np.array([*(rule.label for rule in self.numbered.values()), NO_CLASS], np.int64)

    @property
    def value_names(self) -> tuple[str, ...]:
        return ("membership",)


CONDITION = Record(
    Condition, {"feature": "predictor"}, feature=int, low=float, high=float, first=int, last=int, weight=float
)
RULE = Record(Rule, conditions=[CONDITION], prototype=Floats, size=int, label=int, quorum=Maybe(float))
RULE.forms["children"] = [RULE]
SCHEMA = Record(
    FuzzyNetwork, rules=[RULE], class_count=int, named=bool, least_membership=float, least_lead=float, in_order=bool
)
