"""What a PNN learns from the raster beyond its samples: the classes' shares, and what the surroundings are worth."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...data import NO_CLASS, Holdout, Outlook, Samples, subsample
from ...model import Context, winners
from ...model.priors import known_share, scene_shares
from ...numerics import PAIRS, Bools, Floats, Ints, chunks, row_shares, squared_by_product
from ...runtime import Feedback
from ...validation.leave_one_out import LeaveOneOut, log_kernels
from .calibration import ClassEvidence, PriorCalibration
from .neighbours import patch_labels
from .network import PNNNetwork
from .thin import thin_classes, wanted_votes
from .voting import train_voters

MOST_ASKED = 1500  # samples that stand for all
WIDENINGS = (1.0, 1.4, 2.0, 2.8)
LEAST_HELP = 0.005  # by which the surroundings must raise the log likelihood of an observation, to be worth their time
NEUTRAL_VOTE = 0.5
FAMILIAR = 0.98  # of the held-out samples
LEAST_LOG, LEAST_PRIOR = -60, 1e-12


def fitted_to_scene(
    network: PNNNetwork, samples: Samples, scene: Floats, keeps_priors: bool, seed: int, feedback: Feedback
) -> PNNNetwork:
    """`scene` are pixels from all over the raster. Unless it `keeps_priors`, their shares become the priors."""
    rows = subsample(samples.labels, MOST_ASKED, seed)
    trial = SceneTrial.of(
        network, samples, rows, scene, network.priors if keeps_priors else None, feedback.part(0, 0.5)
    )
    alone = trial.calibrations(trial.densities)
    if not keeps_priors:
        network = replace(network, priors=trial.priors(alone[0], trial.densities[0]))
    vicinity = trial.asked.vicinity
    if not (vicinity and vicinity.outlook):
        return network
    answers = trial.answers(replace(alone[0], priors=network.priors), trial.densities[0])
    patches = patch_labels(network, trial.asked, answers, feedback.part(0.5, 0.6), reach=1)
    wanted = wanted_votes(trial.asked, patches)
    if learned := _context(trial, vicinity.outlook, wanted, alone, seed, feedback.part(0.6, 0.9)):
        network = replace(network, context=learned[0])
        patches = patch_labels(network, trial.asked, learned[1], feedback.part(0.9, 1), reach=1)
    return replace(network, thin=thin_classes(trial.asked, patches))


def _context(
    trial: SceneTrial, outlook: Outlook, wanted: Floats, alone: list[PriorCalibration], seed: int, feedback: Feedback
) -> tuple[Context, Ints] | None:
    """With its answers for the held-out samples; None unless it helps."""
    # Of a class that was labelled in one place, the voters would learn just that place. Nor could it tell that a
    # wider kernel loses it.
    wanted, densities = np.where(trial.tried, wanted, NEUTRAL_VOTE), trial.densities[: None if trial.tried.all() else 1]
    voters, votes = train_voters(outlook, trial.asked.labels, wanted, trial.weights, trial.holdout, seed, feedback)
    votes = np.vstack([votes, voters(outlook.unlabelled)])
    trials = [replace(evidence, votes=votes) for evidence in densities]
    calibration, evidence, widening = min(
        zip(trial.calibrations(trials), trials, WIDENINGS), key=lambda one: one[0].loss
    )
    if calibration.loss > min(other.loss for other in alone) - LEAST_HELP * trial.weights.sum():
        return None
    priors = trial.priors(calibration, evidence)
    context = Context(outlook.surroundings, outlook.pixel_size, voters, calibration.gain, priors, widening)
    return context, trial.answers(replace(calibration, priors=priors), evidence)


def _familiar(outlook: Outlook, holdout: Holdout) -> Bools:
    """The scene's pixels whose surroundings are as like a sample's as those of held-out samples are.

    Land that nobody labelled says nothing of the classes' shares, and would drive them to extremes.
    """
    samples, scene = outlook.scaling(outlook.of_samples), outlook.scaling(outlook.unlabelled)
    usual = np.where(holdout.between(holdout), np.inf, squared_by_product(samples, samples)).min(axis=1)
    familiar: Bools = squared_by_product(scene, samples).min(axis=1) <= np.sort(usual)[int(FAMILIAR * len(usual))]
    return familiar


@dataclass(frozen=True)
class SceneTrial:
    """Held-out samples, and after them the scene's pixels, as the pixel's own network sees them."""

    asked: Samples
    holdout: Holdout
    validatable: Bools
    familiar: Bools  # of the scene's pixels
    densities: list[ClassEvidence]  # for each of the WIDENINGS
    given: Floats | None  # the user's priors

    @classmethod
    def of(
        cls, network: PNNNetwork, samples: Samples, rows: Ints, scene: Floats, given: Floats | None, feedback: Feedback
    ) -> SceneTrial:
        """It only steers, so it is worked out in float32."""
        holdout, count = samples.vicinity.holdout if samples.vicinity else samples.holdout, len(samples.classes)
        points = network.in_sigmas(np.vstack([samples.values, scene]))
        points -= points[: len(samples)].mean(axis=0)
        exemplars, incidence = points[: len(samples)], np.eye(count, dtype=np.float32)[samples.labels]
        queries = np.vstack([exemplars[rows], points[len(samples) :]])
        densities = np.empty((len(WIDENINGS), len(queries), count))
        for part, _ in feedback.each(chunks(len(queries), PAIRS // len(samples))):
            logs = log_kernels(queries[part], exemplars)
            excluded = np.zeros(logs.shape, bool)
            excluded[: len(rows[part])] = holdout[rows[part]].between(holdout)
            left_out = LeaveOneOut(excluded, samples.labels, incidence, np.ones(count))
            for widening, shares in zip(WIDENINGS, densities):
                shares[part] = left_out.probabilities(left_out.kernels(logs / np.float32(widening**2), LEAST_LOG))
        validatable = densities[0, np.arange(len(rows)), samples.labels[rows]] > 0
        silent = np.zeros((len(queries), count))
        asked, evidence = samples[rows], [ClassEvidence(own, silent) for own in densities]
        outlook = asked.vicinity and asked.vicinity.outlook
        familiar = _familiar(outlook, asked.holdout) if outlook else np.ones(len(scene), bool)
        return cls(asked, holdout[rows], validatable, familiar, evidence, given)

    @property
    def truth(self) -> Floats:
        return np.eye(len(self.asked.classes))[self.asked.labels]

    @property
    def tried(self) -> Bools:
        """(K,) the classes that have a sample which can be held out."""
        return np.bincount(self.asked.labels, self.validatable, len(self.asked.classes)) > 0

    @property
    def weights(self) -> Floats:
        """Each observation counts once."""
        weights: Floats = 1 / np.bincount(self.asked.groups)[self.asked.groups]
        return weights

    def calibrations(self, trials: list[ClassEvidence]) -> list[PriorCalibration]:
        """A class that is not tried takes no part, or it would be seen only where it is wrong."""
        rows, shares = np.flatnonzero(self.validatable), self._shares(self.truth)
        among_tried = (replace(one[rows], densities=one.densities[rows] * self.tried) for one in trials)
        return [PriorCalibration.of(one, self.truth[rows], self.weights[rows], shares) for one in among_tried]

    def answers(self, calibration: PriorCalibration, evidence: ClassEvidence) -> Ints:
        """For the samples; NO_CLASS for those that cannot be held out."""
        return np.where(self.validatable, winners(calibration(evidence[: len(self.asked)])), NO_CLASS)

    def priors(self, calibration: PriorCalibration, evidence: ClassEvidence) -> Floats:
        """The calibration's, moved from the samples' shares to the scene's or the user's."""
        held_out, scene = np.split(calibration(evidence), [len(self.asked)])
        assumed = self._shares(np.where(self.validatable[:, None], held_out, self.truth))
        shares = self.given
        if shares is None:
            fallback = row_shares(np.sqrt(assumed * np.maximum(self.asked.class_sizes, 1)))  # large polygons tell too
            shares = scene_shares(
                scene[self.familiar], assumed, fallback, known_share(self.asked) * self.familiar.mean()
            )
        return np.maximum(row_shares(calibration.priors * shares / assumed), LEAST_PRIOR)

    def _shares(self, memberships: Floats) -> Floats:
        """Of the observations. A fold may lack a class."""
        return row_shares(np.maximum(self.weights @ memberships, 0.5))
