"""The planes on which samples can be shown: those of two predictors, and of two discriminant axes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data import Samples
from ...data.terms import CATEGORY
from ...numerics import Floats, Ints, Scaling, eigh, matmul, mean_ranks
from ...report.lettering import text_width
from ...report.page import number
from ...runtime import tr
from .kernel_shape import Scatter

TAIL, BEYOND = 0.02, 0.5  # an outlier lies beyond all but this share of the values, by so much of their range
FEW_VALUES, REPEATS = 8, 5  # so few values, each so often on average, would hide each other as dots
MOST_MIXED = 250  # predictors in a discriminant axis
APART = 3  # standard deviations, beyond which two classes gain nothing by being drawn further apart
NAMED, ROOM = 3, 400  # predictors in the title of an axis, and the pixels for them


@dataclass(frozen=True)
class Dimension:
    """One direction of a plane. It is continuous, or has a step for each of its `names`."""

    title: str
    places: Floats  # (n,) of the samples
    ends: tuple[float, float]  # of what is in view
    names: Sequence[str] | None = None
    predictors: Sequence[int] = ()  # those that a place on it gives the values of
    levels: Floats | None = None  # (steps, predictors) these values

    @classmethod
    def continuous(cls, title: str, places: Floats, labels: Ints, predictors: Sequence[int] = ()) -> Dimension:
        low, high = map(float, _without_outliers(places, labels))
        margin = 0.06 * (high - low or 1)
        return cls(title, places, (low - margin, high + margin), predictors=predictors)

    @classmethod
    def stepped(
        cls, title: str, steps: Ints, names: Sequence[str], predictors: Sequence[int] = (), levels: Floats | None = None
    ) -> Dimension:
        return cls(title, steps.astype(np.float64), (-0.5, len(names) - 0.5), names, predictors, levels)

    @classmethod
    def of_predictor(cls, samples: Samples, predictor: int) -> Dimension:
        """A category stands for its whole band or field."""
        predictors, values = samples.predictors, samples.values[:, predictor]
        if predictors.kinds[predictor] == CATEGORY:
            own = np.flatnonzero(np.equal(predictors.sources, predictors.sources[predictor])).tolist()
            own.sort(key=lambda place: (predictors.terms[place].code or 0, predictors.terms[place].level))
            names, steps = [predictors.terms[place].level for place in own], samples.values[:, own].argmax(axis=1)
            return cls.stepped(predictors.source_captions[predictor], steps, names, own, np.eye(len(own)))
        title, (levels, steps) = predictors.captions[predictor], np.unique(values, return_inverse=True)
        if len(levels) <= min(FEW_VALUES, len(values) / REPEATS):
            return cls.stepped(title, steps, [number(level) for level in levels], [predictor], levels[:, None])
        return cls.continuous(title, values, samples.labels, [predictor])

    def snapped(self, places: Floats) -> Floats:
        """Into view, and onto the nearest step."""
        return places.clip(*self.ends) if self.names is None else places.round().clip(0, len(self.names) - 1)

    def shares(self, places: Floats) -> Floats:
        """From 0 at one end to 1 at the other."""
        return (self.snapped(places) - self.ends[0]) / (self.ends[1] - self.ends[0])

    def values_at(self, places: Floats) -> Floats:
        """(places, predictors)"""
        return places[:, None] if self.levels is None else self.levels[self.snapped(places).astype(int)]


Plane = tuple[Dimension, Dimension]


def whole_plane(samples: Samples) -> Plane | None:
    """The plane that holds all predictors, if there is one. Beside a single predictor, each class gets a row."""
    predictors = samples.predictors
    distinct = [place for place, kind in enumerate(predictors.kinds) if kind != CATEGORY or place in predictors.firsts]
    if len(distinct) > 2:
        return None
    across, *others = (Dimension.of_predictor(samples, predictor) for predictor in distinct)
    return across, others[0] if others else Dimension.stepped(tr("Class"), samples.labels, samples.classes.titles)


def telling_planes(samples: Samples) -> list[Plane]:
    """That of the strongest pair of predictors, and then the discriminant ones: of the values, and of their ranks."""
    tame = samples.values.clip(*_without_outliers(samples.values, samples.labels))
    scores, ranks = (Scaling.z_score(values)(values) for values in (tame, mean_ranks(samples.values)))
    unexplained = (np.square(_residuals(ranks, samples.labels)).sum(axis=0) + 1) / (np.square(ranks).sum(axis=0) + 1)
    kept = np.argsort(unexplained, kind="stable")[:MOST_MIXED]
    pair = kept[_strongest_pair(ranks[:, kept], samples.labels, np.array(samples.predictors.sources)[kept])].tolist()
    names = [samples.predictors.captions[predictor] for predictor in kept]
    return [
        (Dimension.of_predictor(samples, pair[0]), Dimension.of_predictor(samples, pair[1])),
        *(_discriminant_plane(points[:, kept], samples.labels, names) for points in (scores, ranks)),
    ]


def _without_outliers(values: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """The least and the greatest of each column. A small class that lies apart is no outlier."""
    middles = np.array([np.median(values[labels == label], axis=0) for label in np.unique(labels)])
    low, high = np.quantile(values, [TAIL, 1 - TAIL], axis=0)
    low, high = np.minimum(low, middles.min(axis=0)), np.maximum(high, middles.max(axis=0))
    reach = np.where(low < high, BEYOND * (high - low), np.inf)
    return np.maximum(values.min(axis=0), low - reach), np.minimum(values.max(axis=0), high + reach)


def _residuals(points: Floats, labels: Ints) -> Floats:
    present, member = np.unique(labels, return_inverse=True)
    residuals: Floats = points - np.array([points[labels == label].mean(axis=0) for label in present])[member]
    return residuals


def _strongest_pair(points: Floats, labels: Ints, sources: Ints) -> Ints:
    """By Wilks's lambda, the share of a pair's scatter that lies within the classes; of two bands or fields."""

    def determinants(centred: Floats) -> Floats:
        scatter = matmul(centred.T, centred) + np.eye(len(sources))  # which keeps those of equal predictors above 0
        return np.outer(np.diag(scatter), np.diag(scatter)) - scatter**2 + np.eye(len(sources))

    lambdas = determinants(_residuals(points, labels)) / determinants(points) + (sources[:, None] == sources)
    return np.sort(np.unravel_index(lambdas.argmin(), lambdas.shape))


def _discriminant_plane(points: Floats, labels: Ints, names: Sequence[str]) -> Plane:
    """Fisher's axes of z-scores, but no pair of classes counts for more than being apart: one remote class would
    take both axes."""
    count, width = points.shape
    scatter = Scatter(points, labels, np.ones(width))
    # With few samples for each predictor, unshrunk axes would part any classes.
    whitening = scatter.whitening(min(0.02 + 2 * width / count, 0.95))
    noise = matmul(_residuals(points, labels), whitening)
    means, sizes = matmul(scatter.means, whitening), np.unique(labels, return_counts=True)[1] / count
    squared = np.array([np.square(means - mean).sum(axis=1) for mean in means])
    weights = np.outer(sizes, sizes) / (squared + APART**2 * noise.var(axis=0).max() + 1e-9)
    between = matmul(means.T, matmul(np.diag(weights.sum(axis=1)) - weights, means))
    # Two classes have one axis. The second is then that along which they vary most.
    within = matmul(noise.T, noise)
    axes = eigh(between + 1e-6 * np.trace(between) / (np.trace(within) or 1) * within)[1]
    first, second = matmul(points, matmul(whitening, axes[:, [-1, -2]])).T
    return _axis(1, first, points, labels, names), _axis(2, second, points, labels, names)


def _axis(order: int, places: Floats, points: Floats, labels: Ints, names: Sequence[str]) -> Dimension:
    """Named by the predictors that correlate with it most, of which the first rises along it."""
    loadings = matmul(points.T, places)
    strongest = np.argsort(-np.abs(loadings), kind="stable")[:NAMED]
    sign = np.copysign(1, loadings[strongest[0]])
    terms = [f"{'+' if sign * loadings[one] >= 0 else '−'}{names[one]}" for one in strongest]
    while len(terms) > 1 and text_width(", ".join(terms)) > ROOM:
        terms.pop()
    title = tr("Axis {order}: {predictors}", order=order, predictors=", ".join(terms))
    return Dimension.continuous(title, sign * places / (places.std() or 1), labels)
