"""Blank cells of a species table, which say that a taxon is absent and not that nobody looked."""

from __future__ import annotations

import numpy as np

from ..numerics import Bools, Floats
from ..runtime import Feedback

STRAY_ZEROS = 0.05  # for each blank
SPARSE, RARE = 0.2, 0.5  # the share of blanks in a species table, and in the column of a rare taxon
FEW_ANIMALS = 2


def lacks_zeros(values: Floats, blanks: Bools) -> bool:
    """Whoever leaves absences blank writes no zeros. Both are (rows, columns)."""
    return bool(np.count_nonzero(values == 0) < STRAY_ZEROS * np.count_nonzero(blanks))


def amounts_among(values: Floats, blanks: Bools) -> Bools:
    """The columns in which a blank is taken for an absence, unless the user says otherwise.

    Lengths and pH have no zeros either. But their blanks are few, and their values keep away from 0.
    """
    if not lacks_zeros(values, blanks):
        return np.zeros(values.shape[1], bool)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    are_counts = ~(values % 1 > 0).any(axis=0) & (low <= FEW_ANIMALS)
    near_zero = (blanks.mean() >= SPARSE) & (2 * low <= high)
    amounts: Bools = ~(low < 0) & ((blanks.mean(axis=0) >= RARE) | are_counts | near_zero)
    return amounts & bool(blanks[:, amounts & ~np.isnan(low)].any())


def set_absent(values: Floats, absent: Bools, feedback: Feedback) -> None:
    values[absent] = 0
    feedback.tally(
        "Cells that are empty or a dash, and were taken as absences (0): {count}. For a value that is missing, "
        "write NA.",
        np.count_nonzero(absent),
    )
