"""Points drawn at random within each class of a map, for someone to label without seeing its answer."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..data import NO_CLASS, Column, float_columns
from ..numerics import Array, Floats, Ints, rank_within, shuffle_keys
from ..runtime import Feedback, tr
from ..validation.coverage import Coverage
from ..validation.design import STRATUM, size_field
from .change import with_all_transitions
from .classmap import ClassMap, Legend
from .stack import Block
from .window import Window

CLASS_FIELD = "class"
OWN_STREAM = 2**32  # added to the seed, or the points would be the pixels that training drew with it


@dataclass(frozen=True)
class ProbabilitySample:
    """In random order, so that the first so many points are a sample too, and a row's place betrays nothing."""

    xy: Floats  # (n, 2)
    strata: Ints  # (n,) the map's labels
    legend: Legend
    covered: Coverage

    @property
    def hidden_fields(self) -> tuple[str, str]:
        """Those that would give the map's answer away."""
        return STRATUM, size_field(self.covered.hectares is not None)

    def columns(self) -> list[Column]:
        """With the coordinates, for the formats that have no geometry."""
        count, (stratum, size) = len(self.strata), self.hidden_fields
        return [
            Column("id", int, range(1, count + 1)),
            Column(CLASS_FIELD, str, [None] * count),
            *float_columns("xy", self.xy),
            Column(stratum, int, self.legend.codes[self.strata]),
            Column(size, float, self.covered.sizes[self.strata]),
        ]

    def choices(self) -> dict[str, str]:
        """The title of each class that a point may be given, by its name. The truth may be one that the map lacks."""
        classes = self.legend.classes
        other = {tr("other"): tr("other")} if classes.find(tr("other")) == NO_CLASS else {}
        return with_all_transitions(dict(zip(classes.names, classes.titles))) | other


def draw_sample(
    classmap: ClassMap, covered: Coverage, points: Ints, seed: int, feedback: Feedback
) -> ProbabilitySample:
    """So many `points` of each class, and last of the unclassified pixels, at the centres of distinct pixels.

    Every pixel has a lot of its own, and the lowest ones win. A class that gets more points so keeps those that it had.
    Where pixels differ in area, the lots are divided by it, so that every hectare has the same chance.
    """
    grid = classmap.stack.grid
    uneven = grid.has_uneven_pixels
    sizes = covered.sizes if uneven else covered.pixels
    # Below these lots lie ten standard deviations more pixels than are wanted. No-data has none.
    bars = np.append((points + 10 * np.sqrt(points) + 30) / np.maximum(sizes, 1e-30), 0)

    def contenders(block: Block, window: Window, _: Feedback) -> tuple[Array, Array, Array]:
        rows, columns = (np.arange(*span) for span in window.ranges)
        numbers, labels = (rows[:, None] * grid.width + columns).ravel(), classmap.labels(block)
        lots = np.concatenate([_lots(part, seed) for part in np.array_split(numbers, len(numbers) // 2**14 + 1)])
        if uneven:
            with np.errstate(divide="ignore"):  # beyond the edge of the Earth
                lots /= grid.pixel_areas(window).ravel() / 1e4
        kept = np.flatnonzero(lots < bars.take(labels))
        return numbers[kept], labels[kept], lots[kept]

    found = (result for _, result in classmap.stack.scan([0], contenders, feedback))
    numbers, labels, lots = map(np.concatenate, zip(*found))
    won = np.flatnonzero(rank_within(labels, lots) < points[labels])
    won = won[np.argsort(_lots(numbers[won], seed + OWN_STREAM))]
    return ProbabilitySample(grid.centres(numbers[won]), labels[won], classmap.legend, covered)


def _lots(numbers: Ints, seed: int) -> Array:
    """From 0 to 1."""
    lots: Array = (shuffle_keys(numbers, seed + OWN_STREAM) >> np.uint64(11)).view(np.int64) * 2.0**-53
    return lots
