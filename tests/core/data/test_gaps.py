"""Filling, against the plain formula and against the truth."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pnn_classifier import PNN, RBF, FuzzyRules, Perceptron, Portrait, load
from pnn_classifier.core.data import gaps
from pnn_classifier.core.data.gaps import Filler, patterns

from oracle import doubted, filled

RANDOM = np.random.default_rng(0)
Y = RANDOM.integers(0, 2, 400)
X = (RANDOM.normal(size=(400, 3)) + 2 * Y[:, None]) @ RANDOM.normal(size=(3, 12)) + RANDOM.normal(0, 0.3, (400, 12))
X = X * np.logspace(-3, 4, 12) + 100


def holed(rows, share):
    return np.where(np.random.default_rng(1).random(rows.shape) < share, np.nan, rows)


@given(arrays(bool, st.tuples(st.integers(0, 30), st.integers(1, 20))), st.sampled_from("CF"))
def test_patterns_are_distinct_and_give_the_rows_back(missing, order):
    kinds, kind = patterns(np.asarray(missing, order=order))
    assert np.array_equal(kinds[kind], missing) and len(kinds) == len({row.tobytes() for row in missing})


def test_gaps_are_filled_close_to_the_truth_though_no_row_is_whole():
    rows = holed(X, 0.2)
    rows[np.arange(400), np.arange(400) % 12] = np.nan
    missing = np.isnan(rows)
    values, valid, lost = Filler.of(rows).fill(rows.copy(), missing, np.ones(12))
    errors = np.square((values - X) / X.std(axis=0))
    assert valid.all() and np.array_equal(values[~missing], X[~missing])
    assert errors[missing].mean() < 0.15  # the mean would leave 1
    assert lost.mean() == pytest.approx(errors.mean(), rel=0.5)


@pytest.mark.parametrize("batch", [7, 150, 2**15])
def test_filling_and_doubt_are_those_of_the_plain_formula(tmp_path, monkeypatch, batch):
    monkeypatch.setattr(gaps, "BATCH_ROWS", batch)
    monkeypatch.setattr(gaps, "MOST_PATTERNS", 40)
    PNN(1).fit(holed(X, 0.1), Y).save(tmp_path / "model.pnn")
    pnn, rows = load(tmp_path / "model.pnn"), holed(X[::-1], 0.3)
    whole, lost = filled(tmp_path / "model.pnn", rows)
    assert pnn.predict_proba(rows) == pytest.approx(doubted(pnn.predict_proba(whole), lost), abs=1e-7)
    assert np.array_equal(pnn.predict(rows), pnn.predict(whole)) and np.isnan(rows).any()


@pytest.mark.parametrize("dtype", ["int16", "uint8", "float32", "float64"])
@pytest.mark.parametrize("span", [40, 250, 900])
def test_clouds_and_specks_get_the_formulas_values_in_any_type(tmp_path, dtype, span):
    rows = ((X - X.min(axis=0)) / np.ptp(X, axis=0) * span).round()
    PNN(1).fit(rows, Y).save(tmp_path / "model.pnn")
    rows, missing = rows.clip(max=255), np.isnan(holed(X, 0.02))
    missing[:300, 3:7] = True
    done = load(tmp_path / "model.pnn").model_.predictors.completed(rows.astype(dtype), missing)
    assert np.array_equal(done.values, filled(tmp_path / "model.pnn", np.where(missing, np.nan, rows))[0])


@pytest.mark.parametrize("kind", [PNN, RBF, Perceptron, FuzzyRules, lambda: Portrait(1)])
def test_every_network_learns_and_answers_with_gaps(kind):
    def score(rows):  # one half alone moves the fuzzy rules by several points
        halves = slice(200), slice(200, None)
        return np.mean([kind().fit(rows[one], Y[one]).score(rows[two], Y[two]) for one, two in (halves, halves[::-1])])

    assert score(holed(X, 0.2)) > score(X) - 0.05


def test_confidence_falls_with_what_is_missing_until_there_is_no_answer():
    rows = RANDOM.normal(size=(400, 9)) + 4 * Y[:, None] * (np.arange(9) < 2)
    pnn = PNN().fit(rows, Y)
    asked = [np.where(np.arange(9) < count, rows, np.nan) for count in (9, 7, 5, 2)]
    sure = [pnn.predict_proba(some).max(axis=1).mean() for some in asked]
    assert sure[0] > sure[1] + 0.01 > sure[2] + 0.02 and np.isnan(sure[3])
    assert set(pnn.predict(asked[3])) == {pnn.unclassified_}


def test_the_check_sees_the_gaps():
    rows = RANDOM.normal(size=(400, 4)) + 6 * Y[:, None] * (np.arange(4) == 0)
    assert PNN().fit(rows, Y).check().overall > 0.98
    rows[::2, 0] = np.nan  # half of the rows are then a toss
    assert 0.68 < PNN().fit(rows, Y).check().overall < 0.82
