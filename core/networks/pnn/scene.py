"""What a PNN learns from the raster beyond its samples: the classes' shares, and what the surroundings are worth."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...data import Outlook, Samples, subsample
from ...model import Context
from ...numerics import Floats, Ints
from ...runtime import Feedback
from .calibration import PriorCalibration
from .neighbours import patch_labels
from .network import PNNNetwork
from .thin import thin_classes, wanted_votes
from .trial import WIDENINGS, SceneTrial
from .voting import train_voters

MOST_ASKED = 1500  # samples that stand for all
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
    candidates = zip(trial.calibrations(trials), trials, WIDENINGS)
    calibration, evidence, widening = min(candidates, key=lambda candidate: candidate[0].loss)
    if calibration.loss > min(other.loss for other in alone) - LEAST_HELP * trial.weights.sum():
        return None
    priors = trial.priors(calibration, evidence)
    context = Context(outlook.surroundings, outlook.pixel_size, voters, calibration.gain, priors, widening)
    return context, trial.answers(replace(calibration, priors=priors), evidence)
