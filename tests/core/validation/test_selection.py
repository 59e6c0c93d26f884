"""The genetic selection of predictors."""

from dataclasses import replace

import numpy as np
import pytest

from pnn_classifier.core.data.holdout import Holdout
from pnn_classifier.core.model.settings import Priors
from pnn_classifier.core.networks.pnn.trainer import PNNTrainer
from pnn_classifier.core.runtime.errors import Cancelled
from pnn_classifier.core.runtime.feedback import Feedback
from pnn_classifier.core.validation.genetic import search
from pnn_classifier.core.validation.selection import WIDTHS, HeldOutError, SelectingTrainer

from sets import from_arrays


@pytest.mark.parametrize("priors", [Priors.EQUAL, Priors.PROPORTIONAL])
@pytest.mark.parametrize("mask", [[1, 0, 0, 0], [0, 1, 1, 0], [1, 1, 1, 1]])
def test_the_error_is_that_of_the_pnn_with_whole_observations_held_out(priors, mask):
    random, mask = np.random.default_rng(0), np.array(mask, bool)
    labels = np.repeat([0, 1, 2, 3], [45, 30, 12, 3])  # the last is one observation, and cannot be validated
    samples = from_arrays(random.normal(size=(90, 4)) + labels[:, None] * [2, 1, 0, 0], labels.tolist())
    samples = replace(samples, holdout=Holdout(np.arange(90) // 3))
    chosen, errors = samples.only_predictors(mask), []
    for width in WIDTHS:
        pnn = PNNTrainer(sigma=width * 90 ** (-1 / (mask.sum() + 4)), priors=priors)
        p = pnn.leave_out(chosen, pnn.fit(chosen, Feedback()), np.arange(87), Feedback()).probabilities
        errors.append(((p - np.eye(4)[labels[:87]]) ** 2).sum(axis=1).mean() / 2)
    assert HeldOutError(samples, PNNTrainer(priors=priors).fixed_priors(samples))(mask) == pytest.approx(
        min(errors), abs=1e-5
    )


def test_few_features_are_searched_exhaustively():
    needle = np.array([1, 0, 1, 1, 0, 0, 1], bool)
    found = search(lambda mask: float((mask != needle).any()), 7, 100, 100, 0, Feedback())
    assert (found.mask == needle).all()
    assert found.tried == 127


def test_the_generations_improve_and_never_lose_their_best_mask():
    wanted = np.arange(60) % 3 == 0
    found, again = (search(lambda mask: (mask != wanted).sum(), 60, 50, 60, 0, Feedback()) for _ in range(2))
    assert (found.mask == wanted).all()
    assert (np.diff(found.best) <= 0).all()
    assert found.best[-1] <= found.best[0] / 4
    assert (found.mean == again.mean).all()


def test_the_mask_is_never_empty():
    assert search(np.sum, 30, 20, 20, 0, Feedback()).mask.sum() == 1


def test_cancel_stops_the_search_before_the_next_mask():
    tried = []
    with pytest.raises(Cancelled):
        search(lambda mask: tried.append(mask) or 0, 30, 100, 100, 0, Feedback(is_cancelled=lambda: len(tried) >= 5))
    assert len(tried) == 5


def test_five_planted_features_are_found_among_fifty():
    random = np.random.default_rng(5)
    values, labels, planted = random.normal(size=(500, 50)), random.integers(2, size=500), [3, 11, 24, 25, 48]
    values[:, planted] += labels[:, None]
    selection = SelectingTrainer(PNNTrainer(sigma=0.7), np.ones(2) / 2).fit(
        from_arrays(values, labels.tolist()), Feedback()
    )
    assert selection.search.mask[planted].all()
    assert selection.search.mask.sum() <= 7
