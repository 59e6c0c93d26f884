"""The fill of a stack that its files do not declare: stock values and collars, found once and marked in each block."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..data import STOCK_FILL
from ..numerics import Array, Bools, Ints
from ..runtime import Feedback
from .collars import Collar, find_collars, near, zero_fill
from .outside import Outside
from .probe import Probe
from .stack import Block, Stack, strips
from .window import Window

Positions = Callable[[Ints], tuple[Ints, Ints]]  # the rows and columns of some of a block's pixels


class Fill:
    def __init__(self) -> None:
        self.collars: list[Collar] = []
        self.met: set[float] = set()  # the values that have been marked so far
        self._stock: dict[int, list[float]] = {}
        self._outside: dict[Collar, Outside] = {}

    def find(
        self, stack: Stack, probed: Callable[[], Probe], scenes: Sequence[list[int]], whole: bool, feedback: Feedback
    ) -> None:
        """In each of the `scenes`. The probe is taken only once stock values are kept out of all means."""
        for position, (file, band) in enumerate(stack.bands):
            if file.types[band].kind != "u":
                stock = (value for value in STOCK_FILL if value != file.unset_nodata.get(band))
                self._stock[position] = [file.true_value(band, value) for value in stock]
                file.unaveraged[band] = list(self._stock[position])
        probe = probed()
        if (strays := self._strays(probe.values, probe.missing, range(len(stack.bands)))) is not None:
            probe = replace(probe, missing=probe.missing | strays)
        for scene in scenes:
            bands = [stack.bands[position] for position in scene]
            zeros = {position: file.true_value(band, 0) for position, (file, band) in zip(scene, bands)}
            eight_bit = all(file.is_eight_bit(band) for file, band in bands)
            lossy, alone = any(file.is_lossy for file, _ in bands), len(scenes) == 1 and len(scene) < 3
            collars = find_collars(probe, zeros, eight_bit, lossy, alone) if whole else zero_fill(zeros, eight_bit)
            for collar in collars:
                self._adopt(collar, stack, feedback)

    def keep_as_data(self, is_real: Callable[[Collar], bool]) -> None:
        """Let samples overrule what the edge suggested."""
        self.collars = [collar for collar in self.collars if not is_real(collar)]

    def mark(self, block: Block, bands: list[int], stored: Callable[[int], Array], places: Positions) -> None:
        """`stored` gives a band that the block lacks."""
        strays = self._strays(block.values, block.missing, bands)
        if strays is not None:
            block.fill[:] = strays.any(axis=1)
            block.missing[strays] = True
            self.met.update(np.unique(block.values[strays]).tolist())

        def band_values(band: int) -> Array:
            return block.values[:, bands.index(band)] if band in bands else stored(band)

        for collar in self.collars:
            if set(collar.bands) & set(bands):
                pixels = self._pixels_of(collar, bands, band_values, places)
                pixels = block.blank(pixels, np.isin(bands, collar.bands))  # what is declared as no-data is no fill
                block.fill[pixels] = True
                if collar.is_border:  # the edge of the map, and no gap
                    block.missing[pixels] = True
                self.met.update(collar.values if len(pixels) else ())

    def _pixels_of(self, collar: Collar, bands: list[int], values: Callable[[int], Array], places: Positions) -> Ints:
        """Bands that are not in use are read only while some pixels are left."""
        (first, value), *others = sorted(zip(collar.bands, collar.values), key=lambda pair: pair[0] not in bands)
        pixels = np.flatnonzero(near(values(first), value, collar.noise))
        for band, value in others:
            if len(pixels):
                pixels = pixels[near(values(band)[pixels], value, collar.noise)]
        return pixels[self._outside[collar].holds(*places(pixels))] if collar.picture else pixels

    def _strays(self, values: Array, missing: Bools, bands: Sequence[int]) -> Bools | None:
        """Which of the values (..., bands) are stock fill values that nothing declares; None if none is as low."""
        stock = [self._stock.get(band, []) for band in bands]
        if not any(stock) or np.fmin.reduce(values, axis=None) > (highest := max(map(max, filter(None, stock)))):
            return None
        strays: Bools = np.greater(values <= highest, missing)
        if not strays.any():
            return None
        for place, fill in enumerate(stock):
            low = strays[..., place].copy()
            strays[..., place][low] = np.isin(values[..., place][low], fill)
        return strays

    def _adopt(self, collar: Collar, stack: Stack, feedback: Feedback) -> None:
        fills = [(*stack.bands[position], value) for position, value in zip(collar.bands, collar.values)]
        if any(file.unset_nodata.get(band) == value for file, band, value in fills):  # the user calls it data
            return
        self.collars.append(collar)
        for file, band, value in fills:
            file.unaveraged.setdefault(band, []).append(value)
        if collar.picture:

            def blank(window: Window) -> tuple[Window, Bools]:
                feedback.check()
                values, missing = stack.stored(collar.bands, window)
                return window, collar.holds(values, collar.bands) | missing[..., 0]

            self._outside[collar] = Outside.of(strips(map(blank, stack.windows(len(collar.bands)))), stack.grid.width)
