"""The settings of the growing classifier, and the growth of its hierarchy."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from ...data import NO_CLASS, Classes, Samples, Task
from ...model import Network, Trainer
from ...model.novelty import Novelty
from ...numerics import Array
from ...runtime import Feedback, InputError, limits, tr
from .extension import Base, TrainingRows
from .growth import Thresholds
from .naming import named_with_care
from .network import FuzzyNetwork
from .rules import Rule, compete, walk
from .scoring import scored_rules
from .settings import CONDITIONS, DEVIATION, FITS, SIMILARITY
from .siblings import Siblings

LEVELS, UNNAMED_LEVELS = 10, 2
MANY_REFUSED = 0.2
LEAST_ROWS, UNNAMED_SHARE = 3, 0.02  # without labels every rule is a class of the map, so they must be few


@dataclass(frozen=True)
class FuzzyTrainer(Trainer):
    """P1 to P4 have a value for each level, and the last one serves all deeper levels.

    With any of P1 to P6 the formulas are the plain ones. Without, short rules apply in their order, so that they can be
    read as they are written, and rules on all predictors have a quorum.
    """

    RANK = 5

    deviation: tuple[float, ...] = ()  # P1
    similarity: tuple[float, ...] = ()  # P2
    neuron_lead: tuple[float, ...] = (0.0,)  # P3
    least_rows: tuple[float, ...] = ()  # P4; automatic if empty
    least_membership: float = FITS  # P5
    least_lead: float = 0.0  # P6
    most_features: int = CONDITIONS  # 0 for all
    levels: int = 0  # automatic if 0
    guided: bool = True  # labels choose the predictors of each set of siblings; otherwise they only name classes
    seed: int = 0
    base: Base | None = None  # a model to extend
    plain: bool | None = None  # if None, whether any of P1 to P6 is given

    def __post_init__(self) -> None:
        for name, shares in (("P1", self.deviation), ("P2", self.similarity), ("P3", self.neuron_lead)):
            if not all(0 <= share <= 1 for share in shares):
                raise InputError("{name} must be from 0 to 1: one number, or one for each level.", name=name)
        if not all(rows >= 1 and rows == int(rows) for rows in self.least_rows):
            raise InputError("P4 must be a whole number of rows, at least 1: one number, or one for each level.")
        if self.plain is None:
            given = self.deviation, self.similarity, self.least_rows, *self.neuron_lead, self.least_lead
            object.__setattr__(self, "plain", any(given) or self.least_membership != FITS)

    @property
    def in_order(self) -> bool:
        """Old rules must go on competing as they did."""
        return self.base.network.in_order if self.base else bool(self.most_features and not self.plain)

    @property
    def scores(self) -> bool:
        """Whether new rules get a quorum."""
        return not (self.most_features or self.plain or self.in_order)

    @property
    def title(self) -> str:
        return tr("Growing classifier with fuzzy rules")

    def fit(self, samples: Samples, feedback: Feedback) -> FuzzyNetwork:
        network = self.refit(samples, feedback)
        if self.plain and not self.most_features and np.mean(network.labels(samples.values) == NO_CLASS) > MANY_REFUSED:
            feedback.note(
                "With any of P1 to P6 set, one stray predictor is enough for a rule to refuse a row. With many "
                "predictors, leave them at their defaults, or limit MAX_CONDITIONS."
            )
        if not network.rules:
            raise InputError(
                "No two classes of at least {rows} similar rows were found. Lower the least number of rows (P4), "
                "change the allowed deviation (P1), lower P2 or P3, or add samples.",
                rows=self.settled(samples).thresholds_at(0).rows,
            )
        if network.class_count > limits.CLASSES:
            raise InputError(
                "The hierarchy has {count} classes, and the limit is {limit}. Raise P4, or allow fewer LEVELS.",
                count=network.class_count,
                limit=limits.CLASSES,
            )
        return network

    def refit(self, samples: Samples, feedback: Feedback) -> FuzzyNetwork:
        if not self.settled(samples).guided:  # as published, the classes grow from the rows in their order
            samples = samples[samples.in_given_order()]
        old: tuple[Rule, ...] = ()
        lesson = TrainingRows(
            samples.values, samples.labels, np.ones(len(samples), bool), None if self.plain else samples.areas
        )
        if self.base:
            old, lesson = self.base.resumed(samples, feedback.part(0, 0))
        named = samples.task is Task.CLASSIFY
        rules = self.settled(samples)._develop(old, lesson, 0, named, feedback)
        if not named:
            rules = _numbered(rules, count(len(list(walk(old)))))
        class_count = len(samples.classes if named else list(walk(rules)))
        network = FuzzyNetwork(rules, class_count, named, self.least_membership, self.least_lead, self.in_order)
        if named and self.scores and not (self.guided or self.base):
            return named_with_care(network, samples.values, samples.labels)
        return network

    def classes(self, samples: Samples, network: Network) -> Classes:
        if not isinstance(network, FuzzyNetwork) or network.named:
            return samples.classes
        numbers = sorted(network.numbered, key=lambda number: network.numbered[number].label)
        return Classes(tuple(numbers), tuple(range(1, len(numbers) + 1)))

    def novelty(self, samples: Samples, network: Network, feedback: Feedback) -> Novelty:
        if self.base:
            return self.base.model.novelty.with_samples(samples.values)
        return super().novelty(samples, network, feedback)

    def settled(self, samples: Samples) -> FuzzyTrainer:
        """With values for the automatic settings."""
        named = samples.task is Task.CLASSIFY
        rows = max(min(LEAST_ROWS, len(samples) // 2), 1 if named else math.ceil(UNNAMED_SHARE * len(samples)))
        deeper = self.base.network.depth + 1 if self.base else 0  # an extension may divide any leaf
        levels = self.levels or max(LEVELS if named else UNNAMED_LEVELS, deeper)
        return replace(
            self,
            deviation=self.deviation or (DEVIATION,),
            similarity=self.similarity or (SIMILARITY,),
            neuron_lead=self.neuron_lead or (0.0,),
            least_rows=self.least_rows or (rows,),
            levels=levels,
            guided=self.guided and named,
        )

    def thresholds_at(self, level: int) -> Thresholds:
        by_level = (self.deviation, self.similarity, self.neuron_lead, self.least_rows)
        deviation, similarity, lead, rows = (values[min(level, len(values) - 1)] for values in by_level)
        return Thresholds(deviation, similarity, lead, int(rows))

    def _develop(
        self, old: tuple[Rule, ...], lesson: TrainingRows, level: int, named: bool, feedback: Feedback
    ) -> tuple[Rule, ...]:
        """One set of siblings with all below it: the `old` rules, and those that the lesson calls for."""
        if level >= self.levels or not lesson.unexplained.any():
            return old
        rules = old + self._new_rules(old, lesson, level, feedback)
        # Each class goes on with the rows that its rule takes: these are the ones it will be asked about.
        winners = self._winners(rules, lesson)
        shares = (np.bincount(winners + 1, minlength=len(rules) + 1).cumsum() / len(winners)).tolist()
        developed = []
        for place, rule in enumerate(rules):
            taken, is_new = lesson[winners == place], place >= len(old)
            if is_new:
                if not len(taken.values):
                    continue
                label = int(np.bincount(taken.labels, taken.areas).argmax()) if named else NO_CLASS
                rule = replace(rule, prototype=taken.values.mean(axis=0), size=len(taken.values), label=label)
            part = feedback.part(*shares[place : place + 2])
            children = self._develop(rule.children, taken, level + 1, named, part)
            if self.guided and not rule.children:
                children = self._needed(children, rule.label, taken)
            developed.append(replace(rule, children=children))
            part.step(1)
        return tuple(developed)

    def _winners(self, rules: tuple[Rule, ...], lesson: TrainingRows) -> Array:
        return compete(rules, lesson.values, np.arange(len(lesson.values)), self.in_order)[0]

    def _needed(self, children: tuple[Rule, ...], label: int, lesson: TrainingRows) -> tuple[Rule, ...]:
        """The exceptions to a rule with this label, and the rules that keep some of its rows from them."""
        winners, needed = self._winners(children, lesson), tuple[Rule, ...]()
        for place, child in reversed(list(enumerate(children))):
            is_exception = child.label != label or child.children
            if is_exception or (self._winners(needed, lesson[winners == place]) != NO_CLASS).any():
                needed = (child, *needed)
        return children if needed and not self.in_order else needed

    def _new_rules(
        self, old: tuple[Rule, ...], lesson: TrainingRows, level: int, feedback: Feedback
    ) -> tuple[Rule, ...]:
        thresholds = self.thresholds_at(level)
        siblings = Siblings(lesson.values, lesson.labels, thresholds, self.most_features, self.seed, feedback)
        if old:
            strays = lesson.unexplained & (self._winners(old, lesson) == NO_CLASS)
            return siblings.for_strays(strays) if strays.sum() >= thresholds.rows else ()
        if len(lesson.values) < 2 * thresholds.rows or (self.guided and level and not np.ptp(lesson.labels)):
            return ()
        if self.scores:
            labels = lesson.labels if self.guided else None
            rules = scored_rules(lesson.values, labels, thresholds.rows, self.seed, feedback)
            if len(np.unique(self._winners(rules, lesson))) > 1:
                return rules
            if level:
                return ()
        # With no top level there is no model at all, so a wider and a narrower P1 get a try.
        for factor in (1,) if level else (1, 2, 0.5):
            deviation = factor * thresholds.deviation
            tried = replace(siblings, thresholds=replace(thresholds, deviation=deviation))
            rules = tried.by_labels(must_divide=not level) if self.guided else tried.by_likeness()
            if rules and factor != 1:
                feedback.note(
                    "With P1 = {given:g} the top level had fewer than two classes, so {used:g} was used there.",
                    given=thresholds.deviation,
                    used=deviation,
                )
            if rules:
                break
        return rules


def _numbered(rules: tuple[Rule, ...], free: Iterator[int]) -> tuple[Rule, ...]:
    """The rules that have no label yet get the next free ones, so a class keeps its code when the model grows."""
    numbered = []
    for rule in rules:
        label = next(free) if rule.label == NO_CLASS else rule.label
        numbered.append(replace(rule, label=label, children=_numbered(rule.children, free)))
    return tuple(numbered)
