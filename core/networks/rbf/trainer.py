"""Training an RBF network: place the centres, choose the radii, solve for the weights."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...data import Classes, Holdout, Samples, Task, observation_counts, subsample
from ...model import Bounds, Network, Trainer, in_own_units, with_logarithms
from ...model.priors import SAMPLE_POWER
from ...numerics import Floats, Ints, Scaling, rms_radius
from ...runtime import Feedback, InputError, tr
from . import weights
from .centres import best_k_means, class_prototypes, neighbour_radii
from .network import RBFNetwork
from .settings import CLUSTERS, MOST_UNITS, NEIGHBOURS, UNITS, CentreRule, RadiusRule

SEARCH_FOLDS = 5
SEARCH_SAMPLES = 5000  # that stand for all in k-means and in the search
CLUSTERING_TRIES = 10


@dataclass(frozen=True)
class RBFTrainer(Trainer):
    """It classifies samples that have classes, approximates their targets, or else finds clusters in them."""

    RANK = 2

    centre_rule: CentreRule = CentreRule.K_MEANS
    units: int | None = None
    centres: Floats | None = None  # (J, m) unscaled; they win over the rule
    radius_rule: RadiusRule = RadiusRule.SEARCHED
    neighbours: int = NEIGHBOURS
    radii: tuple[float, ...] | None = None  # in scaled units, one for all or for each centre; they win over the rule
    ridge: float | None = None  # if not given: searched with a searched radius, and otherwise 0
    standardise: bool = True
    seed: int = 0
    log_target: bool = False

    def __post_init__(self) -> None:
        if self.radii is not None:
            if not all(1e-15 < radius < 1e100 for radius in self.radii):
                raise InputError("A radius must be above 0. Leave it empty to have it chosen.")
            if len(self.radii) != 1 and (self.centres is None or len(self.radii) != len(self.centres)):
                raise InputError("Give one radius for all units, or one for each of the given centres.")

    @property
    def title(self) -> str:
        return tr("Radial basis function network")

    @property
    def searches(self) -> bool:
        return self.radii is None and self.radius_rule is RadiusRule.SEARCHED

    def weighs_areas(self, samples: Samples) -> bool:
        """A whole map is sampled class by class, which hides how common each is. The published network ignores that."""
        return self.searches and samples.task is Task.CLASSIFY and samples.areas is not None

    def classes(self, samples: Samples, network: Network) -> Classes:
        if not (samples.task is Task.CLUSTER and isinstance(network, RBFNetwork)):
            return samples.classes
        codes = tuple(range(1, len(network.centres) + 1))
        return Classes(tuple(map(str, codes)), codes)

    def fit(self, samples: Samples, feedback: Feedback) -> RBFNetwork:
        if self.log_target:
            return in_own_units(self._fit(with_logarithms(samples), feedback), samples)
        return self._fit(samples, feedback)

    def _fit(self, samples: Samples, feedback: Feedback) -> RBFNetwork:
        scaling = (Scaling.z_score if self.standardise else Scaling.none)(samples.values)
        some = samples[subsample(samples.labels, SEARCH_SAMPLES, self.seed)]
        centres = self._centres(samples, some, scaling, feedback.part(0, 0.3))
        points, places = scaling(samples.values), scaling(centres)
        radii, ridge = self._radii(some if self.searches else samples, scaling, places, feedback.part(0.3, 0.9))

        wanted, bias, spans, bounds = _wanted(samples), np.empty(0), np.empty(0), Bounds()
        if samples.task is Task.REGRESS:
            # Plain least squares on radii that were not searched is the published network, whose answers are free.
            bounds = Bounds.of(wanted) if self.searches or ridge else bounds
            # A ridge draws the outputs towards 0, so it needs a bias that makes this the mean.
            bias, spans = wanted.mean(axis=0) * (ridge > 0), np.ptp(wanted, axis=0)
            wanted = wanted - bias
        if samples.task is Task.CLUSTER:
            solved = np.eye(len(centres))  # the most active unit wins
        else:
            solved = weights.least_squares(points, wanted, places, radii, ridge, feedback.part(0.9, 1))
        if self.weighs_areas(samples):
            solved *= _area_factors(samples)
        low, high = samples.values.min(axis=0), samples.values.max(axis=0)
        return RBFNetwork(scaling, centres, radii, solved, ridge, low, high, samples.target_names, bias, spans, bounds)

    def _centres(self, samples: Samples, some: Samples, scaling: Scaling, feedback: Feedback) -> Floats:
        """Unscaled. Those that a rule gives are sorted, since the order of samples could betray their places."""
        if self.centres is not None:
            return _few(self.centres)
        if self.centre_rule is CentreRule.ALL_SAMPLES:
            return _few(np.unique(samples.values, axis=0))
        random = np.random.default_rng(self.seed)
        count = self.units or _default_units(samples)
        if self.centre_rule is CentreRule.RANDOM_SAMPLES:
            centres = random.permutation(np.unique(samples.values, axis=0))[:count]
        else:
            points = scaling(some.values)
            if samples.task is Task.CLASSIFY:
                means = class_prototypes(points, some.labels, count, random, feedback)
            else:
                tries = CLUSTERING_TRIES if samples.task is Task.CLUSTER else 1
                means = best_k_means(points, count, tries, random, feedback)
            centres = scaling.offset + np.divide(means, scaling.factor, out=means, where=scaling.factor > 0)
        centres = np.unique(centres, axis=0)
        if self.units and len(centres) != self.units:
            feedback.note(
                "The network has {count} units instead of {asked}: k-means gives each class at least one, "
                "and there cannot be more units than different samples.",
                count=len(centres),
                asked=self.units,
            )
        return _few(centres)

    def _radii(self, samples: Samples, scaling: Scaling, centres: Floats, feedback: Feedback) -> tuple[Floats, float]:
        """With the ridge."""
        points, same, ridge = scaling(samples.values), np.ones(len(centres)), self.ridge or 0.0
        if self.radii is not None:
            return same * self.radii, ridge
        if self.radius_rule is RadiusRule.NEIGHBOURS:
            return neighbour_radii(points, centres, self.neighbours, feedback), ridge
        if samples.task is Task.CLUSTER:
            return rms_radius(points) * same, ridge  # with any common radius, the nearest centre wins
        wanted, one_hot = _wanted(samples), samples.task is Task.CLASSIFY
        if not one_hot:
            # Each target gets the same say, whatever its units.
            z_score = Scaling.z_score(wanted)
            wanted = wanted * z_score.factor if self.ridge == 0 else z_score(wanted)
        ridges = weights.RIDGES if self.ridge is None else np.array([ridge])
        radius, ridge = weights.search(points, wanted, centres, self._folds(samples), ridges, one_hot, feedback)
        return radius * same, ridge

    def _folds(self, samples: Samples) -> list[Ints]:
        """Whole observations, except in a class that has only one: holding it out whole would teach nothing."""
        lone = observation_counts(samples.labels, samples.groups)[samples.labels] == 1
        groups = np.where(lone, samples.groups.max() + 1 + np.arange(len(samples)), samples.groups)
        return Holdout(groups).folds(samples.labels, SEARCH_FOLDS, self.seed)


def _default_units(samples: Samples) -> int:
    if samples.task is Task.CLASSIFY:
        return min(max(UNITS, 5 * len(samples.classes)), MOST_UNITS)
    # Nothing draws these centres to where the target changes, so even a plane takes several units for each predictor.
    return CLUSTERS if samples.task is Task.CLUSTER else min(max(UNITS, 10 * len(samples.predictors)), 200)


def _area_factors(samples: Samples) -> Floats:
    """(K,) that take the outputs part of the way from the classes' shares of the samples to those of the map."""
    pixels = np.bincount(samples.labels, samples.areas, len(samples.classes))
    factors: Floats = (pixels / pixels.sum() * len(samples) / np.maximum(samples.class_sizes, 1)) ** SAMPLE_POWER
    return factors


def _wanted(samples: Samples) -> Floats:
    """Y (n, outputs): the targets, or 1 for a sample's class and 0 for the others."""
    if samples.task is Task.REGRESS:
        return samples.targets
    return np.asarray(samples.labels[:, None] == np.arange(len(samples.classes)), np.float64)


def _few(centres: Floats) -> Floats:
    if len(centres) > MOST_UNITS:
        raise InputError(
            "The network would have {count} units, and the limit is {limit}. "
            "Use cluster centres or random samples as centres, or fewer samples (MAX_SAMPLES).",
            count=len(centres),
            limit=MOST_UNITS,
        )
    return centres
