"""Each class's mean kernel at many pixels, in float32: enough to steer training, and to vote in a filter."""

from __future__ import annotations

import numpy as np

from ...data import Holdout, Samples
from ...numerics import PAIRS, Array, Floats, chunks
from ...runtime import Feedback
from ...validation.leave_one_out import LeaveOneOut, log_kernels
from .network import PNNNetwork

FARTHEST, LEAST_LOG = 1e9, -40  # σ, and the log of a kernel whose square float32 holds with ease


def rough_densities(
    kernel: PNNNetwork,
    pixels: Array,
    asked: Holdout,
    samples: Samples,
    holdout: Holdout,
    widenings: int,
    feedback: Feedback,
) -> Floats:
    """(widenings, pixels, K) that add up to 1, with the samples as exemplars. Each kernel is √2 wider than the last.

    The first pixels are `asked` without the samples that are held out with them, and any others with all.
    """
    exemplars, count = kernel.in_sigmas(samples.values), len(samples.classes)
    centre, incidence = exemplars.mean(axis=0), np.eye(count, dtype=np.float32)[samples.labels]
    points = (kernel.in_sigmas(pixels) - centre).clip(-FARTHEST, FARTHEST)
    widest, densities = 2 ** ((widenings - 1) / 2), np.empty((widenings, len(pixels), count))
    exemplars, least = (exemplars - centre) / widest, np.full(len(samples), np.exp(LEAST_LOG), np.float32)
    for part, _ in feedback.each(chunks(len(pixels), max(PAIRS // len(samples), 16))):
        logs = log_kernels(points[part] / widest, exemplars)
        excluded, held = np.zeros(logs.shape, bool), asked[np.arange(part.start, min(part.stop, len(asked.groups)))]
        excluded[: len(held.groups)] = held.between(holdout)
        left_out = LeaveOneOut(excluded, samples.labels, incidence, np.ones(count))
        kernels = left_out.kernels(logs, LEAST_LOG)
        densities[-1, part] = left_out.probabilities(kernels)
        for narrower in densities[-2::-1]:  # a square costs a tenth of an exponential
            narrower[part] = left_out.probabilities(np.maximum(np.square(kernels, out=kernels), least, out=kernels))
    return densities


def exemplar_shares(kernel: PNNNetwork, pixels: Array, samples: Samples, feedback: Feedback) -> Floats:
    """(pixels, K) with nothing held out."""
    shares: Floats = rough_densities(
        kernel, pixels, samples.holdout[np.arange(0)], samples, samples.holdout, 1, feedback
    )[0]
    return shares
