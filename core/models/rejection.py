"""Answers that the user would rather see as "unclassified"."""

from __future__ import annotations

from dataclasses import dataclass

from ..arrays import Array
from .interface import Prediction


@dataclass(frozen=True)
class Rejection:
    min_confidence: float = 0.0
    novel: bool = False

    def apply(self, answer: Prediction, novelty: Array | None) -> Prediction:
        if self.min_confidence and answer.confidence is not None:
            answer = answer.refusing(answer.confidence < self.min_confidence)
        return answer.refusing(novelty > 1) if self.novel and novelty is not None else answer
