"""Rules in words and in tables. Each names its exceptions, so that none seems to contradict another."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...data import Column, class_column
from ...data.terms import CATEGORY
from ...model import Model
from ...numerics import Bools, Floats
from ...runtime import localized, tr
from .network import FuzzyNetwork
from .rules import Condition, Rule

POINTS = 100  # are all that a rule with a quorum can get


def term_names() -> list[str]:
    return [tr("low"), tr("medium"), tr("high")]


def terms(condition: Condition) -> str:
    return _any_of(term_names()[condition.first : condition.last + 1]) if condition.restricts else tr("any")


def _any_of(words: list[str]) -> str:
    return tr("{first} or {last}", first=", ".join(words[:-1]), last=words[-1]) if words[1:] else "".join(words)


@dataclass(frozen=True)
class Wording:
    network: FuzzyNetwork
    model: Model

    @property
    def how_to_read(self) -> list[str]:
        if self.network.in_order:
            choice = tr("Go down the rules 1, 2, … to the first that applies.")
        else:
            choice = tr(
                "Of the rules 1, 2, … the one that fits best applies, and the earliest of equals. In brackets are the "
                "values that fit at least by half."
            )
        descent = tr(
            "Then do the same with the rules under it, such as 2.1 and 2.2 under 2. The last rule that applies gives "
            "the class. If no top rule applies, the row is unclassified."
        )
        quorum = tr(
            "Where conditions give points, one that is met in part gives a part of them, and the rule that is "
            "furthest above its number of points fits best."
        )
        scores = any(rule.quorum is not None for rule in self.network.numbered.values())
        return [choice, descent, quorum] if scores else [choice, descent]

    def text(self) -> str:
        return "".join("    " * number.count(".") + self.line(number) + "\n" for number in self.network.numbered)

    def line(self, number: str, most_letters: int | None = None) -> str:
        rule = self.network.numbered[number]
        return tr(
            "{number}  {premise} THEN {name}  [rows: {size}]",
            number=number,
            premise=self.premise(number, most_letters),
            name=self.conclusion(number),
            size=rule.size,
        )

    def premise(self, number: str, most_letters: int | None = None) -> str:
        rule, rivals = self.network.numbered[number], _any_of(self.rivals(number))
        text = self._conditions(rule)
        if not text:
            text = tr("no earlier rule applies") if self.network.in_order else tr("no earlier rule fits fully")
        elif rivals and self.network.in_order:
            text = tr("{conditions}, UNLESS rule {numbers} applies,", conditions=text, numbers=rivals)
        elif rivals:
            text = tr("{conditions}, UNLESS rule {numbers} fits better,", conditions=text, numbers=rivals)
        if most_letters and len(text) > most_letters:
            text = text[:most_letters] + " …"
        if self.exception_to(number):
            return tr("EXCEPT IF {conditions}", conditions=text)
        return tr("AND IF {conditions}", conditions=text) if "." in number else tr("IF {conditions}", conditions=text)

    def conclusion(self, number: str) -> str:
        return self.model.classes.titles[self.network.numbered[number].label]

    def exception_to(self, number: str) -> str | None:
        """The rule above it, if that has another class. Without labels a rule only divides the class above it."""
        rules, above = self.network.numbered, number.rpartition(".")[0]
        return above if above and self.network.named and rules[above].label != rules[number].label else None

    def rivals(self, number: str) -> list[str]:
        """The siblings that can take a row from this rule and give it another class."""
        rule, (above, dot, own) = self.network.numbered[number], number.rpartition(".")
        siblings = self.network.numbered[above].children if above else self.network.rules
        return [
            f"{above}{dot}{place}"
            for place, other in enumerate(siblings[: int(own) - 1] if self.network.in_order else siblings, 1)
            if other is not rule
            and rule.quorum is None
            and (other.label != rule.label or other.children or rule.children)
            and self._overlap(rule, other)
        ]

    def state(self, condition: Condition) -> str:
        """Its terms, or "absent" or "present" where its one limit lies between 0 and the least amount."""
        (start, stop), least = condition.span, self._least_amounts[condition.predictor]
        if start < 0 < stop < least:
            return tr("absent")
        return tr("present") if 0 < start <= least and stop == math.inf else terms(condition)

    def span(self, condition: Condition) -> str:
        """Where the condition holds at least by half, with digits enough to tell its ends apart."""
        (start, stop), decimals = condition.span, max(0, 2 - math.floor(math.log10(condition.high - condition.low)))
        if self._are_counts[condition.predictor]:
            start, stop, decimals = np.ceil(start), np.floor(stop), 0
        low, high = (localized(end, f".{decimals}f") for end in (start, stop))
        if start == -math.inf:
            return f"≤ {high}"
        return f"≥ {low}" if stop == math.inf else " … ".join(dict.fromkeys((low, high)))

    def condition_columns(self) -> list[Column]:
        kinds = {"rule": str, "class": str, "rows": int, "feature": str, "terms": str}
        kinds.update(dict.fromkeys(("from", "to", "low", "high", "prototype", "weight"), float))
        kinds.update(exception_to=str, unless=str, quorum=float)
        rows = []
        for number, rule in self.network.numbered.items():
            of_rule = number, self.model.classes.names[rule.label], rule.size
            standing = self.exception_to(number), "; ".join(self.rivals(number)) or None, rule.quorum
            for condition in rule.conditions:
                name, prototype = self.model.predictors.names[condition.predictor], rule.prototype[condition.predictor]
                limits = *(end if math.isfinite(end) else None for end in condition.span), condition.low, condition.high
                rows.append((*of_rule, name, self.state(condition), *limits, prototype, condition.weight, *standing))
        return list(map(Column, kinds, kinds.values(), zip(*rows)))

    def member_columns(self, values: Floats) -> list[Column]:
        reached, membership = self.network.descend(values)
        return [
            Column("rule", str, np.array([*self.network.numbered, None], object)[reached]),
            class_column("predicted", self.model.classes, self.network.labels(values)),
            Column("membership", float, membership),
        ]

    def _overlap(self, rule: Rule, other: Rule) -> bool:
        """Whether a row can meet both. A mere border is not worth a word, unless a count can lie on it."""
        spans = {condition.predictor: condition.span for condition in other.conditions}
        for condition in rule.conditions:
            starts, stops = zip(condition.span, spans.get(condition.predictor, condition.span))
            start, stop = max(starts), min(stops)
            if np.ceil(start) > stop if self._are_counts[condition.predictor] else start >= stop:
                return False
        return True

    def _conditions(self, rule: Rule) -> str:
        if rule.quorum is None:
            return f" {tr('AND')} ".join(self._clause(one) for one in rule.conditions if one.restricts)
        signs = (
            tr("{points:.2g} if {condition}", points=POINTS * one.weight, condition=self._clause(one))
            for one in rule.conditions
        )
        return tr("the points reach {quorum:.1f}: {signs}", quorum=POINTS * rule.quorum, signs="; ".join(signs))

    def _clause(self, condition: Condition) -> str:
        predictors, place, state = self.model.predictors, condition.predictor, self.state(condition)
        if state != terms(condition) and predictors.kinds[place] == CATEGORY:
            sign = "≠" if condition.span[0] < 0 else "="
            return f"{predictors.source_captions[place]} {sign} {predictors.terms[place].level}"
        name = predictors.captions[place]
        if state != terms(condition):
            clause = tr("{predictor} is {state}", predictor=name, state=state)
            return clause if self._are_counts[place] else f"{clause} ({self.span(condition)})"
        return tr("{predictor} is {terms} ({span})", predictor=name, terms=state, span=self.span(condition))

    @cached_property
    def _are_counts(self) -> Bools:
        """The predictors that are whole numbers from 0 up. Those of a category are, but for its filled gaps."""
        known = self.model.novelty.samples
        are_counts: Bools = (known.min(axis=0) == 0) & (known % 1 == 0).all(axis=0)
        are_counts |= np.array(self.model.predictors.kinds) == CATEGORY
        return are_counts

    @cached_property
    def _least_amounts(self) -> Floats:
        """The least value above 0 of each field that starts from 0. That of a count is 1, seen or not.

        The others have 0, and so have the bands that are no categories: a height of 0 is not an absence.
        """
        known, predictors = self.model.novelty.samples, self.model.predictors
        least = np.where(known.min(axis=0) == 0, known.min(axis=0, where=known > 0, initial=np.inf), 0)
        may_be_absent = (np.arange(len(least)) >= len(predictors.bands)) | (np.array(predictors.kinds) == CATEGORY)
        return np.where(may_be_absent, np.where(self._are_counts, 1, least), 0)
