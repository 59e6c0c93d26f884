"""The boxes of the report's tree of rules."""

import numpy as np

from pnn_classifier.core.networks.fuzzy.report import tree_layout
from pnn_classifier.core.networks.fuzzy.rules import Rule, walk


def rule(size, *children):
    return Rule((), np.zeros(1), size, 0, children)


def test_children_lie_beside_their_parent_one_below_the_other():
    layout = tree_layout(dict(walk([rule(10, rule(3), rule(4, rule(2))), rule(5, rule(5))])))
    assert layout == {"1": (0, 10), "1.1": (0, 3), "1.2": (3, 4), "1.2.1": (3, 2), "2": (10, 5), "2.1": (10, 5)}


def test_a_parent_grows_to_hold_the_children_of_an_extension():
    layout = tree_layout(dict(walk([rule(4, rule(3), rule(3)), rule(2)])))
    assert (layout["1"], layout["2"]) == ((0, 6), (6, 2))
