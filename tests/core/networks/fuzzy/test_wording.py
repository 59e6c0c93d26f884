"""The rules as a person reads them."""

import re

import numpy as np
import pytest

from pnn_classifier.core.model.model import train
from pnn_classifier.core.networks.fuzzy import FuzzyNetwork, FuzzyTrainer, Wording
from pnn_classifier.core.networks.fuzzy.rules import Condition, Rule
from pnn_classifier.core.runtime.feedback import Feedback

from sets import from_arrays

LINE = re.compile(r" *([\d.]+)  (EXCEPT |AND |)IF (.*?)(?:, UNLESS rule (.*) applies,)? THEN (\w+)  \[")


def worded(values, labels, **settings):
    model = train(FuzzyTrainer(**settings), from_arrays(np.array(values), labels), Feedback())
    return Wording(model.network, model)


def holds(clause, row):
    if clause == "no earlier rule applies":
        return True
    place, state, limits = re.fullmatch(r"x(\d+) is ([a-z ]+?)(?: \((.*)\))?", clause).groups()
    count, ends = row[int(place)], [float(end) for end in re.findall(r"[\d.]+", limits or "")]
    if not limits:
        return (count > 0) == (state == "present")
    return count <= ends[0] if "≤" in limits else count >= ends[0] if "≥" in limits else ends[0] <= count <= ends[-1]


def read(text, row):
    """The class by the last rule that applies on the way down."""
    applied, answer = "", None
    for number, _, premise, _, name in LINE.findall(text):
        if number.rpartition(".")[0] == applied and all(holds(clause, row) for clause in premise.split(" AND ")):
            applied, answer = number, name
    return answer


@pytest.mark.parametrize("guided", [True, False])
def test_whoever_reads_the_rules_as_written_reaches_the_answers_of_the_model(guided):
    random = np.random.default_rng(0)
    counts = random.poisson(random.exponential([0.5, 1, 3, 8, 20], (700, 5)))
    labels = np.array(list("abc"))[np.digitize(np.log1p(counts) @ [2, -1, 1, -1, 0], [-1.2, 0.2])]
    wording = worded(counts[:300], labels[:300], guided=guided)
    text, names = wording.text(), np.array([*wording.model.classes.names, None])
    assert all(word in text for word in ("EXCEPT IF", "UNLESS", "is absent", "is present"))
    assert [read(text, row) for row in counts] == names[wording.network.labels(counts)].tolist()
    classes = {number: name for number, *_, name in LINE.findall(text)}
    for number, opening, *_, name in LINE.findall(text):
        assert (opening == "EXCEPT ") == (classes.get(number.rpartition(".")[0], name) != name)


@pytest.mark.parametrize(
    ("in_order", "unless", "lines"),
    [
        (True, (None, "1", None), ["IF x0 is absent", "IF x0 is low or medium (≤ 2), UNLESS rule 1 applies,"]),
        (
            False,
            ("2", "1", None),
            [
                "IF x0 is absent, UNLESS rule 2 fits better,",
                "IF x0 is low or medium (≤ 2), UNLESS rule 1 fits better,",
            ],
        ),
    ],
)
def test_a_rule_names_the_one_inside_it(in_order, unless, lines):
    def rule(first, last, label, *children):
        return Rule((Condition(0, 0, 3, first, last, 1),), np.zeros(1), 1, label, children)

    network = FuzzyNetwork((rule(0, 0, 0), rule(0, 1, 1, rule(1, 1, 0))), 2, True, 0.5, 0, in_order)
    wording = Wording(network, worded([[0], [0], [3], [3]], "aabb").model)
    assert list(map(wording.premise, network.numbered)) == [*lines, "EXCEPT IF x0 is medium (1 … 2)"]
    columns = {column.name: tuple(column.cells) for column in wording.condition_columns()}
    assert (columns["unless"], columns["exception_to"]) == (unless, (None, None, "2"))
    assert columns["terms"] == ("absent", "low or medium", "medium")


@pytest.mark.parametrize(
    ("values", "premises"),
    [
        ((0, 1), ["IF x0 is absent", "IF x0 is present"]),
        ((0, 0.7), ["IF x0 is absent (≤ 0.175)", "IF x0 is present (≥ 0.525)"]),
        ((0, 10), ["IF x0 is low (≤ 2)", "IF x0 is high (≥ 8)"]),
        ((1, 2), ["IF x0 is low (≤ 1.25)", "IF x0 is high (≥ 1.75)"]),
    ],
)
def test_absent_is_written_only_where_it_means_just_that(values, premises):
    wording = worded(np.repeat(values, 5)[:, None], "aaaaabbbbb")
    assert sorted(map(wording.premise, "12")) == sorted(premises)
