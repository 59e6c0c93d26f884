"""The formula, against the paper's table and the R package `pnn`."""

import numpy as np
import pytest

from pnn_classifier import PNN
from pnn_classifier.core.networks.pnn import widths
from pnn_classifier.core.numerics.scaling import Scaling

from support import QUERY, SNAKES, r_table


def test_table_1_follows_from_the_papers_rounding():
    scaled = Scaling.min_max(SNAKES)(np.vstack([SNAKES, QUERY])).round(2)
    sigma = widths.fraction_of_sd(scaled)
    assert sigma == pytest.approx(0.161764, rel=1e-5)
    pnn = PNN(sigma, scaling="none").fit(scaled[:6], list("fffmmm"))
    assert pnn.predict_proba(scaled[6:])[0] == pytest.approx([0.00418375, 0.995816], rel=1e-5)


@pytest.mark.parametrize(("name", "remote"), [("norms", "A"), ("bands", "2")])
def test_probabilities_equal_r_and_exist_where_r_has_none(name, remote):
    train, queries, guesses = (r_table(f"{name}_{part}") for part in ("train", "queries", "guess"))
    for sigma in np.unique(guesses[:, 0]):
        expected = guesses[guesses[:, 0] == sigma]
        pnn = PNN(float(sigma), scaling="none").fit(train[:, 1:].astype(float), train[:, 0])
        found, known = pnn.predict_proba(queries[:, 1:].astype(float)), expected[:, 2] != "NA"
        assert found[known] == pytest.approx(expected[known, 3:].astype(float), abs=1e-9)
        assert found.sum(axis=1) == pytest.approx(1)
        assert pnn.predict(queries[:, 1:].astype(float)).tolist() == np.where(known, expected[:, 2], remote).tolist()
