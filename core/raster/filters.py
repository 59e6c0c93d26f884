"""The median and majority filters for class maps."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..numerics import Array, Ints, chunks, window_sums
from ..runtime import Feedback, InputError, limits
from .settings import FilterKind

STRIP_PIXELS = 2**18  # filtered at once, to stay in the processor's cache


@dataclass(frozen=True)
class Filter:
    """It works on labels, which are the classes' positions. Any other value neither votes nor changes."""

    kind: FilterKind = FilterKind.MEDIAN
    size: int = 3
    thin: Sequence[int] = ()  # the classes whose lines the median leaves standing

    def __post_init__(self) -> None:
        if self.size % 2 == 0 or not 0 < self.size <= limits.FILTER_SIZE:
            raise InputError(
                "The filter size must be an odd number from 1 to {limit}, and is {size}.",
                limit=limits.FILTER_SIZE,
                size=self.size,
            )

    @property
    def margin(self) -> int:
        return 0 if self.kind is FilterKind.NONE else self.size // 2

    def __call__(self, labels: Array, class_count: int) -> Array:
        """The filtered (rows, columns) array of unsigned labels."""
        padded = np.pad(labels, self.margin, constant_values=class_count)
        return self._inner(padded, class_count, Feedback()) if self.margin else labels

    def middles(self, patches: Ints, class_count: int, thin: Sequence[int]) -> Ints:
        """The filtered label in the middle of each of the squares (n, side, side), which may be too small for it."""
        side = patches.shape[1]
        column = patches.reshape(-1, side).astype(np.uint16)
        filtered = replace(self, size=min(self.size, side), thin=thin)(column, class_count)
        return filtered[side // 2 :: side, side // 2].astype(np.int64)

    def stream(self, strips: Iterable[Array], class_count: int, feedback: Feedback) -> Iterator[Array]:
        """The same for a map that arrives as strips of whole rows. Each is held back until the rows below it come."""
        margin, held = self.margin, None
        if not margin:
            yield from strips
            return
        for strip in strips:
            padded = np.pad(strip, ((margin * (held is None), 0), (margin, margin)), constant_values=class_count)
            held = padded if held is None else np.vstack([held, padded])
            if len(held) > 2 * margin:
                yield self._inner(held, class_count, feedback)
                held = held[-2 * margin :]
        if held is not None:
            yield self._inner(np.pad(held, ((0, margin), (0, 0)), constant_values=class_count), class_count, feedback)

    def _inner(self, padded: Array, class_count: int, feedback: Feedback) -> Array:
        """The filtered array without its margin."""
        margin = self.margin
        choose = {
            FilterKind.MEDIAN: self._median_of_masks,
            FilterKind.MAJORITY: self._majority,
            FilterKind.MEDIAN_OF_CODES: self._median_of_codes,
        }[self.kind]
        result = padded[margin:-margin, margin:-margin].copy()
        for rows in chunks(len(result), max(STRIP_PIXELS // padded.shape[1], 4 * margin)):
            feedback.check()
            around, centre = padded[rows.start : rows.stop + 2 * margin], result[rows]
            # Looking for the classes that are present costs as much as counting some 10 absent ones.
            present: Iterable[int] = range(class_count)
            if class_count > 16:
                present = np.flatnonzero(np.bincount(around.ravel())[:class_count]).tolist()
            np.copyto(centre, choose(around, centre, present, class_count), where=centre < class_count)
        return result

    def _median_of_masks(self, around: Array, centre: Array, present: Iterable[int], class_count: int) -> Array:
        """The class that holds more than half of the classified cells, or else the centre's."""
        half, median = self._count(around < class_count) >> 1, centre.copy()
        for label in present:
            # At most one class wins. The difference may wrap around, and the sum wraps back.
            median += (self._count(around == label) > half) * (centre.dtype.type(label) - centre)
        for label in self.thin:
            median[(centre == label) & (self._count(around == label) >= self.size)] = label
        return median

    def _median_of_codes(self, around: Array, centre: Array, present: Iterable[int], class_count: int) -> Array:
        """The least class up to which at least half of the classified cells are counted."""
        count = self._count(around < class_count)
        half, median, previous = count - (count >> 1), np.zeros_like(centre), 0
        for label in present:
            if label:
                median += (self._count(around < label) < half) * centre.dtype.type(label - previous)
            previous = label
        return median

    def _majority(self, around: Array, centre: Array, present: Iterable[int], _: int) -> Array:
        """The commonest class: on a tie the centre's if it is among them, or else the lowest."""
        majority, most = np.zeros_like(centre), np.zeros(centre.shape, np.uint8 if self.size <= 11 else np.uint16)
        for label in present:
            votes = self._count(around == label).astype(most.dtype, copy=False)
            votes = votes + votes + (centre == label)
            # Labels rise, so the maximum is the latest one that led.
            np.maximum(majority, (votes > most) * centre.dtype.type(label), out=majority)
            np.maximum(most, votes, out=most)
        return majority

    def _count(self, cells: Array) -> Array:
        """How many cells are true in each whole window."""
        counts = cells.view(np.uint8) if self.size <= 15 else cells.astype(np.uint16)
        return window_sums(counts, self.size)
