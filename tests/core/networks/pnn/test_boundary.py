"""The report's plot: its regions are the model's answers, or as near to them as its caption says."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

from pnn_classifier.core.data import Predictors
from pnn_classifier.core.data.terms import Term
from pnn_classifier.core.networks.pnn import PNNTrainer, boundary_section
from pnn_classifier.core.report.drawing import as_svg
from pnn_classifier.core.runtime import Feedback

from sets import from_arrays
from support import SNAKES

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def plotted(samples, sigma=0.5):
    network = PNNTrainer(sigma=sigma).fit(samples, Feedback())
    caption, figure = boundary_section(network, samples, 0, Feedback()).blocks
    assert len(as_svg(figure, "")) < 100_000
    return network, caption, figure


def shown_at(figure, x, y):
    regions = figure.marks[0]
    return RegularGridInterpolator((regions.x, regions.y), regions.scores.T)(np.column_stack([x, y])).argmax(axis=1)


def dots(figure):
    return np.hstack([[mark.x, mark.y] for mark in figure.marks[1:]])


@pytest.mark.parametrize("sigma", [0.05, 1])
def test_two_predictors_get_the_boundary_of_the_model_in_their_own_units(sigma):
    network, _, figure = plotted(from_arrays(SNAKES, list("fffmmm"), ["tail", "mass"]), sigma)
    assert (figure.x.title, figure.y.title) == ("tail", "mass")
    assert sorted(dots(figure).T.tolist()) == sorted(SNAKES.tolist())
    places = np.random.default_rng(0).uniform([60, 50], [82, 100], (2000, 2))
    assert np.mean(shown_at(figure, *places.T) == network.predict(places).labels) > 0.998


def test_one_predictor_gets_a_row_for_each_class():
    network, _, figure = plotted(from_arrays(SNAKES[:, :1], list("fffmmm")))
    tails = np.arange(60.0, 83)
    assert list(figure.y.names) == ["f", "m"]
    assert (shown_at(figure, tails, 0 * tails) == network.predict(tails[:, None]).labels).all()


def test_a_categorical_field_is_one_axis():
    soils, ph = np.arange(60) % 3, np.random.default_rng(0).normal(size=60)
    terms = (*(Term.of_level(level, None) for level in ("sand", "clay", "peat")), Term())
    samples = from_arrays(np.column_stack([np.eye(3)[soils], ph]), list(np.where(soils == 1, "wet", "dry")))
    _, caption, figure = plotted(replace(samples, predictors=Predictors(fields=("soil",) * 3 + ("ph",), terms=terms)))
    assert (figure.x.title, figure.x.names) == ("soil", ["clay", "peat", "sand"]) and "approximate" not in caption
    assert shown_at(figure, [0, 1, 2], [0, 0, 0]).tolist() == [1, 0, 0]


def test_the_two_predictors_that_matter_are_found_and_an_outlier_does_not_squeeze_them():
    labels, values = np.arange(300) % 3, np.random.default_rng(0).normal(size=(300, 6))
    values[:, [1, 4]] += 8 * np.eye(3)[labels, :2]
    values[0, 1] = 16_000
    _, caption, figure = plotted(from_arrays(values, labels.tolist(), list("abcdef")))
    assert {figure.x.title, figure.y.title} == {"b", "e"}
    assert dots(figure).max() < 30 and "at the edge: 1." in caption


@pytest.mark.parametrize(("count", "width", "classes"), [(200, 300, 2), (600, 30, 4), (900, 8, 20)])
def test_the_caption_tells_how_far_the_boundary_agrees_with_the_model(count, width, classes):
    random, labels = np.random.default_rng(0), np.arange(count) % classes
    counts = random.poisson(random.lognormal(-1, 1, (classes, width))[labels]) + random.random((count, width)) / 100
    samples = from_arrays(counts, labels.tolist())
    network, caption, figure = plotted(samples)
    answers = network.predict(samples.values[np.argsort(samples.labels, kind="stable")]).labels
    told = float(re.search(r"([\d.]+) %", caption)[1]) / 100
    assert np.mean(shown_at(figure, *dots(figure)) == answers) == pytest.approx(told, abs=0.001)
    assert (told > 0.75) == (classes < 20) == ("other directions" not in caption)
