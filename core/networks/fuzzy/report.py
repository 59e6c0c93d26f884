"""The report's sections on the growing classifier and its rules."""

from __future__ import annotations

import numpy as np

from ...data import NO_CLASS, PALETTE, Samples, Task, class_colours
from ...model import Model
from ...numerics import Ints, Scaling
from ...report import figures
from ...report.accuracy import class_cells
from ...report.page import Element, Figure, ReportTable, Section, number, percent
from ...runtime import listing, tr
from ...validation.accuracy import Accuracy
from ...validation.independent import accuracy_on
from . import FuzzyNetwork, FuzzyTrainer, wording
from .rules import HIGH, LOW

MOST_RULES, MOST_CONDITIONS, MOST_ROWS = 300, 45, 200


def errors_section(model: Model, samples: Samples, control: Accuracy | None, test: Accuracy | None) -> Section:
    training = accuracy_on(model, samples.values, samples.labels) if samples.task is Task.CLASSIFY else None
    named = zip((tr("Training"), tr("Control"), tr("Test")), (training, control, test))
    sets = {title: accuracy for title, accuracy in named if accuracy}
    rows: list[list[object]] = []
    for title, accuracy in sets.items():
        answered, right, refused = accuracy.matrix[:NO_CLASS], accuracy.matrix.diagonal(), accuracy.matrix[NO_CLASS]
        first_kind, second_kind = answered.sum(axis=0) - right, answered.sum(axis=1) - right
        counts = np.array([accuracy.matrix.sum(axis=0), right, first_kind, second_kind, refused])
        rows.append([title, tr("all"), *counts.sum(axis=1), percent(accuracy.overall)])
        for cell, of_class, share in zip(class_cells(model.classes), counts.T, accuracy.producers):
            rows.append(["", cell, *of_class, percent(share)])
    header = [tr("Set"), tr("Class"), tr("Rows"), tr("Correct"), tr("First kind"), tr("Second kind")]
    blocks: list[Element] = [
        tr(
            "An error of the first kind is a row of the class that was given to another. One of the second kind is a "
            "row of another class that was given to this one. The control set is the rows held out in validation."
        ),
        ReportTable([*header, tr("Unclassified"), tr("Share correct")], rows, prose=(1,)),
    ]
    return Section(tr("Errors of both kinds"), blocks if sets else [])


def rule_sections(network: FuzzyNetwork, model: Model, trainer: FuzzyTrainer, samples: Samples) -> list[Section]:
    return [
        Section(tr("Rules"), _rules(network, model)),
        Section(tr("Terms of the rules"), _terms(network, model)),
        Section(tr("Prototypes"), _prototypes(network, model)),
        Section(tr("Unclassified rows"), _unclassified(unclassified_rows(network, samples))),
        Section(tr("Settings"), _settings(network, trainer.settled(samples))),
    ]


def unclassified_rows(network: FuzzyNetwork, samples: Samples) -> Ints:
    rows: Ints = samples.rows[network.labels(samples.values) == NO_CLASS]
    return rows


def _upper_rules(network: FuzzyNetwork, most: int) -> list[str]:
    """The numbers of at most so many rules, the deepest left out first."""
    kept = set(sorted(network.numbered, key=lambda key: key.count("."))[:most])
    return [key for key in network.numbered if key in kept]


def _rules(network: FuzzyNetwork, model: Model) -> list[Element]:
    numbers, cells = _upper_rules(network, MOST_RULES), class_cells(model.classes)
    rules = [network.numbered[key] for key in numbers]
    premises = [wording.premise(rule, model.predictors.names) for rule in rules]
    tree = {
        "type": "icicle",
        "ids": numbers,
        "parents": [key.rpartition(".")[0] for key in numbers],
        "labels": [
            f"{key} {figures.text(cells[rule.label].text)}" if network.named else key
            for key, rule in zip(numbers, rules)
        ],
        # The rows that no child takes, since an extension can make the children outgrow their parent.
        "values": [max(rule.size - sum(child.size for child in rule.children), 0) for rule in rules],
        "hovertext": [figures.text(premise[:200]) for premise in premises],
        "hoverinfo": "label+text",
        "marker": {"colors": [cells[rule.label].colour for rule in rules]},
        "tiling": {"orientation": "v"},
        "sort": False,
    }
    indented = ["\u00a0" * 3 * key.count(".") + key for key in numbers]
    rows = [[key, premise, cells[rule.label], rule.size] for key, premise, rule in zip(indented, premises, rules)]
    blocks: list[Element] = [
        tr(
            "Of the rules 1, 2, … the one that fits best wins, and the earliest of equals. Then its own rules, such as "
            "2.1 and 2.2, compete. If none of them fits, the class stays that of rule 2. If no top rule fits, "
            "the row is unclassified. In brackets are the values that fit at least by half."
        ),
        Figure([tree], {"height": 90 + 45 * network.depth, "margin": dict.fromkeys("tblr", 5)}),
        ReportTable([tr("Rule"), tr("IF"), tr("THEN"), tr("Rows")], rows, prose=(1, 2)),
    ]
    if len(numbers) < len(network.numbered):
        blocks.append(tr("The deepest rules are not shown. OUTPUT_RULES has all {count}.", count=len(network.numbered)))
    return blocks


def _terms(network: FuzzyNetwork, model: Model) -> list[Element]:
    colours, names = class_colours(model.classes), model.predictors.names
    shown = [
        (key, network.numbered[key], condition)
        for key in _upper_rules(network, max(len(network.rules), 12))
        for condition in network.numbered[key].conditions
        if condition.restricts
    ][:MOST_CONDITIONS]
    traces, titles = [], []
    for place, (key, rule, condition) in enumerate(shown):
        ends = np.clip([condition.first - 0.5, condition.last + 0.5], LOW, HIGH)
        middle = 2 * (rule.prototype[condition.predictor] - condition.low) / (condition.high - condition.low)
        line = {"color": colours[rule.label], "width": 11}
        traces += [
            figures.trace(ends, [place] * 2, mode="lines", line=line, hoverinfo="skip"),
            figures.trace([np.clip(middle, LOW, HIGH)], [place], "", "#1d2428", "markers", hoverinfo="skip"),
        ]
        titles.append(figures.text(f"{key}  {names[condition.predictor][:30]}  {wording.span(condition)}"))
    across = {"tickvals": [0, 1, 2], "ticktext": wording.term_names(), "range": [-0.05, 2.05], "zeroline": False}
    down = {"tickvals": np.arange(len(titles)), "ticktext": titles, "range": [len(titles), -1], "zeroline": False}
    return [
        tr(
            "The conditions of the upper rules, in the colour of their class. The dot is the prototype. "
            "Low, medium and high are relative to the rows that a rule and its siblings divide."
        ),
        figures.figure(traces, "", "", across, down, height=90 + 20 * len(titles)),
    ]


def _prototypes(network: FuzzyNetwork, model: Model) -> list[Element]:
    names, scaling = model.predictors.names, Scaling.min_max(model.novelty.samples)
    titles = [
        f"{place} {model.classes.titles[rule.label]}" if network.named else str(place)
        for place, rule in enumerate(network.rules, 1)
    ]
    prototypes = np.array([rule.prototype for rule in network.rules])
    mode = "lines+markers" if len(names) < 40 else "lines"
    colours = [class_colours(model.classes)[rule.label] for rule in network.rules] if network.named else PALETTE
    traces = [
        figures.trace(np.arange(len(names)), scaling(prototype), title, colour, mode)
        for prototype, title, colour in zip(prototypes, titles, colours[: len(PALETTE)])
    ]
    telling = np.argsort(-np.ptp(scaling(prototypes), axis=0), kind="stable")[:15]
    rows = [[names[predictor], *map(number, prototypes[:, predictor])] for predictor in telling]
    return [
        tr("The mean of each top rule's rows. The table has the predictors in which the prototypes differ most."),
        figures.figure(traces, tr("Predictor"), tr("Share of the range"), figures.named_axis(names)),
        ReportTable([tr("Predictor"), *titles], rows),
    ]


def _unclassified(rows: Ints) -> list[Element]:
    if not len(rows):
        return [tr("Every training sample has a class.")]
    text = tr(
        "Training samples that no top rule accepts (the R-set): {count}. They come from the rows {rows}.",
        count=len(rows),
        rows=listing(np.unique(rows) + 1, MOST_ROWS).replace("'", ""),
    )
    return [text]


def _settings(network: FuzzyNetwork, trainer: FuzzyTrainer) -> list[Element]:
    header = [tr("Level"), tr("P1, deviation"), tr("P2, similarity"), tr("P3, lead"), tr("P4, rows")]
    rows = [[level + 1, *map(number, vars(trainer.thresholds_at(level)).values())] for level in range(network.depth)]
    return [
        ReportTable(header, rows),
        tr(
            "A rule is accepted with a membership of at least {p5:g} (P5) and a lead of at least {p6:g} (P6).",
            p5=network.least_membership,
            p6=network.least_lead,
        ),
    ]
