"""The PNN's settings, and its training."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from ...data import Samples, observation_counts
from ...model import Network, Prediction, Trainer
from ...model.priors import priors_of_samples
from ...model.settings import Priors, ScalingRule
from ...numerics import Floats, Ints, Scaling, serial
from ...runtime import Feedback, InputError, tr
from ...runtime.parallel import in_parallel
from . import widths
from .condensing import condense
from .formula import Neurons
from .held_out import by_condensed, by_exemplars
from .kernel_shape import learn_shape
from .neighbours import as_mapped, filtered, local_priors
from .network import PNNNetwork
from .scene import fitted_to_scene, voter_ridge
from .settings import SigmaRule

SHAPE_FOLDS = 5
MANY_SAMPLES, MANY_ROWS = 100, 250  # from which on exemplars are condensed: with a raster, and without one


@dataclass(frozen=True)
class PNNTrainer(Trainer):
    RANK = 1

    scaling: ScalingRule = ScalingRule.Z_SCORE
    sigma: float | None = None  # wins over the rule
    sigma_rule: SigmaRule = SigmaRule.AUTOMATIC
    priors: Priors = Priors.AUTOMATIC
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
        network = self._fit(samples, self._scaling(samples.values), feedback.part(0, 0.85))
        if not self.learns_shape or len(samples) < (MANY_ROWS if samples.unlabelled is None else MANY_SAMPLES):
            return network
        return replace(network, condensed=condense(network, samples, self.seed, feedback.part(0.85, 1)))

    def _fit(self, samples: Samples, scaling: Scaling, feedback: Feedback) -> PNNNetwork:
        shape, sigma = self._kernel(scaling(samples.values), samples, feedback.part(0, 0.7))
        order = np.lexsort((*samples.values.T, samples.labels))  # the order of sampling could betray places
        priors = priors_of_samples(self._prior_rule, self.class_priors, samples.class_sizes)
        network = PNNNetwork(scaling, shape, sigma, samples.values[order], samples.labels[order], priors)
        if not self.learns_shape or samples.unlabelled is None:
            return network
        keeps_priors = self.priors is not Priors.AUTOMATIC
        return fitted_to_scene(network, samples, samples.unlabelled, keeps_priors, self.seed, feedback.part(0.7, 1))

    def answer(self, network: Network, samples: Samples) -> Prediction:
        pnn = cast(PNNNetwork, network)
        answer = pnn.given(local_priors(pnn, samples)).predict(samples.values)
        return filtered(samples, answer, as_mapped(pnn, samples, Feedback()), pnn.thin)

    def leave_out(self, samples: Samples, network: Network, rows: Ints, feedback: Feedback) -> Prediction:
        """Without refitting, except that all which is learned beside the exemplars is learned again without a fold."""
        trained, holdout = cast(PNNNetwork, network), samples.validation_holdout
        follows_sizes, outlook = self.priors is Priors.PROPORTIONAL, samples.vicinity and samples.vicinity.outlook
        if not self.learns_shape:
            return by_exemplars(trained, samples, rows, None, follows_sizes, feedback)
        ridge = voter_ridge(trained, samples, self.seed, feedback.part(0, 0.05))
        folds = holdout.in_blocks.folds(samples.labels, SHAPE_FOLDS, self.seed, steady=True)

        def held_out(fold: Ints, part: Feedback) -> Prediction:
            rest, asked, local = holdout.in_blocks.apart_from(fold), np.intersect1d(fold, rows), None
            unseen = self._relearned(trained, samples, samples[rest], part.part(0, 0.7))
            if unseen.context and ridge and outlook:
                local = ridge.held_out_priors(unseen.context, outlook, holdout, asked, part.part(0.7, 0.8))
            size = trained.condensed and len(trained.condensed.centres)
            if size and (kernels := condense(unseen, samples[rest], self.seed, part.part(0.8, 0.9), size)):
                return by_condensed(unseen, kernels, samples, asked, rest, local, part.part(0.9, 1))
            return by_exemplars(unseen, samples, asked, local, follows_sizes, part.part(0.8, 1))

        asked = np.concatenate([np.intersect1d(fold, rows) for fold in folds])
        with serial:
            return Prediction.join(list(in_parallel(held_out, folds, feedback.part(0.05, 1))))[np.argsort(asked)]

    def _relearned(self, trained: PNNNetwork, samples: Samples, rest: Samples, feedback: Feedback) -> PNNNetwork:
        """From the rest of the samples. The priors stay as trained where the rest could only count against a class.

        That is so if they go by the classes' sizes, or if the rest has lost all or all but one of its observations.
        """
        had, left = (observation_counts(some.labels, some.groups, len(some.classes)) for some in (samples, rest))
        if rest.unlabelled is not None and (left >= np.minimum(had, 2)).all():
            return self._fit(rest, trained.scaling, feedback)
        shape, sigma = self._kernel(trained.scaling(rest.values), rest, feedback)
        return replace(trained, shape=shape, sigma=sigma, condensed=None)

    def curve(self, samples: Samples, network: PNNNetwork, feedback: Feedback) -> widths.Curve | None:
        """The validation of the pixel alone at other σ, with the network's shape and priors."""
        points = network.in_sigmas(samples.values) * network.sigma
        grid = np.union1d(widths.width_grid(points), network.sigma)
        priors = None if self.priors is Priors.PROPORTIONAL else network.priors
        neurons = Neurons(points, samples.labels, len(samples.classes), priors)
        return widths.curve(neurons, samples.validation_holdout, grid, self.seed, feedback)

    def fixed_priors(self, samples: Samples) -> Floats | None:
        """Those that searches go by. None if they follow the sizes of the classes, whatever is held out."""
        if self.priors is Priors.PROPORTIONAL:
            return None
        return priors_of_samples(self._prior_rule, self.class_priors, samples.class_sizes)

    @property
    def _prior_rule(self) -> Priors:
        """The published network has equal priors."""
        return Priors.EQUAL if self.priors is Priors.AUTOMATIC and not self.learns_shape else self.priors

    def _scaling(self, values: Floats) -> Scaling:
        if self.scaling is ScalingRule.Z_SCORE:
            return Scaling.z_score(values)
        return Scaling.none(values) if self.scaling is ScalingRule.NONE else self.limits or Scaling.min_max(values)

    def _kernel(self, scaled: Floats, samples: Samples, feedback: Feedback) -> tuple[Floats, float]:
        """The shape and σ for the samples in scaled units."""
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
            neurons = Neurons(scaled, samples.labels, len(samples.classes), self.fixed_priors(samples))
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
