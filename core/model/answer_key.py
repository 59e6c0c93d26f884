"""How the samples gave their true answers, by which a model's answers for another table are scored."""

from __future__ import annotations

from dataclasses import dataclass

from ..data import NO_CLASS, Classes
from ..data.cells import value_key, whole_number


@dataclass(frozen=True)
class AnswerKey:
    fields: tuple[str, ...] = ()  # that of the class, or those of the targets; none if there was none
    merged: tuple[tuple[str, ...], ...] = ()  # the labels that each class stands for; empty unless some were merged

    def find(self, label: str, classes: Classes) -> int:
        """The class of a label as the user wrote it; NO_CLASS if there is none."""
        # The codes that we gave to merged classes or to words mean nothing in the user's table.
        if not self.merged and (classes.numeric or not self.fields or whole_number(label) is None):
            return classes.find(label)
        known = self.merged or [[name] for name in classes.names]
        return next((place for place, names in enumerate(known) if value_key(label) in map(value_key, names)), NO_CLASS)
