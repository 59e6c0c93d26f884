"""Nearest neighbour distance matching (Milà et al. 2022): held-out samples lie as far from the rest as the map does.

Samples in clusters are nearer to each other than most pixels are to any of them, so plain validation flatters the map.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from .. import numerics
from ..data import Holdout, Samples
from ..numerics import PAIRS, Floats, Ints, chunks, distances_between
from ..runtime import Feedback

ASKED = 1000  # samples that stand for all
LEVELS = 40  # of the map's distances
CLUSTERED = 1.8  # Kolmogorov's statistic times √n, which scattered points hardly ever reach
# What a held-out sample keeps to be judged by, at the least: of all samples, and of its own class.
KEPT, KEPT_OF_CLASS = 0.5, 0.25
FEWEST_BLOCKS = 5


def matched(samples: Samples, places: Floats, pixels: Floats, feedback: Feedback) -> Holdout | None:
    """The hold-out for a map at the places `pixels`; None if the plain one fits it. The samples are in random order."""
    if len(pixels) < LEVELS:
        return None
    shares = (np.arange(LEVELS) + 0.5) / LEVELS
    wanted = np.quantile(numerics.cKDTree(places).query(pixels)[0], shares)
    asked = np.arange(min(len(samples), ASKED))
    parts = chunks(len(asked), PAIRS // len(samples))
    plain = np.empty(len(asked))
    for part, _ in feedback.part(0, 0.2).each(parts):
        together = samples.holdout[asked[part]].between(samples.holdout)
        plain[part] = np.where(together, np.inf, distances_between(places[part], places)).min(axis=1)
    excess = np.mean(plain[:, None] < wanted, axis=0) - shares
    if excess.max() * np.sqrt(len(np.unique(samples.groups[asked]))) < CLUSTERED:
        return None
    reaches = [_reach(samples, places, asked[part], wanted) for part, _ in feedback.part(0.2, 1).each(parts)]
    radii, beyond = (np.concatenate(pieces) for pieces in zip(*reaches))
    # Level by level, the samples whose next neighbour lies nearest beyond it stay there, and the others go on.
    level, waiting = np.empty(len(asked), np.int64), asked
    for number in range(LEVELS):
        order, count = np.argsort(beyond[waiting, number], kind="stable"), len(waiting) // (LEVELS - number)
        level[waiting[order[:count]]], waiting = number, waiting[order[count:]]
    nearest = numerics.cKDTree(places[asked]).query(places)[1]
    _, first, member = np.unique(samples.groups, return_index=True, return_inverse=True)
    blocks = _blocks(places[asked], 2 * wanted[LEVELS // 2])[nearest[first]][member]
    return replace(samples.holdout, places=places, radii=radii[asked, level][nearest], blocks=blocks)


def _reach(samples: Samples, places: Floats, rows: Ints, wanted: Floats) -> tuple[Floats, Floats]:
    """(rows, levels): the radius that each level allows a sample, and how far its nearest neighbour then lies."""
    radii, beyond = np.full((2, len(rows), len(wanted)), np.inf)
    for place, (row, distances) in enumerate(zip(rows, distances_between(places[rows], places))):
        apart, same_class = samples.groups != samples.groups[row], samples.labels == samples.labels[row]
        rest, classmates = np.sort(distances[apart]), np.sort(distances[apart & same_class])
        farthest = _leaving(rest, KEPT)
        # A class that is one clump is like one polygon, whose samples are held out together.
        if len(classmates) and classmates[-1] >= distances[~same_class].min(initial=np.inf):
            farthest = min(farthest, _leaving(classmates, KEPT_OF_CLASS))
        radii[place] = np.minimum(wanted, farthest) * (1 - 1e-9)
        beyond[place] = np.append(rest, np.inf)[np.searchsorted(rest, radii[place], "right")]
    return radii, beyond


def _leaving(distances: Floats, share: float) -> float:
    """The radius beyond which this share of the rising distances lies."""
    return float(distances[int(len(distances) * (1 - share))]) if len(distances) else 0.0


def _blocks(places: Floats, width: float) -> Ints:
    """Clusters no wider than this, or narrower if there would be too few for the folds."""
    tree = numerics.linkage(places, "complete")
    count = max(numerics.fcluster(tree, width, "distance").max(), FEWEST_BLOCKS)
    blocks: Ints = numerics.fcluster(tree, count, "maxclust")
    return blocks.astype(np.int64)
