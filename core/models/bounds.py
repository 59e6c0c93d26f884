"""The range that a model of numbers keeps its answers in."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array, Bools, Floats


@dataclass(frozen=True)
class Bounds:
    """The least and greatest value of each target in training. Without any, answers are left as they are."""

    low: Floats = field(default_factory=lambda: np.empty(0))
    high: Floats = field(default_factory=lambda: np.empty(0))

    def __post_init__(self) -> None:
        if self.low.ndim != 1 or self.low.shape != self.high.shape or (self.low > self.high).any():
            raise ValueError("the bounds of the targets do not agree")

    def __len__(self) -> int:
        return len(self.low)

    @classmethod
    def of(cls, targets: Floats) -> Bounds:
        return cls(targets.min(axis=0), targets.max(axis=0))

    def keep(self, answers: Array) -> tuple[Array, Bools]:
        """The answers (targets, n) within the bounds, and where any had to be moved."""
        kept = answers.clip(self.low[:, None], self.high[:, None]) if len(self) else answers
        return kept, np.logical_or.reduce(kept != answers)
