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
from pnn_classifier.core.validation.selection import SelectingTrainer
from pnn_classifier.core.validation.settings import SelectionRule
from pnn_classifier.core.validation.subset_error import WIDTHS, HeldOutError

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
    error = HeldOutError(samples, PNNTrainer(priors=priors).fixed_priors(samples))
    assert error(mask[None]) == pytest.approx([min(errors)], abs=1e-5)
    assert error(np.array([np.roll(mask, 1), mask]))[1] == pytest.approx(min(errors), abs=1e-5)


def test_few_features_are_searched_exhaustively():
    needle = np.array([1, 0, 1, 1, 0, 0, 1], bool)
    found = search(lambda masks: (masks != needle).any(axis=1), 7, 100, 100, 0, Feedback(), batch=20)
    assert (found.mask == needle).all()
    assert found.tried == 127


def test_the_generations_improve_and_never_lose_their_best_mask():
    wanted = np.arange(60) % 3 == 0
    found, again = (
        search(lambda masks: (masks != wanted).sum(axis=1), 60, 50, 60, 0, Feedback(), batch) for batch in (1, 7)
    )
    assert (found.mask == wanted).all()
    assert (np.diff(found.best) <= 0).all()
    assert found.best[-1] <= found.best[0] / 4
    assert (found.mean == again.mean).all()


def test_the_mask_is_never_empty():
    assert search(lambda masks: masks.sum(axis=1), 30, 20, 20, 0, Feedback()).mask.sum() == 1


def test_cancel_stops_the_search_before_the_next_mask():
    tried = []
    with pytest.raises(Cancelled):
        search(
            lambda masks: tried.append(masks) or [0], 30, 100, 100, 0, Feedback(is_cancelled=lambda: len(tried) >= 5)
        )
    assert len(tried) == 5


def selected(values, labels, **settings):
    trainer = SelectingTrainer(PNNTrainer(sigma=0.7), None, **settings)
    return trainer.fit(from_arrays(values, labels.tolist()), Feedback())


@pytest.mark.parametrize("rule", SelectionRule)
def test_five_planted_features_are_found_among_fifty_and_rank_first(rule):
    random = np.random.default_rng(5)
    values, labels, planted = random.normal(size=(500, 50)), random.integers(2, size=500), [3, 11, 24, 25, 48]
    values[:, planted] += labels[:, None]
    selection = selected(values, labels, rule=rule)
    assert sorted(selection.order[:5]) == planted
    assert selection.mask[planted].all()
    assert selection.mask.sum() <= 7
    assert selection.support.chosen[planted].min() >= 0.5 > np.delete(selection.support.chosen, planted).max()


def test_two_features_that_tell_nothing_alone_are_kept_by_the_searches():
    values = np.random.default_rng(1).normal(size=(240, 12))
    selection = selected(values, (values[:, 2] * values[:, 7] > 0).astype(int))
    assert sorted(selection.order[:2]) == [2, 7]
    assert selection.mask[[2, 7]].all()
    assert selection.support.indicators.strengths[[2, 7]].max() < 0.2


def test_many_weak_indicators_are_kept_although_no_search_needs_them_all():
    random, labels = np.random.default_rng(2), np.arange(160) % 2
    values = random.normal(size=(160, 60)) + 0.55 * labels[:, None] * (np.arange(60) < 20)
    selection = selected(values, labels)
    assert selection.mask[:20].sum() >= 18 > 2 * np.count_nonzero(selection.support.chosen >= 0.5)
    assert (selection.order[:15] < 20).all()
    assert selection.mask.sum() <= 45


def test_one_feature_that_makes_no_error_is_enough_unless_a_rare_class_needs_another():
    labels = np.arange(300) % 2
    values = np.random.default_rng(4).normal(size=(300, 4)) + 12 * labels[:, None] * [1, 1, 1, 0]
    assert selected(values, labels).mask.sum() == 1
    labels[:6:2] = 2
    values[labels == 2, 3] += 12
    assert selected(values, labels).mask[3]


def test_of_copies_one_is_kept_whatever_the_order_of_the_fields():
    random, labels = np.random.default_rng(3), np.arange(100) % 2
    values = np.repeat(random.normal(size=(100, 4)) + labels[:, None] * [2, 1, 0, 0], 3, axis=1)
    values += random.normal(0, 0.01, values.shape)
    selection, mirrored = selected(values, labels), selected(values[:, ::-1], 1 - labels)
    assert selection.mask[:3].sum() == selection.mask[3:6].sum() == 1
    assert set(selection.originals[:3]) == set(np.flatnonzero(selection.mask[:3]))
    assert (selection.order == 11 - mirrored.order).all()
    assert (selection.support.chosen == mirrored.support.chosen[::-1]).all()
