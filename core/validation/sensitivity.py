"""Sensitivity analysis (Shitikov, Zinchenko and Golovatyuk 2002): how any network fares without each predictor."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..data import Samples, Task, subsample
from ..model import Network, Prediction, Trainer
from ..numerics import Floats, Ints, Scaling, serial
from ..runtime import Feedback
from .schemes import Scheme

MOST_ROWS = 1000  # each is answered once for every predictor
FLAWLESS = 1e-4  # an error this small may be rounding, and is nothing to divide by


@dataclass(frozen=True)
class Ranking:
    """The errors on one set of samples: the root mean square of answer minus truth, over samples and outputs."""

    baseline: float  # δ₀, with all predictors
    errors: Floats  # (m,) δ, with one predictor set to its mean in training

    @property
    def ratios(self) -> Floats:
        """η = δ / δ₀; NaN if the network makes no error."""
        return self.errors / (self.baseline if self.baseline > FLAWLESS else np.nan)

    @property
    def ranks(self) -> Ints:
        """From 1 for the predictor that is missed most. Equal errors share a rank."""
        return 1 + np.searchsorted(np.sort(-self.errors), -self.errors)


@dataclass(frozen=True)
class Sensitivity:
    training: Ranking
    control: Ranking | None  # None if nothing can be held out
    rows: int  # how many samples were asked


def sensitivity(
    trainer: Trainer, samples: Samples, network: Network, scheme: Scheme, feedback: Feedback
) -> Sensitivity:
    """For samples with classes or targets. Each fold in turn is the control set of a network trained without it."""
    rows = subsample(samples.labels, MOST_ROWS, scheme.seed)
    training = _ranking(_squares(network, samples, rows, samples.values.mean(axis=0), feedback.part(0, 0.3)))
    holdout = samples.validation_holdout.in_blocks
    validatable = rows[holdout.validatable(samples.labels)[rows]]
    squares = []
    folds = holdout.folds(samples.labels, scheme.folds, scheme.seed)
    for fold, part in feedback.part(0.3, 1).quiet().each(folds):
        asked = np.intersect1d(fold, validatable)
        if len(asked):
            rest = samples[holdout.apart_from(fold)]
            with serial:
                unseen = trainer.refit(rest, part.part(0, 0.6))
            squares.append(_squares(unseen, samples, asked, rest.values.mean(axis=0), part.part(0.6, 1)))
    return Sensitivity(training, _ranking(np.hstack(squares)) if squares else None, len(rows))


def _ranking(squares: Floats) -> Ranking:
    errors = np.sqrt(squares.mean(axis=1))
    return Ranking(float(errors[0]), errors[1:])


def _squares(network: Network, samples: Samples, rows: Ints, means: Floats, feedback: Feedback) -> Floats:
    """(1 + m, rows): the mean squared miss over the outputs, with all predictors and then without each."""
    values, predictors, squares = samples.values[rows], np.arange(len(means)), []
    for removed, part in feedback.each(range(-1, len(means))):
        answer = network.predict_pixels(np.where(predictors == removed, means, values), True, part)
        squares.append(np.square(_misses(answer, samples, rows)).mean(axis=1))
    return np.array(squares)


def _misses(answer: Prediction, samples: Samples, rows: Ints) -> Floats:
    """A network without probabilities gives 1 to its class, and 0 to all if it refuses. Targets are in z-scores."""
    misses: Floats
    if samples.task is Task.REGRESS and answer.values is not None:
        targets = samples.targets[rows]
        misses = (answer.values[:, : targets.shape[1]] - targets) * Scaling.z_score(samples.targets).factor
    else:
        classes = np.arange(len(samples.classes))
        given = np.asarray(answer.labels)[:, None] == classes if answer.probabilities is None else answer.probabilities
        misses = given.astype(np.float64) - (samples.labels[rows, None] == classes)
    return misses
