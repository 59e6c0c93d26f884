"""Genetic selection of features on the PNN's leave-one-out error (Shitikov, Zinchenko and Golovatyuk 2002)."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array, Bools, Floats, product
from ..errors import InputError
from ..feedback import Feedback
from ..holdout import subsample
from ..i18n import tr
from ..models.interface import Network, Prediction, Trainer
from ..models.pnn import PNNTrainer
from ..samples import Samples
from ..scaling import Scaling
from .genetic import Search, search

WIDTHS = (1.5, 0.75)  # times Scott's rule; each is half the one before
FAINTEST = np.float32(1e-9)  # a kernel whose fourth power float32 still holds, and which no sum feels


class HeldOutError:
    """The leave-one-out error of a round-kernel PNN on some of the features, at the better of two widths.

    It is half the mean squared error of the probabilities: the share of wrong answers if every answer is sure.
    Unlike that share, it does not reward a noise feature for tipping a few doubtful samples the right way.
    A search asks for it thousands of times, hence float32 and one buffer.
    """

    def __init__(self, samples: Samples, pnn: PNNTrainer) -> None:
        self._points = Scaling.z_score(samples.values)(samples.values).astype(np.float32)
        layers, asked = pnn.layers(samples, samples.values), samples.holdout.checkable(samples.labels)
        if not asked.any():
            raise InputError(
                tr(
                    "Features cannot be compared, because too few observations are left when some are held out. "
                    "Label each class in at least three separate places."
                )
            )
        excluded = samples.holdout.between(samples.holdout[asked])  # (exemplars, queries), as is all below
        self._asked = asked
        self._barrier = np.where(excluded, -np.inf, 0).astype(np.float32)
        self._incidence = layers.incidence.T.astype(np.float32)
        self._truth = self._incidence[:, asked]
        sizes = ~excluded.T @ layers.incidence
        self._weights = (layers.weights(sizes) * (sizes > 0)).T.astype(np.float32)
        self._buffer = np.empty_like(self._barrier)

    def __call__(self, mask: Bools) -> float:
        kernels, errors = self._widest_kernels(mask), []
        for width in WIDTHS:
            if width != WIDTHS[0]:  # half the width is the fourth power
                kernels += FAINTEST
                np.square(np.square(kernels, out=kernels), out=kernels)
            sums = product(self._incidence, kernels) * self._weights
            errors.append(np.square(sums / sums.sum(axis=0) - self._truth).sum(dtype=np.float64))
        return float(min(errors) / (2 * kernels.shape[1]))

    def _widest_kernels(self, mask: Bools) -> Array:
        """−‖q − x‖²/2 is q·x − ‖x‖²/2 and a term of the query's, which goes when its nearest exemplar is set to 1."""
        sigma = WIDTHS[0] * len(self._points) ** (-1 / (np.count_nonzero(mask) + 4))
        points = self._points[:, mask] / np.float32(sigma)
        exemplars = np.column_stack([points, -np.square(points).sum(axis=1) / 2])
        queries = np.ones((exemplars.shape[1], self._buffer.shape[1]), np.float32)
        queries[:-1] = points[self._asked].T
        logits = product(exemplars, queries, self._buffer)
        logits += self._barrier
        logits -= logits.max(axis=0)
        kernels: Array = np.exp(np.clip(logits, np.log(FAINTEST), 0, out=logits), out=logits)
        return kernels


@dataclass(frozen=True)
class Selection(Network):
    """A PNN on the selected features, which takes queries with all of them. It serves the check, and is not saved."""

    found: Search
    pnn: Network

    def predict(self, values: Floats) -> Prediction:
        return self.pnn.predict(values[:, self.found.mask])


@dataclass(frozen=True)
class SelectingTrainer(Trainer):
    """Selects features and trains a PNN on them. A check repeats both, so its accuracy is from outside the search."""

    pnn: PNNTrainer = field(default_factory=PNNTrainer)
    penalty: float = 0.001  # for each selected feature
    population: int = 100
    generations: int = 100
    most_samples: int = 500  # in the search, whose time grows with their square
    seed: int = 0

    @property
    def title(self) -> str:
        return tr("Selection of features")

    def fit(self, samples: Samples, feedback: Feedback) -> Selection:
        error = HeldOutError(self._searched(samples, feedback), self.pnn)
        found = search(
            lambda mask: error(mask) + self.penalty * np.count_nonzero(mask),
            len(samples.features),
            self.population,
            self.generations,
            self.seed,
            feedback.part(0, 0.9),
        )
        pnn = self.pnn.fit(samples.only_features(found.mask), feedback.part(0.9, 1))
        return Selection(found, pnn)

    def _searched(self, samples: Samples, feedback: Feedback) -> Samples:
        rows = subsample(samples.labels, self.most_samples, self.seed)
        if len(rows) < len(samples):
            feedback.note(
                tr(
                    "The search compared features on {count} of the {total} samples (SEARCH_SAMPLES). "
                    "The check used them all.",
                    count=len(rows),
                    total=len(samples),
                )
            )
        return samples[rows]
