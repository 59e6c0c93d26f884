"""The pixels to be mapped: those that polygons or a raster mark, or all the others."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..data import Part
from ..numerics import Bools, Ints
from ..runtime import Feedback, InputError
from ..runtime.parallel import in_parallel
from .footprints import Footprints, Pins
from .grid import Grid
from .overlay import Overlay
from .probe import Probe
from .quality import Quality
from .roles import Roles
from .source import Source
from .window import Window

BLOCK, WINDOW_PIXELS = (512, 512), 2**20

Marks = Callable[[Window], Bools]  # (pixels,) of a window on the grid, for any thread


@dataclass(frozen=True)
class Mask:
    grid: Grid
    inside: Marks
    extent: Window  # the least one around all pixels inside
    hides_samples: bool  # it marks what is unfit, such as clouds, and not a study area

    @classmethod
    def of_polygons(cls, parts: Sequence[Part], grid: Grid, inverted: bool, feedback: Feedback) -> Mask:
        footprints = Footprints(parts, grid)
        return cls._of(footprints.mask, grid, footprints.bounds(), inverted, feedback)

    @classmethod
    def of_raster(cls, raster: MaskRaster, feedback: Feedback) -> Mask:
        return cls._of(raster.marks, raster.grid, raster.area, raster.inverted, feedback)

    @classmethod
    def _of(cls, marks: Marks, grid: Grid, bounds: Window, inverted: bool, feedback: Feedback) -> Mask:
        """Nothing is marked beyond the `bounds`."""

        def inside(window: Window) -> Bools:
            return ~marks(window) if inverted else marks(window)

        def ends(window: Window, _: Feedback) -> Ints:
            """The first and last row and column inside, as two pixels; or none."""
            held = inside(window).reshape(window.height, window.width)
            rows, columns = np.flatnonzero(held.any(axis=1)), np.flatnonzero(held.any(axis=0))
            outer = [0, -1] if len(rows) else []
            return (rows[outer] + window.row_off) * grid.width + columns[outer] + window.col_off

        windows = (grid.window if inverted else bounds).cropping(grid.windows(BLOCK, WINDOW_PIXELS))
        corners = np.concatenate([np.empty(0, np.int64), *in_parallel(ends, windows, feedback)])
        if not len(corners):
            raise nothing_inside()
        return cls(grid, inside, grid.locate(corners)[0], inverted)

    def holds(self, pixels: Ints, feedback: Feedback) -> Bools:
        """Which of some pixels, by their numbers, lie inside."""
        pins, held = Pins(pixels, self.grid), np.zeros(len(pixels), bool)
        for window in self.extent.cropping(self.grid.windows(BLOCK, WINDOW_PIXELS)):
            feedback.check()
            if len(here := pins.in_window(window)):
                around, places = self.grid.locate(pixels[here])
                held[here] = self.inside(around)[places]
        return held

    def spares(self, pixels: Ints, feedback: Feedback) -> Bools:
        """Which may be samples. Labels under a cloud would teach the cloud, but those beside a study area serve."""
        kept = self.holds(pixels, feedback) if self.hides_samples else np.ones(len(pixels), bool)
        feedback.tally("Samples left out because the mask hides their pixel: {count}.", np.count_nonzero(~kept))
        return kept


class MaskRaster(Overlay):
    """It marks the pixels that are neither 0 nor no-data. A quality band marks those that are unfit to be mapped."""

    def __init__(self, source: Source, grid: Grid, inverted: bool, feedback: Feedback) -> None:
        super().__init__(source, grid, feedback)
        self.inverted = inverted

    def _prepare(self) -> None:
        self._quality, title = self._quality_bands(), self.file.title
        if self._quality:
            self.inverted, kinds = True, ", ".join(kind.name for kind in self._quality.values())
            self._feedback.note(
                "The mask '{name}' was read as the quality band {kind}, which hides fill, cloud and shadow.",
                name=title,
                kind=kinds,
            )
        elif len(self.file.bands) != 1:
            raise InputError(
                "The mask '{name}' has {count} bands, and none is named as a quality band. Save the one that is the "
                "mask as a raster of its own (Raster > Conversion > Rearrange Bands).",
                name=title,
                count=len(self.file.bands),
            )
        super()._prepare()

    def _quality_bands(self) -> dict[int, Quality]:
        """A mask of 0 and 1 that was made from one often keeps its name."""

        def is_made_from(band: int, kind: Quality) -> bool:
            probed = Probe.of(partial(self.file.decoded, [band]), self.file.grid.window).present(0)
            return bool(np.isin(probed, (0, 1)).all() and probed.any() and (self.inverted or kind.hides(np.ones(1))[0]))

        named = Roles(self.file, self._feedback, guesses_clouds=True).quality
        return {band: kind for band, kind in named.items() if not is_made_from(band, kind)}

    def marks(self, window: Window) -> Bools:
        values, missing = self.file.read(list(self._quality) or self.file.bands, window)
        if not self._quality:
            return np.ravel((values != 0) & ~missing)
        hidden = [kind.hides(values[..., place]) for place, kind in enumerate(self._quality.values())]
        return np.ravel(np.any(hidden, axis=0) | missing.any(axis=2))


def nothing_inside() -> InputError:
    return InputError("No valid pixel lies inside the mask. Check that it overlaps the raster, and its CRS.")
