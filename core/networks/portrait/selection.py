"""Stepwise selection of predictors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...numerics import Floats, Ints, matmul
from ...runtime import Feedback
from .plane import SOFTNESS, signed_rows, soft_plane

Cost = tuple[int, float]  # held-out errors; and to break their ties, how far the held-out rows fall short of the gap


def stepwise(points: Floats, predictors: Ints, sides: Floats, folds: Sequence[Ints], feedback: Feedback) -> list[int]:
    """Add the predictor that lowers the cross-validated error most, remove those not needed to keep it, and repeat.

    `predictors` (d,) says which predictor each column of `points` belongs to. Candidates are judged by the soft
    plane, which takes one solution where the dropping of rows takes dozens.
    """
    rows = signed_rows(points, sides)
    starts = np.zeros((len(folds), rows.shape[1]))

    def cost(chosen: list[int], remember: bool = False) -> Cost:
        columns = np.append(np.isin(predictors, chosen), True)
        reduced, margins = rows[:, columns], []
        for fold, start in zip(folds, starts):
            solution = soft_plane(np.delete(reduced, fold, axis=0), SOFTNESS, start[columns], feedback)
            margins.append(matmul(reduced[fold], solution))
            if remember:
                start[columns] = solution
        held_out = np.concatenate(margins)
        return int((held_out <= 0).sum()), float((np.maximum(1 - held_out, 0) ** 2).sum())

    chosen: list[int] = []
    errors, left = len(points) + 1, np.unique(predictors).tolist()
    while errors and left:
        # The number of steps is not known, so each takes a fifth of what is left of the progress bar.
        step = feedback.part(1 - 0.8 ** len(chosen), 1 - 0.8 ** (len(chosen) + 1))
        (fewest, _), best = min((cost([*chosen, predictor]), predictor) for predictor, _ in step.each(left))
        if fewest >= errors:
            break
        chosen, errors = [*chosen, best], fewest
        for predictor in chosen[:-1]:
            others = [other for other in chosen if other != predictor]
            without = cost(others)[0]
            if without <= errors:
                chosen, errors = others, without
        cost(chosen, remember=True)
        left = np.setdiff1d(predictors, chosen).tolist()
    return chosen
