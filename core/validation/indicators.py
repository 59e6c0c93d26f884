"""What each predictor tells of the classes on its own. It goes by ranks, so no transform of abundances changes it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtr

from ..data import Samples
from ..numerics import Bools, Floats, Ints, Scaling, matmul, mean_ranks, renumber

SURE = 0.05  # the chance that noise alone passes for a sure indicator, or for some weak ones
FALSE_DISCOVERIES = 0.6  # among the weak. To miss a weak indicator costs a PNN more than to keep some noise
FEW_FINDS = 5  # a taxon with fewer can hardly pass a test, and is not counted among those tested
ALIKE = 0.99  # the rank correlation above which one predictor repeats another
DIGITS = 10  # beyond them, correlations differ by the order of a sum


@dataclass(frozen=True)
class Indicators:
    """Each predictor indicates the class that differs most in it from the rest. All arrays are (m,)."""

    labels: Ints
    correlations: Floats  # of its ranks with being of that class: above 0 if the class has more of it
    p_values: Floats
    finds: Ints  # the observations in which it is above its least value
    gains: Floats  # about how far it lowers the squared error of that class's probability

    @classmethod
    def of(cls, samples: Samples) -> Indicators:
        """An observation counts once, with its mean: the pixels of a polygon are no independent evidence."""
        member, observed = observations(samples)
        sizes = np.bincount(member)
        means = np.column_stack([np.bincount(member, column) / sizes for column in samples.values.T])
        incidence = np.eye(len(samples.classes))[observed]
        by_class = _correlations(incidence, mean_ranks(means))
        # Of two classes, one has less of what the other has more of. The latter is named.
        labels = (np.abs(by_class) + 10.0**-DIGITS * (by_class > 0)).argmax(axis=0)
        correlations, shares = by_class[labels, np.arange(len(labels))], incidence.mean(axis=0)[labels]
        finds = np.count_nonzero(means > means.min(axis=0), axis=0)
        tails = ndtr(-np.abs(correlations) * np.sqrt(len(means) - 1))
        # The normal curve overrates a taxon of a few finds, which all fall in one class with this chance.
        tails = np.maximum(tails, np.where(correlations > 0, shares, 1 - shares) ** finds)
        classes = np.count_nonzero(incidence.any(axis=0))
        p_values = np.minimum(tails * (2 * classes if classes > 2 else 2), 1)  # for picking the class and the side
        return cls(labels, correlations, p_values, finds, correlations**2 * shares * (1 - shares))

    @property
    def strengths(self) -> Floats:
        return np.abs(self.correlations)

    @property
    def signs(self) -> Ints:
        """1 for more, -1 for less, and 0 if no class differs at all."""
        signs: Ints = np.sign(self.correlations).astype(np.int64)
        return signs

    @property
    def likely(self) -> Bools:
        """The sure ones, by Bonferroni's rule. If the rest together are more than noise, also the best of those."""
        sure: Bools = self.p_values <= SURE / len(self.p_values)
        rest = np.sort(self.p_values[~sure & (self.finds >= FEW_FINDS)])
        if not len(rest) or chdtrc(2 * len(rest), -2 * np.log(rest).sum()) > SURE:  # Fisher's combined test
            return sure
        passed = rest[rest * len(rest) <= FALSE_DISCOVERIES * np.arange(1, len(rest) + 1)]  # Benjamini and Hochberg's
        return sure | (self.p_values <= passed.max(initial=-1))


def observations(samples: Samples) -> tuple[Ints, Ints]:
    """The observation of each sample, and the label of each observation. One of several classes is divided."""
    member = renumber(samples.groups * len(samples.classes) + samples.labels)
    return member, samples.labels[np.unique(member, return_index=True)[1]]


def originals(values: Floats, order: Ints) -> Ints:
    """For each predictor, the earlier one in `order` that it repeats, or else itself. No original is a repeat."""
    ranks = mean_ranks(values[:, order])
    alike = np.triu(np.abs(_correlations(ranks, ranks)) > ALIKE, 1)
    found, is_free = np.arange(values.shape[1]), np.ones(len(order), bool)
    for place in np.flatnonzero(alike.any(axis=1)):
        if is_free[place]:
            found[order[alike[place] & is_free]] = order[place]
            is_free &= ~alike[place]
    return found


def _correlations(left: Floats, right: Floats) -> Floats:
    """Of each column with each. They are 0 for a constant one."""
    sums = matmul(Scaling.z_score(left)(left).T, Scaling.z_score(right)(right))
    return np.round(sums / max(len(left) - 1, 1), DIGITS)
