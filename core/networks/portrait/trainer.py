"""The settings of the portrait, and its training."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ...data import Holdout, Samples, subsample
from ...model import Trainer
from ...model.priors import priors_of_samples
from ...model.settings import Priors
from ...numerics import Floats, Ints
from ...runtime import Feedback, InputError, listing, tr, worded
from .encoding import Coordinates
from .encoding_choice import encodings_of
from .network import GradeScale, PortraitNetwork
from .notes import note_plane
from .plane import Plane, separate
from .selection import stepwise
from .settings import INTERVALS, LEAST_GAP, MOST_DROPPED, Encoding, Margin
from .soft_margin import SoftTrial, best_trial, soft_margin
from .transitional import with_transitional

TRIAL_ROWS, TRIAL_FOLDS = 1000, 5
LEAST_FOUND = 0.6  # of the smaller side: automatic priors give up no more of it to get more samples right


@dataclass(frozen=True)
class PortraitTrainer(Trainer):
    """For samples of two classes; `two_sides` makes them of more."""

    RANK = 4

    favourable: int | None = 1  # the label with a positive index; None if the sides are only to be told apart
    encoding: Encoding = Encoding.CONTINUOUS
    encodings: Mapping[str, Encoding] = field(default_factory=dict)  # of the bands and fields that have their own
    intervals: int = INTERVALS
    margin: Margin = Margin.AUTOMATIC
    least_gap: float = LEAST_GAP  # ρ₀
    most_dropped: float = MOST_DROPPED  # a share of the samples
    priors: Priors = Priors.AUTOMATIC
    class_priors: tuple[float, ...] | None = None
    stepwise: bool = False
    seed: int = 0
    grades: Floats | None = None  # to calibrate the index to: one for each row of the source, NaN if unknown
    transitional: Samples | None = None  # the rows without a class, which serve only that calibration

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
        if self.margin is Margin.HARD and samples.class_sizes.all():
            self._require_separation(network, samples)
            if self.priors is not Priors.AUTOMATIC:
                feedback.note("The priors were not used, because a hard margin (MARGIN) is cut in its middle.")
        note_plane(network, samples, feedback)
        return network

    def refit(self, samples: Samples, feedback: Feedback) -> PortraitNetwork:
        """A hard margin drops as many rows as it takes. If there is no plane, everything is on the larger side."""
        if len(samples.classes) != 2:
            raise InputError(
                "The portrait separates two sides, and the classes are {classes}. "
                "Name the favourable ones (FAVOURABLE).",
                classes=listing(samples.classes.values, 20),
            )
        encodings = encodings_of(samples, self.encoding, self.encodings, feedback)
        coordinates = Coordinates.of(samples.values, encodings, self.intervals)
        points, sides = coordinates(samples.values), np.where(samples.labels == self._positive, 1.0, -1.0)
        used, plane = np.ptp(points, axis=0) > 0, None
        if used.any() and samples.class_sizes.all():
            plane = self._plane(samples, points[:, used], sides, coordinates.predictors[used], feedback)
        plane = plane.within(used) if plane else Plane(np.zeros(len(used)), -1.0 if sides.sum() > 0 else 1.0, 0.0)
        network = PortraitNetwork(coordinates, plane, self._positive, sided=self.favourable is not None)
        if self.grades is None:
            return network
        graded = with_transitional(samples, self.transitional)
        return replace(network, scales=(GradeScale.fit(network.index(graded.values), self.grades[graded.rows]),))

    def _plane(
        self, samples: Samples, points: Floats, sides: Floats, predictors: Ints, feedback: Feedback
    ) -> Plane | None:
        if self.margin is Margin.HARD and not self.stepwise:
            return separate(points, sides, self.least_gap, feedback)
        rows = subsample(samples.labels, TRIAL_ROWS, self.seed)
        folds, kept = _folds(samples.holdout[rows], samples.labels[rows], self.seed), np.ones(len(predictors), bool)
        trial = best_trial(points[rows], sides[rows], folds, feedback.part(0, 0.4))
        if self.stepwise:
            kept, trial = stepwise(points[rows], predictors, trial, folds, feedback.part(0.4, 0.8))
            points = points[:, kept]
        if self.margin is Margin.HARD:
            hard = separate(points, sides, self.least_gap, feedback.part(0.8, 1))
            return hard and hard.within(kept)
        priors = priors_of_samples(self.priors, self.class_priors, samples.class_sizes)
        odds = priors[self._positive] / priors[1 - self._positive]
        shift = trial.shift(odds, LEAST_FOUND if self.priors is Priors.AUTOMATIC else 0)
        # A hard margin knows no priors, and rests on so few samples that its weights make no scale of indicators.
        may_be_hard = self.margin is Margin.AUTOMATIC and self.priors is Priors.AUTOMATIC and not self.stepwise
        if may_be_hard and self._hard_is_as_good(points[rows], folds, trial, shift, feedback.part(0.4, 0.8)):
            hard = separate(points, sides, self.least_gap, feedback.part(0.8, 1))
            if hard and hard.obstructed_by(sides * hard.heights(points)).mean() <= self.most_dropped:
                return hard
        return soft_margin(points, sides, trial.softness, shift, feedback).within(kept)

    def _hard_is_as_good(
        self, points: Floats, folds: list[Ints], soft: SoftTrial, shift: float, feedback: Feedback
    ) -> bool:
        """On the held-out samples of each side, give or take one."""
        sides, above = soft.sides, (soft.sides > 0).astype(np.int64)
        allowed = np.bincount(above, soft.margins + sides * shift <= 0) + 1
        for fold, part in feedback.each(folds):
            hard = separate(np.delete(points, fold, axis=0), np.delete(sides, fold), self.least_gap, part)
            wrong = sides[fold] * hard.heights(points[fold]) <= 0 if hard else None
            allowed -= np.bincount(above[fold], wrong, minlength=2)
            if allowed.min() < 0:
                return False
        return True

    def _require_separation(self, network: PortraitNetwork, samples: Samples) -> None:
        share = float(network.dropped(samples).mean())
        if not network.plane.gap:
            cause = tr("The classes do not separate: no plane leaves a gap of {gap:g} (MIN_GAP).", gap=self.least_gap)
        elif share > self.most_dropped:
            cause = tr(
                "The classes do not separate: a share of {share:.3f} of the samples would have to be dropped, "
                "and {limit:g} is allowed (MAX_DROPPED).",
                share=share,
                limit=self.most_dropped,
            )
        else:
            return
        remedy = tr("Choose the automatic margin (MARGIN), which gives the best plane for classes that overlap.")
        raise InputError(worded(cause, remedy))


def _folds(holdout: Holdout, labels: Ints, seed: int) -> list[Ints]:
    """Of whole observations; or of single samples, if a fold would take a whole side."""
    folds = holdout.folds(labels, TRIAL_FOLDS, seed)
    if all(len(np.unique(np.delete(labels, fold))) == 2 for fold in folds):
        return folds
    return Holdout(np.arange(len(labels)), holdout.keys).folds(labels, TRIAL_FOLDS, seed)
