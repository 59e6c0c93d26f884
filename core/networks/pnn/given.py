"""A trainer from the limits and priors that a user types, and from the raster that the published rules look at."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...data import NO_CLASS, Classes
from ...data.cells import name_key
from ...data.table_samples import SampleSet
from ...model.settings import Priors, ScalingRule
from ...numerics import Scaling
from ...runtime import Feedback, InputError, listing
from ...runtime.lists import Pairs, Written, number, read_numbers, read_pairs, read_words, require_once
from .settings import PNNSettings
from .trainer import PNNTrainer

if TYPE_CHECKING:
    from ...raster.reader import PredictorReader


def trainer_for(
    settings: PNNSettings, data: SampleSet, reader: PredictorReader | None, feedback: Feedback
) -> PNNTrainer:
    scaling, priors, limits = settings.scaling, settings.priors, None
    if scaling is ScalingRule.FIXED_LIMITS:
        limits = _fixed_limits(settings.limits, data)
    elif scaling is ScalingRule.MIN_MAX:
        limits = _whole_range(data, reader, feedback)
    for name, written, used in (
        ("LIMITS", settings.limits, scaling is ScalingRule.FIXED_LIMITS),
        ("CLASS_PRIORS", settings.class_priors, priors is Priors.GIVEN),
    ):
        if read_words(written) and not used:
            feedback.note("{name} was not used, because the choice that goes with it was not made.", name=name)
    if priors is Priors.PROPORTIONAL and data.settings.cap in data.samples.class_sizes:
        feedback.note(
            "The priors are proportional to the samples that the cap per class has left. "
            "To follow all labels, set MAX_SAMPLES to 0 or give the priors."
        )
    given = _given_priors(settings.class_priors, data.samples.classes, feedback) if priors is Priors.GIVEN else None
    trainer = PNNTrainer(scaling, settings.sigma, settings.sigma_rule, priors, data.settings.seed)
    return replace(trainer, limits=limits, class_priors=given, cells=reader.grid.cells if reader else 0)


def _whole_range(data: SampleSet, reader: PredictorReader | None, feedback: Feedback) -> Scaling:
    predictors = data.samples.predictors
    low, high = data.samples.values.min(axis=0), data.samples.values.max(axis=0)
    if predictors.fields:
        fields = slice(len(predictors.bands), None)
        whole = data.rows.values[:, [data.rows.predictors.fields.index(name) for name in predictors.fields]]
        low[fields], high[fields] = whole.min(axis=0), whole.max(axis=0)
    if reader and predictors.bands:
        bands = slice(len(predictors.bands))
        low[bands], high[bands] = reader.value_range(predictors.bands, feedback)
    return Scaling.between(low, high)


def _fixed_limits(written: Written, data: SampleSet) -> Scaling:
    names = data.offered.names

    def fits(limits: list[float]) -> bool:
        return len(limits) in (2, 2 * len(names)) and all(low < high for low, high in zip(limits[::2], limits[1::2]))

    given = read_numbers(written, "LIMITS", fits)
    if not fits(given):
        raise InputError(
            "LIMITS needs a low and a higher limit: one pair for all predictors, or one for each of {names}.",
            names=listing(names, 20),
        )
    places = {name_key(name): place for place, name in enumerate(names)}
    used = [places[name_key(name)] for name in data.samples.predictors.names]
    pairs = np.broadcast_to(np.reshape(given, (-1, 2)), (len(names), 2))[used]
    return Scaling.between(pairs[:, 0], pairs[:, 1])


def _given_priors(written: Written, classes: Classes, feedback: Feedback) -> tuple[float, ...]:
    """Pairs of a class and its prior. What names no class may be just the priors, in the order of the classes."""

    def fits(pairs: Pairs) -> bool:
        named = {classes.find(name) for name, _ in pairs}
        return named >= set(range(len(classes))) and all((number(word) or 0) > 0 for _, word in pairs)

    def fits_in_order(priors: list[float]) -> bool:
        return len(priors) == len(classes) and min(priors) > 0

    pairs = read_pairs(written, "CLASS_PRIORS", fits)
    labels = [classes.find(name) for name, _ in pairs]
    if fits(pairs):
        meanings = (name if label == NO_CLASS else label for (name, _), label in zip(pairs, labels))
        require_once(pairs, meanings, "CLASS_PRIORS")
        priors = {label: number(word) or 0 for (_, word), label in zip(pairs, labels)}
        for name in (name for (name, _), label in zip(pairs, labels) if label == NO_CLASS):
            feedback.note("A prior was given for '{name}', which is not among the classes.", name=name)
        return tuple(priors[label] for label in range(len(classes)))
    if set(labels) <= {NO_CLASS} and None not in map(number, read_words(written, r",;\s")):
        in_order = read_numbers(written, "CLASS_PRIORS", fits_in_order)
        if fits_in_order(in_order):
            return tuple(in_order)
    raise InputError(
        "CLASS_PRIORS needs each class with a prior above 0, such as '{example}'. The classes are {classes}.",
        example="; ".join(f"{name}={1 / len(classes):.2g}" for name in classes.values[:20]),
        classes=listing(classes.values, 20),
    )
