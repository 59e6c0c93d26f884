"""Answers that the user would rather see as "unclassified"."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from .interface import Prediction


@dataclass(frozen=True)
class Rejection:
    min_confidence: float = 0.0
    novel: bool = False

    def apply(self, answer: Prediction, novelty: Array | None) -> Prediction:
        """A rejected answer loses its class and its numbers, and keeps its probabilities."""
        unsure = self.min_confidence and answer.confidence is not None and answer.confidence < self.min_confidence
        rejected = np.logical_or(unsure, self.novel and novelty is not None and novelty > 1)
        if not rejected.any():
            return answer
        values = None if answer.values is None else np.where(rejected[:, None], np.nan, answer.values)
        return replace(answer.refusing(rejected), values=values)
