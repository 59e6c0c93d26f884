"""Each class's mean kernel at many pixels, in float32: enough to steer training, and to vote in a filter."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...data import Holdout, Samples
from ...numerics import PAIRS, Array, Floats, chunks
from ...runtime import Feedback
from ...validation.leave_one_out import LeaveOneOut, log_kernels
from .network import PNNNetwork

FARTHEST, LEAST_LOG = 1e9, -60  # σ, and the log of a kernel, that float32 holds with ease


def rough_densities(
    kernel: PNNNetwork,
    pixels: Array,
    asked: Holdout,
    samples: Samples,
    holdout: Holdout,
    widenings: Sequence[float],
    feedback: Feedback,
) -> Floats:
    """(widenings, pixels, K) that add up to 1, with the samples as exemplars under the network's kernel.

    The first pixels are `asked` without the samples that are held out with them, and any others with all.
    """
    exemplars, count = kernel.in_sigmas(samples.values), len(samples.classes)
    centre, incidence = exemplars.mean(axis=0), np.eye(count, dtype=np.float32)[samples.labels]
    exemplars, densities = exemplars - centre, np.empty((len(widenings), len(pixels), count))
    for part, _ in feedback.each(chunks(len(pixels), PAIRS // len(samples))):
        logs = log_kernels((kernel.in_sigmas(pixels[part]) - centre).clip(-FARTHEST, FARTHEST), exemplars)
        excluded, held = np.zeros(logs.shape, bool), asked[np.arange(part.start, min(part.stop, len(asked.groups)))]
        excluded[: len(held.groups)] = held.between(holdout)
        left_out = LeaveOneOut(excluded, samples.labels, incidence, np.ones(count))
        for widening, shares in zip(widenings, densities):
            shares[part] = left_out.probabilities(left_out.kernels(logs / np.float32(widening**2), LEAST_LOG))
    return densities
