"""The PNN's settings, and its training."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from ...data import Samples, observation_counts
from ...model import Network, Prediction, Trainer, winners
from ...model.priors import priors_of_samples
from ...model.settings import Priors, ScalingRule
from ...numerics import Floats, Ints, Scaling, row_shares
from ...runtime import Feedback, InputError, tr
from ...runtime.parallel import in_parallel
from . import widths
from .formula import Neurons
from .kernel_shape import learn_shape
from .neighbours import as_held_out, as_mapped, filtered, local_priors
from .network import PNNNetwork
from .scene import fitted_to_scene, voter_ridge
from .settings import SigmaRule
from .voting import VoterRidge
from .widths import jackknife

SHAPE_FOLDS = 5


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
        return self._fit(samples, self._scaling(samples.values), feedback)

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
        trained, blocks = cast(PNNNetwork, network), samples.validation_holdout.in_blocks
        ridge = voter_ridge(trained, samples, self.seed, feedback.part(0, 0.05)) if self.learns_shape else None
        folds = blocks.folds(samples.labels, SHAPE_FOLDS, self.seed, steady=True) if self.learns_shape else [rows]

        def held_out(fold: Ints, part: Feedback) -> Prediction:
            unseen = trained
            if self.learns_shape:
                unseen = self._relearned(trained, samples, samples[blocks.apart_from(fold)], part.part(0, 0.8))
                part = part.part(0.8, 1)
            return self._jackknife(unseen, ridge, samples, np.intersect1d(fold, rows), part)

        asked = np.concatenate([np.intersect1d(fold, rows) for fold in folds])
        return Prediction.join(list(in_parallel(held_out, folds, feedback.part(0.05, 1))))[np.argsort(asked)]

    def _relearned(self, trained: PNNNetwork, samples: Samples, rest: Samples, feedback: Feedback) -> PNNNetwork:
        """From the rest of the samples. The priors stay as trained where the rest could only count against a class.

        That is so if they go by the classes' sizes, or if the rest has lost all or all but one of its observations.
        """
        had, left = (observation_counts(some.labels, some.groups, len(some.classes)) for some in (samples, rest))
        if rest.unlabelled is not None and (left >= np.minimum(had, 2)).all():
            return self._fit(rest, trained.scaling, feedback)
        shape, sigma = self._kernel(trained.scaling(rest.values), rest, feedback)
        return replace(trained, shape=shape, sigma=sigma)

    def _jackknife(
        self, network: PNNNetwork, ridge: VoterRidge | None, samples: Samples, rows: Ints, feedback: Feedback
    ) -> Prediction:
        """The map at the samples `rows`, by what the network has learned and by the samples that are left to each."""
        local, holdout, outlook = None, samples.validation_holdout, samples.vicinity and samples.vicinity.outlook
        if network.context and ridge and outlook:
            local = ridge.held_out_priors(network.context, outlook, holdout, rows, feedback.part(0, 0.1))
        kernel = network if local is None else network.in_context
        follows_sizes = local is None and self.priors is Priors.PROPORTIONAL
        points, fixed = kernel.in_sigmas(samples.values), None if follows_sizes else kernel.priors
        neurons = Neurons(points, samples.labels, len(samples.classes), fixed)
        probabilities = jackknife(neurons, holdout, rows, feedback.part(0.1, 0.7))[0]
        probabilities = probabilities if local is None else row_shares(probabilities * local)
        priors = np.broadcast_to(network.priors if local is None else local, probabilities.shape)
        neighbours = as_held_out(kernel, samples, rows, priors, feedback.part(0.7, 1))
        return filtered(samples[rows], Prediction(winners(probabilities), probabilities), neighbours, network.thin)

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
