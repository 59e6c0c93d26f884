"""The label layer at one moment."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..data import Classes, Part, Stream, Table, read_labels
from ..numerics import Ints
from ..runtime import Feedback


@dataclass(frozen=True, eq=False)
class Labelling:
    """It has a row for each feature. Features are known by their shapes, since saving gives them other ids."""

    field: str
    cells: Sequence[object]  # of the class field
    shapes: Sequence[bytes]  # empty for a feature without geometry
    parts: Callable[[Sequence[int], Feedback], list[Part]]  # of some rows, on the raster's grid

    @property
    def table(self) -> Table:
        return Table(self.field, [self.field], Stream.over([[cell] for cell in self.cells], Feedback()))

    @cached_property
    def labelled(self) -> tuple[Classes, Ints]:
        """With the label of each row."""
        return read_labels(self.cells, self.field, Feedback())

    @cached_property
    def content(self) -> dict[tuple[object, bytes], int]:
        """All that a model depends on."""
        return dict(Counter(zip(self.cells, self.shapes)))
