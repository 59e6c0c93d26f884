"""The "PNN" parameters, read into a trainer; and the run that the three PNN trainers share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

import numpy as np

from ...core.arrays import Floats
from ...core.cells import name_key
from ...core.classes import NO_CLASS
from ...core.errors import InputError, listing
from ...core.feedback import Feedback
from ...core.i18n import tr
from ...core.lists import Pairs, number, read_pairs, require_once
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
    if features.fields:
        fields = slice(len(features.bands), None)
        whole = data.rows.values[:, [data.rows.features.fields.index(name) for name in features.fields]]
        low[fields], high[fields] = whole.min(axis=0), whole.max(axis=0)
    if data.stack and features.bands:
        bands = slice(len(features.bands))
        low[bands], high[bands] = data.stack.value_range(features.bands, feedback)
    return Scaling.between(low, high)


def _fixed_limits(job: Job, data: TrainingData) -> Scaling:
    names = data.offered.names

    def fits(limits: list[float]) -> bool:
        return len(limits) in (2, 2 * len(names)) and all(low < high for low, high in zip(limits[::2], limits[1::2]))

    given = job.numbers("LIMITS", fits)
    if not fits(given):
        raise InputError(
            tr(
                "LIMITS needs a low and a higher limit: one pair for all features, or one for each of {names}.",
                names=listing(names, 20),
            )
        )
    places = {name_key(name): place for place, name in enumerate(names)}
    pairs = np.broadcast_to(np.reshape(given, (-1, 2)), (len(names), 2))[
        [places[name_key(name)] for name in data.samples.features.names]
    ]
    return Scaling.between(pairs[:, 0], pairs[:, 1])


def _given_priors(job: Job, data: TrainingData) -> Floats:
    """Pairs of a class and its prior. What names no class may be just the priors, in the order of the classes."""
    classes = data.samples.classes

    def fits(pairs: Pairs) -> bool:
        named = {classes.find(name) for name, _ in pairs}
        return named >= set(range(len(classes))) and all((number(word) or 0) > 0 for _, word in pairs)

    def fits_in_order(priors: list[float]) -> bool:
        return len(priors) == len(classes) and min(priors) > 0

    pairs = read_pairs(job.written("CLASS_PRIORS"), "CLASS_PRIORS", fits)
    labels = [classes.find(name) for name, _ in pairs]
    if fits(pairs):
        meanings = (name if label == NO_CLASS else label for (name, _), label in zip(pairs, labels))
        require_once(pairs, meanings, "CLASS_PRIORS")
        priors = {label: number(word) for (_, word), label in zip(pairs, labels)}
        for name in (name for (name, _), label in zip(pairs, labels) if label == NO_CLASS):
            job.feedback.note(tr("A prior was given for '{name}', which is not among the classes.", name=name))
        return np.array([priors[label] for label in range(len(classes))])
    if set(labels) <= {NO_CLASS} and None not in map(number, job.words("CLASS_PRIORS", r",;\s")):
        in_order = job.numbers("CLASS_PRIORS", fits_in_order)
        if fits_in_order(in_order):
            return np.array(in_order)
    raise InputError(
        tr(
            "CLASS_PRIORS needs each class with a prior above 0, such as '{example}'. The classes are {classes}.",
            example="; ".join(f"{name}={1 / len(classes):.2g}" for name in classes.values[:20]),
            classes=listing(classes.values, 20),
        )
    )
