"""The settings of the portrait, and its training."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...data import Samples, subsample
from ...model import Trainer
from ...numerics import Bools, Floats, Ints
from ...runtime import Feedback, InputError, listing, tr, worded
from .encoding import Coordinates
from .network import GradeScale, PortraitNetwork
from .plane import Plane, separate
from .selection import stepwise
from .settings import INTERVALS, LEAST_GAP, MOST_DROPPED, Encoding

SELECTION_ROWS, SELECTION_FOLDS = 1000, 5


@dataclass(frozen=True)
class PortraitTrainer(Trainer):
    """For samples of two classes; `two_sides` makes them of more."""

    RANK = 4

    favourable: int | None = 1  # the label with a positive index; None if the sides are only to be told apart
    encoding: Encoding = Encoding.CONTINUOUS
    intervals: int = INTERVALS
    least_gap: float = LEAST_GAP  # ρ₀
    most_dropped: float = MOST_DROPPED  # a share of the samples
    stepwise: bool = False
    seed: int = 0
    grades: Floats | None = None  # to calibrate the index to: one for each row of the source, NaN if unknown

    @classmethod
    def by_default(cls, seed: int, favourable: int | None) -> PortraitTrainer:
        return cls(favourable, seed=seed)

    @property
    def _positive(self) -> int:
        return 1 if self.favourable is None else self.favourable

    @property
    def title(self) -> str:
        return tr("Generalized portrait")

    def fit(self, samples: Samples, feedback: Feedback) -> PortraitNetwork:
        network = self.refit(samples, feedback)
        if not network.plane.gap and samples.class_sizes.all():
            if not np.ptp(network.coordinates(samples.values), axis=0).any():
                raise InputError(
                    "With this encoding all samples look the same. Choose continuous values or intervals (ENCODING)."
                )
            cause = tr("The classes do not separate: no plane leaves a gap of {gap:g} (MIN_GAP).", gap=self.least_gap)
            raise self._inseparable(cause)
        dropped = network.dropped(samples)
        if dropped.mean() > self.most_dropped:
            cause = tr(
                "The classes do not separate: a share of {share:.3f} of the samples would have to be dropped, "
                "and {limit:g} is allowed (MAX_DROPPED).",
                share=float(dropped.mean()),
                limit=self.most_dropped,
            )
            raise self._inseparable(cause)
        _note_dropped(samples, dropped, feedback)
        return network

    def refit(self, samples: Samples, feedback: Feedback) -> PortraitNetwork:
        """It drops as many rows as it takes. If there is no plane at all, everything is on the larger side."""
        if len(samples.classes) != 2:
            raise InputError(
                "The portrait separates two sides, and the classes are {classes}. "
                "Name the favourable ones (FAVOURABLE).",
                classes=listing(samples.classes.values, 20),
            )
        coordinates = Coordinates.of(samples.values, self.encoding, self.intervals)
        points, sides = coordinates(samples.values), np.where(samples.labels == self._positive, 1.0, -1.0)
        used = np.ptp(points, axis=0) > 0
        if self.stepwise and used.any():
            used[used] = self._select(samples, points[:, used], coordinates.predictors[used], feedback.part(0, 0.9))
            feedback = feedback.part(0.9, 1)
        widest = separate(points[:, used], sides, self.least_gap, feedback) if used.any() else None
        plane = Plane(np.zeros(len(used)), -1.0 if sides.sum() > 0 else 1.0, 0.0)
        if widest:
            plane.portrait[used] = widest.portrait
            plane = replace(widest, portrait=plane.portrait)
        network = PortraitNetwork(coordinates, plane, self._positive, sided=self.favourable is not None)
        if self.grades is None:
            return network
        return replace(network, scales=(GradeScale.fit(network.index(samples.values), self.grades[samples.rows]),))

    def _select(self, samples: Samples, points: Floats, predictors: Ints, feedback: Feedback) -> Bools:
        rows = subsample(samples.labels, SELECTION_ROWS, self.seed)
        labels = samples.labels[rows]
        folds = samples.holdout[rows].folds(labels, SELECTION_FOLDS, self.seed)
        sides = np.where(labels == self._positive, 1.0, -1.0)
        return np.isin(predictors, stepwise(points[rows], predictors, sides, folds, feedback))

    def _inseparable(self, cause: str) -> InputError:
        remedy = tr(
            "Add predictors that tell the classes apart, try another encoding (ENCODING), relax that limit, or train a "
            "PNN, which needs no plane."
        )
        selection = [tr("Stepwise selection (STEPWISE) may have kept too few predictors.")] if self.stepwise else []
        return InputError(worded(cause, remedy, *selection))


def _note_dropped(samples: Samples, dropped: Bools, feedback: Feedback) -> None:
    feedback.tally(
        "Samples dropped because they obstruct the separation: {count} of {total}. Validation still tests them.",
        dropped.sum(),
        total=len(samples),
    )
    for title, lost, size in zip(samples.classes.titles, np.bincount(samples.labels, dropped), samples.class_sizes):
        if 2 * lost > size:
            feedback.note(
                "Most samples of the class '{name}' were dropped, so the plane hardly describes it. Add samples of "
                "it, or predictors that tell it apart.",
                name=title,
            )
