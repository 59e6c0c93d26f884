"""The stages that a window goes through between reading and filtering."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..model import Model, Prediction
from ..model.answers import Rejection
from ..numerics import Array, Bools
from ..runtime import Feedback
from .window import Window


@dataclass(frozen=True)
class Tile:
    """A window, with the margin that its stages need. `pixels` and the answers have a row for each valid pixel."""

    window: Window
    valid: Bools  # row after row
    pixels: Array
    answer: Prediction = field(default_factory=Prediction)
    novelty: Array | None = None

    def image(self, answers: Any, blank: float = np.nan, dtype: type = np.float32) -> Array:
        """(bands, rows, columns) of the answers (pixels, bands) or (pixels,), in which a stage sees the neighbours."""
        bands, chosen = np.atleast_2d(answers.T), slice(None) if len(self.pixels) == len(self.valid) else self.valid
        image: Array = np.full((len(bands), len(self.valid)), blank, dtype)
        for band, values in zip(image, bands):  # faster than all at once
            band[chosen] = values
        return image.reshape(-1, self.window.height, self.window.width)


class Stage(ABC):
    margin = 0  # how far from a pixel it looks

    @abstractmethod
    def __call__(self, tile: Tile, feedback: Feedback) -> Tile:
        """On a worker thread. Within its margin of the tile's edge its answers may be wrong: they are cut off."""


@dataclass(frozen=True)
class Score(Stage):
    model: Model
    probabilities: bool
    novelty: bool

    def __call__(self, tile: Tile, feedback: Feedback) -> Tile:
        split = 0.6 if self.novelty else 1
        answer = self.model.network.predict_pixels(tile.pixels, self.probabilities, feedback.part(0, split))
        novelty = self.model.novelty(tile.pixels, feedback.part(split, 1)) if self.novelty else None
        return replace(tile, answer=answer, novelty=novelty)


@dataclass(frozen=True)
class Decide(Stage):
    rejection: Rejection

    def __call__(self, tile: Tile, feedback: Feedback) -> Tile:
        return replace(tile, answer=self.rejection.apply(tile.answer, tile.novelty))
