"""L-BFGS, its first guess of the curvature, and the warm start."""

from dataclasses import replace

import numpy as np
import pytest

from pnn_classifier.core.networks.perceptron.criteria import SquaredError
from pnn_classifier.core.networks.perceptron.descent import Objective
from pnn_classifier.core.networks.perceptron.layers import flattened, random_layers
from pnn_classifier.core.networks.perceptron.quasi_newton import quasi_newton
from pnn_classifier.core.networks.perceptron.rough_curvature import WIDEST, RoughCurvature
from pnn_classifier.core.networks.perceptron.schedule import Schedule
from pnn_classifier.core.networks.perceptron.settings import Activation, Method
from pnn_classifier.core.runtime.feedback import Feedback

pytestmark = pytest.mark.usefixtures("each_blas")


def regression(predictors, hidden=(), count=600):
    """Its predictors are correlated, off centre, and of very different sizes."""
    random = np.random.default_rng(0)
    inputs = (random.normal(size=(predictors, count)) + random.normal(1, 1, count)) * np.geomspace(1, 10, predictors)[
        :, None
    ]
    wanted = random.normal(size=(2, predictors)) @ inputs / predictors + random.normal(size=(2, count))
    layers = random_layers(predictors, (*hidden, (2, Activation.LINEAR)), 0)
    return Objective(layers, SquaredError(), inputs, wanted, 0.1)


def test_the_rough_curvature_of_a_linear_layer_is_nearly_the_true_one():
    objective = regression(5)
    weights = flattened(objective.start)
    curved = objective.curvature(weights, Feedback()) @ weights
    assert RoughCurvature(objective).divide(curved) == pytest.approx(weights, abs=0.03)


@pytest.mark.parametrize(("predictors", "steps"), [(40, 6), (WIDEST + 1, 1000)])
def test_it_falls_to_the_least_squares_solution(predictors, steps):
    objective, values = regression(predictors), []
    start = flattened(objective.start)
    best = start - np.linalg.solve(objective.curvature(start, Feedback()), objective(start)[1])
    quasi_newton(objective, steps, lambda _, value: values.append(value), Feedback())
    assert (np.diff(values) < 0).all()
    assert values[-1] == pytest.approx(objective(best)[0], rel=1e-3)


def test_a_warm_trial_goes_on_from_the_decay_before():
    objective, control = regression(5, [(8, Activation.TANH)]), np.arange(600) % 4 == 0
    schedule = Schedule(Method.QUASI_NEWTON, steps=3)
    cold, warm = (replace(schedule, warm=warm).trial(objective, control, Feedback()) for warm in (False, True))
    assert warm.training_loss[0] < cold.training_loss[0] / 2
    assert warm.control_loss[-1] < cold.control_loss[-1]
