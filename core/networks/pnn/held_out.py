"""The map at held-out samples, without refitting: their own kernels are switched off."""

from __future__ import annotations

import numpy as np

from ...data import Samples, subsample
from ...model import Prediction, winners
from ...numerics import Array, Floats, Ints, row_shares
from ...runtime import Feedback
from .densities import rough_densities
from .formula import Neurons
from .neighbours import filtered
from .network import PNNNetwork
from .widths import jackknife

MOST_EXEMPLARS = 3000  # that classify the neighbours of held-out samples


def left_out_map(
    network: PNNNetwork, samples: Samples, rows: Ints, local: Floats | None, follows_sizes: bool, feedback: Feedback
) -> Prediction:
    """With all samples that are not held out with each of `rows`, and the `local` priors (rows, K) if it has any."""
    kernel, holdout = network if local is None else network.in_context, samples.validation_holdout
    fixed = None if follows_sizes and local is None else kernel.priors
    neurons = Neurons(kernel.in_sigmas(samples.values), samples.labels, len(samples.classes), fixed)
    probabilities = jackknife(neurons, holdout, rows, feedback.part(0, 0.6))[0]
    probabilities = probabilities if local is None else row_shares(probabilities * local)
    priors = np.broadcast_to(network.priors if local is None else local, probabilities.shape)
    known = subsample(samples.labels, MOST_EXEMPLARS, 0)

    def classify(pixels: Array, beside: Ints) -> Array:
        asked, part = holdout[rows[beside]], feedback.part(0.6, 1)
        return winners(
            rough_densities(kernel, pixels, asked, samples[known], holdout[known], 1, part)[0] * priors[beside]
        )

    return filtered(samples[rows], Prediction(winners(probabilities), probabilities), classify, network.thin)
