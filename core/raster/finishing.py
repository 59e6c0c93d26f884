"""The last steps of a class map, on whole rows: merged classes, the filter and the least patch."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path

from ..runtime import Feedback
from .classmap import ClassMap, write_classes
from .filters import Filter
from .merging import Merger
from .sieve import Sieve
from .stack import strips


def smooth_map(
    classmap: ClassMap, merger: Merger, smoothing: Filter, min_patch: int, path: Path, feedback: Feedback
) -> int:
    """Write the finished map with the merger's legend, and count its unclassified pixels."""
    grid, count = classmap.stack.grid, len(merger.legend.classes)
    sieve = Sieve(min_patch, count, grid.window)
    split = 0.35 if sieve.is_needed else 1
    rows = strips(classmap.stack.scan([0], lambda block, *_: merger(classmap.labels(block)), feedback.part(0, split)))
    with closing(sieve.stream(smoothing.stream(rows, count, feedback), feedback.part(split, 1))) as finished:
        return write_classes(path, grid, merger.legend, finished, grid.window)
