"""Every kernel of every class that can still matter, as matrix products. On its own, it is the plain path."""

from __future__ import annotations

import numpy as np

from ....numerics import CACHED_PIXELS, SLAB, Array, Bools, Ints, chunks, largest_product, product_tiles
from ....numerics.exponentials import MOST_LIFT, Exponential
from ....numerics.rounding import kernel_columns, kernel_rows
from ....runtime import Feedback
from .ledger import Ledger
from .space import Space

MULTIPLICATIONS, FEWEST_PIXELS = 2**28, 256  # between two looks at Cancel
TRIAL_PARTS, TRIAL_PIXELS = 32, 2**13  # the first part of the pixels shows whether rough sums pay
ROUGH_PAYS = 0.5  # the share of the pixels that they must settle
REMOTE_DEPTH = 45  # -log of a best class sum that is about to vanish, and would prove nothing
LEAST_SLACK = 1e-9  # so that near ties go to the formula


def full_sums(ledger: Ledger, rows: Ints, feedback: Feedback, dtype: type, exp: Exponential) -> None:
    space, z = ledger.space, ledger.space.exemplars
    lift = MOST_LIFT if exp.error else 0.0  # it saves a second try for most remote pixels, but adds to the rounding
    exemplars = kernel_rows(z, space.log_weights + lift) * exp.scale
    exemplars[:, -2] += exp.bias
    exemplars = exemplars.astype(dtype)
    most = min(max(MULTIPLICATIONS // exemplars.size, FEWEST_PIXELS), CACHED_PIXELS)
    for part in chunks(len(rows), min(max(len(rows) // TRIAL_PARTS, TRIAL_PIXELS), most)):
        feedback.step(part.start / len(rows))
        points, needed = space.place(ledger.pixels.take(rows[part], axis=0)), ledger.needed(rows[part])
        queries = kernel_columns(points, dtype)
        radii = np.sqrt(-2 * queries[-1].astype(np.float64))
        sums = _class_sums(space, exemplars, queries, needed, exp)

        # Far from all exemplars every kernel vanishes. There the largest is made 1 instead.
        depth = lift - np.log(sums.max(axis=0))
        remote = np.flatnonzero(depth > max(REMOTE_DEPTH - space.leeway, 0) + lift)
        if len(remote):
            queries = queries.take(remote, axis=1)
            largest = (largest_product(exemplars, queries) - exp.bias) / exp.scale
            queries[-1] -= largest
            depth[remote] = lift - largest
            sums[:, remote] = _class_sums(space, exemplars, queries, needed[:, remote], exp)

        slack = space.slack(radii, depth, dtype, SLAB + len(z) // SLAB, lift) + exp.error + LEAST_SLACK
        settled = ledger.record(rows[part], sums, sums, slack.astype(dtype), rest=0)
        if exp.error and settled.mean() < ROUGH_PAYS:
            return  # the classes are too close for rough sums to pay


def _class_sums(space: Space, exemplars: Array, queries: Array, needed: Bools, exp: Exponential) -> Array:
    sums = np.zeros(needed.shape, queries.dtype)
    for label, members in space.members.items():
        asked = queries if needed[label].all() else queries.compress(needed[label], axis=1)
        totals = np.zeros(asked.shape[1], queries.dtype)
        for part, logs in product_tiles(exemplars[members], asked):
            totals[part] += exp(logs).sum(axis=0)
        sums[label, slice(None) if asked is queries else np.flatnonzero(needed[label])] = totals
    return sums
