"""Every kernel of every class that can still matter, as matrix products. On its own, it is the plain path."""

from __future__ import annotations

import numpy as np

from ...arrays import SLAB, Array, Bools, Ints, chunks, largest_product, product_tiles
from ...feedback import Feedback
from .exponentials import MOST_LIFT, Exponential
from .ledger import Ledger
from .space import Space


def full_sums(ledger: Ledger, rows: Ints, feedback: Feedback, dtype: type, exp: Exponential) -> None:
    """From -|q - z|²/2 = q·z - |z|²/2 - |q|²/2."""
    space, z = ledger.space, ledger.space.exemplars
    lift = MOST_LIFT if exp.error else 0.0  # it saves a second try for most remote pixels, but adds to the rounding
    exemplars = np.column_stack([z, space.log_weights - (z * z).sum(axis=1) / 2 + lift, np.ones(len(z))]) * exp.scale
    exemplars[:, -2] += exp.bias
    exemplars = exemplars.astype(dtype)
    for part in chunks(len(rows), min(max(2**28 // exemplars.size, 256), max(len(rows) // 32, 2**13), 2**15)):
        feedback.step(part.start / len(rows))
        points, needed = space.place(ledger.pixels.take(rows[part], axis=0)), ledger.needed(rows[part])
        squares = np.einsum("mp,mp->p", points, points)
        queries: Array = np.empty((len(points) + 2, len(squares)), dtype)
        queries[:-2], queries[-2], queries[-1] = points, 1, -squares / 2
        sums = _class_sums(space, exemplars, queries, needed, exp)

        # Far from all exemplars every kernel vanishes. There the largest is made 1 instead.
        depth = lift - np.log(sums.max(axis=0))
        remote = np.flatnonzero(depth > 45 + lift)
        if len(remote):
            queries = queries.take(remote, axis=1)
            largest = (largest_product(exemplars, queries) - exp.bias) / exp.scale
            queries[-1] -= largest
            depth[remote] = lift - largest
            sums[:, remote] = _class_sums(space, exemplars, queries, needed[:, remote], exp)

        slack = space.slack(np.sqrt(squares), depth, dtype, SLAB + len(z) // SLAB, lift) + exp.error + 1e-9
        settled = ledger.record(rows[part], sums, sums, slack.astype(dtype), rest=0)
        if exp.error and settled.mean() < 0.5:
            return  # the classes are too close for rough sums to pay


def _class_sums(space: Space, exemplars: Array, queries: Array, needed: Bools, exp: Exponential) -> Array:
    sums = np.zeros(needed.shape, queries.dtype)
    for label, members in space.members.items():
        asked = queries if needed[label].all() else queries.compress(needed[label], axis=1)
        found = np.zeros(asked.shape[1], queries.dtype)
        for part, logs in product_tiles(exemplars[members], asked):
            found[part] += exp(logs).sum(axis=0)
        sums[label, slice(None) if asked is queries else np.flatnonzero(needed[label])] = found
    return sums
