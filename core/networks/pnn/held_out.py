"""The map at held-out samples: by what a network has learned without their fold, and the samples left to each."""

from __future__ import annotations

import numpy as np

from ...data import Samples, subsample
from ...model import Prediction, winners
from ...numerics import Array, Floats, Ints, row_shares
from ...runtime import Feedback
from .condensed import Condensed
from .densities import exemplar_shares, rough_densities
from .formula import Neurons
from .neighbours import Classifier, filtered
from .network import PNNNetwork
from .widths import jackknife

MOST_EXEMPLARS = 3000  # that stand for all, except at the held-out samples themselves
SMALL_SHARE = 0.01  # below which condensed kernels do not follow the exemplars closely


def by_exemplars(
    network: PNNNetwork, samples: Samples, rows: Ints, local: Floats | None, follows_sizes: bool, feedback: Feedback
) -> Prediction:
    """`local` are the priors (rows, K) of the places. Without them, priors may follow the sizes of the classes."""
    kernel, holdout = network if local is None else network.in_context, samples.validation_holdout
    fixed = None if follows_sizes and local is None else kernel.priors
    neurons = Neurons(kernel.in_sigmas(samples.values), samples.labels, len(samples.classes), fixed)
    probabilities = jackknife(neurons, holdout, rows, feedback.part(0, 0.6))[0]
    probabilities = probabilities if local is None else row_shares(probabilities * local)
    priors = np.broadcast_to(network.priors if local is None else local, probabilities.shape)
    known = samples[subsample(samples.labels, MOST_EXEMPLARS, 0)]

    def scores(pixels: Array, beside: Ints) -> Floats:
        return _held_out_shares(kernel, pixels, samples[rows], beside, known, feedback.part(0.6, 1)) * priors[beside]

    return _mapped(network, samples[rows], probabilities, scores)


def by_condensed(
    network: PNNNetwork,
    kernels: Condensed,
    samples: Samples,
    rows: Ints,
    rest: Ints,
    local: Floats | None,
    feedback: Feedback,
) -> Prediction:
    """The kernels were condensed from the `rest` of the samples, which lacks a whole fold.

    That is more than a sample is held out with. So their answer is multiplied by what the remainder of the fold
    changes in the exemplars' answer, at the sample and at its neighbours alike.
    """
    asked, known, kernel = samples[rows], subsample(samples.labels, MOST_EXEMPLARS, 0), network.in_context
    everyone = np.arange(len(rows))
    with_fold = _held_out_shares(kernel, asked.values, asked, everyone, samples[known], feedback.part(0, 0.5))
    taught = np.intersect1d(known, rest)
    without = exemplar_shares(kernel, asked.values, samples[taught if len(taught) else rest], feedback.part(0.5, 1))
    change = (with_fold + SMALL_SHARE) / (without + SMALL_SHARE)
    priors = np.broadcast_to(network.priors if local is None else local, change.shape)

    def scores(pixels: Array, beside: Ints) -> Floats:
        shares = (row_shares(kernels.densities(pixels).T) + SMALL_SHARE) * change[beside] - SMALL_SHARE
        weighted: Floats = np.maximum(shares, 1e-12) * priors[beside]
        return weighted

    return _mapped(network, asked, row_shares(scores(asked.values, everyone)), scores)


def _held_out_shares(
    kernel: PNNNetwork, pixels: Array, asked: Samples, beside: Ints, known: Samples, feedback: Feedback
) -> Floats:
    """(pixels, K), each without what is held out with the sample that it lies beside."""
    holdouts = asked.validation_holdout[beside], known.validation_holdout
    shares: Floats = rough_densities(kernel, pixels, holdouts[0], known, holdouts[1], 1, feedback)[0]
    return shares


def _mapped(network: PNNNetwork, asked: Samples, probabilities: Floats, scores: Classifier) -> Prediction:
    answer = Prediction(winners(probabilities), probabilities)
    return filtered(asked, answer, lambda pixels, beside: winners(scores(pixels, beside)), network.thin)
