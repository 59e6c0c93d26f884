"""Blank cells of a species table, which say that a taxon is absent and not that nobody looked."""

from __future__ import annotations

import numpy as np

from ..numerics import Bools, Floats
from ..runtime import Feedback

STRAY_ZEROS = 0.05  # for each blank
SPARSE, RARE = 0.2, 0.5  # shares of a column that are blank
FEW_ANIMALS, WIDE_RANGE = 2, 20


def lacks_zeros(values: Floats, blanks: Bools) -> bool:
    """Whoever leaves absences blank writes no zeros. Both are (rows, columns)."""
    return bool(np.count_nonzero(values == 0) < STRAY_ZEROS * np.count_nonzero(blanks))


def are_taxa(values: Floats, blanks: Bools, among: Bools) -> bool:
    """Whether these columns leave absences blank. One alone may just as well be a measurement with gaps."""
    blanked, with_zeros = (int(cells.any(axis=0).sum()) for cells in (blanks[:, among], values == 0))
    return blanked >= max(min(2, len(among)), with_zeros) and lacks_zeros(values[:, among], blanks[:, among])


def amounts_among(values: Floats, blanks: Bools) -> Bools:
    """The columns in which a blank is taken for an absence, unless the user says otherwise.

    Lengths and pH have no zeros either. But their blanks are few, and their values keep away from 0.
    """
    low, high, share = np.fmin.reduce(values), np.fmax.reduce(values), blanks.mean(axis=0)
    is_whole = ~(values % 1 > 0).any(axis=0)
    are_counts = is_whole & ((low <= FEW_ANIMALS) | ((share >= SPARSE) & (2 * low <= high)))
    amounts = ~(low < 0) & (are_counts | (share >= RARE) | (WIDE_RANGE * low <= high))
    amounts &= np.count_nonzero(values == 0, axis=0) <= np.count_nonzero(blanks, axis=0)
    # Columns that are blank throughout say nothing, and neither do a few gaps in what is no count.
    known = ~np.isnan(low)
    is_sparse = (amounts & known & ((are_counts & (share > 0)) | (share >= 2 * SPARSE))).any()
    found: Bools = amounts & (is_sparse and are_taxa(values[:, known], blanks[:, known], amounts[known]))
    return found


def set_absent(values: Floats, absent: Bools, feedback: Feedback) -> None:
    values[absent] = 0
    feedback.tally(
        "Cells that are empty or a dash, and were taken as absences (0): {count}. For a value that is missing, "
        "write NA.",
        np.count_nonzero(absent),
    )
