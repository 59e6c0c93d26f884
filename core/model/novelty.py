"""How unlike the training samples a query is. A network is often most confident far from its data."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .. import numerics
from ..data import Predictors, Samples, subsample
from ..data.gaps import Completed
from ..numerics import PAIRS, Array, Floats, Ints, Scaling, chunks, combined, distances_between, largest_product, shaped
from ..numerics.rounding import kernel_columns, kernel_rows
from ..runtime import Feedback, InputError

FAMILIAR = 0.99  # the share of held-out samples with a novelty of at most 1
ASKED, NEIGHBOURS = 1000, 10
SHORTEST_REACH = 1 / 16
UNSEEN = 2


@dataclass(frozen=True)
class Novelty:
    """The distance to the nearest sample, over the same distance of held-out samples.

    Its square has two parts. One is in z-scores, which see the directions that a learned shape flattens, and in
    which a cloud may differ from every class. One is under that shape, in which a faint haze may change the class.
    Samples that lie close together, as those of water do, reach less far than scattered ones.
    """

    samples: Floats  # (n, m) unscaled; sorted, because their order could betray their places
    threshold: float
    shape: Floats  # (m,) or (m, m), applied to unscaled predictors in place of z-scores; empty if none was learned
    reaches: Floats  # (n,) by which the distance to each sample is divided, in a few steps up to 1; empty for all 1

    def __post_init__(self) -> None:
        if self.samples.ndim != 2 or not self.samples.size or not self.threshold > 0:
            raise ValueError("the samples for novelty are missing")
        if self.shape.shape not in ((0,), self.samples.shape[1:], self.samples.shape[1:] * 2):
            raise ValueError("the shape and the samples for novelty do not agree")
        if self.reaches.shape not in ((0,), self.samples.shape[:1]) or not (self.reaches > 0).all():
            raise ValueError("the reaches and the samples for novelty do not agree")

    @classmethod
    def of(cls, samples: Samples, learned: Floats | None, seed: int, feedback: Feedback) -> Novelty:
        distinct, member = np.unique(samples.values, axis=0, return_inverse=True)
        shape = standard = Scaling.z_score(distinct).factor
        if learned is not None:
            parts = [standard, learned]
            units = [_familiar(_neighbours(samples, part, seed, feedback.part(0, 0.3))[1]) for part in parts]
            shape = combined(parts, np.array(units) ** -2)
        nearest, distances = _neighbours(samples, shape, seed, feedback.part(0.3, 0.5))
        nearest, spacing = member.ravel()[nearest], _spacing(shaped(distinct, shape), seed, feedback.part(0.5, 1))
        wanted = spacing * _familiar(distances / spacing[nearest]) / _familiar(distances)
        reaches = 2 ** (np.ceil(2 * np.log2(wanted.clip(SHORTEST_REACH, 1))) / 2)
        threshold = _familiar(distances / reaches[nearest])
        return cls(distinct, threshold, np.empty(0) if learned is None else shape, reaches)

    def with_samples(self, values: Floats) -> Novelty:
        """These are familiar too."""
        samples, first = np.unique(np.vstack([self.samples, values]), axis=0, return_index=True)
        return replace(self, samples=samples, reaches=np.append(self._reaches, np.ones(len(values)))[first])

    def __call__(self, queries: Array, feedback: Feedback) -> Array:
        """(q,) float32 for the unscaled queries (q, m)."""
        novelty, step = np.empty(len(queries), np.float32), min(max(2**26 // self.samples.size, 256), 2**14)
        for part, _ in feedback.each(chunks(len(queries), step)):
            points = np.clip(self._points(queries[part]), -1e9, 1e9)
            columns = kernel_columns(points.T, np.float32)[:-1]
            nearness, reach = np.full((2, len(points)), -np.inf, np.float32)
            for their_reach, exemplars in self._exemplars.items():
                nearest = largest_product(exemplars, columns)
                reach[nearest > nearness] = their_reach
                np.maximum(nearness, nearest, out=nearness)
            squared = np.maximum(np.einsum("qm,qm->q", points, points) - 2 * nearness, 0)
            novelty[part] = np.sqrt(squared) / (reach * self.threshold)
        return novelty

    def of_rows(self, rows: Completed, feedback: Feedback) -> Array:
        """A category that no sample had makes a row novel, however usual the rest of it is."""
        novelty = self(rows.values, feedback)
        novelty[rows.unseen] = np.maximum(novelty[rows.unseen], UNSEEN)
        return novelty

    @property
    def _reaches(self) -> Floats:
        return self.reaches if self.reaches.size else np.ones(len(self.samples))

    @cached_property
    def _z_score(self) -> Scaling:
        return Scaling.z_score(self.samples)

    def _points(self, values: Array) -> Floats:
        return shaped(values - self._z_score.offset, self.shape) if self.shape.size else self._z_score(values)

    @cached_property
    def _exemplars(self) -> dict[float, Array]:
        """By their reach. The largest product with a query is that of the nearest."""
        exemplars = kernel_rows(self._points(self.samples))[:, :-1].astype(np.float32)
        return {reach: exemplars[self._reaches == reach] for reach in np.unique(self._reaches).tolist()}

    def off_scale(self, queries: Array, measured: Ints) -> int | None:
        """One of the `measured` predictors that shows the queries to be in other units than the samples.

        A dark lake or a bright cloud is 10 times off in a band or two, but hardly a whole scene in most.
        Where the samples span a wide range, their typical value tells, if no query is like any of them.
        """
        sizes, known = np.abs(queries[:, measured].astype(np.float64)), np.abs(self.samples[:, measured])
        with np.errstate(all="ignore"):
            larger = np.median(sizes, axis=0) / known.max(axis=0)
            smaller = np.quantile(known, 0.25, axis=0) / np.quantile(sizes, 0.995, axis=0)
            typical = np.median(sizes, axis=0) / np.median(known, axis=0)
            # A predictor that is simply absent, as taxa are, is on no scale at all.
            ratio, shift = np.nan_to_num([np.fmax(larger, smaller), np.fmax(typical, 1 / typical)], nan=0, posinf=0)
        if ratio.max() > 200 or np.mean(ratio > 6) > 0.6:
            return int(measured[ratio.argmax()])
        if np.mean(shift > 6) > 0.6 and np.mean(self(queries[:: len(queries) // 200 + 1], Feedback()) > 1) > 0.95:
            return int(measured[shift.argmax()])
        return None

    def require_scale(self, queries: Array, predictors: Predictors) -> None:
        measured = np.flatnonzero([term.is_plain for term in predictors.terms])
        predictor = self.off_scale(queries, measured) if len(measured) else None
        if predictor is not None:
            raise InputError(
                "The input is on quite another scale than the training samples: '{name}' is typically {found:.4g} "
                "here, and was {known:.4g} in training. Bring both to the same units "
                "(such as reflectance 0 to 1, or 0 to 10,000), or train on this input.",
                name=predictors.names[predictor],
                found=np.median(queries[:, predictor]),
                known=np.median(self.samples[:, predictor]),
            )


def _neighbours(samples: Samples, shape: Floats, seed: int, feedback: Feedback) -> tuple[Ints, Floats]:
    """Of some held-out samples, the nearest other one and the distance to it."""
    points, asked = shaped(samples.values, shape), subsample(samples.labels, ASKED, seed)
    nearest, least = np.empty(len(asked), np.int64), np.empty(len(asked))
    for part, _ in feedback.each(chunks(len(asked), PAIRS // len(points))):
        distances = distances_between(points[asked[part]], points)
        distances[samples.holdout[asked[part]].between(samples.holdout)] = np.inf
        nearest[part], least[part] = distances.argmin(axis=1), distances.min(axis=1)
    # Identical pixels say nothing about how far a new observation may lie.
    apart = (samples.values[asked] != samples.values[nearest]).any(axis=1) & (least > 0) & (least < np.inf)
    return nearest[apart], least[apart]


def _spacing(points: Floats, seed: int, feedback: Feedback) -> Floats:
    """The mean distance from each point to its nearest few."""
    others = numerics.cKDTree(np.random.default_rng(seed).permutation(points)[:ASKED])
    ranks, parts = range(1, min(NEIGHBOURS + 1, others.n) + 1), chunks(len(points), PAIRS // others.n)
    spacing = [others.query(points[part], ranks)[0].mean(axis=1) for part, _ in feedback.each(parts)]
    return np.concatenate(spacing, dtype=np.float64).clip(1e-100)


def _familiar(distances: Floats) -> float:
    return float(np.quantile(distances, FAMILIAR)) if len(distances) else 1.0
