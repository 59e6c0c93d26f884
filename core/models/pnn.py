"""The PNN as a model: its settings, its training, and the trained network."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array, Floats, Ints, chunks
from ..errors import InputError
from ..feedback import Feedback
from ..i18n import tr
from ..parallel import in_parallel
from ..pnn import widths
from ..pnn.fast import cascade
from ..pnn.fast.cells import MOST_PIXELS
from ..pnn.fast.colours import distinct_colours
from ..pnn.fast.space import Space
from ..pnn.jackknife import jackknife
from ..pnn.network import Layers, shaped, winners
from ..samples import Samples
from ..scaling import Scaling
from ..settings import Priors, ScalingRule, SigmaRule
from .interface import Network, Prediction, Trainer

SHAPE_FOLDS = 5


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
    def layers(self) -> Layers:
        return Layers(self.in_sigmas(self.exemplars), self.labels, len(self.priors), self.priors)

    @cached_property
    def space(self) -> Space:
        return Space(self.layers, self.scaling.offset, self._stretch / self.sigma)

    @property
    def _stretch(self) -> Floats:
        return (self.shape.T * self.scaling.factor).T

    def kernel_shape(self) -> Floats | None:
        return self._stretch if (self.shape != 1).any() else None

    def predict(self, values: Floats) -> Prediction:
        probabilities = self.layers.probabilities(self.in_sigmas(values))
        return Prediction(winners(probabilities), probabilities)

    def predict_pixels(
        self, pixels: Array, probabilities: bool, feedback: Feedback, steps: cascade.Plan | None = None
    ) -> Prediction:
        steps = cascade.plan(self.space, probabilities) if steps is None else steps
        answers = []
        for part, own in feedback.each(list(chunks(len(pixels), MOST_PIXELS))):
            colours, which = distinct_colours(pixels[part])
            ledger = cascade.settle(self.space, colours, probabilities, own, steps)
            labels, shares, ties = ledger.labels, ledger.shares, ledger.unsettled()
            for some in chunks(len(ties), 2**26 // self.exemplars.size):
                feedback.check()
                exact = self.predict(colours[ties[some]].astype(np.float64))
                labels[ties[some]] = np.asarray(exact.labels)
                if shares is not None:
                    shares.T[ties[some]] = exact.probabilities
            answers.append(Prediction(labels[which], None if shares is None else shares[:, which].T))
        return Prediction.join(answers)


@dataclass(frozen=True)
class PNNTrainer(Trainer):
    scaling: ScalingRule = ScalingRule.Z_SCORE
    sigma: float | None = None  # wins over the rule
    sigma_rule: SigmaRule = SigmaRule.AUTOMATIC
    priors: Priors = Priors.EQUAL
    seed: int = 0
    limits: Scaling | None = None  # the fixed limits, or the whole raster's for min-max
    class_priors: Floats | None = None  # (K,) for Priors.GIVEN
    cells: int = 0  # the raster's, for SigmaRule.SILVERMAN_CELLS

    def __post_init__(self) -> None:
        if self.sigma is not None and not 1e-100 < self.sigma < 1e100:
            raise InputError(
                tr("σ must be above 0, and is {sigma}. Leave it empty to have it chosen.", sigma=self.sigma)
            )

    @property
    def title(self) -> str:
        return tr("Probabilistic neural network")

    @property
    def learns_shape(self) -> bool:
        return self.sigma is None and self.sigma_rule in (SigmaRule.AUTOMATIC, SigmaRule.PER_FEATURE)

    def fit(self, samples: Samples, feedback: Feedback) -> PNNNetwork:
        scaling = self._scaling(samples.values)
        shape, sigma = self._kernel(self.layers(samples, scaling(samples.values)), samples, feedback)
        order = np.lexsort((*samples.values.T, samples.labels))  # the order of sampling could betray places
        return PNNNetwork(scaling, shape, sigma, samples.values[order], samples.labels[order], self._priors(samples))

    def leave_out(self, samples: Samples, network: Network, rows: Ints, feedback: Feedback) -> Prediction:
        """Without refitting, except that a learned shape is learned again without the held-out fold."""
        if not isinstance(network, PNNNetwork):
            raise TypeError(network)
        blocks = samples.checked.in_blocks
        folds = blocks.folds(samples.labels, SHAPE_FOLDS, self.seed, steady=True) if self.learns_shape else [rows]

        def held_out(fold: Ints, part: Feedback) -> Floats:
            unseen = network
            if self.learns_shape:
                rest = samples[blocks.apart_from(fold)]
                shape, sigma = self._kernel(self.layers(rest, network.scaling(rest.values)), rest, part.part(0, 0.8))
                unseen, part = replace(network, shape=shape, sigma=sigma), part.part(0.8, 1)
            layers = self.layers(samples, unseen.in_sigmas(samples.values))
            found: Floats = jackknife(layers, samples.checked, np.intersect1d(fold, rows), part)[0]
            return found

        probabilities = np.empty((len(samples), len(samples.classes)))
        for found, fold in zip(in_parallel(held_out, folds, feedback), folds):
            probabilities[np.intersect1d(fold, rows)] = found
        return Prediction(winners(probabilities[rows]), probabilities[rows])

    def curve(self, samples: Samples, network: PNNNetwork, feedback: Feedback) -> widths.Curve | None:
        """The check at other σ, with the network's shape."""
        points = network.in_sigmas(samples.values) * network.sigma
        grid = np.union1d(widths.width_grid(points), network.sigma)
        return widths.curve(self.layers(samples, points), samples.checked, grid, self.seed, feedback)

    def layers(self, samples: Samples, points: Floats) -> Layers:
        """With the exemplars in the samples' order, for holding them out."""
        priors = None if self.priors is Priors.PROPORTIONAL else self._priors(samples)
        return Layers(points, samples.labels, len(samples.classes), priors)

    def _scaling(self, values: Floats) -> Scaling:
        if self.scaling is ScalingRule.Z_SCORE:
            return Scaling.z_score(values)
        return Scaling.none(values) if self.scaling is ScalingRule.NONE else self.limits or Scaling.min_max(values)

    def _priors(self, samples: Samples) -> Floats:
        given = samples.class_sizes if self.priors is Priors.PROPORTIONAL else self.class_priors
        priors = np.ones(len(samples.classes)) if given is None else given.astype(np.float64)
        shares: Floats = priors / priors.sum()
        return shares

    def _kernel(self, layers: Layers, samples: Samples, feedback: Feedback) -> tuple[Floats, float]:
        """The shape and σ for exemplars in scaled units."""
        scaled = layers.exemplars
        round_kernel = np.ones(scaled.shape[1])
        if self.sigma is not None:
            return round_kernel, self.sigma
        if self.sigma_rule is SigmaRule.FRACTION_OF_SD:
            return round_kernel, widths.fraction_of_sd(scaled)
        if self.sigma_rule is SigmaRule.SILVERMAN_CELLS:
            if not self.cells:
                raise InputError(
                    tr("Silverman's rule with the number of cells needs a raster. Choose another rule for σ.")
                )
            return round_kernel, widths.silverman(scaled, self.cells)
        if self.sigma_rule is not SigmaRule.SILVERMAN:
            searched = self._search(layers, samples, feedback)
            if searched:
                return searched
            feedback.note(
                tr("No class has two observations, so σ could not be searched for. Silverman's rule was used instead.")
            )
        return round_kernel, widths.silverman(scaled, len(scaled))

    def _search(self, layers: Layers, samples: Samples, feedback: Feedback) -> tuple[Floats, float] | None:
        if self.learns_shape:
            from ..pnn.shapes import learn_shape  # its optimiser is slow to import, and mapping never needs it

            return learn_shape(layers, samples.holdout, self.sigma_rule is SigmaRule.PER_FEATURE, self.seed, feedback)
        curve = widths.curve(layers, samples.holdout, widths.width_grid(layers.exemplars), self.seed, feedback)
        return None if curve is None else (np.ones(layers.exemplars.shape[1]), curve.most_accurate)
