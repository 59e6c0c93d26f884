"""Leave-one-out without refitting: an observation is held out by switching off its neurons."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..arrays import PAIRS, Floats, Ints, chunks
from ..feedback import Feedback
from ..holdout import Holdout
from ..parallel import in_parallel
from .network import Layers, output_layer, pattern_layer


def jackknife(
    layers: Layers,
    holdout: Holdout,
    rows: Ints,
    feedback: Feedback,
    widths: Sequence[float] = (1.0,),
    dtype: type = np.float64,
) -> Floats:
    """(widths, rows, K): the probabilities of the exemplars `rows`, each without its observation.

    `widths` are multiples of σ. The distances are the costly part, and serve them all. A search over
    them can do with float32 kernels, which are faster.
    """
    whole = layers.incidence.sum(axis=0)

    def held_out(part: slice, _: Feedback) -> Floats:
        excluded = holdout[rows[part]].between(holdout)
        distances = layers.distances(layers.exemplars[rows[part]], excluded)
        with np.errstate(over="ignore"):
            distances = distances.astype(dtype, copy=False)
        row, exemplar = np.divmod(np.flatnonzero(excluded), len(layers.labels))
        lost = np.bincount(row * len(whole) + layers.labels[exemplar], minlength=len(excluded) * len(whole))
        sizes = whole - lost.reshape(len(excluded), -1)
        return np.array(
            [output_layer(layers.summation_layer(pattern_layer(distances, width), sizes)) for width in widths]
        )

    parts = list(chunks(len(rows), PAIRS // len(layers.exemplars)))
    empty = np.empty((len(widths), 0, layers.class_count))
    return np.concatenate([empty, *in_parallel(held_out, parts, feedback)], axis=1)
