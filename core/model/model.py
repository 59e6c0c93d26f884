"""A trained model: a network with everything needed to apply it to other data."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from enum import Enum
from typing import Any

import numpy as np

from ..data import Classes, Predictors, Samples, Scene
from ..data.twins import with_twins
from ..numerics import serial
from ..runtime import Feedback, InputError
from .answer_key import AnswerKey
from .context import Context
from .interface import Network, Trainer
from .novelty import Novelty


@dataclass(frozen=True)
class Setting:
    name: str
    value: str


@dataclass(frozen=True)
class Model:
    """It holds no coordinates and no paths: models are shared, and the places of rare species must not leak."""

    network: Network
    classes: Classes
    predictors: Predictors
    novelty: Novelty
    scene: Scene
    settings: tuple[Setting, ...]  # how it was trained; applying the model does not need them
    answer_key: AnswerKey = field(default_factory=AnswerKey)

    def __post_init__(self) -> None:
        unknown_bands = set(self.scene.bands) - set(range(len(self.predictors.bands)))
        if self.novelty.samples.shape[1] != len(self.predictors) or unknown_bands:
            raise ValueError("the samples and the predictors do not agree")
        answer = self.network.predict(self.novelty.samples[:1])
        if (
            (answer.labels is None) != (len(self.classes) == 0)
            or (answer.labels is not None and answer.labels[0] >= len(self.classes))
            or len(self.answer_key.merged) not in (0, len(self.classes))
            or (answer.probabilities is not None and answer.probabilities.shape != (1, len(self.classes)))
        ):
            raise ValueError("the network and the classes do not agree")

    @property
    def has_probabilities(self) -> bool:
        return self.network.predict(self.novelty.samples[:1]).probabilities is not None

    def context_for(self, pixel_size: float) -> Context | None:
        """That of the network, unless pixels of this size show other surroundings than those of training."""
        context = self.network.context
        return context if context and context.suits(pixel_size) else None

    def with_nodata(self, nodata: Sequence[float]) -> Model:
        """A value that is given replaces that of training."""
        return replace(self, predictors=replace(self.predictors, nodata=tuple(nodata))) if nodata else self

    def require_probabilities(self) -> None:
        if not self.has_probabilities:
            raise InputError("This model gives no probabilities. Leave confidence and probabilities unset.")


def train(trainer: Trainer, samples: Samples, feedback: Feedback) -> Model:
    samples = with_twins(samples)[0]
    with serial:
        network = trainer.fit(samples, feedback.part(0, 0.9))
    novelty = trainer.novelty(samples, network, feedback.part(0.9, 1))
    classes = trainer.classes(samples, network)
    return Model(network, classes, samples.predictors, novelty, samples.scene, _settings(trainer))


def _settings(trainer: Any) -> tuple[Setting, ...]:
    values = ((one.name, getattr(trainer, one.name)) for one in fields(trainer))
    return tuple(
        Setting(name, value.name.lower() if isinstance(value, Enum) else str(value))
        for name, value in values
        if isinstance(value, (Enum, int, float, str)) or (isinstance(value, tuple) and np.ndim(value) == 1)
    )
