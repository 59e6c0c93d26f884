"""The trained PNN."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...model import CONTEXT, SCALING, Context, Maybe, Network, Prediction, Record, winners
from ...numerics import Array, Floats, Ints, Scaling, chunks, shaped
from ...runtime import Feedback
from .condensed import Condensed
from .fast import cascade
from .fast.distinct import distinct_colours
from .fast.ledger import Ledger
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
    priors: Floats  # (K,) for a pixel without its surroundings
    context: Context | None = None
    thin: tuple[int, ...] = ()
    condensed: Condensed | None = None  # in place of the exemplars; with a context, only where that has a say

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
            and set(self.thin) <= set(range(len(self.priors)))
            and all(part.sizes == (count, len(self.priors)) for part in (self.context, self.condensed) if part)
        ):
            raise ValueError("the parts of the PNN do not agree")

    def in_sigmas(self, values: Floats) -> Floats:
        """The input layer."""
        return shaped(self.scaling(values), self.shape) / self.sigma

    def axes_along(self, directions: Floats) -> Floats:
        """(d, m) that measure unscaled values along the input layer's directions (m, d)."""
        return shaped(directions.T, self._stretch.T) / self.sigma

    @property
    def few_kernels(self) -> Condensed | None:
        """Those that answer for a pixel alone."""
        return None if self.context else self.condensed

    @property
    def batch_pixels(self) -> int:
        return super().batch_pixels if self.few_kernels else MOST_PIXELS

    @cached_property
    def neurons(self) -> Neurons:
        return Neurons(self.in_sigmas(self.exemplars), self.labels, len(self.priors), self.priors)

    @cached_property
    def space(self) -> Space:
        return Space(self.neurons, self.scaling.offset, self._stretch / self.sigma)

    @cached_property
    def in_context(self) -> PNNNetwork:
        """What the priors of a place multiply: equal priors, and the wider kernel."""
        widening = self.context.widening if self.context else 1
        return replace(self, sigma=self.sigma * widening, priors=np.ones(len(self.priors)), context=None)

    def given(self, priors: Floats | None) -> Network:
        return self if priors is None else PlacedPNN(self.in_context, priors)

    @property
    def _stretch(self) -> Floats:
        return (self.shape.T * self.scaling.factor).T

    def kernel_shape(self) -> Floats | None:
        return self._stretch if (self.shape != 1).any() else None

    def predict(self, values: Floats, priors: Floats | None = None) -> Prediction:
        if self.few_kernels:
            return self.few_kernels.predict(values, self.priors if priors is None else priors, True, Feedback())
        probabilities = self.neurons.probabilities(self.in_sigmas(values), priors)
        return Prediction(winners(probabilities), probabilities)

    def predict_pixels(
        self,
        pixels: Array,
        probabilities: bool,
        feedback: Feedback,
        steps: cascade.Cascade | None = None,
        priors: Floats | None = None,
    ) -> Prediction:
        if self.few_kernels:
            return self.few_kernels.predict(pixels, self.priors if priors is None else priors, probabilities, feedback)
        space = self.space if priors is None else self.space.allowing(priors)
        steps = cascade.plan(self.space, probabilities) if steps is None else steps
        answers = []
        for part, progress in feedback.each(chunks(len(pixels), MOST_PIXELS)):
            local = None if priors is None else priors[part]
            colours, which = distinct_colours(pixels[part]) if local is None else (pixels[part], slice(None))
            ledger = Ledger(space, colours, probabilities, local)
            cascade.settle(ledger, progress, steps)
            labels, shares, ties = ledger.labels, ledger.shares, ledger.unsettled()
            for some in (ties[some] for some in chunks(len(ties), TIE_DIFFERENCES // self.exemplars.size)):
                feedback.check()
                exact = self.predict(colours[some].astype(np.float64), None if local is None else local[some])
                labels[some] = np.asarray(exact.labels)
                if shares is not None:
                    shares.T[some] = exact.probabilities
            answers.append(Prediction(labels[which], None if shares is None else shares[:, which].T))
        return Prediction.join(answers)


@dataclass(frozen=True)
class PlacedPNN(Network):
    """A PNN for queries that have priors of their own."""

    network: PNNNetwork
    priors: Floats  # (queries, K), none above 1

    def predict(self, values: Floats) -> Prediction:
        return self.network.predict(values, self.priors)

    def predict_pixels(self, pixels: Array, probabilities: bool, feedback: Feedback) -> Prediction:
        return self.network.predict_pixels(pixels, probabilities, feedback, priors=self.priors)


SCHEMA = Record(
    PNNNetwork,
    scaling=SCALING,
    shape=Floats,
    sigma=float,
    exemplars=Floats,
    labels=Ints,
    priors=Floats,
    context=CONTEXT,
    thin=[int],
    condensed=Maybe(Record(Condensed, origin=Floats, axes=Floats, centres=Floats, widths=Floats, weights=Floats)),
)
