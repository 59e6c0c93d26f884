"""The answers for the valid pixels of a strip of a window."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..model import Prediction
from ..numerics import Array, Bools


@dataclass(frozen=True)
class Tile:
    valid: Bools  # (rows, columns)
    answer: Prediction
    novelty: Array | None

    def paint(self, image: Array, answers: Any) -> None:
        """The answers (pixels, bands) or (pixels,), into the valid pixels of an image (bands, rows, columns)."""
        whole = len(answers) == self.valid.size
        for band, values in zip(image, np.atleast_2d(answers.T)):  # faster than all at once
            if whole:
                band[:] = values.reshape(band.shape)
            else:
                band[self.valid] = values
