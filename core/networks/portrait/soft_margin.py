"""The plane for sides that overlap: samples may fall short of the gap, at a cost that held-out samples set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...numerics import Floats, Ints, matmul
from ...runtime import Feedback
from .plane import Plane, signed_rows, soft_plane

SOFTNESSES = np.geomspace(1, 1e-6, 13)  # ε, as shares of the points' variance
PATIENCE = 2  # so many softnesses past the best one are tried
SLOPES = np.geomspace(0.1, 100, 46)


def side_costs(sides: Floats) -> Floats:
    """Each side weighs a half, however few its samples."""
    costs: Floats = 0.5 / np.where(sides > 0, np.sum(sides > 0), np.sum(sides < 0))
    return costs


def balanced_plane(rows: Floats, softness: float, start: Floats, feedback: Feedback) -> Floats:
    return soft_plane(rows, softness, start, feedback, side_costs(rows[:, -1]))


@dataclass(frozen=True)
class SoftTrial:
    """How the planes of one softness did on held-out samples."""

    softness: float
    sides: Floats
    margins: Floats  # s·(z·w + b), positive on the right side

    @cached_property
    def _losses(self) -> Floats:
        return matmul(np.logaddexp(0, -SLOPES[:, None] * self.margins), side_costs(self.sides))

    @property
    def loss(self) -> float:
        """The log loss, if z·w + b times the best slope is taken as the log odds. It is steadier than the errors."""
        return float(self._losses.min())

    def shift(self, odds: float, least_found: float) -> float:
        """What the prior odds of the upper side add to b, as far as each side keeps this share of its samples."""
        shift = np.log(odds) / SLOPES[self._losses.argmin()]
        if not (least_found and shift):
            return float(shift)
        room = np.quantile(self.margins[self.sides * shift < 0], 1 - least_found).clip(0)
        return float(np.clip(shift, -room, room))


def best_trial(points: Floats, sides: Floats, folds: Sequence[Ints], feedback: Feedback) -> SoftTrial:
    """From the softest plane down, each solution being the start of the next."""
    rows, trials = signed_rows(points, sides), list[SoftTrial]()
    solutions = np.zeros((len(folds), rows.shape[1]))
    for softness, _ in feedback.each((SOFTNESSES * points.var(axis=0).sum()).tolist()):
        margins = np.zeros(len(rows))
        for fold, solution in zip(folds, solutions):
            solution[:] = balanced_plane(np.delete(rows, fold, axis=0), softness, solution, feedback)
            margins[fold] = matmul(rows[fold], solution)
        trials.append(SoftTrial(softness, sides, margins))
        best = min(trials, key=lambda trial: round(trial.loss, 9))
        if all(trial is not best for trial in trials[-PATIENCE - 1 :]):
            break
    return best


def soft_margin(points: Floats, sides: Floats, softness: float, shift: float, feedback: Feedback) -> Plane:
    solution = balanced_plane(signed_rows(points, sides), softness, np.zeros(points.shape[1] + 1), feedback)
    threshold = -(solution[-1] + shift) / (np.linalg.norm(solution[:-1]) or 1)
    return replace(Plane.across(solution[:-1], points, sides), threshold=float(threshold), soft=True)
