"""How the pixels of another scene lie to those of the training scene: alike, shifted, or in another band order."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..arrays import Array, Floats, Ints, product
from ..scaling import Scaling

AXES, FAINTEST = 12, 0.002  # the strongest directions are compared, the faint ones magnified up to this variance
PIXELS, SEARCHED = 1000, 400
WIDTHS = (16, 8, 4, 2, 1, 1)  # of the matching kernel, in turn
LAST_STEPS = 8
NEIGHBOUR = 5  # the typical distance to this one is the unit of all others
SLIGHT = 0.2  # a misfit, or a fall in it, that chance can give
MOST_LEFT = 1.2  # about the misfit of another part of the same landscape
# By how much the fall must exceed the misfit that is left: in a scene as varied as the trained one, and in others.
CLEAR, CLEAR_IF_PLAIN = 2, 10
VARIED, PLAINEST = 0.7, 0.25  # its spread, over that of the trained one
GAINS = 0.7, 1.4
MOST_SWAPPED = 16  # bands whose pairs are all tried


@dataclass(frozen=True)
class Shift:
    correction: Scaling
    before: float  # the misfit
    after: float
    spread: float

    @property
    def is_clear(self) -> bool:
        """Any one cover can be moved onto another. Only a shift makes a whole variety of covers fit at once."""
        times = CLEAR if self.spread > VARIED else CLEAR_IF_PLAIN
        return self.spread > PLAINEST and _explains(self.before, self.after, times)


def _explains(before: float, after: float, times: float) -> bool:
    return after < MOST_LEFT and before - after > SLIGHT + times * max(after, 0)


class Cloud:
    """The pixels (p, bands) of the training scene, in a space in which they spread alike in all directions.

    Light and haze move a scene across the directions in which covers hardly differ, so there it shows.
    """

    def __init__(self, pixels: Floats) -> None:
        self.pixels, self._z_score = some(pixels, PIXELS), Scaling.z_score(pixels)
        standard = self._z_score(pixels)
        variances, axes = np.linalg.eigh(standard.T @ standard / len(pixels))
        self._whitening = axes[:, -AXES:] / np.sqrt(variances[-AXES:] + FAINTEST)
        self._points = self._place(self.pixels)
        apart = _squared(self._points, self._points)
        np.fill_diagonal(apart, np.inf)
        distinct = np.sort(np.where(apart < 1e-6, np.inf, apart), axis=1)[:, NEIGHBOUR - 1]
        self._reach = float(np.median(distinct[distinct < np.inf])) if (distinct < np.inf).any() else 1.0
        self._own_misfit = self._misfit(apart)

    def misfit(self, pixels: Floats) -> float:
        """How far the pixels of each scene lie from the nearest of the other; about 0 for the same scene."""
        return self._misfit(_squared(self._place(some(pixels, PIXELS)), self._points)) - self._own_misfit

    def shift(self, pixels: Floats) -> Shift:
        """The offset of each band, and one gain for all, that make the pixels fit best."""
        few, ones = some(pixels, SEARCHED), np.ones(pixels.shape[1])
        levels = np.quantile(pixels, [0.02, 0.5, 0.98], axis=0) - np.quantile(self.pixels, [0.02, 0.5, 0.98], axis=0)
        found = []
        for offset in (0 * ones, *levels):
            correction = Scaling(offset, ones)
            for width in WIDTHS:
                correction = self._closer(few, correction, width)
            found.append(correction)
        start = min(found, key=lambda correction: self.misfit(correction(few)))
        offsets, with_gain = (self._settled(some(pixels, PIXELS), start, gains) for gains in ((1, 1), GAINS))
        plain, gained = self.misfit(offsets(pixels)), self.misfit(with_gain(pixels))
        # A gain can also stretch a few covers over many, so it is taken only if it leaves no misfit.
        best, after = (with_gain, gained) if gained < min(plain - SLIGHT / 10, SLIGHT / 2) else (offsets, plain)
        spread = np.sqrt(self._z_score(best(pixels)).var(axis=0).mean())
        return Shift(best, self.misfit(pixels), after, float(spread))

    def better_order(self, pixels: Floats, shift: Shift) -> Ints | None:
        """An order of the bands that explains the misfit as well as any shift does, if there is one."""
        from scipy.optimize import linear_sum_assignment

        few, given = some(pixels, SEARCHED), np.arange(pixels.shape[1])
        wanted, found = (np.quantile(own, [0.1, 0.5, 0.9], axis=0) for own in (self.pixels, pixels))
        alike = linear_sum_assignment(np.square(wanted[:, :, None] - found[:, None]).sum(axis=0))[1]
        orders = [given[::-1], alike]
        for pair in map(list, combinations(given, 2) if len(given) <= MOST_SWAPPED else ()):
            orders.append(given.copy())
            orders[-1][pair] = pair[::-1]
        best: Ints = min(orders, key=lambda order: self.misfit(few[:, order]))
        after = self.misfit(pixels[:, best])
        return best if _explains(shift.before, after, CLEAR) and after < shift.after + SLIGHT else None

    def _settled(self, pixels: Floats, correction: Scaling, gains: tuple[float, float]) -> Scaling:
        for step in range(LAST_STEPS):
            correction = self._closer(pixels, correction, 0.6**step, gains)
        return correction

    def _closer(
        self, pixels: Floats, correction: Scaling, width: float, gains: tuple[float, float] = (1, 1)
    ) -> Scaling:
        """One step: each pixel of either scene is drawn to its like in the other, the less the farther that is."""
        squared = _squared(self._place(correction(pixels)), self._points) / np.float32(width * self._reach)
        there, weights_there = _likes(squared, self.pixels, self._points.shape[1])
        back, weights_back = _likes(squared.T, pixels, self._points.shape[1])
        found, wanted = np.vstack([pixels, back]), np.vstack([there, self.pixels])
        weights = np.append(weights_there / len(there), weights_back / len(back))
        means = [weights @ own / weights.sum() for own in (found, wanted)]
        given, needed = (
            weights @ np.square((own - mean) * self._z_score.factor).sum(axis=1)
            for own, mean in zip((found, wanted), means)
        )
        gain = np.clip(np.sqrt(needed / given), *gains) if given > 0 else 1.0
        return Scaling(means[0] - means[1] / gain, np.full(pixels.shape[1], gain))

    def _place(self, pixels: Floats) -> Floats:
        return product(self._whitening.T, self._z_score(pixels).T).T

    def _misfit(self, squared: Array) -> float:
        return float(sum(np.log1p(squared.min(axis=axis) / self._reach).mean() for axis in (0, 1)))


def some(pixels: Floats, count: int) -> Floats:
    """A seeded draw."""
    return pixels[np.random.default_rng(0).permutation(len(pixels))[:count]]


def _squared(these: Floats, those: Floats) -> Array:
    squared = product(-2 * these, np.ascontiguousarray(those.T))
    squared += np.square(these).sum(axis=1)[:, None]
    squared += np.square(those).sum(axis=1)
    return squared.clip(0, 1e30).astype(np.float32)


def _likes(squared: Array, others: Floats, dimensions: int) -> tuple[Floats, Floats]:
    """For each row, the mean of the others near it, and a weight that falls with their distance."""
    nearest = squared.min(axis=1)
    kernels = np.exp(np.maximum((nearest[:, None] - squared) * np.float32(dimensions / 2), -40))
    centre = others.mean(axis=0)
    sums = product(kernels, (others - centre).astype(np.float32))
    return centre + sums / kernels.sum(axis=1, keepdims=True), 1 / (1 + nearest.astype(np.float64))
