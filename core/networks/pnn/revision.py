"""A trained PNN with other samples, in a moment. The kernel, the priors and the weight of the surroundings stay."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ...data import NO_CLASS, Samples
from ...model.context import Voters
from ...numerics import Floats, Ints, row_shares
from ...runtime import Feedback
from ...runtime.parallel import in_parallel
from .condensing import SIZES, Condenser
from .network import PNNNetwork
from .scene import voter_ridge
from .trainer import MANY_SAMPLES

ROUNDS = 100  # of condensing, which is half of those of training


def with_exemplars(network: PNNNetwork, samples: Samples, former: Ints, feedback: Feedback) -> PNNNetwork:
    """`former` (K,) is the label that each of the samples' classes had in the network; NO_CLASS for a new one."""

    def carried(priors: Floats) -> Floats:
        return row_shares(np.where(former == NO_CLASS, np.median(priors), priors[former]))

    thin = tuple(np.flatnonzero(np.isin(former, network.thin)).tolist())
    priors = carried(network.priors)
    revised = PNNNetwork(
        network.scaling, network.shape, network.sigma, samples.values, samples.labels, priors, None, thin
    )
    context = network.context and replace(
        network.context, priors=carried(network.context.priors), voters=_silent(network.context.voters, len(former))
    )
    count = min(len(network.condensed.centres), SIZES[1]) if network.condensed else SIZES[1]

    def voting(part: Feedback) -> Any:
        ridge = context and voter_ridge(revised, samples, 0, part)
        return context and ridge and replace(context, voters=ridge.voters())

    def condensing(part: Feedback) -> Any:
        condenser = Condenser(replace(revised, context=context), samples, 0, part)
        return condenser.kernels(max(count, 2 * len(former)), ROUNDS) if len(samples) >= MANY_SAMPLES else None

    voted, condensed = in_parallel(lambda job, part: job(part), [voting, condensing], feedback)
    return replace(revised, context=voted, condensed=condensed)


def _silent(voters: Voters, class_count: int) -> Voters:
    """Condensing asks only what the votes are worth, so it need not wait for them."""
    return replace(voters, weights=np.zeros((len(voters.centres), class_count)))
