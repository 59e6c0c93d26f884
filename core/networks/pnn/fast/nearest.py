"""Bounds without an exponential for each exemplar: a class sum is from one to n times its largest kernel.

That is tight enough where kernels are so narrow that the nearest exemplar decides.
"""

from __future__ import annotations

import numpy as np

from ....numerics import Ints, chunks, largest_product
from ....numerics.exponentials import EXACT
from ....numerics.rounding import kernel_columns, kernel_rows
from ....runtime import Feedback
from .full import FEWEST_PIXELS, MULTIPLICATIONS, TRIAL_PIXELS
from .ledger import Ledger

PAYS = 0.6  # the share of the pixels that it must settle


def nearest_bounds(ledger: Ledger, rows: Ints, feedback: Feedback) -> None:
    space = ledger.space
    exemplars = kernel_rows(space.exemplars, space.log_weights).astype(np.float32)
    for part in chunks(len(rows), min(max(MULTIPLICATIONS // exemplars.size, FEWEST_PIXELS), TRIAL_PIXELS)):
        feedback.step(part.start / len(rows))
        queries = kernel_columns(space.place(ledger.pixels.take(rows[part], axis=0)), np.float32)
        logs, needed = np.full((space.class_count, queries.shape[1]), -np.inf, np.float32), ledger.needed(rows[part])
        for label, members in space.members.items():
            logs[label, needed[label]] = largest_product(exemplars[members], queries.compress(needed[label], axis=1))
        best = logs.max(axis=0)
        largest = EXACT(logs - best) * needed
        slack = space.slack(np.sqrt(-2 * queries[-1]), -best, np.float32, additions=1)
        if ledger.record(rows[part], largest, largest * space.sizes[:, None], slack).mean() < PAYS:
            return
