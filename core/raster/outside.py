"""The part of a mask that is joined to the raster's edge, kept as runs along the rows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..numerics import Bools, Ints, components


@dataclass(frozen=True)
class Outside:
    width: int
    # Where each run starts and stops, rising. A row has width + 1 places, so that no run goes on into the next.
    bounds: Ints

    @classmethod
    def of(cls, strips: Iterable[Bools], width: int) -> Outside:
        """The mask arrives as strips of whole rows."""
        bounds, height, stride = [], 0, width + 1
        for strip in strips:
            bounds.append(np.flatnonzero(np.diff(strip, prepend=False, append=False)) + height * stride)
            height += len(strip)
        runs = np.concatenate(bounds).reshape(-1, 2)
        starts, stops = runs.T
        # Each run touches the consecutive runs `first` to `last` of the row below.
        first, last = np.searchsorted(stops, starts + stride, "right"), np.searchsorted(starts, stops + stride)
        upper = np.repeat(np.arange(len(runs)), last - first)
        lower = first[upper] + np.arange(len(upper)) - np.searchsorted(upper, upper)
        patches = components(len(runs), upper, lower)
        at_edge = (starts % stride == 0) | (stops % stride == width) | np.isin(starts // stride, (0, height - 1))
        return cls(width, runs[np.isin(patches, patches[at_edge])].ravel())

    def holds(self, rows: Ints, columns: Ints) -> Bools:
        holds: Bools = np.searchsorted(self.bounds, rows * (self.width + 1) + columns, "right") % 2 == 1
        return holds
