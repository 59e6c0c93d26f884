"""The maximum-margin plane, and the dropping of rows that obstruct it.

With sides s = ±1, the plane halves the shortest segment v = Σ a·s·z between the convex hulls of
the two sides: the a are at least 0, and sum to 1 on each side.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from ...numerics import Bools, Floats, matmul, solve
from ...runtime import Feedback

SOFTNESS = 1e-3  # ε: with ε·Σa² added to ‖v‖², overlapping sides have a solution too, and a unique one
HARDENING = (1e-5, 1e-7, 1e-9, 1e-11, 1e-13)  # the steps by which ε is taken towards 0
NEWTON_STEPS = 200
ROWS_PER_DROP = 500  # larger samples lose several rows in a round, so the number of rounds does not grow


@dataclass(frozen=True)
class Plane:
    """h(z) = z·φ − c is the signed distance from the plane."""

    portrait: Floats  # φ, a unit vector
    threshold: float  # c
    gap: float  # ρ; negative where the sides overlap
    soft: bool = False  # all samples have shaped it, and none was dropped

    @classmethod
    def across(cls, direction: Floats, points: Floats, sides: Floats) -> Plane:
        """The plane that halves the gap between the sides in this direction."""
        portrait = direction / (np.linalg.norm(direction) or 1)
        heights = matmul(points, portrait)
        above, below = heights[sides > 0].min(), heights[sides < 0].max()
        return cls(portrait, float(above + below) / 2, float(above - below))

    def heights(self, points: Floats) -> Floats:
        return matmul(points, self.portrait) - self.threshold

    def obstructed_by(self, margins: Floats) -> Bools:
        """Which of the training rows with these s·h were dropped: it is the widest plane for all the others."""
        return (margins < self.gap / 2 * (1 - 1e-5)) & (not self.soft)

    def within(self, used: Bools) -> Plane:
        """The same among more coordinates, of which it has only the `used` ones."""
        portrait = np.zeros(len(used))
        portrait[used] = self.portrait
        return replace(self, portrait=portrait)


def separate(points: Floats, sides: Floats, least_gap: float, feedback: Feedback) -> Plane | None:
    """Drop the rows with the largest a until the gap is wide enough. None if that takes a whole side."""
    count, solution = len(points), np.zeros(points.shape[1] + 1)
    while len(np.unique(sides)) == 2:
        feedback.step(1 - (len(points) / count) ** 4)
        rows = signed_rows(points, sides)
        solution = soft_plane(rows, SOFTNESS, solution, feedback)
        plane = _widest(points, sides, solution, least_gap, feedback)
        if plane:
            return plane
        # Rounded, so that of equal rows the earliest goes on every machine.
        worst = np.argsort(matmul(rows, solution).round(9), kind="stable")[: math.ceil(count / ROWS_PER_DROP)]
        points, sides = np.delete(points, worst, axis=0), np.delete(sides, worst)
    return None


def signed_rows(points: Floats, sides: Floats) -> Floats:
    """(n, d + 1) s·(z, 1). Times a solution (w, b), they are positive on the right side of its plane."""
    rows: Floats = np.column_stack([points, np.ones(len(points))]) * sides[:, None]
    return rows


def soft_plane(rows: Floats, softness: float, start: Floats, feedback: Feedback, costs: Floats | None = None) -> Floats:
    """(w, b) that minimise ε‖w‖² + Σ cost·shortfall², where shortfall = max(0, 1 − s·(z·w + b)).

    With costs of 1 this is the dual of the problem above: w is parallel to v, and a is proportional to the shortfall.
    It is least squares on the rows that fall short, so Newton's method ends exactly once these are known.
    """
    costs = np.ones(len(rows)) if costs is None else costs
    solution, shortfall, roots = start, 1 - matmul(rows, start), np.sqrt(costs)
    for _ in range(NEWTON_STEPS):
        feedback.check()
        short = shortfall > 0
        step = (_least_squares(rows[short], costs[short], softness) if short.any() else np.zeros(len(start))) - solution
        fall = matmul(rows, step)
        if ((shortfall > fall) == short).all():
            return solution + step
        slope, curvature = softness * np.array([solution[:-1], step[:-1]]) @ step[:-1]
        length = _best_length(roots * shortfall, roots * fall, slope, curvature)
        if length * np.abs(fall).max() < 1e-13:
            break
        solution, shortfall = solution + length * step, shortfall - length * fall
    return solution


def _widest(points: Floats, sides: Floats, solution: Floats, least_gap: float, feedback: Feedback) -> Plane | None:
    """The plane for ε = 0, unless its gap is too narrow."""
    rows = signed_rows(points, sides)
    for softness in HARDENING:
        # Any a give a segment between the hulls, and none is shorter than the gap.
        shortfall = np.maximum(1 - matmul(rows, solution), 0)
        totals = np.where(sides > 0, shortfall[sides > 0].sum(), shortfall[sides < 0].sum())
        if totals.min() > 0 and np.linalg.norm(matmul(shortfall / totals, rows[:, :-1])) < least_gap * (1 - 1e-6):
            return None
        solution = soft_plane(rows, softness, solution, feedback)
        if matmul(rows, solution).min() > 1 - 1e-7:
            break
    plane = Plane.across(solution[:-1], points, sides)
    return plane if plane.gap >= max(least_gap * (1 - 1e-6), 1e-9) else None


def _least_squares(rows: Floats, costs: Floats, softness: float) -> Floats:
    """(w, b) that minimise ε‖w‖² + Σ cost·(s − z·w − b)², by the smaller of the two normal systems."""
    sides = rows[:, -1]
    points = rows[:, :-1] * sides[:, None]
    centre, level, roots = matmul(costs, points) / costs.sum(), np.average(sides, weights=costs), np.sqrt(costs)
    points, wanted = (points - centre) * roots[:, None], (sides - level) * roots
    wide = len(points) <= points.shape[1]
    products = matmul(points, points.T) if wide else matmul(points.T, points)
    products[np.diag_indices_from(products)] += max(softness, 1e-15 * products.trace())  # never lost in rounding
    solved = solve(products, wanted if wide else matmul(wanted, points))
    weights = matmul(solved, points) if wide else solved
    return np.append(weights, level - centre @ weights)


def _best_length(shortfall: Floats, fall: Floats, slope: float, curvature: float) -> float:
    """The t in 0 to 1 at which the derivative slope + t·curvature − Σ fall·max(0, shortfall − t·fall) is 0."""
    with np.errstate(all="ignore"):
        kinks = shortfall / fall
    short = (shortfall > 0) | ((shortfall == 0) & (fall < 0))
    turning = np.flatnonzero((kinks > 0) & (kinks < 1))
    turning = turning[np.argsort(kinks[turning])]
    # Between two kinks the derivative is linear. At each, one row starts or stops falling short.
    change = -np.abs(fall[turning])
    slopes = np.append(slope - fall[short] @ shortfall[short], -change * shortfall[turning]).cumsum()
    curvatures = np.append(curvature + fall[short] @ fall[short], change * fall[turning]).cumsum()
    rising = slopes + np.append(kinks[turning], 1) * curvatures >= 0
    piece = rising.argmax()
    return float(np.clip(-slopes[piece] / max(curvatures[piece], 1e-300), 0, 1)) if rising.any() else 1.0
