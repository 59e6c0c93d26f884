"""Training the network that votes from the surroundings: ridge regression of the classes on its neurons."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...data import Holdout, Outlook, subsample
from ...model.context import PEAK, Context, Voters, soft_distances
from ...numerics import Bools, Floats, Ints, Scaling, eigh, product, solve
from ...runtime import Feedback

MOST_CENTRES = 300  # the time of a map grows with them
FOLDS = 10
BATCHES = 20  # of near observations, which validation holds out together to save time
RIDGE = 0.1  # against the squared error of one observation


class VoterRidge:
    """The sums from which voters are fitted to the samples `rows`, or quickly to all but some of them."""

    def __init__(self, outlook: Outlook, rows: Ints, labels: Ints, wanted: Floats, weights: Floats, seed: int) -> None:
        """All but `rows` are of these samples alone. `wanted` are their votes (n, K)."""
        self.rows, self.labels, self.seed, self.scaling = rows, labels, seed, outlook.scaling
        self.features = outlook.of_samples
        points = self.scaling(self.features)
        centres = points[subsample(labels, MOST_CENTRES, seed)]
        self.centres = centres[np.lexsort(centres.T)]  # the order of sampling could betray places
        # In this basis the ridge is the kernel's own measure of smoothness (Nyström's approximation).
        sizes, axes = eigh(self._outputs(self.centres))
        self.basis = axes[:, sizes > 1e-6] / np.sqrt(sizes[sizes > 1e-6])
        self.design = product(self.basis.T, self._outputs(points))
        self.weighted = np.hstack([self.design.T, wanted]) * weights[:, None]
        self.sums = product(self.design, self.weighted)

    def voters(self, without: Bools | slice = slice(0)) -> Voters:
        sums = self.sums - product(self.design[:, without], self.weighted[without])
        gram, moments = np.hsplit(sums, [len(sums)])
        return Voters(self.scaling, self.centres, product(self.basis, solve(gram + RIDGE * np.eye(len(gram)), moments)))

    def held_out_votes(self, holdout: Holdout, feedback: Feedback) -> Floats:
        """(n, K) for its own samples, in folds."""
        votes, blocks = np.empty((len(self.rows), self.sums.shape[1] - len(self.sums))), holdout.in_blocks
        for fold, _ in feedback.each(blocks.folds(self.labels, FOLDS, self.seed, steady=True)):
            votes[fold] = self.voters(blocks.held_with(fold))(self.features[fold])
        return votes

    def held_out_priors(
        self, context: Context, outlook: Outlook, holdout: Holdout, asked: Ints, feedback: Feedback
    ) -> Floats:
        """(asked, K) by the context, with voters that have seen neither the observation nor what is held out with it.

        `outlook` and `holdout` are of all samples.
        """
        firsts = asked[np.unique(holdout.groups[asked], return_index=True)[1]]
        firsts = firsts[np.lexsort((firsts, holdout.in_blocks.groups[firsts]))]
        priors = np.empty((len(asked), len(context.priors)))
        for batch, _ in feedback.each(list(filter(len, np.array_split(firsts, BATCHES)))):
            voters = self.voters(holdout[batch].between(holdout[self.rows]).any(axis=0))
            members = np.isin(holdout.groups[asked], holdout.groups[batch])
            priors[members] = replace(context, voters=voters).priors_at(outlook.corners[asked[members]])
        return priors

    def _outputs(self, points: Floats) -> Floats:
        return PEAK - np.hstack([part for _, part in soft_distances(self.centres, points, Scaling.none(points))])
