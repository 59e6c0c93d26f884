"""A trainer from the limits and priors that a user types, and from the raster that the published rules look at."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...data.cells import name_key
from ...data.table_samples import SampleSet
from ...model.priors import read_priors
from ...model.settings import ScalingRule
from ...numerics import Scaling
from ...runtime import Feedback, InputError, label_of, listing
from ...runtime.lists import Written, read_numbers, read_words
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
    if read_words(settings.limits) and scaling is not ScalingRule.FIXED_LIMITS:
        feedback.note(
            "{name} was not used, because the choice that goes with it was not made.", name=label_of("LIMITS")
        )
    given = read_priors(priors, settings.class_priors, data, feedback)
    trainer = PNNTrainer(scaling, settings.sigma, settings.sigma_rule, priors, data.settings.seed)
    return replace(trainer, limits=limits, class_priors=given, cells=reader.grid.cells if reader else 0)


def _whole_range(data: SampleSet, reader: PredictorReader | None, feedback: Feedback) -> Scaling:
    predictors = data.samples.predictors
    low, high = data.samples.values.min(axis=0), data.samples.values.max(axis=0)
    plain = [place for place, term in enumerate(predictors.terms) if term.is_plain]
    if fields := [place for place in plain if place >= len(predictors.bands)]:
        whole = data.rows.values[:, [data.rows.predictors.titles.index(predictors.titles[place]) for place in fields]]
        low[fields], high[fields] = np.nanmin(whole, axis=0), np.nanmax(whole, axis=0)
    if reader and (bands := [place for place in plain if place not in fields]):
        low[bands], high[bands] = reader.value_range(predictors.at(bands).bands, feedback)
    return Scaling.between(low, high)


def _fixed_limits(written: Written, data: SampleSet) -> Scaling:
    """Categories and seasons have limits of their own."""
    names = [name for name, term in zip(data.offered.names, data.offered.terms) if term.is_plain]

    def fits(limits: list[float]) -> bool:
        return len(limits) in (2, 2 * len(names)) and all(low < high for low, high in zip(limits[::2], limits[1::2]))

    given = read_numbers(written, "LIMITS", fits)
    if not fits(given):
        raise InputError(
            "LIMITS needs a low and a higher limit: one pair for all predictors, or one for each of {names}.",
            names=listing(names, 20),
        )
    pairs = dict(zip(map(name_key, names), np.broadcast_to(np.reshape(given, (-1, 2)), (len(names), 2))))
    own = zip(data.samples.values.min(axis=0), data.samples.values.max(axis=0))
    low, high = np.array([pairs.get(name_key(name), pair) for name, pair in zip(data.samples.predictors.names, own)]).T
    return Scaling.between(low, high)
