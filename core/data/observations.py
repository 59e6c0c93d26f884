"""Which samples are one observation, and an order for them that owes nothing to their rows or names."""

from __future__ import annotations

import numpy as np

from ..numerics import Array, Floats, Ints, components, rank_within, renumber, shuffle_keys

CHANCE = 0.05  # rows are copies if fewer equal ones than this are to be expected


def joined(groups: Ints, keys: Ints) -> Ints:
    """Observations whose samples share a key become one."""
    _, first, member = np.unique(keys, return_index=True, return_inverse=True)
    others = groups[first][member]
    differ = groups != others
    return components(int(groups.max(initial=0)) + 1, groups[differ], others[differ])[groups]


def equal_rows(values: Floats) -> Ints:
    """A number for each row, the same for equal rows. A row with NaN equals no other."""
    numbers: Ints = np.unique(values + 0.0, axis=0, return_inverse=True)[1].ravel()
    return np.where(np.isnan(values).any(axis=1), len(values) + np.arange(len(values)), numbers)


def copies(values: Floats, labels: Ints) -> Ints:
    """A number for each row, the same for the copies of one.

    A few discrete predictors make equal rows by chance. The chance of a row is the product of the shares of its
    values among the other rows of its class. A value that no other has is as likely as its predictor's step is wide.
    """
    values = np.nan_to_num(values)  # a copy has the same gaps
    rows = equal_rows(np.column_stack([values, labels]))
    repeats = np.bincount(rows)[rows]
    if repeats.max(initial=0) < 2:
        return rows
    others = np.bincount(labels)[labels] - repeats
    log_expected = np.log(others + repeats)
    for column in values.T:
        levels, level = np.unique(column, return_inverse=True)
        step = np.diff(levels).min() / np.ptp(levels) if len(levels) > 1 else 1
        pairs = renumber(labels * len(levels) + level)
        log_expected += np.log(np.maximum(np.bincount(pairs)[pairs] - repeats, np.minimum(step * (others + 1), 1)))
        log_expected -= np.log(others + 1)
    return np.where(log_expected < np.log(CHANCE), rows, len(rows) + np.arange(len(rows)))


def content_keys(values: Floats, labels: Ints) -> Array:
    """A random-looking key for each row, which stays the same when rows are added or predictors are reordered."""
    keys, values = np.zeros(len(values), np.uint64), np.nan_to_num(values, nan=np.pi)
    for column in values.T:
        keys += shuffle_keys((column + 0.0).view(np.uint64), 0)
    if len(np.unique(keys)) < len(keys):  # equal rows, or the same values in other predictors
        keys += rank_within(keys, equal_rows(np.column_stack([values, labels]))).astype(np.uint64)
    return shuffle_keys(keys, 0)
