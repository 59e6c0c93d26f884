"""Rules in words and in tables."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...data import Column, class_column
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


def premise(rule: Rule, names: Sequence[str]) -> str:
    parts = [
        tr("{predictor} is {terms} ({span})", predictor=names[own.predictor], terms=terms(own), span=span(own))
        for own in rule.conditions
        if own.restricts
    ]
    return f" {tr('AND')} ".join(parts) or tr("no earlier rule fits fully")


def as_text(network: FuzzyNetwork, model: Model) -> str:
    """A line for each rule, indented under the rule whose rows it divides."""
    return "".join(
        "    " * number.count(".")
        + tr(
            "{number}  IF {premise} THEN {name}  [rows: {size}]",
            number=number,
            premise=premise(rule, model.predictors.names),
            name=model.classes.titles[rule.label],
            size=rule.size,
        )
        + "\n"
        for number, rule in network.numbered.items()
    )


def condition_columns(network: FuzzyNetwork, model: Model) -> list[Column]:
    kinds = {"rule": str, "class": str, "rows": int, "feature": str, "terms": str}
    kinds.update(dict.fromkeys(("from", "to", "low", "high", "prototype", "weight"), float))
    rows = [
        (
            *(number, model.classes.names[rule.label], rule.size),
            *(
                model.predictors.names[condition.predictor],
                terms(condition),
                *condition.span,
                condition.low,
                condition.high,
            ),
            *(rule.prototype[condition.predictor], condition.weight),
        )
        for number, rule in network.numbered.items()
        for condition in rule.conditions
    ]
    return list(map(Column, kinds, kinds.values(), zip(*rows)))


def member_columns(network: FuzzyNetwork, model: Model, values: Floats) -> list[Column]:
    reached, membership = network.descend(values)
    return [
        Column("rule", str, np.array([*network.numbered, None], object)[reached]),
        class_column("predicted", model.classes, network.labels(values)),
        Column("membership", float, membership),
    ]
