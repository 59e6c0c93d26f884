"""The finished map at the samples' own pixels: with the priors of the place, and after the filter."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...data import Samples
from ...model import Prediction
from ...numerics import Array, Floats, Ints
from ...runtime import Feedback
from .network import PNNNetwork

# A class is thin if a 3 × 3 median would cost it this share of its samples, and that is so many standard errors.
THIN_LOSS, THIN_ERRORS = 0.25, 2.5


def local_priors(network: PNNNetwork, samples: Samples) -> Floats | None:
    outlook = samples.vicinity and samples.vicinity.outlook
    return network.context.priors_at(outlook.corners) if network.context and outlook else None


def filtered(network: PNNNetwork, samples: Samples, answer: Prediction, feedback: Feedback) -> Prediction:
    """The answers for the samples after the network has classified their neighbours, and the filter has passed."""
    if not (samples.vicinity and len(samples)):
        return answer
    labels = _patch_labels(network, samples, samples.vicinity.patches, np.asarray(answer.labels), feedback)
    return replace(answer, labels=samples.vicinity.filter(labels, len(samples.classes), network.thin))


def thin_classes(network: PNNNetwork, samples: Samples, held_out: Ints, feedback: Feedback) -> tuple[int, ...]:
    """Those whose samples lie on lines, such as a river one pixel wide. `held_out` are the answers for the samples."""
    if not samples.vicinity:
        return ()
    count, middle = len(samples.classes), samples.vicinity.patches.shape[1] // 2
    patches = samples.vicinity.patches[:, middle - 1 : middle + 2, middle - 1 : middle + 2]
    cells = _patch_labels(network, samples, patches, held_out, feedback).reshape(len(samples), -1)
    votes = (cells[:, :, None] == np.arange(count)).sum(axis=1)
    own, right = votes[np.arange(len(samples)), samples.labels], held_out == samples.labels
    majority = np.where(2 * votes.max(axis=1) > votes.sum(axis=1), votes.argmax(axis=1), held_out) == samples.labels
    lost, gained = (
        np.bincount(samples.labels, moved, count) for moved in (right & ~majority & (own >= 3), majority & ~right)
    )
    least = np.maximum(THIN_LOSS * samples.class_sizes, THIN_ERRORS * np.sqrt(lost + gained))
    return tuple(np.flatnonzero(lost - gained > least).tolist())


def _patch_labels(network: PNNNetwork, samples: Samples, patches: Array, middles: Ints, feedback: Feedback) -> Ints:
    """(n, side, side), with the number of classes for no-data. Priors change slowly, so a patch has its middle's."""
    valid, priors = ~np.isnan(patches).any(axis=3), local_priors(network, samples)
    labels, middle = np.full(valid.shape, len(samples.classes)), valid.shape[1] // 2
    placed = network.given(None if priors is None else priors[np.nonzero(valid)[0]])
    labels[valid] = placed.predict_pixels(patches[valid], False, feedback).labels
    labels[:, middle, middle] = middles
    return labels
