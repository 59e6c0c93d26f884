"""Training the network that votes from the surroundings: ridge regression of the classes on its neurons."""

from __future__ import annotations

import numpy as np

from ...data import Holdout, Outlook, subsample
from ...model.context import Voters, neuron_layer
from ...numerics import Bools, Floats, Ints, eigh, product, solve
from ...runtime import Feedback

MOST_CENTRES = 300  # the time of a map grows with them
FOLDS = 10
RIDGE = 0.1  # against the squared error of one observation


def train_voters(
    outlook: Outlook, labels: Ints, wanted: Floats, weights: Floats, holdout: Holdout, seed: int, feedback: Feedback
) -> tuple[Voters, Floats]:
    """To give the samples the votes `wanted` (n, K). With those that each gets when it is held out."""
    scaling = outlook.scaling
    points = scaling(outlook.of_samples)
    centres = points[subsample(labels, MOST_CENTRES, seed)]
    centres = centres[np.lexsort(centres.T)]  # the order of sampling could betray places
    # In this basis the ridge is the kernel's own measure of smoothness (Nyström's approximation).
    sizes, axes = eigh(_outputs(centres, centres))
    basis = axes[:, sizes > 1e-6] / np.sqrt(sizes[sizes > 1e-6])
    design = product(basis.T, _outputs(centres, points))
    both = np.hstack([design.T, wanted]) * weights[:, None]
    total = product(design, both)

    def fitted(without: Bools) -> Floats:
        gram, moments = np.hsplit(total - product(design[:, without], both[without]), [len(design)])
        solution: Floats = solve(gram + RIDGE * np.eye(len(gram)), moments)
        return solution

    votes, blocks = np.empty(wanted.shape), holdout.in_blocks
    for fold, _ in feedback.each(blocks.folds(labels, FOLDS, seed, steady=True)):
        votes[fold] = product(design[:, fold].T, fitted(blocks.held_with(fold)))
    return Voters(scaling, centres, product(basis, fitted(np.zeros(len(points), bool)))), votes.clip(0, 1)


def _outputs(centres: Floats, points: Floats) -> Floats:
    return np.hstack([neurons for _, neurons in neuron_layer(centres, points)])
