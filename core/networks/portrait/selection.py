"""Stepwise selection of predictors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ...numerics import Bools, Floats, Ints, matmul
from ...runtime import Feedback
from .plane import signed_rows
from .soft_margin import SoftTrial, balanced_plane, side_costs

KEPT = 0.85  # of the predictors, at each step
TOLERANCE = 0.02  # the share of the held-out gain over a guess that a shorter list may lose


def stepwise(
    points: Floats, predictors: Ints, whole: SoftTrial, folds: Sequence[Ints], feedback: Feedback
) -> tuple[Bools, SoftTrial]:
    """The columns of the shortest list that does about as well as the best on held-out samples, and its trial.

    `predictors` (d,) says which predictor each column of `points` belongs to, and `whole` is the trial of them all.
    The folds choose only the length of the list. If they chose its members, a few lucky ones would seem enough.
    """
    rows, predictors = signed_rows(points, whole.sides), np.unique(predictors, return_inverse=True)[1]
    sizes = [int(predictors.max()) + 1]
    while sizes[-1] > 1:
        sizes.append(int(sizes[-1] * KEPT))
    margins = np.zeros((len(sizes), len(rows)))
    for fold, part in feedback.each(folds):
        steps = _steps(np.delete(rows, fold, axis=0), predictors, sizes, whole.softness, part)
        margins[:, fold] = [matmul(rows[fold], solution) for solution in steps]
    trials = [SoftTrial(whole.softness, whole.sides, held_out) for held_out in margins]
    losses = np.array([trial.loss for trial in trials])
    last = np.flatnonzero(losses <= losses.min() + TOLERANCE * max(np.log(2) - losses.min(), 0))[-1]
    *_, solution = _steps(rows, predictors, sizes[: last + 1], whole.softness, feedback)
    return np.isin(predictors, predictors[solution[:-1] != 0]), trials[last]


def _steps(
    rows: Floats, predictors: Ints, sizes: Sequence[int], softness: float, feedback: Feedback
) -> Iterator[Floats]:
    """The solution for each size. A step removes the predictors of least merit, and takes back any that has more."""
    solution, merits = np.zeros(rows.shape[1]), np.ones(sizes[0])
    for size in sizes:
        # Equal predictors stay or go together, so that their order decides nothing.
        chosen = merits >= np.sort(merits)[-size] * (1 - 1e-6)
        columns, start = np.append(chosen[predictors], True), solution
        solution = np.zeros(len(start))
        solution[columns] = balanced_plane(rows[:, columns], softness, start[columns], feedback)
        yield solution
        merits = np.bincount(predictors, _merits(rows, solution, softness))


def _merits(rows: Floats, solution: Floats, softness: float) -> Floats:
    """How much lower the objective is with each column than without it, while the other weights stay."""
    sides, shortfall = rows[:, -1], np.maximum(1 - matmul(rows, solution), 0)
    costs, points = side_costs(sides) * (shortfall > 0), rows[:, :-1] * sides[:, None]
    spread = matmul(costs, np.square(points - matmul(costs, points) / (costs.sum() or 1)))
    pull = matmul(costs * shortfall, rows[:, :-1]) + spread * solution[:-1]
    merits: Floats = np.square(pull) / (spread + softness)
    return merits
