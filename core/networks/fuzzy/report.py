"""The report's sections on the growing classifier and its rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from ...data import NO_CLASS, PALETTE, Samples, class_colours
from ...data.row_names import RowNames
from ...model import Model
from ...numerics import Ints, Scaling
from ...report.accuracy import class_cells
from ...report.figures import INK, MOST_IN_LEGEND, ROW, Axis, Bars, Dots, Figure, figure_of_rows
from ...report.page import MOST_ROWS, Element, ReportTable, Section, number
from ...report.profiles import MOST_PROFILES, prototype_figures
from ...runtime import tr
from . import FuzzyNetwork, FuzzyTrainer
from .rules import HIGH, LOW, Condition, Rule
from .wording import Wording, term_names, terms

MOST_RULES, MOST_LOGGED, MOST_CONDITIONS = 300, 40, 44
MOST_SIGNS = 5  # drawn of a rule with a quorum, whose conditions come by their weight
MOST_LETTERS = 600  # of a premise, which may have a condition for each of hundreds of predictors


def rule_sections(wording: Wording, trainer: FuzzyTrainer, samples: Samples, named: RowNames) -> list[Section]:
    network, model = wording.network, wording.model
    return [
        Section(tr("Rules"), _rules(wording)),
        Section(tr("Terms of the rules"), _terms(wording)),
        Section(tr("Prototypes"), _prototypes(network, model)),
        Section(tr("Unclassified rows"), _unclassified(unclassified_rows(network, samples), named)),
        Section(tr("Settings"), _settings(network, trainer.settled(samples))),
    ]


def unclassified_rows(network: FuzzyNetwork, samples: Samples) -> Ints:
    rows: Ints = samples.rows[network.labels(samples.values) == NO_CLASS]
    return rows


def _upper_rules(network: FuzzyNetwork, most: int) -> list[str]:
    """The numbers of at most so many rules, the deepest left out first."""
    kept = set(sorted(network.numbered, key=lambda key: key.count("."))[:most])
    return [key for key in network.numbered if key in kept]


def rule_lines(wording: Wording) -> list[str]:
    """For the log."""
    numbers, count = _upper_rules(wording.network, MOST_LOGGED), len(wording.network.numbered)
    lines = [_indent(key) + wording.line(key, MOST_LETTERS) for key in numbers]
    return [" ".join(wording.how_to_read), *lines, *_left_out(len(numbers), count)]


def _indent(number: str) -> str:
    return "\u00a0" * 3 * number.count(".")


def _left_out(shown: int, count: int) -> list[str]:
    return [tr("The deepest rules are not shown. OUTPUT_RULES has all {count}.", count=count)] if shown < count else []


def _rules(wording: Wording) -> list[Element]:
    network, model = wording.network, wording.model
    numbers, cells = _upper_rules(network, MOST_RULES), class_cells(model.classes)
    rules, premises = (
        [network.numbered[key] for key in numbers],
        [wording.premise(key, MOST_LETTERS) for key in numbers],
    )
    rows = [
        [_indent(key) + key, premise.rstrip(","), cells[rule.label], rule.size]
        for key, premise, rule in zip(numbers, premises, rules)
    ]
    blocks: list[Element] = [
        " ".join(wording.how_to_read),
        ReportTable([tr("Rule"), tr("Condition"), tr("THEN"), tr("Rows")], rows, prose=(1, 2)),
        *_left_out(len(numbers), len(network.numbered)),
    ]
    if any(premise.endswith("…") for premise in premises):
        blocks.append(tr("Long rules are cut short. OUTPUT_RULES has them whole."))
    boxes = tr("Each box is a rule, as high as its rows are many. To its right are the rules that divide it.")
    return [*blocks, boxes, _tree(network, model, numbers)]


def tree_layout(rules: dict[str, Rule]) -> dict[str, tuple[int, int]]:
    """The top and the height of each numbered rule, in rows. Children come after their parent, and lie within it."""
    heights: dict[str, int] = {}
    below: Counter[str] = Counter()
    for key in reversed(rules):
        heights[key] = max(rules[key].size, below[key], 1)  # an extension can make children outgrow their parent
        below[key.rpartition(".")[0]] += heights[key]
    layout, free = {}, {"": 0}
    for key in rules:
        parent = key.rpartition(".")[0]
        free[key] = free[parent]
        free[parent] += heights[key]
        layout[key] = free[key], heights[key]
    return layout


def _tree(network: FuzzyNetwork, model: Model, numbers: Sequence[str]) -> Figure:
    rules = {key: network.numbered[key] for key in numbers}
    layout, bars = tree_layout(rules), []
    for label, name, colour in _legend(network, model, rules.values()):
        keys = [key for key in numbers if rules[key].label == label]
        tops, heights = np.transpose([layout[key] for key in keys])
        starts = [key.count(".") - 0.5 for key in keys]
        captions = [f"{key} {model.classes.titles[label]}" if network.named else key for key in keys]
        bars.append(Bars(tops + heights / 2, np.ones(len(keys)), name, colour, starts, heights, captions=captions))
    levels = [str(level + 1) for level in range(max(key.count(".") for key in numbers) + 1)]
    height = min(max(1.5 * ROW * len(numbers), 4 * ROW), 640)
    return Figure(bars, Axis(tr("Level"), levels, grid=False), Axis(names=()), height)


def _legend(network: FuzzyNetwork, model: Model, rules: Iterable[Rule]) -> list[tuple[int, str, str]]:
    """The label, the name and the colour of the rules' classes. Names that would not help are blank."""
    labels, colours = sorted({rule.label for rule in rules}), class_colours(model.classes)
    named = network.named and len(labels) <= MOST_IN_LEGEND
    return [(label, model.classes.titles[label] if named else "", colours[label]) for label in labels]


def _terms(wording: Wording) -> list[Element]:
    network, model = wording.network, wording.model
    names = model.predictors.captions
    shown = [
        (key, network.numbered[key], condition)
        for key in _upper_rules(network, max(len(network.rules), 12))
        for condition in _strongest(network.numbered[key])
    ][:MOST_CONDITIONS]
    if not shown:
        return []
    titles, ends, middles = [], [], []
    for key, rule, condition in shown:
        state = wording.state(condition)
        limits = wording.span(condition) if state == terms(condition) else state
        titles.append(f"{key}: {names[condition.predictor]} ({limits})")
        ends.append([condition.first - 0.5, condition.last + 0.5])
        middles.append(2 * (rule.prototype[condition.predictor] - condition.low) / (condition.high - condition.low))
    (starts, stops), labels = np.clip(ends, LOW, HIGH).T, np.array([rule.label for _, rule, _ in shown])
    bars = [
        Bars(np.flatnonzero(labels == label), (stops - starts)[labels == label], name, colour, starts[labels == label])
        for label, name, colour in _legend(network, model, (rule for _, rule, _ in shown))
    ]
    pale = [replace(of_class, opacity=0.7) for of_class in bars]  # so that the dot shows on the darkest
    prototypes = Dots(np.clip(middles, LOW, HIGH), np.arange(len(shown)), colour=INK, size=7)
    return [
        tr(
            "The conditions of the upper rules, in the colour of their class. The dot is the prototype. "
            "Low, medium and high are relative to the rows that a rule and its siblings divide."
        ),
        figure_of_rows([*pale, prototypes], Axis(names=term_names(), covers=(LOW - 0.1, HIGH + 0.1)), titles),
    ]


def _strongest(rule: Rule) -> list[Condition]:
    conditions = [condition for condition in rule.conditions if condition.restricts]
    return conditions if rule.quorum is None else conditions[:MOST_SIGNS]


def _prototypes(network: FuzzyNetwork, model: Model) -> list[Element]:
    names, scaling = model.predictors.captions, Scaling.min_max(model.novelty.samples)
    titles = [
        f"{place} {model.classes.titles[rule.label]}" if network.named else str(place)
        for place, rule in enumerate(network.rules, 1)
    ]
    prototypes = np.array([rule.prototype for rule in network.rules])
    colours = [class_colours(model.classes)[rule.label] for rule in network.rules]
    if len(set(colours)) < len(colours) or len(model.classes) > len(PALETTE):  # they could not be told apart
        colours = list(islice(cycle(PALETTE), len(colours)))
    drawn, legend, unit = scaling(prototypes[:MOST_PROFILES]), list(zip(titles, colours)), tr("Share of the range")
    sizes = np.array([rule.size for rule in network.rules[:MOST_PROFILES]])
    plots = prototype_figures(drawn, sizes, legend, model.novelty.samples, names, unit)
    if len(drawn) < len(prototypes):
        plots.insert(0, tr("Only the first {count} rules are drawn.", count=len(drawn)))
    telling = np.argsort(-np.ptp(scaling(prototypes), axis=0), kind="stable")[:15]
    rows = [[names[predictor], *map(number, prototypes[:, predictor])] for predictor in telling]
    return [
        tr("The mean of each top rule's rows. The table has the predictors in which the prototypes differ most."),
        *plots,
        ReportTable([tr("Predictor"), *titles], rows),
    ]


def _unclassified(rows: Ints, named: RowNames) -> list[Element]:
    if not len(rows):
        return [tr("Every training sample has a class.")]
    counts = [[named.names[row], count] for row, count in zip(*np.unique(rows, return_counts=True))]
    return [
        tr("Training samples that no top rule accepts (the R-set): {count}.", count=len(rows)),
        ReportTable([named.title, tr("Samples")], counts, most=MOST_ROWS),
    ]


def _settings(network: FuzzyNetwork, trainer: FuzzyTrainer) -> list[Element]:
    header = [tr("Level"), tr("P1, deviation"), tr("P2, similarity"), tr("P3, lead"), tr("P4, rows")]
    rows: list[list[object]] = [
        [level + 1, *map(number, vars(trainer.thresholds_at(level)).values())] for level in range(network.depth)
    ]
    if trainer.scores:  # P1 to P3 play no part
        header, rows = header[::4], [row[::4] for row in rows]
    return [
        ReportTable(header, rows),
        tr(
            "A rule is accepted with a membership of at least {p5:g} (P5) and a lead of at least {p6:g} (P6).",
            p5=network.least_membership,
            p6=network.least_lead,
        ),
    ]
