"""Distances and float32 kernels, against the plain formula."""

import numpy as np
import pytest

from pnn_classifier.core.numerics import squared_by_product, squared_distances
from pnn_classifier.core.numerics.rounding import clear_winners, kernel_columns, kernel_rounding, kernel_rows


def clouds(count, predictors, offset=0.0):
    random = np.random.default_rng(predictors)
    queries, points = (random.normal(offset, 3, (size, predictors)) for size in (count, 50))
    return queries, points, ((queries[:, None] - points) ** 2).sum(axis=2)


@pytest.mark.parametrize("count", [1, 3000])
@pytest.mark.parametrize("predictors", [1, 40])
def test_distances_are_the_same_by_every_way(count, predictors):
    queries, points, plain = clouds(count, predictors, offset=1e3)
    assert np.allclose(squared_distances(queries, points), plain, rtol=1e-13, atol=0)
    assert np.allclose(squared_by_product(queries, points), plain, atol=1e-6)
    assert (squared_by_product(queries, points, 1 + 1e-12) >= plain).all()


@pytest.mark.parametrize("predictors", [1, 6, 200])
def test_a_float32_log_kernel_keeps_within_its_bound(predictors):
    queries, points, plain = clouds(500, predictors, offset=20)
    logs = kernel_rows(points).astype(np.float32) @ kernel_columns(queries.T, np.float32)
    reach = np.linalg.norm(queries, axis=1)[:, None] + np.linalg.norm(points, axis=1)
    assert 0 < (np.abs(logs.T + plain / 2) / (kernel_rounding(predictors) * reach**2 / 2)).max() < 1


def test_a_winner_is_clear_only_beyond_the_errors_of_both():
    labels, clear = clear_winners(np.array([[0, 1, np.nan], [5, 1.19, 0], [4.79, 0, 1]]), 0.1)
    assert (labels[0], clear.tolist()) == (1, [True, False, False])
