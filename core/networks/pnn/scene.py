"""What a PNN learns from the raster beyond its samples: the classes' shares, and what the surroundings are worth."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...data import Outlook, Samples, subsample
from ...model import Context
from ...numerics import Floats, Ints
from ...runtime import Feedback
from .calibration import PriorCalibration
from .neighbours import as_mapped, local_priors, patch_labels
from .network import PNNNetwork
from .thin import thin_classes, wanted_votes
from .trial import WIDENINGS, SceneTrial
from .voting import VoterRidge

MOST_ASKED = 1500  # samples that stand for all
MOST_EXEMPLARS = 800  # that classify their neighbours
LEAST_HELP = 0.005  # by which the surroundings must raise the log likelihood of an observation, to be worth their time
NEUTRAL_VOTE = 0.5


def fitted_to_scene(
    network: PNNNetwork, samples: Samples, scene: Floats, keeps_priors: bool, seed: int, feedback: Feedback
) -> PNNNetwork:
    """`scene` are pixels from all over the raster. Unless it `keeps_priors`, their shares become the priors."""
    rows, given = subsample(samples.labels, MOST_ASKED, seed), network.priors if keeps_priors else None
    trial = SceneTrial.of(network, samples, rows, scene, given, feedback.part(0, 0.5))
    alone = trial.calibrations(trial.densities)
    if not keeps_priors:
        network = replace(network, priors=trial.priors(alone[0], trial.densities[0]))
    vicinity = trial.asked.vicinity
    if not (vicinity and vicinity.outlook):
        return network
    ridge, patches = _ridge(network, trial, rows, vicinity.outlook, seed, feedback.part(0.5, 0.6))
    if learned := _context(trial, vicinity.outlook, ridge, alone, feedback.part(0.6, 0.9)):
        network = replace(network, context=learned[0])
        patches = _patches(network, trial.asked, learned[1], seed, feedback.part(0.9, 1))
    return replace(network, thin=thin_classes(trial.asked, patches))


def voter_ridge(network: PNNNetwork, samples: Samples, seed: int, feedback: Feedback) -> VoterRidge | None:
    """That of training, for validation; None if the samples have no surroundings."""
    rows = subsample(samples.labels, MOST_ASKED, seed)
    if not (samples.vicinity and (outlook := samples.vicinity[rows].outlook)):
        return None
    trial = SceneTrial.of(network, samples, rows, samples.values[:0], None, feedback)
    return _ridge(replace(network, context=None), trial, rows, outlook, seed, feedback.part(1, 1))[0]


def _ridge(
    network: PNNNetwork, trial: SceneTrial, rows: Ints, outlook: Outlook, seed: int, feedback: Feedback
) -> tuple[VoterRidge, Ints]:
    """With the labels that the pixel's own network gives around the samples."""
    asked, answers = trial.asked, trial.answers(PriorCalibration(network.priors), trial.densities[0])
    patches = _patches(network, asked, answers, seed, feedback)
    # Of a class that was labelled in one place, the voters would learn just that place.
    wanted = np.where(trial.tried, wanted_votes(asked, patches), NEUTRAL_VOTE)
    return VoterRidge(outlook, rows, asked.labels, wanted, trial.weights, seed), patches


def _patches(network: PNNNetwork, asked: Samples, answers: Ints, seed: int, feedback: Feedback) -> Ints:
    """The map's labels around the samples, near enough."""
    rows = subsample(network.labels, MOST_EXEMPLARS, seed)
    lighter = replace(network, exemplars=network.exemplars[rows], labels=network.labels[rows], condensed=None)
    return patch_labels(asked, answers, as_mapped(lighter, local_priors(network, asked), feedback), reach=1)


def _context(
    trial: SceneTrial, outlook: Outlook, ridge: VoterRidge, alone: list[PriorCalibration], feedback: Feedback
) -> tuple[Context, Ints] | None:
    """With its answers for the held-out samples; None unless it helps."""
    densities = trial.densities[: None if trial.tried.all() else 1]  # a wider kernel may lose a class that is not tried
    voters, votes = ridge.voters(), ridge.held_out_votes(trial.holdout, feedback)
    votes = np.vstack([votes, voters(outlook.unlabelled)])
    trials = [replace(evidence, votes=votes) for evidence in densities]
    candidates = zip(trial.calibrations(trials), trials, WIDENINGS)
    calibration, evidence, widening = min(candidates, key=lambda candidate: candidate[0].loss)
    if calibration.loss > min(other.loss for other in alone) - LEAST_HELP * trial.weights.sum():
        return None
    priors = trial.priors(calibration, evidence)
    context = Context(outlook.surroundings, outlook.pixel_size, voters, calibration.gain, priors, widening)
    return context, trial.answers(replace(calibration, priors=priors), evidence)
