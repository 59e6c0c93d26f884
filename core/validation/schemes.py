"""Validation: every sample is answered by a network that has not seen its observation."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data import Samples, Task, observation_counts
from ..data.settings import ValidationKind
from ..data.twins import with_twins
from ..model import Network, Prediction, Trainer
from ..numerics import Ints, serial
from ..runtime import Feedback, listing
from .accuracy import Accuracy, AreaAccuracy
from .regression import Errors


@dataclass(frozen=True)
class Scheme:
    kind: ValidationKind = ValidationKind.LEAVE_ONE_OUT
    folds: int = 5
    draws: int = 30
    draw_size: int = 50
    seed: int = 0


@dataclass(frozen=True)
class Validation:
    scheme: Scheme
    samples: Samples
    rows: Ints  # the samples that were validated; with resampling, once for each draw that held them
    held_out: Prediction  # for `rows`
    draws: tuple[float, ...] = ()  # the accuracy in each draw

    @cached_property
    def accuracy(self) -> Accuracy | None:
        """None for numbers, and for clusters, which have no true classes."""
        if self.held_out.labels is None or self.samples.task is not Task.CLASSIFY:
            return None
        # The samples of a cluster err together, so the interval counts clusters.
        truth, groups = self.samples.labels[self.rows], self.samples.validation_holdout.in_blocks.groups[self.rows]
        if self.samples.areas is not None:
            areas = self.samples.areas[self.rows]
            return AreaAccuracy(truth, self.held_out.labels, groups, len(self.samples.classes), areas=areas)
        return Accuracy(truth, self.held_out.labels, groups, len(self.samples.classes))

    @cached_property
    def errors(self) -> Errors | None:
        """None unless the model approximates numbers."""
        if self.held_out.values is None or self.samples.task is not Task.REGRESS:
            return None
        return Errors.of(self.samples.targets[self.rows], self.held_out.values)


def validate(
    trainer: Trainer, samples: Samples, network: Network, scheme: Scheme, feedback: Feedback
) -> Validation | None:
    """None when no sample can be validated."""
    if scheme.kind is ValidationKind.K_FOLD and samples.matched:
        samples = replace(samples, matched=samples.matched.in_blocks)
    rows = np.flatnonzero(samples.validation_holdout.validatable(samples.labels))
    _note_unvalidated(samples, rows, feedback)
    if not len(rows):
        return None
    with serial:
        if scheme.kind is ValidationKind.RESAMPLING:
            return _resample(trainer, samples, scheme, feedback)
        both, asked = with_twins(samples)
        if scheme.kind is ValidationKind.K_FOLD:
            folds = both.validation_holdout.folds(both.labels, scheme.folds, scheme.seed)
            held_out = trainer.cross_predict(both, folds, feedback)[asked[rows]]
        else:
            rising, place = np.unique(asked[rows], return_inverse=True)
            held_out = trainer.leave_out(both, network, rising, feedback)[place]
    return Validation(scheme, samples, rows, held_out.doubting(samples[rows].lost))


def _resample(trainer: Trainer, samples: Samples, scheme: Scheme, feedback: Feedback) -> Validation | None:
    """Leave-one-out within random draws of observations. One that is drawn twice is kept once."""
    generator, observations = np.random.default_rng(scheme.seed), np.unique(samples.groups)
    validated, answers, accuracies = [], [], []
    for _, part in feedback.quiet().each(range(scheme.draws)):
        drawn = np.flatnonzero(np.isin(samples.groups, generator.choice(observations, scheme.draw_size)))
        draw = samples[drawn]
        rows = np.flatnonzero(draw.holdout.validatable(draw.labels))
        if len(rows):
            answer = trainer.leave_out(draw, trainer.refit(draw, part.part(0, 0.2)), rows, part.part(0.2, 1))
            validated.append(drawn[rows])
            answers.append(answer.doubting(draw[rows].lost))
            if samples.task is Task.CLASSIFY:
                areas = None if draw.areas is None else draw.areas[rows]
                accuracies.append(float(np.average(answer.labels == draw.labels[rows], weights=areas)))
    if not validated:
        feedback.note("No draw held two observations of one class, so nothing was validated. Use larger draws.")
        return None
    return Validation(scheme, samples, np.concatenate(validated), Prediction.join(answers), tuple(accuracies))


def _note_unvalidated(samples: Samples, rows: Ints, feedback: Feedback) -> None:
    observations = observation_counts(samples.labels, samples.groups, len(samples.classes))
    lone = [name for name, count in zip(samples.classes.titles, observations) if count == 1]
    if lone:
        feedback.note(
            "Classes with a single observation cannot be validated, and are not in the accuracy: {names}. Label "
            "each in a second place.",
            names=listing(lone, 20),
        )
    crowded = np.setdiff1d(np.flatnonzero(observations[samples.labels] > 1), rows)
    feedback.tally(
        "Samples that cannot be validated because the rest of their class lies too near: {count}, of {names}. "
        "Label each class in places far apart.",
        len(crowded),
        names=listing(np.array(samples.classes.titles or ("",))[np.unique(samples.labels[crowded])], 20),
    )
