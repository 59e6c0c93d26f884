"""A rectangle of whole pixels."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Window(NamedTuple):
    """Its fields are named as those of rasterio's window."""

    col_off: int
    row_off: int
    width: int
    height: int

    @classmethod
    def of_slices(cls, rows: slice, columns: slice) -> Window:
        return cls(columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start)

    @property
    def ranges(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """(top, bottom), (left, right)."""
        return (self.row_off, self.row_off + self.height), (self.col_off, self.col_off + self.width)

    def intersection(self, other: Window) -> Window:
        """Without width or height, if they do not meet."""
        spans = ((max(own[0], its[0]), min(own[1], its[1])) for own, its in zip(self.ranges, other.ranges))
        return Window.of_slices(*(slice(start, max(start, stop)) for start, stop in spans))

    def cropping(self, windows: Iterable[Window]) -> list[Window]:
        """What lies within it of each that reaches into it."""
        return [part for part in map(self.intersection, windows) if part.width * part.height]

    def widened(self, margin: int) -> Window:
        return Window(self.col_off - margin, self.row_off - margin, self.width + 2 * margin, self.height + 2 * margin)

    def moved(self, right: int, down: int) -> Window:
        return self._replace(col_off=self.col_off + right, row_off=self.row_off + down)

    def within(self, other: Window) -> Window:
        """Counted from the other's corner."""
        return self.moved(-other.col_off, -other.row_off)

    def in_steps(self, step: int) -> Window:
        """The least window around it whose edges lie at multiples of the step."""
        return Window.of_slices(*(slice(start - start % step, stop + -stop % step) for start, stop in self.ranges))

    def slices_within(self, wider: Window) -> tuple[slice, slice]:
        """Its rows and columns in an array of the wider one."""
        top, left = self.row_off - wider.row_off, self.col_off - wider.col_off
        return slice(top, top + self.height), slice(left, left + self.width)
