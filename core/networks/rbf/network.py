"""The trained RBF network: Gaussian units, and a weighted sum of them for each output."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...model import BOUNDS, LOGARITHM, SCALING, Bounds, Logarithm, Network, Prediction, Record
from ...numerics import PAIRS, Array, Floats, Scaling, chunks, product, squared_distances
from ...numerics.rounding import clear_winners
from ...runtime import Feedback
from .single import SinglePrecision

VALUE_TOLERANCE = 1e-3  # of a number in a raster, as a share of its target's range
BLOCK = 2**14  # pixels


def log_activity(squares: Floats, radii: Floats | float) -> Floats:
    """ln h = -α |x - c|², with α = 1 / (2 r²)."""
    return np.asarray(squares / (-2 * np.square(radii)))


def activity(squares: Floats, radii: Floats | float) -> Floats:
    """The design matrix H. Values below 1e-100 are 0, since their products are slow on many processors."""
    logs = log_activity(squares, radii)
    design: Floats = np.exp(logs, out=np.zeros_like(logs), where=logs > -230)
    return design


@dataclass(frozen=True)
class RBFNetwork(Network):
    """Its outputs are the targets, if it has any. Otherwise they are classes or clusters, and the largest wins."""

    scaling: Scaling
    centres: Floats  # (J, m) unscaled
    radii: Floats  # (J,) in scaled units
    weights: Floats  # (J, outputs)
    ridge: float  # what the weights were fitted with
    low: Floats  # (m,) the range of the training samples
    high: Floats
    targets: tuple[str, ...]
    bias: Floats  # (t,) added to the targets' outputs
    spans: Floats  # (t,) the targets' ranges in training
    bounds: Bounds
    logarithm: Logarithm | None = None  # if its outputs, with `bias` and `spans`, are logarithms

    def __post_init__(self) -> None:
        if not (
            self.radii.ndim == 1
            and self.centres.shape == (len(self.radii), len(self.scaling.offset))
            and self.weights.ndim == 2
            and len(self.weights) == len(self.radii)
            and self.centres.size
            and self.weights.size
            and self.radii.min() > 1e-100
            and self.low.shape == self.high.shape == self.scaling.offset.shape
            and self.bias.shape == self.spans.shape == (len(self.targets),)
            and len(self.bounds) in (0, len(self.targets))
            and (self.logarithm is None or 0 < len(self.logarithm.shift) == len(self.bounds))
            and len(self.targets) in (0, self.weights.shape[1])
        ):
            raise ValueError("the parts of the RBF network do not agree")

    @property
    def value_names(self) -> tuple[str, ...]:
        return (*(f"predicted_{name}" for name in self.targets), "extrapolated")

    @property
    def alpha(self) -> Floats:
        return 0.5 / self.radii**2

    def design(self, values: Floats) -> Floats:
        """(n, J): how active each unit is for each query."""
        return activity(self._squares(values), self.radii)

    def predict(self, values: Floats) -> Prediction:
        parts = chunks(len(values), PAIRS // len(self.radii)) or [slice(0)]
        return self._answer(np.hstack([self._outputs(values[part]) for part in parts]), values.T)

    def approximate(self, values: Floats) -> Floats:
        """(n, t): the targets alone."""
        return np.asarray(self.predict(values).values)[:, :-1]

    def predict_pixels(self, pixels: Array, probabilities: bool, feedback: Feedback) -> Prediction:
        """In float32, except for the pixels at which its rounding could matter."""
        answers = []
        for part, _ in feedback.each(chunks(len(pixels), min(BLOCK, 2**28 // self.centres.size))):
            columns = pixels[part].T.astype(np.float64, order="C")
            with np.errstate(all="ignore"):  # what overflows is not sure
                outputs, error = self._single(columns)
                sure = error < VALUE_TOLERANCE if self.targets else clear_winners(outputs, error)[1]
            unsure = np.flatnonzero(~sure)
            for some in chunks(len(unsure), PAIRS // len(self.radii)):
                outputs[:, unsure[some]] = self._outputs(columns.T[unsure[some]])
            answers.append(self._answer(outputs, columns))
        return Prediction.join(answers)

    @cached_property
    def _single(self) -> SinglePrecision:
        # An error in a logarithm is a share of the answer, and so counts most at the top of the range.
        spans = -np.expm1(-self.spans) if self.logarithm else self.spans
        sizes = np.abs(self.weights) / (np.where(spans > 0, spans, np.inf) if self.targets else 1)
        return SinglePrecision(self.scaling, self.centres, self.alpha, self.weights, sizes.max(axis=1))

    def _squares(self, values: Floats) -> Floats:
        return squared_distances(self.scaling(values), self.scaling(self.centres))

    def _outputs(self, values: Floats) -> Floats:
        """(outputs, n), without the bias."""
        logs = log_activity(self._squares(values), self.radii)
        if not self.targets:
            # A common factor changes no winner, and far from all units it keeps them from vanishing.
            logs -= logs.max(axis=1, keepdims=True)
        return product(self.weights.T, np.exp(logs).T)

    def _answer(self, outputs: Floats, columns: Floats) -> Prediction:
        outside = np.logical_or.reduce((columns < self.low[:, None]) | (columns > self.high[:, None]))
        if self.targets:
            sums = outputs + self.bias[:, None]
            answers, moved = self.bounds.keep(self.logarithm.undo(sums) if self.logarithm else sums)
            return Prediction(values=np.vstack([answers, outside | moved]).T)
        return Prediction(outputs.argmax(axis=0), values=outside[:, None].astype(np.float64))


SCHEMA = Record(
    RBFNetwork,
    scaling=SCALING,
    centres=Floats,
    radii=Floats,
    weights=Floats,
    ridge=float,
    low=Floats,
    high=Floats,
    targets=[str],
    bias=Floats,
    spans=Floats,
    bounds=BOUNDS,
    logarithm=LOGARITHM,
)
