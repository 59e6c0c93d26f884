"""A trained PNN with other samples, in a moment. The kernel, the priors and the weight of the surroundings stay."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...data import NO_CLASS, Samples
from ...numerics import Floats, Ints, row_shares
from ...runtime import Feedback
from .condensing import SIZES, Condenser
from .network import PNNNetwork
from .scene import voter_ridge
from .trainer import MANY_SAMPLES


def with_exemplars(network: PNNNetwork, samples: Samples, former: Ints, feedback: Feedback) -> PNNNetwork:
    """`former` (K,) is the label that each of the samples' classes had in the network; NO_CLASS for a new one."""

    def carried(priors: Floats) -> Floats:
        return row_shares(np.where(former == NO_CLASS, np.median(priors), priors[former]))

    thin = tuple(np.flatnonzero(np.isin(former, network.thin)).tolist())
    priors = carried(network.priors)
    revised = PNNNetwork(
        network.scaling, network.shape, network.sigma, samples.values, samples.labels, priors, None, thin
    )
    if network.context and (ridge := voter_ridge(revised, samples, 0, feedback)):
        context = replace(network.context, voters=ridge.voters(), priors=carried(network.context.priors))
        revised = replace(revised, context=context)
    if len(samples) < MANY_SAMPLES:
        return revised
    count = min(len(network.condensed.centres), SIZES[1]) if network.condensed else SIZES[1]
    return replace(revised, condensed=Condenser(revised, samples, 0, feedback).kernels(max(count, 2 * len(former))))
