"""The plain path: every kernel of every pixel, as a matrix product."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import SLAB, Array, Ints, chunks, largest_product, product_tiles
from ...feedback import Feedback
from .bounds import Space, Verdict, judge
from .exponentials import Exponential


def full_sums(
    space: Space, pixels: Array, rows: Ints, probabilities: bool, feedback: Feedback, dtype: type, exp: Exponential
) -> Iterator[tuple[Ints, Verdict]]:
    """Verdicts on the pixels `rows`, from -|q - z|²/2 = q·z - |z|²/2 - |q|²/2."""
    z = space.exemplars
    exemplars = np.column_stack([z, space.log_weights - (z * z).sum(axis=1) / 2, np.ones(len(z))]) * exp.scale
    exemplars[:, -2] += exp.bias
    exemplars = exemplars.astype(dtype)
    step = min(max(2**26 // exemplars.size, 256), 2**14)
    for part in chunks(len(rows), step):
        feedback.step(part.start / len(rows))
        points = space.place(pixels.take(rows[part], axis=0))
        squares = np.einsum("mp,mp->p", points, points)
        queries: Array = np.empty((len(points) + 2, len(squares)), dtype)
        queries[:-2], queries[-2], queries[-1] = points, 1, -squares / 2
        sums = _class_sums(space, exemplars, queries, exp)

        # Far from all exemplars every kernel vanishes. There the largest is made 1 instead.
        depth = -np.log(sums.max(axis=0))
        remote = np.flatnonzero(depth > 45)
        if len(remote):
            queries = queries[:, remote]
            depth[remote] = (exp.bias - largest_product(exemplars, queries)) / exp.scale
            queries[-1] += depth[remote]
            sums[:, remote] = _class_sums(space, exemplars, queries, exp)

        slack: Array = (space.slack(np.sqrt(squares), depth, dtype, SLAB + len(z) // SLAB) + exp.error + 1e-9).astype(
            dtype
        )
        yield rows[part], judge(sums, sums, slack, probabilities, rest=0)


def _class_sums(space: Space, exemplars: Array, queries: Array, exp: Exponential) -> Array:
    sums = np.zeros((space.class_count, queries.shape[1]), queries.dtype)
    for label, members in space.members.items():
        for part, logs in product_tiles(exemplars[members], queries):
            sums[label, part] += exp(logs).sum(axis=0)
    return sums
