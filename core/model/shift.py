"""How the pixels of another scene lie to those of the training scene: alike, shifted, or in another band order."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from .. import numerics
from ..numerics import Array, Floats, Ints, Scaling, eigh, matmul, product, squared_by_product

AXES, FAINTEST = 12, 0.002  # the strongest directions are compared, the faint ones magnified up to this variance
PIXELS, SEARCHED = 1000, 400
NEIGHBOUR = 5  # the typical distance to this one is the unit of all others
WIDTHS, LAST_WIDTHS = (16, 8, 4, 2, 1, 1), 0.6 ** np.arange(6)  # of the matching kernel, in turn
SLIGHT = 0.2  # a misfit that chance can give
STRANGE = 0.65  # pixels that stray so far are not explained by other shares of the same covers
MOST_LEFT = 1.2  # about the misfit of another part of the same landscape
# By how much the fall must exceed the misfit that is left: in a scene as varied as the trained one, and in others.
CLEAR, CLEAR_IF_PLAIN = 2, 20
VARIED, PLAINEST = 0.7, 0.25  # its spread, over that of the trained one
SAME, GAINS = 0.03, (0.4, 2.5)  # the squared distance, and the gains, within which pixels are the same ones
MOST_SWAPPED = 16  # bands whose pairs are all tried


@dataclass(frozen=True)
class Misfit:
    """Both are about 0 for the same scene."""

    stray: float  # how far the typical new pixel lies from the training scene's. Some cloud does not change it
    unmet: float  # how far the training scene's pixels lie from the new ones

    @property
    def total(self) -> float:
        return self.stray + self.unmet

    def is_cured_by(self, after: Misfit, times: float = CLEAR) -> bool:
        return after.total < MOST_LEFT and self.total - after.total > SLIGHT + times * max(after.total, 0)


@dataclass(frozen=True)
class Shift:
    correction: Scaling
    before: Misfit
    after: Misfit
    spread: float

    @property
    def is_clear(self) -> bool:
        """Any one cover can be moved onto another. Only a shift makes a whole variety of strange pixels fit at once."""
        times = CLEAR if self.spread > VARIED else CLEAR_IF_PLAIN
        is_strange = self.before.stray - self.after.stray > STRANGE
        return is_strange and self.spread > PLAINEST and self.before.is_cured_by(self.after, times)


class Cloud:
    """The pixels (p, bands) of the training scene, in a space in which they spread alike in all directions.

    Light and haze move a scene across the directions in which covers hardly differ, so there it shows.
    """

    def __init__(self, pixels: Floats) -> None:
        self.pixels, self._z_score = some(pixels, PIXELS), Scaling.z_score(pixels)
        standard = self._z_score(pixels)
        variances, axes = eigh(matmul(standard.T, standard) / len(pixels))
        self._whitening = axes[:, -AXES:] / np.sqrt(variances[-AXES:] + FAINTEST)
        self._points, self._unit = self._place(self.pixels), 1.0
        apart = self._squared(self.pixels)
        np.fill_diagonal(apart, np.inf)
        distinct = np.sort(np.where(apart < 1e-6, np.inf, apart), axis=1)[:, :NEIGHBOUR][:, -1]
        if (distinct < np.inf).any():
            self._unit = float(np.median(distinct[distinct < np.inf]))
        self._spacing = np.log1p(apart.min(axis=1) / self._unit)

    def misfit(self, pixels: Floats) -> Misfit:
        squared = self._squared(some(pixels, PIXELS))
        stray, unmet = (np.log1p(squared.min(axis=axis)) for axis in (1, 0))
        return Misfit(float(np.median(stray) - np.median(self._spacing)), float(unmet.mean() - self._spacing.mean()))

    def rescaling(self, pixels: Floats) -> Scaling | None:
        """The gain and offset of each band, if the pixels are the training scene's own after another processing."""
        if np.median(self._squared(pixels, SEARCHED).min(axis=0)) < SAME:
            return None
        wanted, shares = self.pixels[:SEARCHED], np.linspace(0.05, 0.95, 19)
        correction = _alike(np.quantile(pixels, shares, axis=0), np.quantile(self.pixels, shares, axis=0))
        for _ in WIDTHS:
            squared = self._squared(correction(pixels), SEARCHED)
            least = squared.min(axis=0)
            close = least <= np.quantile(least, 0.75)
            correction = _alike(pixels[squared.argmin(axis=0)[close]], wanted[close])
        is_same = np.median(self._squared(correction(pixels), SEARCHED).min(axis=0)) < SAME / 10
        is_likely = GAINS[0] < correction.factor.min() <= correction.factor.max() < GAINS[1]
        return correction if is_same and is_likely else None

    def shift(self, pixels: Floats) -> Shift:
        """The offset of each band that makes the pixels fit best."""
        few = some(pixels, SEARCHED)
        levels = np.quantile(pixels, [0.02, 0.5, 0.98], axis=0) - np.quantile(self.pixels, [0.02, 0.5, 0.98], axis=0)
        offsets = [self._drawn(few, start, WIDTHS) for start in (np.zeros(pixels.shape[1]), *levels)]
        best = min(offsets, key=lambda offset: self.misfit(few - offset).total)
        offset = self._drawn(some(pixels, PIXELS), best, LAST_WIDTHS)
        spread = float(np.sqrt(self._z_score(pixels).var(axis=0).mean()))
        return Shift(Scaling(offset, np.ones(len(offset))), self.misfit(pixels), self.misfit(pixels - offset), spread)

    def better_order(self, pixels: Floats, shift: Shift) -> Ints | None:
        """An order of the bands that explains the misfit as well as any shift does, if there is one."""
        few, given = some(pixels, SEARCHED), np.arange(pixels.shape[1])
        wanted, offered = (np.quantile(scene, [0.1, 0.5, 0.9], axis=0) for scene in (self.pixels, pixels))
        alike = numerics.linear_sum_assignment(np.square(wanted[:, :, None] - offered[:, None]).sum(axis=0))[1]
        orders = [given[::-1], alike]
        for pair in map(list, combinations(given, 2) if len(given) <= MOST_SWAPPED else ()):
            orders.append(given.copy())
            orders[-1][pair] = pair[::-1]
        best: Ints = min(orders, key=lambda order: self.misfit(few[:, order]).total)
        after = self.misfit(pixels[:, best])
        return best if shift.before.is_cured_by(after) and after.total < shift.after.total + SLIGHT else None

    def _drawn(self, pixels: Floats, offset: Floats, widths: Iterable[float]) -> Floats:
        """At each step, each pixel of either scene is drawn to its like in the other, the less the farther that is."""
        for width in widths:
            squared = self._squared(pixels - offset) / np.float32(width)
            there, weights_there = _likes(squared, self.pixels, self._points.shape[1])
            back, weights_back = _likes(squared.T, pixels, self._points.shape[1])
            weights = np.append(weights_there / len(there), weights_back / len(back))
            offset = matmul(weights, np.vstack([pixels - there, back - self.pixels])) / weights.sum()
        return offset

    def _place(self, pixels: Floats) -> Floats:
        return product(self._whitening.T, self._z_score(pixels).T).T

    def _squared(self, pixels: Floats, count: int = PIXELS) -> Array:
        """(pixels, count): the squared distances to the first of its own pixels."""
        these, those = (points / np.sqrt(self._unit) for points in (self._place(pixels), self._points[:count]))
        squared = squared_by_product(these, those)
        return squared.clip(0, 1e30, out=squared).astype(np.float32)


def some(pixels: Floats, count: int) -> Floats:
    """A seeded draw."""
    return pixels[np.random.default_rng(0).permutation(len(pixels))[:count]]


def _alike(given: Floats, wanted: Floats) -> Scaling:
    """What gives each band of `given` the mean and the spread that it has in `wanted`."""
    spreads = given.std(axis=0), wanted.std(axis=0)
    gains = np.divide(spreads[1], spreads[0], out=np.ones(given.shape[1]), where=np.min(spreads, axis=0) > 0)
    return Scaling(given.mean(axis=0) - wanted.mean(axis=0) / gains, gains)


def _likes(squared: Array, others: Floats, dimensions: int) -> tuple[Floats, Floats]:
    """For each row, the mean of the others near it, and a weight that falls with their distance."""
    nearest = squared.min(axis=1)
    kernels = np.exp(np.maximum((nearest[:, None] - squared) * np.float32(dimensions / 2), -40))
    centre = others.mean(axis=0)
    sums = product(kernels, (others - centre).astype(np.float32))
    return centre + sums / kernels.sum(axis=1, keepdims=True), 1 / (1 + nearest.astype(np.float64))
