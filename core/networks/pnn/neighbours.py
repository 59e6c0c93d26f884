"""The finished map at the samples' own pixels: with the priors of the place, and after the filter."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import cast

import numpy as np

from ...data import NO_CLASS, Samples, Vicinity
from ...model import Prediction
from ...numerics import Array, Floats, Ints
from ...runtime import Feedback
from .network import PNNNetwork

Classifier = Callable[[Array, Ints], Array]  # the labels of pixels (p, m), given the sample that each lies beside


def local_priors(network: PNNNetwork, samples: Samples) -> Floats | None:
    outlook = samples.vicinity and samples.vicinity.outlook
    return network.context.priors_at(outlook.corners) if network.context and outlook else None


def mapped_at(network: PNNNetwork, samples: Samples, priors: Floats | None) -> Prediction:
    """With the priors (n, K) of their places, if there are any."""
    answer = network.given(priors).predict(samples.values)
    return filtered(samples, answer, as_mapped(network, priors, Feedback()), network.thin)


def as_mapped(network: PNNNetwork, priors: Floats | None, feedback: Feedback) -> Classifier:
    """Priors change slowly, so a sample's neighbours get its own."""

    def classify(pixels: Array, beside: Ints) -> Array:
        placed = network.given(None if priors is None else priors[beside])
        return np.asarray(placed.predict_pixels(pixels, False, feedback).labels)

    return classify


def filtered(samples: Samples, answer: Prediction, classify: Classifier, thin: tuple[int, ...]) -> Prediction:
    """The answers for the samples after their neighbours have been classified, and the filter has passed."""
    if not (samples.vicinity and len(samples)):
        return answer
    labels = patch_labels(samples, np.asarray(answer.labels), classify)
    return replace(answer, labels=samples.vicinity.filter(labels, len(samples.classes), thin))


def patch_labels(samples: Samples, held_out: Ints, classify: Classifier, reach: int | None = None) -> Ints:
    """(n, side, side) around the samples, with the number of classes for no-data, and at most so far from them.

    In the middle stand the `held_out` answers, unless they are NO_CLASS.
    """
    vicinity = cast(Vicinity, samples.vicinity)
    middle = vicinity.patches.shape[1] // 2
    near = slice(None) if reach is None else slice(middle - reach, middle + reach + 1)
    patches = vicinity.patches[vicinity.rows, near, near]
    valid = ~np.isnan(patches).any(axis=3)
    labels, middle = np.full(valid.shape, len(samples.classes)), valid.shape[1] // 2
    labels[valid] = classify(patches[valid], np.nonzero(valid)[0])
    np.copyto(labels[:, middle, middle], held_out, where=held_out != NO_CLASS)
    return labels
