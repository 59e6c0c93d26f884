"""The trained PNN."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...model import SCALING, Network, Prediction, Record, winners
from ...numerics import Array, Floats, Ints, Scaling, chunks, shaped
from ...runtime import Feedback
from .fast import cascade
from .fast.distinct import distinct_colours
from .fast.partition import MOST_PIXELS
from .fast.space import Space
from .formula import Neurons

TIE_DIFFERENCES = 2**26  # that the formula works out between two looks at Cancel


@dataclass(frozen=True)
class PNNNetwork(Network):
    scaling: Scaling
    shape: Floats  # (m,) or (m, m), applied after the scaling; all 1 for a round kernel
    sigma: float
    exemplars: Floats  # (n, m) unscaled
    labels: Ints  # (n,)
    priors: Floats  # (K,)

    def __post_init__(self) -> None:
        count = len(self.scaling.offset)
        if not (
            self.shape.shape in ((count,), (count, count))
            and self.labels.ndim == self.priors.ndim == 1
            and self.exemplars.shape == (len(self.labels), count)
            and self.exemplars.size
            and 0 <= self.labels.min() <= self.labels.max() < len(self.priors)
            and self.priors.min() >= 0
            and self.priors[self.labels].min() > 0
            and self.sigma > 0
        ):
            raise ValueError("the parts of the PNN do not agree")

    def in_sigmas(self, values: Floats) -> Floats:
        """The input layer."""
        return shaped(self.scaling(values), self.shape) / self.sigma

    @cached_property
    def neurons(self) -> Neurons:
        return Neurons(self.in_sigmas(self.exemplars), self.labels, len(self.priors), self.priors)

    @cached_property
    def space(self) -> Space:
        return Space(self.neurons, self.scaling.offset, self._stretch / self.sigma)

    @property
    def _stretch(self) -> Floats:
        return (self.shape.T * self.scaling.factor).T

    def kernel_shape(self) -> Floats | None:
        return self._stretch if (self.shape != 1).any() else None

    def predict(self, values: Floats) -> Prediction:
        probabilities = self.neurons.probabilities(self.in_sigmas(values))
        return Prediction(winners(probabilities), probabilities)

    def predict_pixels(
        self, pixels: Array, probabilities: bool, feedback: Feedback, steps: cascade.Cascade | None = None
    ) -> Prediction:
        steps = cascade.plan(self.space, probabilities) if steps is None else steps
        answers = []
        for part, progress in feedback.each(chunks(len(pixels), MOST_PIXELS)):
            colours, which = distinct_colours(pixels[part])
            ledger = cascade.settle(self.space, colours, probabilities, progress, steps)
            labels, shares, ties = ledger.labels, ledger.shares, ledger.unsettled()
            for some in chunks(len(ties), TIE_DIFFERENCES // self.exemplars.size):
                feedback.check()
                exact = self.predict(colours[ties[some]].astype(np.float64))
                labels[ties[some]] = np.asarray(exact.labels)
                if shares is not None:
                    shares.T[ties[some]] = exact.probabilities
            answers.append(Prediction(labels[which], None if shares is None else shares[:, which].T))
        return Prediction.join(answers)


SCHEMA = Record(PNNNetwork, scaling=SCALING, shape=Floats, sigma=float, exemplars=Floats, labels=Ints, priors=Floats)
