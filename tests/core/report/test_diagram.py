"""The diagram of a network, read back from its SVG."""

from xml.etree import ElementTree

import numpy as np
import pytest

from pnn_classifier.core.report.diagram import MOST_NODES, NEGATIVE, POSITIVE, Diagram, Tier
from pnn_classifier.core.report.diagram_drawing import WIDTH, diagram_svg
from pnn_classifier.core.report.downloads import as_svg_file
from pnn_classifier.core.report.figures import TALLEST
from pnn_classifier.core.report.lettering import text_width


def drawn(inputs, outputs, *weights):
    tiers = [Tier("Inputs", inputs), *[Tier("Hidden")] * (len(weights) - 1), Tier("Outputs", outputs)]
    diagram = Diagram(tiers, [np.array(one, float) for one in weights])
    svg = diagram_svg(diagram, "A network")
    ElementTree.fromstring(as_svg_file(svg, diagram.legend))
    return ElementTree.fromstring(svg)


def links(svg):
    return [path for path in svg.iter("path") if path.get("stroke") in (POSITIVE, NEGATIVE)]


def test_a_link_runs_from_its_input_with_the_colour_and_the_width_of_its_weight():
    svg = drawn(["tail", "mass", "idle"], ["male"], [[-4, 2, 0]])
    rows = {text.text: float(text.get("y")) for text in svg.iter("text")}
    mass, tail = links(svg)
    assert (tail.get("stroke"), mass.get("stroke")) == (NEGATIVE, POSITIVE)
    assert float(tail.get("stroke-width")) == pytest.approx(2 * float(mass.get("stroke-width")), abs=0.1)
    for name, link in (("tail", tail), ("mass", mass)):
        assert float(link.get("d").split()[1]) == pytest.approx(rows[name], abs=6)


def test_of_hundreds_of_nodes_the_strongest_are_drawn_on_one_page():
    random, names = np.random.default_rng(0), [f"taxon {number}" for number in range(486)]
    first, second = random.normal(size=(300, 486)), random.normal(size=(3, 300))
    first[:, 400] *= 5
    second[:, 249] *= 50
    svg = drawn(names, list("abc"), first, second)
    texts = [text.text for text in svg.iter("text")]
    assert {"taxon 400", "250", "486", "300"} <= set(texts)
    assert len(set(texts) & set(names)) == MOST_NODES
    assert len(links(svg)) < 250 and float(svg.get("height")) < TALLEST


def test_long_names_stay_text_and_within_the_figure():
    names = ["Численность личинок подсемейства Orthocladiinae, экз./м²", "<b>a</b> & b"]
    svg = drawn(names, names, np.ones((4, 2)), np.ones((2, 4)))
    assert [text.text for text in svg.iter("text")].count(names[1]) == 2
    for text in svg.iter("text"):
        width = text_width(text.text)
        start = float(text.get("x")) - width * {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
        assert 0 <= start <= WIDTH - width


def test_a_network_without_weights_has_nodes_and_no_links():
    svg = drawn(["x"], ["y"], np.zeros((2, 1)), np.zeros((1, 2)))
    assert (len(links(svg)), len(list(svg.iter("circle")))) == (0, 3)
