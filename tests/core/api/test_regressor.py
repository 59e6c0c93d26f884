"""Numbers from Python, and their logarithms."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_regressor
from sklearn.model_selection import cross_val_score

from pnn_classifier import PNN, RBF, Perceptron, Regressor, load
from pnn_classifier.core.model import Bounds
from pnn_classifier.core.runtime import Feedback

NETWORKS = [RBF(12), Perceptron((4,), method="quasi_newton", decay=0.1, control_share=0)]
each_network = pytest.mark.parametrize("network", NETWORKS, ids=["rbf", "perceptron"])


def concentrations(count, seed, noise=0.6):
    """With the median for each row."""
    random = np.random.default_rng(seed)
    places = random.uniform(-1, 1, (count, 2))
    median = 50 * np.exp(3 * places[:, 0])
    return places, median * np.exp(random.normal(0, noise, count)), median


X, Y, _ = concentrations(400, 0)


@each_network
def test_logarithms_give_the_mean_in_the_original_units_for_small_values_too(network):
    (places, amounts, _), (unseen, _, median) = concentrations(2000, 0), concentrations(2000, 1)
    mean = median * np.exp(0.6**2 / 2)
    plain, logged = (Regressor(network, log).fit(places, amounts).predict(unseen) for log in (False, True))
    assert logged.mean() == pytest.approx(mean.mean(), rel=0.08)  # the median is 16 % lower
    assert np.abs(logged / mean - 1).mean() < min(0.15, np.abs(plain / mean - 1).mean() / 2)


@each_network
def test_maps_and_saved_models_give_the_same_answers_within_the_range_of_the_samples(network, tmp_path):
    fitted = Regressor(network, log_target=True).fit(X, Y)
    fitted.save(tmp_path / "m.pnn")
    queries = np.vstack([X, [[1e4, 0], [-1e4, 0], [1e30, 0]]])
    answers, loaded = fitted.predict(queries), Regressor.load(tmp_path / "m.pnn")
    assert Y.min() <= answers.min() and answers.max() <= Y.max()
    assert np.array_equal(load(tmp_path / "m.pnn").predict_values(queries)["predicted_y"], answers)
    assert loaded.log_target and np.array_equal(loaded.fit(X, Y).predict(queries), answers)
    mapped = fitted.model_.network.predict_pixels(queries, False, Feedback()).values[:, 0]
    assert mapped == pytest.approx(answers, abs=1e-3 * np.ptp(Y))


@each_network
def test_each_target_has_its_own_shift_for_zeros_whatever_its_units(network):
    censored = np.where(Y < 10, 0, Y)
    targets = pd.DataFrame({"zinc": Y, "mg": censored, "g": censored / 1000, "none": 0 * Y})
    fitted = Regressor(network, log_target=True).fit(X, targets)
    answers, least = fitted.predict_values(X), Y[Y >= 10].min()
    assert fitted.model_.network.logarithm.shift[:3] == pytest.approx([0, least / 2, least / 2000])
    assert answers["predicted_mg"] == pytest.approx(1000 * answers["predicted_g"], abs=0.02 * np.ptp(Y))
    assert answers["predicted_mg"].min() >= 0 and not answers["predicted_none"].any()


def test_it_is_validated_in_the_original_units_here_and_by_scikit_learn():
    regressor = Regressor(NETWORKS[0], log_target=True)
    errors = regressor.fit(X, Y).check()
    assert sorted(errors.observed[:, 0]) == sorted(Y)
    assert is_regressor(regressor)
    assert errors.r2[0] == pytest.approx(cross_val_score(regressor, X, Y).mean(), abs=0.1)


@pytest.mark.parametrize(
    ("regressor", "y", "cause"),
    [
        (Regressor(log_target=True), Y - 10, "Negative values.* in 'y'"),
        (Regressor(), Y[1:], "each of the 400 rows"),
        (Regressor(), np.where(Y > 10, Y, np.nan), "missing values"),
        (Regressor(PNN()), Y, "an RBF or a Perceptron"),
        (Regressor(RBF(0)), Y, "units must be from 1"),
    ],
)
def test_what_cannot_be_learned_is_refused(regressor, y, cause):
    with pytest.raises(ValueError, match=cause):
        regressor.fit(X, y)


@each_network
def test_a_logarithm_without_bounds_is_refused(network):
    with pytest.raises(ValueError, match="do not agree"):
        replace(Regressor(network, log_target=True).fit(X, Y).model_.network, bounds=Bounds())


def test_a_perceptron_of_format_1_has_no_flag_of_extrapolation_and_still_gives_its_numbers():
    rows = np.linspace(0, 1, 20)[:, None]
    fitted = Regressor(NETWORKS[1]).fit(rows, 3 * rows[:, 0])
    old = Regressor.of(replace(fitted._model, network=replace(fitted._model.network, bounds=Bounds())))
    assert old.predict(rows[5:15]) == pytest.approx(fitted.predict(rows[5:15]))
