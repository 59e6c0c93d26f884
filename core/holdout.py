"""Who may vouch for whom: the samples that are held out together."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .arrays import PAIRS, Array, Bools, Floats, Ints, chunks, rank_within
from .errors import InputError
from .i18n import tr


@dataclass(frozen=True)
class Holdout:
    """A sample is held out with its whole observation, and with all within `buffer` metres."""

    groups: Ints  # (n,) the observation that each sample belongs to
    places: Floats | None = None  # (n, 3) in metres; only with a buffer
    buffer: float = 0.0

    def __getitem__(self, rows: Ints | Bools) -> Holdout:
        return Holdout(self.groups[rows], None if self.places is None else self.places[rows], self.buffer)

    def between(self, others: Holdout) -> Bools:
        """(n, others): which of the others may not help to classify each of these samples."""
        excluded: Bools = self.groups[:, None] == others.groups
        if self.places is not None:
            from scipy.spatial.distance import cdist

            excluded |= cdist(self.places, others.places) <= self.buffer
        return excluded

    def apart_from(self, rows: Ints) -> Ints:
        """The samples that are left when all of `rows` are held out."""
        excluded = np.isin(self.groups, self.groups[rows])
        if self.places is not None:
            for _, near in self._scan(rows):
                excluded |= near.any(axis=0)
        if excluded.all():
            raise InputError(
                tr(
                    "Holding out one part of the samples leaves none to learn from. Add "
                    "observations, or use a smaller buffer."
                )
            )
        return np.flatnonzero(~excluded)

    def checkable(self, labels: Ints) -> Bools:
        """The samples whose class is still there when they are held out."""
        checkable: Bools = observation_counts(labels, self.groups)[labels] > 1
        if self.places is not None:
            for rows, near in self._scan(np.flatnonzero(checkable)):
                checkable[rows] = (~near & (labels[rows, None] == labels)).any(axis=1)
        return checkable

    def folds(self, labels: Ints, count: int, seed: int) -> list[Ints]:
        """The samples of each fold. Whole observations are dealt out in turn, class by class.

        With a buffer the folds are strips of land, or their buffers would cover all the rest.
        """
        _, first, member = np.unique(self.groups, return_index=True, return_inverse=True)
        if self.places is None:
            order = np.lexsort((np.random.default_rng(seed).random(len(first)), labels[first]))
            fold = np.argsort(order) % count
        else:
            order = np.argsort(self.places[first, self.places.std(axis=0).argmax()], kind="stable")
            fold = np.argsort(order) * count // len(first)
        return [np.flatnonzero(fold[member] == number) for number in np.unique(fold)]

    def _scan(self, rows: Ints) -> Iterator[tuple[Ints, Bools]]:
        for part in chunks(len(rows), PAIRS // len(self.groups)):
            yield rows[part], self[rows[part]].between(self)


def observation_counts(labels: Ints, groups: Ints, class_count: int = 0) -> Ints:
    """How many observations have samples of each class."""
    _, first = np.unique(_pairs(labels, groups), return_index=True)
    return np.bincount(labels[first], minlength=class_count)


def spread(labels: Ints, groups: Ints, keys: Array, cap: int) -> Bools:
    """At most `cap` samples of each class, taken from its observations in turn by least key."""
    turn = rank_within(_pairs(labels, groups), keys)
    return rank_within(labels, np.argsort(np.lexsort((keys, turn)))) < cap


def subsample(labels: Ints, most: int, seed: int) -> Ints:
    """Rows that stand for all: about `most`, in the classes' proportions, sparing rare classes."""
    sizes = np.bincount(labels)
    quota = np.maximum(sizes * most // max(len(labels), 1), most // (4 * max(len(sizes), 1)) + 1)
    return np.flatnonzero(rank_within(labels, np.random.default_rng(seed).random(len(labels))) < quota[labels])


def _pairs(labels: Ints, groups: Ints) -> Ints:
    return groups * (int(labels.max(initial=0)) + 1) + labels
