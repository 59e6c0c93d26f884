"""Each class's mean kernel at many pixels, in float32: enough to steer training, and to vote in a filter."""

from __future__ import annotations

import numpy as np

from ...data import Holdout, Samples
from ...numerics import PAIRS, Array, Floats, chunks, product
from ...numerics.rounding import kernel_columns, kernel_rows
from ...runtime import Feedback
from ...validation.leave_one_out import LeaveOneOut
from .formula import Neurons
from .network import PNNNetwork

FARTHEST, LEAST_LOG = 1e9, -40  # σ, and the log of a kernel whose square float32 holds with ease
FEWEST_POINTS = 16  # at a time


def rough_shares(
    neurons: Neurons, holdout: Holdout, points: Floats, asked: Holdout, widenings: int, feedback: Feedback
) -> Floats:
    """(widenings, points, K): probabilities under the kernel, and under others that are each √2 wider than the last.

    The first points are `asked` without the exemplars that are held out with them, and any others with all.
    """
    centre, widest = neurons.exemplars.mean(axis=0), 2 ** ((widenings - 1) / 2)
    exemplars, points = (neurons.exemplars - centre) / widest, (points - centre).clip(-FARTHEST, FARTHEST) / widest
    incidence, least = neurons.incidence.astype(np.float32), np.full(len(exemplars), np.exp(LEAST_LOG), np.float32)
    shares, rows = (
        np.empty((widenings, len(points), neurons.class_count)),
        kernel_rows(exemplars)[:, :-1].astype(np.float32),
    )
    for part, _ in feedback.each(chunks(len(points), max(PAIRS // len(exemplars), FEWEST_POINTS))):
        logs = product(kernel_columns(points[part].T, np.float32)[:-1].T, rows.T)
        excluded, held = np.zeros(logs.shape, bool), asked[np.arange(part.start, min(part.stop, len(asked.groups)))]
        excluded[: len(held.groups)] = held.between(holdout)
        left_out = LeaveOneOut(excluded, neurons.labels, incidence, neurons.priors)
        kernels = left_out.kernels(logs, LEAST_LOG)
        shares[-1, part] = left_out.probabilities(kernels)
        for narrower in shares[-2::-1]:  # a square costs a tenth of an exponential
            narrower[part] = left_out.probabilities(np.maximum(np.square(kernels, out=kernels), least, out=kernels))
    return shares


def rough_densities(
    kernel: PNNNetwork,
    pixels: Array,
    asked: Holdout,
    samples: Samples,
    holdout: Holdout,
    widenings: int,
    feedback: Feedback,
) -> Floats:
    """The same with equal priors, for the samples as exemplars under the network's kernel."""
    count = len(samples.classes)
    neurons = Neurons(kernel.in_sigmas(samples.values), samples.labels, count, np.ones(count))
    return rough_shares(neurons, holdout, kernel.in_sigmas(pixels), asked, widenings, feedback)


def exemplar_shares(kernel: PNNNetwork, pixels: Array, samples: Samples, feedback: Feedback) -> Floats:
    """(pixels, K) with nothing held out."""
    nobody = Holdout(np.arange(0))
    shares: Floats = rough_densities(kernel, pixels, nobody, samples, samples.holdout, 1, feedback)[0]
    return shares
