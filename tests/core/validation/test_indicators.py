"""What each predictor tells of the classes on its own."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import mannwhitneyu, spearmanr

from pnn_classifier.core.data.holdout import Holdout
from pnn_classifier.core.validation.indicators import Indicators, originals

from sets import from_arrays


def test_of_two_classes_it_is_the_test_of_mann_and_whitney_and_names_the_class_with_more():
    labels = np.arange(90) % 3 // 2
    counts = np.random.default_rng(0).poisson(np.where(labels[:, None], [3, 1], [2, 2]))
    indicators = Indicators.of(from_arrays(counts, labels.tolist()))
    assert (indicators.labels.tolist(), indicators.signs.tolist()) == ([1, 0], [1, 1])
    for taxon, strength, p_value in zip(counts.T, indicators.strengths, indicators.p_values):
        assert strength == pytest.approx(abs(spearmanr(taxon, labels)[0]))
        test = mannwhitneyu(taxon[labels == 0], taxon[labels == 1], use_continuity=False, alternative="two-sided")
        assert p_value == pytest.approx(test.pvalue)


def test_one_find_in_a_small_class_proves_nothing_and_a_constant_indicates_no_class():
    values = np.column_stack([np.arange(100) == 0, np.ones(100)])
    indicators = Indicators.of(from_arrays(values, [0] * 10 + [1] * 90))
    assert indicators.p_values == pytest.approx([0.2, 1])
    assert indicators.signs.tolist() == [1, 0]
    assert not indicators.likely.any()


def test_the_pixels_of_a_polygon_count_once():
    values, labels = np.random.default_rng(0).normal(size=(12, 5)), np.arange(12) % 3
    polygons = np.repeat(np.arange(12), 30)
    pixels = replace(from_arrays(values[polygons], labels[polygons].tolist()), holdout=Holdout(polygons))
    assert Indicators.of(pixels).p_values == pytest.approx(Indicators.of(from_arrays(values, labels.tolist())).p_values)


def test_a_predictor_repeats_only_one_that_is_kept():
    """Each of a chain is like the next, and the ends are unlike."""
    angles = np.arccos(0.996) * np.arange(3)
    values = np.random.default_rng(0).normal(size=(2000, 2)) @ [np.cos(angles), np.sin(angles)]
    assert originals(values, np.array([0, 1, 2])).tolist() == [0, 0, 2]
    assert originals(values, np.array([1, 0, 2])).tolist() == [1, 1, 1]
