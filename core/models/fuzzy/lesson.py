"""The rows that a hierarchy learns from."""

from __future__ import annotations

from dataclasses import dataclass

from ...arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Lesson:
    values: Floats
    labels: Ints
    unexplained: Bools  # rules grow only where there are such rows

    def __getitem__(self, kept: Bools) -> Lesson:
        return Lesson(self.values[kept], self.labels[kept], self.unexplained[kept])
