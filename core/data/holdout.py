"""Which samples are held out together."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..numerics import PAIRS, Array, Bools, Floats, Ints, chunks, distances_between, rank_within, renumber, shuffle_keys
from ..runtime import InputError

FEW, AMPLE = 500, 500  # samples, and observations


@dataclass(frozen=True)
class Holdout:
    """A sample is held out with its whole observation, and with all within its radius."""

    groups: Ints  # (n,) the observation that each sample belongs to
    keys: Array | None = None  # (n,) by which the samples are dealt into folds; their positions if None
    places: Floats | None = None  # (n, 2 or 3) between which distances are as on the ground
    radii: Floats | None = None  # (n,) with the places
    blocks: Ints | None = None  # (n,) clusters of observations, which no fold divides

    def __getitem__(self, rows: Ints | Bools) -> Holdout:
        parts: tuple[Array | None, ...] = (self.keys, self.places, self.radii, self.blocks)
        return Holdout(self.groups[rows], *(None if part is None else part[rows] for part in parts))

    @property
    def in_blocks(self) -> Holdout:
        """For holding out a fold at once, where blocks keep the distances that radii keep for one sample."""
        return self if self.blocks is None else Holdout(self.blocks, self.keys)

    def between(self, others: Holdout) -> Bools:
        """(n, others): which of the others may not help to classify each of these samples."""
        excluded: Bools = self.groups[:, None] == others.groups
        if self.radii is not None and self.places is not None and others.places is not None:
            excluded |= distances_between(self.places, others.places) <= self.radii[:, None]
        return excluded

    def held_with(self, rows: Ints) -> Bools:
        """The samples that go when all of `rows` are held out."""
        excluded = np.isin(self.groups, self.groups[rows])
        if self.radii is not None:
            for _, near in self._scan(rows):
                excluded |= near.any(axis=0)
        return excluded

    def apart_from(self, rows: Ints) -> Ints:
        """The samples that are left then."""
        excluded = self.held_with(rows)
        if excluded.all():
            raise InputError(
                "Holding out one part of the samples leaves none to learn from. "
                "Add observations, or use a smaller buffer."
            )
        return np.flatnonzero(~excluded)

    def validatable(self, labels: Ints) -> Bools:
        """The samples whose class is still there when they are held out."""
        validatable: Bools = observation_counts(labels, self.groups)[labels] > 1
        if self.radii is not None:
            few = np.arange(0, len(labels), len(labels) // FEW + 1)  # among whom most find a classmate
            unsure = validatable.copy()
            for rows, near in self._scan(np.flatnonzero(validatable), few):
                unsure[rows] = (near | (labels[rows, None] != labels[few])).all(axis=1)
            for rows, near in self._scan(np.flatnonzero(unsure)):
                validatable[rows] = (~near & (labels[rows, None] == labels)).any(axis=1)
        return validatable

    def folds(self, labels: Ints, count: int, seed: int, steady: bool = False) -> list[Ints]:
        """The samples of each fold. Whole observations are dealt out in turn, class by class.

        If `steady`, those of a large class go by their own keys instead, so that one more sample moves no other.
        With a buffer the folds are strips of land, or their buffers would cover all the rest.
        """
        keys = shuffle_keys(np.arange(len(labels)) if self.keys is None else self.keys, seed)
        by_key = np.argsort(keys)
        first = by_key[np.unique(self.groups[by_key], return_index=True)[1]]
        member = np.unique(self.groups, return_inverse=True)[1]
        if self.places is None:
            classes = renumber(labels[by_key])[np.argsort(by_key)][first]  # in an order that no name decides
            dealt = np.flatnonzero(np.bincount(classes)[classes] < (3 * count if steady else np.inf))
            fold = (keys[first] % np.uint64(count)).astype(np.int64)
            fold[dealt] = np.argsort(np.lexsort((keys[first][dealt], classes[dealt]))) % count
        else:
            order = np.argsort(self.places[first, self.places.std(axis=0).argmax()], kind="stable")
            fold = np.argsort(order) * count // len(first)
        return [np.flatnonzero(fold[member] == number) for number in np.unique(fold)]

    def first_folds(self, labels: Ints, count: int, seed: int) -> list[Ints]:
        """Of steady folds, as many as hold ample observations to judge by."""
        folds = self.folds(labels, count, seed, steady=True)
        return folds[: np.searchsorted(np.cumsum([len(np.unique(self.groups[fold])) for fold in folds]), AMPLE) + 1]

    def _scan(self, rows: Ints, among: Ints | None = None) -> Iterator[tuple[Ints, Bools]]:
        others = self if among is None else self[among]
        for part in chunks(len(rows), PAIRS // len(others.groups)):
            yield rows[part], self[rows[part]].between(others)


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
