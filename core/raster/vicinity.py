"""The surroundings of single pixels: of samples, for training, and of queries, which must get the map's answers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..data import Corners, Outlook, Samples, Surroundings, Vicinity
from ..data.twins import NOTABLE_LOSS
from ..model import Model
from ..numerics import CACHED_PIXELS, Array, Floats, Ints, chunks
from ..runtime import Feedback, tr
from ..runtime.parallel import in_parallel
from .cells import MARGIN, Cells, read_for
from .filters import Filter
from .reader import PredictorReader
from .reading import Reading
from .training import matched_holdout
from .window import Window

GROUP_SIDE = 256  # pixels that lie so close are read together
MOST_PATCH_VALUES, MOST_PATCH_SIDE = 2**21, 31  # validation cuts a larger filter down to these


def with_vicinity(
    samples: Samples, reader: PredictorReader, filter: Filter, looks_around: bool, feedback: Feedback
) -> Samples:
    """With each sample's neighbours, for the filter; and if it `looks_around`, with the wider surroundings."""
    if samples.unlabelled is None or samples.xy is None:
        if looks_around and not samples.predictors.fields:
            feedback.info(tr("The raster has too little data to learn the surroundings of pixels from."))
        return samples
    reading = Reading(reader, samples.predictors)
    grid, count = reader.grid, len(samples)
    affordable = min(int(np.sqrt(MOST_PATCH_VALUES / samples.values.size)), MOST_PATCH_SIDE) // 2
    reach = max(min(filter.margin, affordable), 1)
    numbers, (probe, probed) = grid.pixel_numbers(samples.xy), reading.probed()
    gaps = (probed.missing & (probed.lost > NOTABLE_LOSS)[:, None])[probed.valid]
    surroundings = Surroundings.of(samples.unlabelled, gaps) if looks_around else None
    if surroundings:  # the probe's valid pixels are the unlabelled ones
        numbers = np.append(numbers, (probe.rows[:, None] * grid.width + probe.columns).ravel()[probed.valid])
    patches = np.empty(
        (count, 2 * reach + 1, 2 * reach + 1, len(reading.places)), np.result_type(probed.values, np.float32)
    )
    corners = look_around(reading, numbers, patches, surroundings, feedback.part(0, 0.9))
    scene = corners[count:].blend(corners.features[count:])
    outlook = Outlook(surroundings, grid.pixel_size, corners[:count], scene) if surroundings else None
    # Of the whole raster, whatever is mapped or validated, so that neither changes the model.
    holdout = matched_holdout(samples, reader, reading.bands, None, feedback.part(0.9, 1)) or samples.holdout
    return replace(samples, vicinity=Vicinity(patches, np.arange(count), filter.middles, holdout, outlook))


def look_around(
    reading: Reading, numbers: Ints, patches: Array, surroundings: Surroundings | None, feedback: Feedback
) -> Corners:
    """The corners of these valid pixels. It also fills the `patches` (n, side, side, m) around the first n."""
    count, reach = len(patches), patches.shape[1] // 2
    steps, features = np.arange(-reach, reach + 1), surroundings.feature_count if surroundings else 0
    corners = Corners(np.empty((len(numbers), 4, features), np.float32), np.empty((len(numbers), 4)))

    def look(group: Ints, window: Window) -> None:
        wide = read_for(window) if surroundings else window.widened(reach)
        block, (rows, columns) = reading.read(wide), np.divmod(numbers[group], reading.reader.grid.width)
        middles = ((rows - wide.row_off) * wide.width + columns - wide.col_off)[group < count]
        around = block[middles[:, None, None] + steps[:, None] * wide.width + steps]
        patches[group[group < count]] = np.where(around.valid[..., None], around.values, np.nan)
        if surroundings:
            seen = Cells(surroundings, block.values, block.valid, window).corners(rows, columns)
            corners.features[group], corners.shares[group] = seen.features, seen.shares

    _visit(reading.reader, len(reading.places), numbers, look, feedback)
    return corners


def priors_at(model: Model, reader: PredictorReader, numbers: Ints, feedback: Feedback) -> Floats | None:
    """(n, K) that the map has at these valid pixels. None if it goes by the pixel alone."""
    context = model.context_for(reader.grid.pixel_size)
    if context is None:
        return None
    reading, priors = Reading(reader, model.predictors), np.empty((len(numbers), len(model.classes)))

    def look(group: Ints, window: Window) -> None:
        block = reading.read(read_for(window))
        cells = Cells(context.surroundings, block.values, block.valid, window)
        for part in chunks(len(group), CACHED_PIXELS):
            priors[group[part]] = context.priors_at(cells.corners(*np.divmod(numbers[group[part]], reader.grid.width)))

    _visit(reader, len(model.predictors), numbers, look, feedback)
    return priors


def _visit(
    reader: PredictorReader, depth: int, numbers: Ints, look: Callable[[Ints, Window], None], feedback: Feedback
) -> None:
    """On all cores, `look` at each group of near pixels: their positions in `numbers`, and the window around them."""
    first = reader.windows(depth, MARGIN, GROUP_SIDE * max(reader.block[1], GROUP_SIDE))[0]
    rows, columns = np.divmod(numbers, reader.grid.width)
    keys = rows // first.height * reader.grid.width + columns // first.width
    order = np.argsort(keys, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(order) else []
    tasks = [(group, reader.grid.locate(numbers[group])[0]) for group in groups]
    list(in_parallel(lambda task, _: look(*task), tasks, feedback, reader.threads))
