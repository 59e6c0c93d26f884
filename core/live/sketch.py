"""A lattice of the view's pixels with their surroundings. It is read once, and any model classifies it in a moment."""

from __future__ import annotations

import math
from collections.abc import Generator
from functools import partial

import numpy as np

from ..data import Surroundings
from ..data.gaps import Completed
from ..model import Context
from ..numerics import Array, Floats, chunks
from ..raster.cells import MARGIN, Cells, read_for
from ..raster.mapping import MappedWindow, Mapper
from ..raster.reading import Reading
from ..raster.window import Window
from ..runtime import Feedback
from ..runtime.parallel import in_parallel
from .sheets import Lattice, Sheet

MOST_VALUES = 2**23
SHARING = 3  # so many pixels each way have the same surroundings, whose votes cost six times what a pixel does
READ_PIXELS, STRIP_PIXELS = 2**20, 2**15


def step_for(size: int, most: int, predictor_count: int) -> int:
    """That leaves at most so many of `size` pixels. It is 1, 2, 3, 4, 6, 8, 12, …, so a zoom finds its sketch again."""
    least = math.sqrt(size / min(most, MOST_VALUES // predictor_count))
    return min(base << max(math.ceil(math.log2(least / base)), 0) for base in (1, 3))


class Sketch:
    def __init__(self, step: int, surroundings: Surroundings | None) -> None:
        self._step, self._surroundings = step, surroundings
        self.pixels = self._cells = Sheet.empty()

    def move(self, window: Window, predictor_count: int) -> None:
        cells, no = Lattice.over(window, SHARING * self._step), np.array(False)
        features = np.zeros(self._surroundings.feature_count if self._surroundings else 0, np.float32)
        blanks = {"values": np.zeros(predictor_count, np.float32), "lost": np.array(0, np.float32)}
        self.pixels = self.pixels.moved(Lattice.over(cells.pixels, self._step), {**blanks, "valid": no, "unseen": no})
        self._cells = self._cells.moved(cells, {"features": features})

    def read(self, reading: Reading, feedback: Feedback) -> Generator[None, None, None]:
        """What it lacks, from the middle outward. It pauses after each part."""
        reader, area = reading.reader, self._cells.lattice.pixels
        gaps = self._cells.gaps(reader.windows(len(reading.places), MARGIN, READ_PIXELS, area))
        gaps.sort(key=lambda gap: math.dist(_centre(gap.pixels), _centre(area)))
        parts = in_parallel(lambda gap, _: self._look(reading, gap), gaps, feedback, reader.threads)
        for (pixels, features), gap in zip(parts, gaps):
            self.pixels.fill(Lattice.over(gap.pixels, self._step), pixels)
            self._cells.fill(gap, features)
            yield

    def _look(self, reading: Reading, cells: Lattice) -> tuple[dict[str, Array], dict[str, Array]]:
        window, grid, features = cells.pixels, reading.reader.grid, {}
        wide = read_for(window) if self._surroundings else window
        around = reading.read(wide)
        if self._surroundings:
            described = Cells(self._surroundings, around.values, around.valid, window)
            features["features"] = described.nearest(*cells.middles)
        rows, columns = map(np.minimum, Lattice.over(window, self._step).middles, (grid.height - 1, grid.width - 1))
        pixels = around[(rows[:, None] - wide.row_off) * wide.width + columns - wide.col_off]
        return {name: getattr(pixels, name) for name in self.pixels.images}, features

    def classified(self, mapper: Mapper, feedback: Feedback) -> MappedWindow:
        """On the lattice of its `pixels`, without the filter."""
        images, features, context = self.pixels.images, self._cells.images["features"], mapper.context
        image = Completed(missing=np.empty((*self.pixels.known.shape, 0), bool), **images)

        def classify(strip: slice, part: Feedback) -> MappedWindow:
            priors = partial(_priors, context, features[strip.start // SHARING :]) if context else None
            return mapper.classified(image[strip], image.valid[strip], priors, part)

        strips = chunks(len(features) * SHARING, (STRIP_PIXELS // image.valid.shape[1] // SHARING + 1) * SHARING)
        done = list(in_parallel(classify, strips, feedback))
        floats = {output: np.hstack([part.floats[output] for part in done]) for output in mapper.band_names}
        return MappedWindow(np.vstack([part.labels for part in done]), floats)


def _centre(window: Window) -> list[float]:
    return [(start + stop) / 2 for start, stop in window.ranges]


def _priors(context: Context, features: Array, rows: slice) -> Floats:
    """(K, pixels) in some rows of pixels, from the features (rows, columns, f) that they share."""
    cells = np.arange(rows.start, rows.stop) // SHARING
    own = features[cells[0] : cells[-1] + 1]
    shared = context.priors_of(own.reshape(-1, own.shape[2])).T.reshape(-1, *own.shape[:2])
    priors: Floats = shared.repeat(SHARING, axis=2).take(cells - cells[0], axis=1).reshape(len(shared), -1)
    return priors
