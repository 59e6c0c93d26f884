"""The answers for the valid pixels of a window."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..model import Prediction
from ..numerics import Array, Bools
from .window import Window


@dataclass(frozen=True)
class Tile:
    window: Window
    valid: Bools  # row after row
    answer: Prediction
    novelty: Array | None

    def image(self, answers: Any, blank: float = np.nan, dtype: type = np.float32) -> Array:
        """(bands, rows, columns) of the answers (pixels, bands) or (pixels,)."""
        bands, chosen = np.atleast_2d(answers.T), slice(None) if len(answers) == len(self.valid) else self.valid
        image: Array = np.full((len(bands), len(self.valid)), blank, dtype)
        for band, values in zip(image, bands):  # faster than all at once
            band[chosen] = values
        return image.reshape(-1, self.window.height, self.window.width)
