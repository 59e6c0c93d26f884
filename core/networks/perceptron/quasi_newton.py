"""L-BFGS, the way down the loss that needs only gradients.

scipy's wakes BLAS's threads at every step, and takes no first guess of the curvature, which saves most of the steps.
"""

from __future__ import annotations

from collections import deque

from ...numerics import Floats
from ...runtime import Feedback
from .descent import SETTLED, Objective, Watch
from .layers import flattened
from .rough_curvature import RoughCurvature

MEMORY = 10  # steps
SUFFICIENT = 1e-4  # the share of the fall that the slope promises, which a step must bring
HALVINGS = 30
CREEPING = 0.01  # hidden neurons go on gaining less than this in MEMORY steps, and get no more accurate by it

# A move of the weights, the change of the gradient over it, and their dot product.
Step = tuple[Floats, Floats, float]


def quasi_newton(objective: Objective, steps: int, watch: Watch, feedback: Feedback) -> None:
    weights, history = flattened(objective.start), deque[Step](maxlen=MEMORY)
    value, slope = objective(weights)
    rough, values = RoughCurvature(objective), [value]
    least_gain = CREEPING if len(objective.start) > 1 else SETTLED
    for _ in range(steps):
        move = -_divided(slope, history, rough)
        for _ in range(HALVINGS):
            feedback.check()
            tried_value, tried_slope = objective(weights + move)
            if tried_value < value + SUFFICIENT * slope.dot(move):
                break
            move /= 2
        else:
            return
        change = tried_slope - slope
        if (bend := move.dot(change)) > 0:  # else the next move could lead uphill
            history.append((move, change, bend))
        weights, value, slope = weights + move, tried_value, tried_slope
        watch(weights, value)
        values.append(value)
        # Beside what is left, and beside what was gained: a descent that starts on a plateau is not yet over.
        if len(values) > MEMORY and values[-1 - MEMORY] - value < least_gain * min(value, values[0] - value):
            return


def _divided(slope: Floats, history: deque[Step], rough: RoughCurvature) -> Floats:
    """The slope over the curvature: the rough one, as the last steps correct it (the two-loop recursion)."""
    rest, shares = slope.copy(), []
    for move, change, bend in reversed(history):
        shares.append(move.dot(rest) / bend)
        rest -= shares[-1] * change
    result = rough.divide(rest)
    if history:
        _, change, bend = history[-1]
        result *= bend / change.dot(rough.divide(change))
    for move, change, bend in history:
        result += (shares.pop() - change.dot(result) / bend) * move
    return result
