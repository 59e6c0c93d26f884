"""Missing values, filled from the predictors that are present (docs/methods.md)."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ..numerics import Array, Bools, Floats, Ints, chunks, product, svd

FACTORS, ROWS_PER_FACTOR = 8, 4
ROUNDS, STARTING_ROWS = 20, 200
LEAST_NOISE = 0.01  # as a share of a predictor's variance
MOST_LOST = 0.6  # of the variance, for a row to get an answer
BATCH_ROWS, MOST_PATTERNS, CACHED_VALUES = 2**18, 2**15, 2**17
COMMON = 256  # rows of one pattern
FEW_COLUMNS = 24
WIDE = 100  # a range in which rounding to whole numbers does no harm

Rows = TypeVar("Rows", bound="Completed")


@dataclass(frozen=True)
class Completed:
    """Rows or pixels as a network takes them."""

    values: Array  # (n, m), finite in the rows that are valid
    missing: Bools  # (n, m) those that were not there
    valid: Bools  # (n,) enough was there
    lost: Array  # (n,) the share of the predictors' variance that filling could not restore
    unseen: Bools  # (n,) it has a category that no sample had

    def __getitem__(self: Rows, rows: Array | slice | tuple[slice, slice]) -> Rows:
        return self._with_each(lambda part: part[rows])

    def as_image(self: Rows, height: int) -> Rows:
        """With (rows, columns) in place of (n,)."""
        return self._with_each(lambda part: part.reshape(height, -1, *part.shape[1:]))

    def in_line(self: Rows, kept: Bools | None = None) -> Rows:
        """These pixels of an image, or all."""
        flat = self._with_each(lambda part: part.reshape(self.valid.size, *part.shape[2:]))
        return flat if kept is None else flat._with_each(lambda part: part.compress(np.ravel(kept), axis=0))

    def _with_each(self: Rows, change: Callable[[Array], Array]) -> Rows:
        return replace(self, **{name: change(part) for name, part in vars(self).items() if part is not None})


def whole_rows(missing: Bools) -> Bools:
    whole: Bools = np.ones(len(missing), bool)
    if missing.shape[1] > FEW_COLUMNS:
        whole &= ~missing.any(axis=1)
    elif missing.any():
        for column in missing.T:  # faster than `any` along so short an axis
            whole &= ~column
    return whole


def patterns(missing: Bools) -> tuple[Bools, Ints]:
    """The distinct rows, and which of them each row is. Neighbours mostly share their gaps, so runs are sorted."""
    begins = np.zeros(len(missing), bool)
    begins[:1] = begins[np.flatnonzero(missing[1:] != missing[:-1]) // missing.shape[1] + 1] = True
    starts = np.flatnonzero(begins)
    packed = np.ascontiguousarray(np.packbits(missing[starts], axis=1))
    _, first, member = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return missing[starts[first]], member.repeat(np.diff(starts, append=len(missing)))


def _batches(missing: Bools, first: int, size: int) -> Iterator[tuple[slice, Bools, Ints]]:
    """Rows, counted from `first`, with their patterns: many at once, unless the patterns would take much memory."""
    for part in chunks(len(missing), size):
        kinds, kind = patterns(missing[part])
        if len(kinds) > MOST_PATTERNS:
            yield from _batches(missing[part], first + part.start, MOST_PATTERNS)
        else:
            yield slice(first + part.start, first + part.stop), kinds, kind


def has_enough(present: Array, count: int) -> Bools:
    """Whether so many of `count` bands and fields can stand for all."""
    enough: Bools = present >= math.isqrt(count)
    return enough


@dataclass(frozen=True)
class Filler:
    """Factor analysis: the predictors are their means, plus a few common factors, plus a noise of their own.

    A gap gets its expected value, given what is present.
    """

    means: Floats  # (m,)
    loadings: Floats  # (m, r) in the predictors' own units
    noise: Floats  # (m,) standard deviations
    low: Floats  # (m,) with `high`, the range that a filled value is kept in
    high: Floats

    def __post_init__(self) -> None:
        shapes = {part.shape for part in (self.means, self.loadings[:, 0], self.noise, self.low, self.high)}
        if (
            len(shapes) > 1
            or self.loadings.ndim != 2
            or not (self.noise > 1e-150).all()
            or (self.low > self.high).any()
        ):
            raise ValueError("the parts of the filler do not agree")

    @classmethod
    def of(cls, rows: Floats) -> Filler:
        """By expectation maximisation, from rows in no order that have NaN for their gaps."""
        missing = np.isnan(rows)
        present, counts = 1.0 - missing, np.maximum(np.count_nonzero(~missing, axis=0), 1)
        low, high = (np.nan_to_num(extreme.reduce(rows)) for extreme in (np.fmin, np.fmax))
        centre = np.nansum(rows, axis=0) / counts
        scores = np.where(missing | (low == high), 0, rows - centre)
        units = np.where(low < high, np.sqrt(np.square(scores).sum(axis=0) / counts), 1).clip(1e-100)
        scores /= units
        rank = max(min(FACTORS, rows.shape[1] - 1, len(rows) // ROWS_PER_FACTOR), 1)
        _, sizes, axes = svd(start := scores[:STARTING_ROWS])
        loadings = axes[:rank].T * sizes[:rank] / np.sqrt(len(start))
        fit, (kinds, kind) = cls(0 * centre, loadings, np.full(len(centre), 0.5), low, high), patterns(missing)
        for _ in range(ROUNDS):
            doubts = fit._covariances(kinds)[kind]
            factors = np.einsum("nab,nb->na", doubts, product((scores - fit.means) * present, fit._weights))
            factors = np.column_stack([factors, np.ones(len(rows))])
            moments = factors[:, :, None] * factors[:, None]
            moments[:, :rank, :rank] += doubts
            grams = product(present.T, moments.reshape(len(rows), -1)).reshape(-1, rank + 1, rank + 1)
            sums = product(scores.T, factors)
            slopes = np.linalg.solve(grams + np.eye(rank + 1), sums[..., None])[..., 0]
            noise = (np.square(scores).sum(axis=0) - (slopes * sums).sum(axis=1)) / counts
            fit = cls(slopes[:, rank], slopes[:, :rank], np.sqrt(noise.clip(LEAST_NOISE)), low, high)
        return cls(centre + fit.means * units, fit.loadings * units[:, None], fit.noise * units, low, high)

    def at(self, places: Sequence[int]) -> Filler:
        return Filler(*(getattr(self, field.name)[list(places)] for field in fields(self)))

    def fill(self, values: Array, missing: Bools, shares: Floats) -> tuple[Array, Bools, Array]:
        """The values, filled in place if their type can hold that; which rows are valid; and what each has lost.

        `shares` (m,) are the part that each predictor is of its band or field.
        """
        valid, lost = np.empty(len(values), bool), np.empty(len(values), np.float32)
        count = round(shares.sum())
        for batch, kinds, kind in _batches(missing, 0, BATCH_ROWS):
            covariances = self._covariances(kinds)
            losses = self._lost(kinds, covariances, shares / count)
            enough = has_enough(np.einsum("pm,m->p", ~kinds, shares).round(6), count) & (losses <= MOST_LOST)
            valid[batch], lost[batch] = enough[kind], losses[kind]
            if not (wanted := enough & kinds.any(axis=1)).any():
                continue
            values = values.astype(self._type_for(values.dtype, kinds[wanted].any(axis=0)), copy=False)
            sizes, step = np.bincount(kind), CACHED_VALUES // len(shares)
            by_kind, ends = np.argsort(kind.astype(np.min_scalar_type(len(kinds))), kind="stable"), sizes.cumsum()
            for common in np.flatnonzero(wanted & (sizes >= COMMON)):
                rows = by_kind[ends[common] - sizes[common] : ends[common]]
                self._fill_alike(values[batch], rows, np.flatnonzero(kinds[common]), covariances[common])
            rare = np.flatnonzero((wanted & (sizes < COMMON))[kind])
            for rows in (rare[part] for part in chunks(len(rare), step)):
                self._fill_each(values[batch], rows, missing[batch][rows], covariances[kind[rows]])
        return values, valid, lost

    def _fill_alike(self, values: Array, rows: Ints, gaps: Ints, covariance: Floats) -> None:
        """Rows with the same gaps, as under one cloud, take a single product."""
        slopes = self.loadings[gaps] @ covariance @ self._weights.T
        slopes[:, gaps] = 0
        offsets = slopes @ self.means
        for some in (rows[part] for part in chunks(len(rows), CACHED_VALUES // len(self.means))):
            own = values.take(some, axis=0)
            own[:, gaps] = 0
            own[:, gaps] = self._value(product(own.astype(np.float64), slopes.T) - offsets, gaps)
            values[some] = own

    def _fill_each(self, values: Array, rows: Ints, missing: Bools, covariances: Floats) -> None:
        gaps, centred = np.flatnonzero(missing), values.take(rows, axis=0) - self.means
        centred.put(gaps, 0)
        factors = np.einsum("nab,nb->na", covariances, product(centred, self._weights))
        row, column = np.divmod(gaps, len(self.means))
        values[rows[row], column] = self._value(product(factors, self.loadings.T, centred).take(gaps), column)

    def _value(self, deviations: Floats, columns: Ints) -> Array:
        """Within the range; and rounded, so that a raster of any type gets the values that a table gets."""
        low, high = (end[columns].clip(-1e38, 1e38) for end in (self.low, self.high))
        value = np.minimum(np.maximum(deviations + self.means[columns], low), high)
        rounded: Array = np.where(self._is_whole[columns], np.rint(value), value.astype(np.float32))
        return rounded

    def _type_for(self, dtype: np.dtype[Any], filled: Bools) -> np.dtype[Any]:
        """Whole numbers stay so if they can, which spares a window a copy and half of its bytes."""
        ends = np.append(self.low[filled], self.high[filled])
        fits = dtype.kind in "iu" and np.iinfo(dtype).min <= ends.min() <= ends.max() <= np.iinfo(dtype).max
        return dtype if fits and self._is_whole[filled].all() else np.result_type(dtype, np.float32)

    @cached_property
    def _is_whole(self) -> Bools:
        """The predictors that are filled with whole numbers, as their range is wide and ends in such."""
        is_whole: Bools = (self.low % 1 == 0) & (self.high % 1 == 0) & (self.high - self.low >= WIDE)
        return is_whole

    def _covariances(self, kinds: Bools) -> Floats:
        """(p, r, r) of the factors, given what is present in each pattern."""
        rank = self.loadings.shape[1]
        return np.linalg.inv(product(1.0 - kinds, self._outer).reshape(-1, rank, rank) + np.eye(rank))

    def _lost(self, kinds: Bools, covariances: Floats, weights: Floats) -> Floats:
        """The variance that is left in the gaps, each as a share of its predictor's, summed with these weights."""
        gaps = kinds * (weights / (1 + np.square(self.loadings / self.noise[:, None]).sum(axis=1)))
        common = product(gaps, self._outer) * covariances.reshape(len(kinds), -1)
        lost: Floats = gaps.sum(axis=1) + common.sum(axis=1)
        return lost

    @cached_property
    def _weights(self) -> Floats:
        return self.loadings / np.square(self.noise[:, None])

    @cached_property
    def _outer(self) -> Floats:
        """(m, r²): what each predictor tells of the factors."""
        outer: Floats = (self._weights[:, :, None] * self.loadings[:, None]).reshape(len(self.means), -1)
        return outer
