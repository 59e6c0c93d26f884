"""The PNN's settings, and its training."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...data import Samples
from ...model import Network, Prediction, Trainer, winners
from ...model.settings import Priors, ScalingRule
from ...numerics import Floats, Ints, Scaling
from ...runtime import Feedback, InputError, tr
from ...runtime.parallel import in_parallel
from . import widths
from .formula import Neurons
from .kernel_shape import learn_shape
from .network import PNNNetwork
from .settings import SigmaRule
from .widths import jackknife

SHAPE_FOLDS = 5


@dataclass(frozen=True)
class PNNTrainer(Trainer):
    RANK = 1

    scaling: ScalingRule = ScalingRule.Z_SCORE
    sigma: float | None = None  # wins over the rule
    sigma_rule: SigmaRule = SigmaRule.AUTOMATIC
    priors: Priors = Priors.EQUAL
    seed: int = 0
    limits: Scaling | None = None  # the fixed limits, or the whole raster's for min-max
    class_priors: tuple[float, ...] | None = None  # for Priors.GIVEN
    cells: int = 0  # the raster's, for SigmaRule.SILVERMAN_CELLS

    def __post_init__(self) -> None:
        if self.sigma is not None and not 1e-100 < self.sigma < 1e100:
            raise InputError("σ must be above 0, and is {sigma}. Leave it empty to have it chosen.", sigma=self.sigma)

    @property
    def title(self) -> str:
        return tr("Probabilistic neural network")

    @property
    def learns_shape(self) -> bool:
        return self.sigma is None and self.sigma_rule in (SigmaRule.AUTOMATIC, SigmaRule.PER_FEATURE)

    def fit(self, samples: Samples, feedback: Feedback) -> PNNNetwork:
        scaling = self._scaling(samples.values)
        shape, sigma = self._kernel(self.neurons(samples, scaling(samples.values)), samples, feedback)
        order = np.lexsort((*samples.values.T, samples.labels))  # the order of sampling could betray places
        return PNNNetwork(scaling, shape, sigma, samples.values[order], samples.labels[order], self._priors(samples))

    def leave_out(self, samples: Samples, network: Network, rows: Ints, feedback: Feedback) -> Prediction:
        """Without refitting, except that a learned shape is learned again without the held-out fold."""
        if not isinstance(network, PNNNetwork):
            raise TypeError(network)
        blocks = samples.validation_holdout.in_blocks
        folds = blocks.folds(samples.labels, SHAPE_FOLDS, self.seed, steady=True) if self.learns_shape else [rows]

        def held_out(fold: Ints, part: Feedback) -> Floats:
            unseen = network
            if self.learns_shape:
                rest = samples[blocks.apart_from(fold)]
                shape, sigma = self._kernel(self.neurons(rest, network.scaling(rest.values)), rest, part.part(0, 0.8))
                unseen, part = replace(network, shape=shape, sigma=sigma), part.part(0.8, 1)
            neurons = self.neurons(samples, unseen.in_sigmas(samples.values))
            answers: Floats = jackknife(neurons, samples.validation_holdout, np.intersect1d(fold, rows), part)[0]
            return answers

        probabilities = np.empty((len(samples), len(samples.classes)))
        for answers, fold in zip(in_parallel(held_out, folds, feedback), folds):
            probabilities[np.intersect1d(fold, rows)] = answers
        return Prediction(winners(probabilities[rows]), probabilities[rows])

    def curve(self, samples: Samples, network: PNNNetwork, feedback: Feedback) -> widths.Curve | None:
        """The validation at other σ, with the network's shape."""
        points = network.in_sigmas(samples.values) * network.sigma
        grid = np.union1d(widths.width_grid(points), network.sigma)
        return widths.curve(self.neurons(samples, points), samples.validation_holdout, grid, self.seed, feedback)

    def neurons(self, samples: Samples, points: Floats) -> Neurons:
        """With the exemplars in the samples' order, for holding them out."""
        return Neurons(points, samples.labels, len(samples.classes), self.fixed_priors(samples))

    def fixed_priors(self, samples: Samples) -> Floats | None:
        """None if they follow the sizes of the classes, whatever is held out."""
        return None if self.priors is Priors.PROPORTIONAL else self._priors(samples)

    def _scaling(self, values: Floats) -> Scaling:
        if self.scaling is ScalingRule.Z_SCORE:
            return Scaling.z_score(values)
        return Scaling.none(values) if self.scaling is ScalingRule.NONE else self.limits or Scaling.min_max(values)

    def _priors(self, samples: Samples) -> Floats:
        given = samples.class_sizes if self.priors is Priors.PROPORTIONAL else self.class_priors
        priors = np.ones(len(samples.classes)) if given is None else np.array(given, np.float64)
        shares: Floats = priors / priors.sum()
        return shares

    def _kernel(self, neurons: Neurons, samples: Samples, feedback: Feedback) -> tuple[Floats, float]:
        """The shape and σ for exemplars in scaled units."""
        scaled = neurons.exemplars
        round_kernel = np.ones(scaled.shape[1])
        if self.sigma is not None:
            return round_kernel, self.sigma
        if self.sigma_rule is SigmaRule.FRACTION_OF_SD:
            return round_kernel, widths.fraction_of_sd(scaled)
        if self.sigma_rule is SigmaRule.SILVERMAN_CELLS:
            if not self.cells:
                raise InputError("Silverman's rule with the number of cells needs a raster. Choose another rule for σ.")
            return round_kernel, widths.silverman(scaled, self.cells)
        if self.sigma_rule is not SigmaRule.SILVERMAN:
            searched = self._search(neurons, samples, feedback)
            if searched:
                return searched
            feedback.note(
                "No class has two observations, so σ could not be searched for. Silverman's rule was used instead."
            )
        return round_kernel, widths.silverman(scaled, len(scaled))

    def _search(self, neurons: Neurons, samples: Samples, feedback: Feedback) -> tuple[Floats, float] | None:
        if self.learns_shape:
            return learn_shape(neurons, samples.holdout, self.sigma_rule is SigmaRule.PER_FEATURE, self.seed, feedback)
        curve = widths.curve(neurons, samples.holdout, widths.width_grid(neurons.exemplars), self.seed, feedback)
        return None if curve is None else (np.ones(neurons.exemplars.shape[1]), curve.most_accurate)
