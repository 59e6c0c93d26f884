"""Rules in words and in tables."""

from __future__ import annotations

import numpy as np

from ...data import Column, Predictors, class_column
from ...data.terms import CATEGORY
from ...model import Model
from ...numerics import Floats
from ...runtime import tr
from .network import FuzzyNetwork
from .rules import Condition, Rule


def term_names() -> list[str]:
    return [tr("low"), tr("medium"), tr("high")]


def terms(condition: Condition) -> str:
    first, last = (term_names()[term] for term in (condition.first, condition.last))
    if not condition.restricts:
        return tr("any")
    return first if first == last else tr("{first} or {last}", first=first, last=last)


def span(condition: Condition) -> str:
    """Where the condition holds at least by half, with digits enough to tell its ends apart."""
    decimals = max(0, 2 - int(np.floor(np.log10(condition.high - condition.low))))
    start, stop = (None if value is None else f"{value:.{decimals}f}" for value in condition.span)
    if start and stop:
        return f"{start} … {stop}"
    return f"≥ {start}" if start else f"≤ {stop}" if stop else ""


def premise(rule: Rule, predictors: Predictors) -> str:
    parts = [_clause(condition, predictors) for condition in rule.conditions if condition.restricts]
    return f" {tr('AND')} ".join(parts) or tr("no earlier rule fits fully")


def _clause(condition: Condition, predictors: Predictors) -> str:
    place, (start, stop) = condition.predictor, condition.span
    if predictors.kinds[place] == CATEGORY and None in (start, stop):
        return f"{predictors.source_captions[place]} {'≠' if start is None else '='} {predictors.terms[place].level}"
    name = predictors.captions[place]
    return tr("{predictor} is {terms} ({span})", predictor=name, terms=terms(condition), span=span(condition))


def as_text(network: FuzzyNetwork, model: Model) -> str:
    """A line for each rule, indented under the rule whose rows it divides."""
    lines = []
    for number, rule in network.numbered.items():
        words = {"premise": premise(rule, model.predictors), "name": model.classes.titles[rule.label]}
        line = tr("{number}  IF {premise} THEN {name}  [rows: {size}]", number=number, size=rule.size, **words)
        lines.append("    " * number.count(".") + line + "\n")
    return "".join(lines)


def condition_columns(network: FuzzyNetwork, model: Model) -> list[Column]:
    kinds = {"rule": str, "class": str, "rows": int, "feature": str, "terms": str}
    kinds.update(dict.fromkeys(("from", "to", "low", "high", "prototype", "weight"), float))
    rows = []
    for number, rule in network.numbered.items():
        of_rule = number, model.classes.names[rule.label], rule.size
        for condition in rule.conditions:
            name, prototype = model.predictors.names[condition.predictor], rule.prototype[condition.predictor]
            limits = *condition.span, condition.low, condition.high
            rows.append((*of_rule, name, terms(condition), *limits, prototype, condition.weight))
    return list(map(Column, kinds, kinds.values(), zip(*rows)))


def member_columns(network: FuzzyNetwork, model: Model, values: Floats) -> list[Column]:
    reached, membership = network.descend(values)
    return [
        Column("rule", str, np.array([*network.numbered, None], object)[reached]),
        class_column("predicted", model.classes, network.labels(values)),
        Column("membership", float, membership),
    ]
