"""The PNN's settings, and its training."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from ...data import Samples, observation_counts, subsample
from ...model import Network, Prediction, Trainer
from ...model.priors import priors_of_samples
from ...model.settings import Priors, ScalingRule
from ...numerics import Floats, Ints, Scaling
from ...runtime import Feedback, InputError, tr
from ...runtime.parallel import in_parallel
from . import widths
from .condensing import Condenser
from .formula import Neurons
from .held_out import left_out_map
from .kernel_shape import learn_shape
from .neighbours import local_priors, mapped_at
from .network import PNNNetwork
from .scene import MOST_ASKED, fitted_to_scene, voter_ridge
from .settings import SigmaRule, learns_shape

SHAPE_FOLDS = 5
MOST_TAUGHT = 8000  # samples that a shape, priors and condensed kernels learn from. More would change next to nothing
# So many exemplars are condensed: of a raster, and of a table. A short or wide table will hardly be made a map.
MANY_SAMPLES, MANY_ROWS = 100, 250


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
        return learns_shape(self.sigma, self.sigma_rule)

    def fit(self, samples: Samples, feedback: Feedback) -> PNNNetwork:
        network = self._fit(samples, self._scaling(samples.values), feedback.part(0, 0.85))
        many = max(MANY_ROWS, 10 * len(samples.predictors)) if samples.unlabelled is None else MANY_SAMPLES
        if not self.learns_shape or len(samples) < many:
            return network
        return replace(
            network, condensed=Condenser(network, self._taught(samples), self.seed, feedback.part(0.85, 1)).cheapest()
        )

    def _fit(self, samples: Samples, scaling: Scaling, feedback: Feedback) -> PNNNetwork:
        taught = self._taught(samples)
        shape, sigma = self._kernel(scaling(taught.values), taught, feedback.part(0, 0.7))
        order = np.lexsort((*samples.values.T, samples.labels))  # the order of sampling could betray places
        priors = priors_of_samples(self.prior_rule, self.class_priors, samples.class_sizes)
        network = PNNNetwork(scaling, shape, sigma, samples.values[order], samples.labels[order], priors)
        if not self.learns_shape or samples.unlabelled is None:
            return network
        keeps_priors = self.priors is not Priors.AUTOMATIC
        return fitted_to_scene(network, taught, samples.unlabelled, keeps_priors, self.seed, feedback.part(0.7, 1))

    def _taught(self, samples: Samples) -> Samples:
        return samples[subsample(samples.labels, MOST_TAUGHT, self.seed)] if self.learns_shape else samples

    def answer(self, network: Network, samples: Samples) -> Prediction:
        pnn = cast(PNNNetwork, network)
        return mapped_at(pnn, samples, local_priors(pnn, samples))

    def leave_out(self, samples: Samples, network: Network, rows: Ints, feedback: Feedback) -> Prediction:
        """All that is learned beside the exemplars is learned again without each fold.

        So are condensed kernels, from which no sample can be taken out; unless the fold holds a whole class.
        """
        trained, holdout = cast(PNNNetwork, network), samples.validation_holdout
        follows_sizes, outlook = self.priors is Priors.PROPORTIONAL, samples.vicinity and samples.vicinity.outlook
        if not self.learns_shape:
            return left_out_map(trained, samples, rows, None, follows_sizes, feedback)
        folds = holdout.in_blocks.folds(samples.labels, SHAPE_FOLDS, self.seed, steady=True)
        rests = [samples[holdout.in_blocks.apart_from(fold)] for fold in folds]
        is_ample = all(_tells_priors(rest, samples) and len(np.unique(rest.groups)) >= MOST_ASKED for rest in rests)
        ridge = None if is_ample else voter_ridge(trained, samples, self.seed, feedback.part(0, 0.05))

        def held_out(number: int, part: Feedback) -> Prediction:
            rest, asked = rests[number], np.intersect1d(folds[number], rows)
            unseen = self._relearned(trained, samples, rest, part.part(0, 0.7))
            local: Floats | None
            if unseen.context and ridge and outlook:
                local = ridge.held_out_priors(unseen.context, outlook, holdout, asked, part.part(0.7, 0.8))
            else:  # the fold's voters have learned from as many observations as any would
                local = local_priors(unseen, samples[asked])
            if not (trained.condensed and rest.class_sizes[samples.class_sizes > 0].all()):
                return left_out_map(unseen, samples, asked, local, follows_sizes, part.part(0.8, 1))
            condenser = Condenser(unseen, self._taught(rest), self.seed, part.part(0.8, 1))
            kernels = condenser.kernels(len(trained.condensed.centres))
            return mapped_at(replace(unseen, condensed=kernels), samples[asked], local)

        answers = list(in_parallel(held_out, range(len(folds)), feedback.part(0.05, 1)))
        return Prediction.join(answers)[np.argsort(np.concatenate([np.intersect1d(fold, rows) for fold in folds]))]

    def _relearned(self, trained: PNNNetwork, samples: Samples, rest: Samples, feedback: Feedback) -> PNNNetwork:
        """From the rest of the samples. The priors stay as trained where the rest cannot tell them."""
        if _tells_priors(rest, samples):
            return self._fit(rest, trained.scaling, feedback)
        taught = self._taught(rest)
        shape, sigma = self._kernel(trained.scaling(taught.values), taught, feedback)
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
        return priors_of_samples(self.prior_rule, self.class_priors, samples.class_sizes)

    @property
    def prior_rule(self) -> Priors:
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


def _tells_priors(rest: Samples, samples: Samples) -> bool:
    """Not if they go by the classes' sizes, or if a class has lost all or all but one of its observations.

    The rest could then only count against the class that is held out.
    """
    had, left = (observation_counts(some.labels, some.groups, len(some.classes)) for some in (samples, rest))
    return rest.unlabelled is not None and bool((left >= np.minimum(had, 2)).all())
