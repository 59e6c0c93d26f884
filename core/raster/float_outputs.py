"""The rasters of numbers that go with a class map. They describe it before the filter."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..model import Model
from .tile import Tile

PROBABILITY_STEP = 2.0**-16  # far below their tolerance of 1e-4, and the files are half the size


@dataclass(frozen=True)
class FloatOutput:
    name: str
    band_names: Callable[[Model], Sequence[str]]
    of: Callable[[Tile], Any]  # (pixels,) or (pixels, bands)
    needs_probabilities: bool = False
    is_image: bool = False  # as components are; otherwise it is tagged, so that nobody trains on it


def _stepped(probabilities: Any) -> Any:
    shift = np.float32(PROBABILITY_STEP * 2**23)  # beside which float32 has just that step
    return probabilities.astype(np.float32) + shift - shift


CONFIDENCE = FloatOutput(
    "confidence", lambda _: ["confidence"], lambda tile: _stepped(tile.answer.confidence), needs_probabilities=True
)
PROBABILITIES = FloatOutput(
    "probabilities",
    lambda model: model.classes.titles,
    lambda tile: _stepped(tile.answer.probabilities),
    needs_probabilities=True,
)
NOVELTY = FloatOutput("novelty", lambda _: ["novelty"], lambda tile: tile.novelty)
VALUES = FloatOutput("values", lambda model: model.network.value_names, lambda tile: tile.answer.values, is_image=True)
FLOAT_OUTPUTS = (CONFIDENCE, PROBABILITIES, NOVELTY, VALUES)
