"""A genetic search for the non-empty bit mask of least cost."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..numerics import Bools, Floats
from ..runtime import Feedback

CROSSOVER = 0.9
PATIENCE, PROGRESS = 8, 0.02  # the search ends when so many generations lower the least cost by no more than this share

Cost = Callable[[Bools], float]


@dataclass(frozen=True)
class Search:
    mask: Bools
    tried: int  # distinct masks
    best: Floats  # the least cost in each generation; empty if every mask was tried
    mean: Floats  # the mean cost in each generation


def search(cost: Cost, size: int, population: int, generations: int, seed: int, feedback: Feedback) -> Search:
    """Every mask is tried if there are no more of them than the generations would hold."""
    if 2**size - 1 <= population * generations:
        return _exhaust(cost, size, feedback)

    @cache
    def remembered(mask: bytes) -> float:
        feedback.check()
        return cost(np.frombuffer(mask, bool))

    def known(mask: Bools) -> float:
        return remembered(mask.tobytes())

    generator = np.random.default_rng(seed)
    # Masks of all sizes, and most of them small: of hundreds of predictors, few may matter.
    masks = generator.random((population, size)) < size ** -generator.random((population, 1))
    best: list[float] = []
    mean: list[float] = []
    for generation, _ in feedback.each(range(generations)):
        empty = np.flatnonzero(~masks.any(axis=1))
        masks[empty, generator.integers(size, size=len(empty))] = True
        costs = np.array([known(mask) for mask in masks])
        champion = masks[costs.argmin()]
        best.append(costs.min())
        mean.append(costs.mean())
        if generation >= PATIENCE and best[-1] >= (1 - PROGRESS) * best[-1 - PATIENCE]:
            break
        masks = np.vstack([champion, _children(masks, costs, generator)])
    champion = _polished(champion, known)
    return Search(champion, remembered.cache_info().currsize, np.array(best), np.array(mean))


def _polished(mask: Bools, cost: Cost) -> Bools:
    """Flip single bits while that helps. Mutation would take many generations to try each on the best mask."""
    before = np.inf
    while cost(mask) < before:
        before = cost(mask)
        for bit in range(len(mask)):
            flipped = mask ^ (np.arange(len(mask)) == bit)
            if flipped.any() and cost(flipped) < cost(mask):
                mask = flipped
    return mask


def _children(masks: Bools, costs: Floats, generator: np.random.Generator) -> Bools:
    """One fewer than the parents: tournaments of two, a one-point crossover, and one mutation per mask on average."""
    count, size = len(masks) - 1, masks.shape[1]
    first, second = generator.integers(len(masks), size=(2, 2, count))
    mothers, fathers = masks[np.where(costs[first] <= costs[second], first, second)]
    cuts = np.where(generator.random(count) < CROSSOVER, generator.integers(1, size, count), size)
    children: Bools = np.where(np.arange(size) < cuts[:, None], mothers, fathers)
    children ^= generator.random((count, size)) < 1 / size
    return children


def _exhaust(cost: Cost, size: int, feedback: Feedback) -> Search:
    def mask(number: int) -> Bools:
        bits: Bools = (number >> np.arange(size)) % 2 == 1
        return bits

    costs = [cost(mask(number)) for number, _ in feedback.each(range(1, 2**size))]
    return Search(mask(int(np.argmin(costs)) + 1), len(costs), np.empty(0), np.empty(0))
