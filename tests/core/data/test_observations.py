"""Which rows are copies of one observation."""

import numpy as np
import pytest

from pnn_classifier.core.data.observations import copies


@pytest.mark.parametrize("form", ["three grades", "twelve signs", "one count", "noise-free"])
def test_rows_that_are_equal_by_chance_stay_apart(form):
    random, labels = np.random.default_rng(0), np.arange(200) % 2
    values = {
        "three grades": random.integers(3, size=(200, 3)),
        "twelve signs": (random.random((200, 12)) < 0.05) ^ labels[:, None],
        "one count": random.poisson(8 + 9 * labels)[:, None],
        "noise-free": labels[:, None].repeat(20, axis=1),
    }[form].astype(float)
    assert len(np.unique(values, axis=0)) < 100 and len(np.unique(copies(values, labels))) >= 197
