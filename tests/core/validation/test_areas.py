"""The stratified estimates, against the plain formula and against simulation."""

import numpy as np
import pytest

from pnn_classifier.core.validation.areas import AreaEstimate, Strata, WeightedAccuracy

SIZES, POINTS = np.array([900.0, 90, 10]), np.array([300, 50, 50])
STRATA = Strata(("a", "b", "c"), SIZES, POINTS)


def test_an_accuracys_interval_is_that_of_stehmans_ratio():
    random, stratum = np.random.default_rng(0), np.repeat([0, 1, 2], POINTS)
    truth, on_map = random.integers(3, size=400), random.random(400) < 0.9
    mapped = np.where(random.random(400) < 0.6, truth, random.integers(3, size=400))
    accuracy = WeightedAccuracy(truth[on_map], mapped[on_map], np.arange(400)[on_map], 3, None, stratum[on_map], STRATA)
    x = on_map & (truth == 1)
    y, each = x & (mapped == 1), [stratum == number for number in range(3)]
    total, hits = (SIZES @ [values[own].mean() for own in each] for values in (x, y))
    share = hits / total
    half = 1.96 * np.sqrt(SIZES**2 / POINTS @ [np.var((y - share * x)[own], ddof=1) for own in each]) / total
    assert accuracy.producers[1] == pytest.approx(share)
    assert accuracy.interval(accuracy.truth == 1) == pytest.approx((share - half, share + half))


def test_the_interval_of_a_class_that_hides_in_a_large_stratum_holds_its_area():
    random, shares = np.random.default_rng(0), np.array([[0.95, 0.045, 0.005], [0.2, 0.78, 0.02], [0.1, 0.1, 0.8]])
    draws = [[random.multinomial(count, row) for count, row in zip(POINTS, shares)] for _ in range(500)]
    estimates, true = [AreaEstimate.sampled(np.array(counts), STRATA) for counts in draws], SIZES @ shares
    covered = np.mean([(found.low <= true) & (true <= found.high) for found in estimates], axis=0)
    assert covered == pytest.approx([0.955] * 3, abs=0.03)
    assert np.mean([abs(found.areas - true)[2] <= found.margins[2] for found in estimates]) < 0.9  # as published


def test_a_stratum_of_one_pixel_does_not_cost_the_others_their_errors():
    counts, strata = np.array([[80, 20], [0, 1]]), Strata(("a", "b"), np.array([1000.0, 1]), np.array([100, 1]))
    assert AreaEstimate.sampled(counts, strata).margins == pytest.approx(1960 * np.sqrt(0.16 / 99), rel=1e-3)
