"""Twins: samples once more, as they would look under the raster's gaps.

A filled pixel is unlike any real one. Without twins, it would be judged by the few samples that lie under a cloud too.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..numerics import Ints
from ..runtime import Feedback
from .gaps import Completed
from .samples import Samples

NOTABLE_LOSS, NOTABLE_SHARE = 0.03, 0.02  # of a pixel's variance, and of the pixels that lose so much


def with_gaps_of(samples: Samples, scene: Completed, seed: int, feedback: Feedback) -> Samples:
    """Each observation is lent the gaps of a pixel. The check asks as many twins as give it the map's loss."""
    lenders = np.flatnonzero(scene.lost > NOTABLE_LOSS)
    if samples.lost is None or len(lenders) <= NOTABLE_SHARE * len(scene.lost):
        return samples
    generator, count = np.random.default_rng(seed), samples.groups.max() + 1
    lender = scene[generator.choice(lenders, count)[samples.groups]]
    has_twin = lender.lost > 2 * samples.lost
    if not has_twin.any():
        return samples
    share = (scene.lost.mean() - samples.lost.mean()) / np.mean((lender.lost - samples.lost) * has_twin)
    by_twin = has_twin & (generator.random(count) < share)[samples.groups]
    feedback.note(
        "Samples that were learned once more with gaps like the raster's: {count}. Validation took {checked} of "
        "them in that way, to have as many gaps as the map.",
        count=int(has_twin.sum()),
        checked=int(by_twin.sum()),
    )
    lost = np.where(by_twin, lender.lost, samples.lost)
    return replace(samples, lent=lender.missing & has_twin[:, None], by_twin=by_twin, lost=lost)


def with_twins(samples: Samples) -> tuple[Samples, Ints]:
    """Each twin is of its sample's observation. With the position of the one that the check asks for each sample."""
    own = np.arange(len(samples))
    if samples.lent is None or samples.by_twin is None:
        return samples, own
    twins = np.flatnonzero(samples.lent.any(axis=1))
    both, lent, complete = samples[np.append(own, twins)], samples.lent[twins], samples.predictors.completed
    both.values[len(own) :] = complete(samples.values[twins], lent.copy()).values
    if vicinity := both.vicinity:  # a cloud covers the neighbours too
        patches = vicinity.patches[vicinity.rows]
        around = patches[len(own) :].reshape(-1, lent.shape[1])
        gaps = lent.repeat(patches.shape[1] * patches.shape[2], axis=0) | np.isnan(around)
        around[:] = complete(around, gaps).values
        vicinity = replace(vicinity, patches=patches, rows=np.arange(len(both)))
    asked = np.where(samples.by_twin, len(own) + np.searchsorted(twins, own), own)
    return replace(both, vicinity=vicinity, lent=None, by_twin=None), asked
