"""Classes that lie in lines, such as rivers and hedges. The surroundings would widen them, and the median erase them.

Both are seen in the labels (n, 3, 3) around the samples, in which the number of classes stands for no-data.
"""

from __future__ import annotations

import numpy as np

from ...data import Samples
from ...numerics import Bools, Floats, Ints, row_shares

# A loss counts if it is this share of the class's samples that are found, and so many standard errors.
LEAST_LOSS, LEAST_ERRORS = 0.25, 2.5
OWN_VOTE = 0.6  # that a narrow class keeps


def wanted_votes(samples: Samples, patches: Ints) -> Floats:
    """(n, K). A sample votes for its class. If that is found less often beside its samples, the rest share it."""
    truth, (found, counts) = np.eye(len(samples.classes))[samples.labels], _tally(samples, patches)
    beside = ((counts * truth).sum(axis=1) - found) / np.maximum(counts.sum(axis=1) - 1, 1)
    narrow = _lose(samples, found, found - beside)
    others = row_shares(np.where(narrow, 0.0, counts))
    return np.where(narrow[samples.labels, None], row_shares(OWN_VOTE * truth + (1 - OWN_VOTE) * others), truth)


def thin_classes(samples: Samples, patches: Ints) -> tuple[int, ...]:
    """Those whose lines the median would erase."""
    found, counts = _tally(samples, patches)
    own, half = counts[np.arange(len(samples)), samples.labels], counts.sum(axis=1) / 2
    erased = found & (own >= 3) & (own < half) & (counts.max(axis=1) > half)
    return tuple(np.flatnonzero(_lose(samples, found, erased * 1.0 - (~found & (own > half)))).tolist())


def _tally(samples: Samples, patches: Ints) -> tuple[Bools, Ints]:
    """Whether each sample is found, and the cells (n, K) of each class in its patch."""
    return patches[:, 1, 1] == samples.labels, (patches[..., None] == np.arange(len(samples.classes))).sum(axis=(1, 2))


def _lose(samples: Samples, found: Bools, losses: Floats) -> Bools:
    """(K,) for a loss from -1 to 1 at each sample."""
    total, lost, squares = (
        np.bincount(samples.labels, part, len(samples.classes)) for part in (found, losses, losses**2)
    )
    loses: Bools = lost > np.maximum(LEAST_LOSS * total, LEAST_ERRORS * np.sqrt(squares))
    return loses
