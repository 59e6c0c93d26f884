"""A genetic search for the non-empty bit mask of least cost."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..numerics import Bools, Floats, chunks
from ..runtime import Feedback

CROSSOVER = 0.9
PATIENCE, PROGRESS = 8, 0.02  # the search ends when so many generations lower the least cost by no more than this share

Cost = Callable[[Bools], Floats]  # of each of some masks


@dataclass(frozen=True)
class Search:
    mask: Bools
    tried: int  # distinct masks
    best: Floats  # the least cost in each generation; empty if every mask was tried
    mean: Floats  # the mean cost in each generation


def search(
    cost: Cost, size: int, population: int, generations: int, seed: int, feedback: Feedback, batch: int = 1
) -> Search:
    """`cost` is given up to `batch` masks at once. All are tried if the generations would hold as many."""
    if 2**size - 1 <= population * generations:
        return _exhaust(cost, size, batch, feedback)
    remembered = {bytes(size): np.inf}  # the empty mask is no answer

    def known(masks: Bools) -> Floats:
        keys = [mask.tobytes() for mask in masks]
        new = list({key: place for place, key in enumerate(keys) if key not in remembered}.values())
        for part in chunks(len(new), batch):
            feedback.check()
            remembered.update(zip([keys[place] for place in new[part]], cost(masks[new[part]])))
        return np.array([remembered[key] for key in keys])

    generator = np.random.default_rng(seed)
    # Masks of all sizes, and most of them small: of hundreds of predictors, few may matter.
    masks = generator.random((population, size)) < size ** -generator.random((population, 1))
    best: list[float] = []
    mean: list[float] = []
    for generation, _ in feedback.each(range(generations)):
        empty = np.flatnonzero(~masks.any(axis=1))
        masks[empty, generator.integers(size, size=len(empty))] = True
        costs = known(masks)
        champion = masks[costs.argmin()]
        best.append(costs.min())
        mean.append(costs.mean())
        if generation >= PATIENCE and best[-1] >= (1 - PROGRESS) * best[-1 - PATIENCE]:
            break
        masks = np.vstack([champion, _children(masks, costs, generator)])
    champion = _polished(champion, known, batch)
    return Search(champion, len(remembered) - 1, np.array(best), np.array(mean))


def _polished(mask: Bools, cost: Cost, batch: int) -> Bools:
    """Flip single bits in turn while that helps. Mutation would take many generations to try each on the best mask."""
    bits = untried = np.arange(len(mask))
    while len(untried):
        flipped = mask ^ (untried[:batch, None] == bits)
        better = np.flatnonzero(cost(flipped) < cost(mask[None]))
        if len(better):
            mask, untried = flipped[better[0]], np.roll(bits, -1 - untried[better[0]])
        else:
            untried = untried[batch:]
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


def _exhaust(cost: Cost, size: int, batch: int, feedback: Feedback) -> Search:
    masks = (np.arange(1, 2**size, dtype=np.int32)[:, None] & 2 ** np.arange(size, dtype=np.int32)) > 0
    costs = np.concatenate([cost(masks[part]) for part, _ in feedback.each(chunks(len(masks), batch))])
    return Search(masks[costs.argmin()], len(masks), np.empty(0), np.empty(0))
