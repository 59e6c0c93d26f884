"""The "PNN" parameters, read into a trainer; and the run that the three PNN trainers share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

import numpy as np

from ...core.arrays import Floats
from ...core.cells import is_number, name_key
from ...core.classes import NO_CLASS
from ...core.errors import InputError, listing
from ...core.feedback import Feedback
from ...core.i18n import tr
from ...core.models.pnn import PNNNetwork, PNNTrainer
from ...core.report.page import Section
from ...core.report.pnn import kernel_sections
from ...core.scaling import Scaling
from ...core.settings import Priors, ScalingRule, SigmaRule
from .job import Job
from .samples import TrainingData
from .training import Training, train_and_check, write_training_report


def read_trainer(job: Job, data: TrainingData, feedback: Feedback) -> PNNTrainer:
    scaling, priors = job.choice("SCALING", ScalingRule), job.choice("PRIORS", Priors)
    limits = None
    if scaling is ScalingRule.FIXED_LIMITS:
        limits = _fixed_limits(job, data)
    elif scaling is ScalingRule.MIN_MAX:
        limits = _whole_range(data, feedback)
    for name, used in (("LIMITS", scaling is ScalingRule.FIXED_LIMITS), ("CLASS_PRIORS", priors is Priors.GIVEN)):
        if job.words(name) and not used:
            feedback.note(tr("{name} was not used, because the choice that goes with it was not made.", name=name))
    if priors is Priors.PROPORTIONAL and job.integer("MAX_SAMPLES") in data.samples.class_sizes:
        feedback.note(
            tr(
                "The priors are proportional to the samples that the cap per class has left. "
                "To follow all labels, set MAX_SAMPLES to 0 or give the priors."
            )
        )
    return PNNTrainer(
        scaling,
        job.optional_number("SIGMA"),
        job.choice("SIGMA_RULE", SigmaRule) if job.given("SIGMA_RULE") else SigmaRule.ONE_WIDTH,
        priors,
        job.integer("SEED"),
        limits,
        _given_priors(job, data) if priors is Priors.GIVEN else None,
        data.stack.grid.cells if data.stack else 0,
    )


def train_pnn(job: Job, data: TrainingData, feedback: Feedback) -> Training:
    start = 0.2 if job.choice("SCALING", ScalingRule) is ScalingRule.MIN_MAX else 0
    training = train_and_check(job, data, read_trainer(job, data, feedback.part(0, start)), feedback.part(start, 1))
    job.results["SIGMA_USED"] = float(_parts(training)[1].sigma)
    return training


def write_pnn_report(job: Job, training: Training, feedback: Feedback, first: Sequence[Section] = ()) -> None:
    if "OUTPUT_REPORT" in job.files:
        write_training_report(job, training, kernel_sections(*_parts(training), training.data.samples, feedback), first)


def _parts(training: Training) -> tuple[PNNTrainer, PNNNetwork]:
    return cast(PNNTrainer, training.trainer), cast(PNNNetwork, training.model.network)


def _whole_range(data: TrainingData, feedback: Feedback) -> Scaling:
    features = data.samples.features
    low, high = data.samples.values.min(axis=0), data.samples.values.max(axis=0)
    if data.stack and features.bands:
        bands = slice(len(features.bands))
        low[bands], high[bands] = data.stack.value_range(features.bands, features.zero_is_data, feedback)
    return Scaling.between(low, high)


def _fixed_limits(job: Job, data: TrainingData) -> Scaling:
    given, names = np.array(job.numbers("LIMITS")), data.offered.names
    if len(given) not in (2, 2 * len(names)) or not (given[::2] < given[1::2]).all():
        raise InputError(
            tr(
                "LIMITS needs a low and a higher limit: one pair for all features, or one for each of {names}.",
                names=listing(names, 20),
            )
        )
    places = {name_key(name): place for place, name in enumerate(names)}
    pairs = np.broadcast_to(given.reshape(-1, 2), (len(names), 2))[
        [places[name_key(name)] for name in data.samples.features.names]
    ]
    return Scaling.between(pairs[:, 0], pairs[:, 1])


def _given_priors(job: Job, data: TrainingData) -> Floats:
    """Pairs of a class and its prior, or just the priors in the order of the classes."""
    classes, words = data.samples.classes, job.words("CLASS_PRIORS", ",;=:")
    priors = np.zeros(len(classes))
    if len(words) == len(classes) and all(map(is_number, words)):
        priors[:] = [job.as_number(word, "CLASS_PRIORS") for word in words]
    elif len(words) % 2 == 0:
        for name, word in zip(words[::2], words[1::2]):
            if classes.find(name) == NO_CLASS:
                job.feedback.note(tr("A prior was given for '{name}', which is not among the classes.", name=name))
            else:
                priors[classes.find(name)] = job.as_number(word, "CLASS_PRIORS")
    if not (priors > 0).all():
        raise InputError(
            tr(
                "CLASS_PRIORS needs each class with a prior above 0. The classes are {classes}.",
                classes=listing(classes.values, 20),
            )
        )
    return priors
