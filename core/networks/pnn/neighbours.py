"""The finished map at the samples' own pixels: with the priors of the place, and after the filter."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

import numpy as np

from ...data import NO_CLASS, Samples, Vicinity
from ...model import Prediction
from ...numerics import Floats, Ints
from ...runtime import Feedback
from .network import PNNNetwork


def local_priors(network: PNNNetwork, samples: Samples) -> Floats | None:
    outlook = samples.vicinity and samples.vicinity.outlook
    return network.context.priors_at(outlook.corners) if network.context and outlook else None


def filtered(network: PNNNetwork, samples: Samples, answer: Prediction, feedback: Feedback) -> Prediction:
    """The answers for the samples after the network has classified their neighbours, and the filter has passed."""
    if not (samples.vicinity and len(samples)):
        return answer
    labels = patch_labels(network, samples, np.asarray(answer.labels), feedback)
    return replace(answer, labels=samples.vicinity.filter(labels, len(samples.classes), network.thin))


def patch_labels(
    network: PNNNetwork, samples: Samples, held_out: Ints, feedback: Feedback, reach: int | None = None
) -> Ints:
    """(n, side, side) around the samples, with the number of classes for no-data, and at most so far from them.

    In the middle stand the `held_out` answers, unless they are NO_CLASS. A patch has the priors of its middle.
    """
    vicinity = cast(Vicinity, samples.vicinity)
    middle = vicinity.patches.shape[1] // 2
    near = slice(None) if reach is None else slice(middle - reach, middle + reach + 1)
    patches, priors = vicinity.patches[vicinity.rows, near, near], local_priors(network, samples)
    valid = ~np.isnan(patches).any(axis=3)
    labels, middle = np.full(valid.shape, len(samples.classes)), valid.shape[1] // 2
    placed = network.given(None if priors is None else priors[np.nonzero(valid)[0]])
    labels[valid] = placed.predict_pixels(patches[valid], False, feedback).labels
    np.copyto(labels[:, middle, middle], held_out, where=held_out != NO_CLASS)
    return labels
