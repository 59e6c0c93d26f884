"""Held-out samples lie as far from the rest as the map does."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from pnn_classifier.core.runtime.feedback import Feedback
from pnn_classifier.core.validation.matching import matched

from sets import from_arrays


def test_held_out_distances_follow_those_of_the_map():
    random = np.random.default_rng(0)
    places = random.uniform(0, 100, (60, 1, 2)) + random.normal(0, 1.5, (60, 10, 2))
    places, pixels = random.permutation(places.reshape(-1, 2)), random.uniform(0, 100, (4000, 2))
    holdout = matched(from_arrays(places, random.integers(3, size=600).tolist()), places, pixels, Feedback())
    held_out = np.where(holdout.between(holdout), np.inf, cdist(places, places)).min(axis=1)
    quantiles = [np.quantile(own, [0.25, 0.5, 0.75, 0.9]) for own in (held_out, cdist(pixels, places).min(axis=1))]
    assert quantiles[0] == pytest.approx(quantiles[1], rel=0.1)
