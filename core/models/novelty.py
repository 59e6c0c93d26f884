"""How unlike the training samples a query is. A network is often most confident far from its data."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import PAIRS, Array, Floats, chunks, largest_product
from ..errors import InputError
from ..feedback import Feedback
from ..holdout import subsample
from ..i18n import tr
from ..samples import Samples
from ..scaling import Scaling

FAMILIAR = 0.99  # the share of held-out samples with a novelty of at most 1


@dataclass(frozen=True)
class Novelty:
    """The distance to the nearest sample, in z-scores, over the same distance of held-out samples.

    It ignores the learned shape, which flattens the directions that do not tell the trained classes
    apart: just those in which a cloud may differ from them all.
    """

    samples: Floats  # (n, m) unscaled; sorted, because their order could betray their places
    threshold: float

    def __post_init__(self) -> None:
        if self.samples.ndim != 2 or not self.samples.size or not self.threshold > 0:
            raise ValueError("the samples for novelty are missing")

    @classmethod
    def of(cls, samples: Samples, seed: int, feedback: Feedback) -> Novelty:
        from scipy.spatial.distance import cdist

        distinct = np.unique(samples.values, axis=0)
        points = Scaling.z_score(distinct)(samples.values)
        asked = subsample(samples.labels, 1000, seed)
        nearest = []
        for part, _ in feedback.each(list(chunks(len(asked), PAIRS // len(points)))):
            distances = cdist(points[asked[part]], points)
            distances[samples.holdout[asked[part]].between(samples.holdout)] = np.inf
            nearest.append(distances.min(axis=1))
        # Identical pixels say nothing about how far a new observation may lie.
        apart = [distance for distance in np.concatenate(nearest) if 0 < distance < np.inf]
        return cls(distinct, float(np.quantile(apart, FAMILIAR)) if apart else 1.0)

    def __call__(self, queries: Array, feedback: Feedback) -> Array:
        """(q,) float32 for the unscaled queries (q, m)."""
        scaling, exemplars = self._scaled
        novelty = np.empty(len(queries), np.float32)
        for part, _ in feedback.each(list(chunks(len(queries), min(max(2**26 // exemplars.size, 256), 2**14)))):
            points = np.clip(scaling(queries[part]), -1e9, 1e9)
            nearness = largest_product(
                exemplars, np.vstack([points.T, np.ones(len(points))]).astype(np.float32, order="C")
            )
            novelty[part] = (
                np.sqrt(np.maximum(np.einsum("qm,qm->q", points, points) - 2 * nearness, 0)) / self.threshold
            )
        return novelty

    @cached_property
    def _scaled(self) -> tuple[Scaling, Array]:
        scaling = Scaling.z_score(self.samples)
        points = scaling(self.samples)
        return scaling, np.column_stack([points, -(points**2).sum(axis=1) / 2]).astype(np.float32)

    def off_scale(self, queries: Array) -> int | None:
        """A feature that shows the queries to be in other units than the samples, if there is one.

        A dark lake or a bright cloud is 10 times off in a band or two, but hardly a whole scene in most.
        Where the samples span a wide range, their typical value tells, if no query is like any of them.
        """
        sizes, known = np.abs(queries.astype(np.float64)), np.abs(self.samples)
        with np.errstate(all="ignore"):
            larger = np.median(sizes, axis=0) / known.max(axis=0)
            smaller = np.quantile(known, 0.25, axis=0) / np.quantile(sizes, 0.995, axis=0)
            typical = np.median(sizes, axis=0) / np.median(known, axis=0)
            # A feature that is simply absent, as taxa are, is on no scale at all.
            ratio, shift = np.nan_to_num([np.fmax(larger, smaller), np.fmax(typical, 1 / typical)], nan=0, posinf=0)
        if ratio.max() > 200 or np.mean(ratio > 6) > 0.6:
            return int(ratio.argmax())
        if np.mean(shift > 6) > 0.6 and np.mean(self(queries[:: len(queries) // 200 + 1], Feedback()) > 1) > 0.95:
            return int(shift.argmax())
        return None

    def require_scale(self, queries: Array, names: Sequence[str]) -> None:
        feature = self.off_scale(queries)
        if feature is not None:
            raise InputError(
                tr(
                    "The input is on quite another scale than the training samples: '{name}' is typically {found:.4g} "
                    "here, and was {known:.4g} in training. Bring both to the same units "
                    "(such as reflectance 0 to 1, or 0 to 10,000), or train on this input.",
                    name=names[feature],
                    found=np.median(queries[:, feature]),
                    known=np.median(self.samples[:, feature]),
                )
            )
