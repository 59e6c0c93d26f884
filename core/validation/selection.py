"""Genetic selection of predictors on the PNN's leave-one-out error (Shitikov, Zinchenko and Golovatyuk 2002)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..data import Samples, subsample
from ..model import Network, Prediction, Trainer
from ..numerics import Bools, Floats, Scaling
from ..runtime import Feedback, InputError, tr
from .accuracy import Accuracy
from .genetic import Search, search
from .leave_one_out import LeaveOneOut, log_kernels
from .schemes import Validation, validate

WIDTHS = (1.5, 0.75)  # times Scott's rule; each is half the one before
FAINTEST = np.float32(1e-9)  # a kernel whose fourth power float32 still holds, and which no sum feels


class HeldOutError:
    """The leave-one-out error of a round-kernel PNN on some of the predictors, at the better of two widths.

    It is half the mean squared error of the probabilities: the share of wrong answers if every answer is sure.
    Unlike that share, it does not reward a noise predictor for tipping a few doubtful samples the right way.
    A search asks for it thousands of times, hence float32.
    """

    def __init__(self, samples: Samples, priors: Floats | None) -> None:
        self._points = Scaling.z_score(samples.values)(samples.values).astype(np.float32)
        self._asked = asked = samples.holdout.validatable(samples.labels)
        if not asked.any():
            raise InputError(
                "Predictors cannot be compared, because too few observations are left when some are held out. "
                "Label each class in at least three separate places."
            )
        incidence = np.eye(len(samples.classes), dtype=np.float32)[samples.labels]
        self._left_out = LeaveOneOut(samples.holdout[asked].between(samples.holdout), samples.labels, incidence, priors)
        self._truth = incidence[asked]

    def __call__(self, mask: Bools) -> float:
        sigma = WIDTHS[0] * len(self._points) ** (-1 / (np.count_nonzero(mask) + 4))
        points, errors = self._points[:, mask] / np.float32(sigma), []
        kernels = self._left_out.kernels(log_kernels(points[self._asked], points), np.log(FAINTEST))
        for width in WIDTHS:
            if width != WIDTHS[0]:  # half the width is the fourth power
                kernels += FAINTEST
                np.square(np.square(kernels, out=kernels), out=kernels)
            errors.append(np.square(self._left_out.probabilities(kernels) - self._truth).sum())
        return float(min(errors) / (2 * len(kernels)))


@dataclass(frozen=True)
class Selection(Network):
    """A network on the selected predictors that takes queries with all of them. It is validated, and not saved."""

    search: Search
    network: Network

    def predict(self, values: Floats) -> Prediction:
        return self.network.predict(values[:, self.search.mask])


@dataclass(frozen=True)
class SelectingTrainer(Trainer):
    """Selects predictors and trains on them. Validation repeats both, so its accuracy is from outside the search."""

    classifier: Trainer
    priors: Floats | None  # (K,) in the search; None for priors in proportion to the classes' sizes
    penalty: float = 0.001  # for each selected predictor
    population: int = 100
    generations: int = 100
    most_samples: int = 500  # in the search, whose time grows with their square
    seed: int = 0

    @property
    def title(self) -> str:
        return tr("Selection of predictors")

    def fit(self, samples: Samples, feedback: Feedback) -> Selection:
        error = HeldOutError(self._searched(samples, feedback), self.priors)

        def cost(mask: Bools) -> float:
            return error(mask) + self.penalty * np.count_nonzero(mask)

        size = len(samples.predictors)
        best = search(cost, size, self.population, self.generations, self.seed, feedback.part(0, 0.9))
        return Selection(best, self.classifier.fit(samples.only_predictors(best.mask), feedback.part(0.9, 1)))

    def _searched(self, samples: Samples, feedback: Feedback) -> Samples:
        rows = subsample(samples.labels, self.most_samples, self.seed)
        if len(rows) < len(samples):
            feedback.note(
                "The search compared predictors on {count} of the {total} samples (SEARCH_SAMPLES). Validation "
                "used them all.",
                count=len(rows),
                total=len(samples),
            )
        return samples[rows]


def beside_all_predictors(
    validation: Validation | None, classifier: Trainer, feedback: Feedback
) -> tuple[Accuracy, Accuracy] | None:
    """The validated accuracy, and that of the same validation without selection."""
    if not (validation and validation.accuracy):
        return None
    network = classifier.fit(validation.samples, feedback.part(0, 0.2))
    plain = validate(classifier, validation.samples, network, validation.scheme, feedback.part(0.2, 1))
    return (validation.accuracy, plain.accuracy) if plain and plain.accuracy else None
