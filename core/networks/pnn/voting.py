"""Training the network that votes from the surroundings: ridge regression of the classes on its neurons."""

from __future__ import annotations

import numpy as np

from ...data import Holdout, subsample
from ...model.context import Voters, neuron_layer
from ...numerics import Floats, Ints, Scaling, eigh, product, solve
from ...runtime import Feedback

MOST_CENTRES = 300  # the time of a map grows with them
FOLDS = 10
RIDGE = 0.1  # against the squared error of one observation


def train_voters(
    features: Floats,
    wanted: Floats,
    weights: Floats,
    scaling: Scaling,
    holdout: Holdout,
    seed: int,
    feedback: Feedback,
) -> tuple[Voters, Floats]:
    """For samples with the features (n, f) and the classes (n, K). With the votes (n, K) for each when held out."""
    points, labels = scaling(features), wanted.argmax(axis=1)
    centres = points[subsample(labels, MOST_CENTRES, seed)]
    centres = centres[np.lexsort(centres.T)]  # the order of sampling could betray places
    # In this basis the ridge is the kernel's own measure of smoothness (Nyström's approximation).
    sizes, axes = eigh(_outputs(centres, centres))
    basis = axes[:, sizes > 1e-6] / np.sqrt(sizes[sizes > 1e-6])
    design = product(basis.T, _outputs(centres, points))
    both = np.hstack([design.T, wanted]) * weights[:, None]
    total = product(design, both)

    def fitted(without: Ints) -> Floats:
        gram, moments = np.hsplit(total - product(design[:, without], both[without]), [len(design)])
        solution: Floats = solve(gram + RIDGE * np.eye(len(gram)), moments)
        return solution

    votes, everyone = np.empty(wanted.shape), np.arange(len(points))
    for fold, _ in feedback.each(holdout.in_blocks.folds(labels, FOLDS, seed, steady=True)):
        votes[fold] = product(design[:, fold].T, fitted(np.flatnonzero(holdout.in_blocks.held_with(fold))))
    return Voters(scaling, centres, product(basis, fitted(everyone[:0]))), votes.clip(0, 1)


def _outputs(centres: Floats, points: Floats) -> Floats:
    return np.hstack([neurons for _, neurons in neuron_layer(centres, points)])
