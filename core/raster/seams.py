"""Totals over connected groups, such as patches, in a raster that passes strip by strip.

Each strip begins with the last row of the one before: their seam. All that the strips above can tell the next one lies
along that row, and so does all that the strips below can tell. So a pass down and a pass up make the totals exact.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from ..numerics import Array, Ints, components
from ..runtime import Feedback
from .runs import Links
from .spool import Spool

Total = Callable[[Ints, Array], Array]  # for each group, from the group and the value of each item
StripTotals = tuple[Array, list[Array], list[Array]]  # the group of each item, the totals of each group, the cargo


def sums(groups: Ints, values: Array) -> Array:
    return np.bincount(groups, values).astype(np.int64)


def maxima(groups: Ints, values: Array) -> Array:
    """Of values that are not negative."""
    greatest = np.zeros(groups.max() + 1, values.dtype)
    np.maximum.at(greatest, groups, values)
    return greatest


@dataclass(frozen=True)
class StripGraph:
    """The items of a strip, such as its runs, and the links that join them into groups."""

    top: Array  # (width,) the item at each pixel of the first row
    bottom: Array
    links: Sequence[Links]
    values: Sequence[Array]  # (items,) for each total
    cargo: Sequence[Array] = ()  # is handed back with the totals


class Seam:
    """The way down. It keeps nothing but one row."""

    def __init__(self, width: int, totals: Sequence[Total]) -> None:
        self._totals, self._columns = totals, np.arange(width)
        self._leaders = self._columns  # for each pixel of the row, the one column that stands for its group
        self.carried: Sequence[Array] = [np.zeros(width, np.uint8)] * len(totals)  # each total, along the row
        self.onward = self._columns  # for each pixel of the last strip's first row: that column of its group, or -1

    def join(self, strip: StripGraph) -> tuple[Ints, list[Array]]:
        """The group of each item, and the totals of each group in this strip and above it."""
        # What the strips above have joined stays joined, and brings its totals along once.
        apart = strip.top != strip.top[self._leaders]
        links = [(strip.top[apart], strip.top[self._leaders[apart]]), *strip.links]
        groups = components(len(strip.values[0]), *map(np.concatenate, zip(*links)))
        leading = np.flatnonzero(self._leaders == self._columns)
        members = np.append(groups, groups[strip.top[leading]])
        totals = [
            total(members, np.append(values, carried[leading]))
            for total, values, carried in zip(self._totals, strip.values, self.carried)
        ]
        bottom, leaders = groups[strip.bottom], np.full(len(totals[0]), -1)
        leaders[bottom] = self._columns
        self._leaders, self.onward = leaders[bottom], leaders[groups[strip.top]]
        self.carried = [total[bottom] for total in totals]
        return groups, totals


def whole_totals(
    strips: Iterable[StripGraph], width: int, totals: Sequence[Total], feedback: Feedback
) -> Generator[StripTotals, None, None]:
    """Each strip with the totals that its groups have in the whole raster.

    All strips are taken before the first is given back, and progress is that of giving them back.
    """
    with closing(Spool()) as waiting, closing(Spool()) as tops, closing(Spool()) as bottoms:
        seam = Seam(width, totals)
        for strip in strips:
            feedback.check()
            groups, so_far = seam.join(strip)
            waiting.append([groups.astype(np.int32), groups[strip.bottom], *so_far, *strip.cargo])
            tops.append([seam.onward, *(total[groups[strip.top]] for total in so_far)])
        # On the way up, each seam takes its totals from the one below, unless its group ends between them.
        bottoms.append(row := seam.carried)
        for number in range(len(tops) - 1, 0, -1):
            feedback.check()
            onward, *ended = tops[number]
            bottoms.append(row := [np.where(onward < 0, own, below[onward]) for own, below in zip(ended, row)])
        for number, (groups, bottom, *rest) in enumerate(waiting):
            feedback.step(number / len(waiting))
            whole = [total.copy() for total in rest[: len(totals)]]
            for total, along in zip(whole, bottoms[-1 - number]):
                total[bottom] = along
            yield groups, whole, rest[len(totals) :]
