"""The rules' answers, to the last bit, against reading them one query and one condition at a time."""

import numpy as np
import pytest

from pnn_classifier.core.data.classes import NO_CLASS
from pnn_classifier.core.networks.fuzzy import FuzzyNetwork, FuzzyTrainer
from pnn_classifier.core.networks.fuzzy.growth import ROUNDING
from pnn_classifier.core.networks.fuzzy.network import MEMBERSHIPS
from pnn_classifier.core.networks.fuzzy.rules import Condition, Rule
from pnn_classifier.core.runtime.feedback import Feedback

from sets import from_arrays

PREDICTORS, CLASSES = 3, 1000


def plain_membership(condition, query):
    term = min(max((query[condition.predictor] - condition.low) * (2 / (condition.high - condition.low)), 0), 2)
    return min(max(min(term - (condition.first - 1), (condition.last + 1) - term), 0), 1)


def plain_answer(network, query):
    rules, label, path = network.rules, NO_CLASS, []
    while rules:
        found = [min((plain_membership(own, query) for own in rule.conditions), default=1) for rule in rules]
        if network.in_order:  # none is asked after the first that fits
            fitting = (
                place for place, own in enumerate(found, 1) if own + ROUNDING >= max(network.least_membership, 0.5)
            )
            found = found[: next(fitting, None)]
        best, second = sorted([*found, 0], reverse=True)[:2]
        if best + ROUNDING < network.least_membership or best - second + ROUNDING < network.least_lead:
            return label, min(path, default=best)
        winner = next(rule for rule, membership in zip(rules, found) if membership + ROUNDING >= best)
        rules, label, path = winner.children, winner.label, [*path, best]
    return label, min(path, default=0)


def assert_plain(network, pixels):
    expected = [plain_answer(network, query) for query in pixels.astype(float).tolist()]
    for answer in (network.predict(pixels.astype(float)), network.predict_pixels(pixels, False, Feedback())):
        assert list(zip(answer.labels.tolist(), answer.values[:, 0].tolist())) == expected


def random_rules(random, count, depth):
    """On a coarse grid, so that memberships tie, exactly or but for rounding. Siblings' ranges need not agree."""

    def condition():
        low, terms = int(random.integers(3)), sorted(random.integers(3, size=2).tolist())
        return Condition(int(random.integers(PREDICTORS)), low, low + int(random.choice([6, 8, 10])), *terms, 1)

    def rule():
        children = random_rules(random, random.integers(4), depth - 1) if depth else ()
        conditions = tuple(condition() for _ in range(random.choice(4, p=[0.02, 0.28, 0.4, 0.3])))
        return Rule(conditions, np.zeros(PREDICTORS), 1, int(random.integers(CLASSES)), children)

    return tuple(rule() for _ in range(count))


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.uint32, np.float32, np.float64])
@pytest.mark.parametrize(
    ("least", "lead", "in_order"), [(0.5, 0, True), (0.5, 0, False), (0, 0, False), (1, 0, False), (0.4, 0.2, False)]
)
def test_any_rules_on_pixels_of_any_type(dtype, least, lead, in_order):
    for seed in range(12):
        random = np.random.default_rng(seed)
        network = FuzzyNetwork(random_rules(random, seed % 6, 2), CLASSES, True, least, lead, in_order)
        pixels = np.vstack([random.integers(14, size=(100, PREDICTORS)), random.uniform(0, 14, (50, PREDICTORS))])
        limits = np.iinfo(dtype) if np.issubdtype(dtype, np.integer) else np.finfo(np.float32)
        pixels[0, 0], pixels[1, 1] = limits.min, limits.max
        assert_plain(network, pixels.astype(dtype, order="CF"[seed % 2]))


def test_trained_rules():
    random = np.random.default_rng(0)
    values = random.random((400, PREDICTORS))
    samples = from_arrays(values, (values @ [3, 2, 1]).astype(int))
    network = FuzzyTrainer(least_membership=0.6, least_lead=0.02).fit(samples, Feedback())
    queries = random.random((200, PREDICTORS))
    assert network.depth > 1 and NO_CLASS in network.labels(queries)
    assert_plain(network, queries)


def test_hundreds_of_siblings_on_more_pixels_than_are_taken_at_once():
    rules = tuple(Rule((Condition(0, peak - 1, peak + 1, 1, 1, 1),), np.zeros(1), 1, peak) for peak in range(300))
    pixels = np.random.default_rng(0).integers(300, size=(3 * MEMBERSHIPS // 300, 1), dtype=np.uint16)
    answer = FuzzyNetwork(rules, 300, True, 0.5, 0).predict_pixels(pixels, False, Feedback())
    assert (answer.labels == pixels[:, 0]).all() and (answer.values == 1).all()
