"""A model applied to a raster, window by window on all cores: read, score, decide, filter, sieve, write."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ..data import NO_CLASS
from ..data.gaps import Completed
from ..model import Model
from ..model.answers import Rejection
from ..model.kinds import kind_of
from ..numerics import Array, Bools, Floats, chunks
from ..runtime import Feedback, InputError
from ..runtime.parallel import in_parallel
from .cells import MARGIN, Cells, read_for
from .classmap import Legend, write_classes
from .filters import Filter
from .float_outputs import NOVELTY, FloatOutput
from .gap_counts import PixelCounts
from .geotiff import TILE_SIDE, create_floats
from .libraries.interface import NewGeoTiff
from .masks import Mask
from .reader import PredictorReader
from .reading import Reading
from .settings import ANSWER_TAG
from .sieve import Sieve
from .stack import strips
from .tile import Tile
from .window import Window

STRIP_VALUES = 2**24  # numbers that all threads together hold for the strips that they classify


@dataclass(frozen=True)
class MapOptions:
    filter: Filter = field(default_factory=Filter)
    rejection: Rejection = field(default_factory=Rejection)
    mask: Mask | None = None
    crop: bool = False  # the outputs, to the mask's extent
    min_patch: int = 0  # pixels


@dataclass(frozen=True)
class MapSummary:
    legend: Legend
    unclassified: int  # pixels
    ranges: dict[FloatOutput, tuple[float, float]]  # of the first band of each
    area: Window  # of the outputs, beyond which all is no-data


@dataclass(frozen=True)
class MappedWindow:
    labels: Array  # (rows, columns)
    floats: dict[FloatOutput, Array]  # (bands, rows, columns)
    counts: PixelCounts = field(default_factory=PixelCounts)


class Mapper:
    """What is done to each window, on a worker thread."""

    def __init__(
        self, model: Model, reader: PredictorReader, options: MapOptions, outputs: Collection[FloatOutput] = ()
    ) -> None:
        self.reader, self.reading, self.model = reader, Reading(reader, model.predictors), model
        self.filter, self.rejection = replace(options.filter, thin=model.network.thin), options.rejection
        self.context = model.network.context and model.context_for(reader.grid.pixel_size)
        self.legend = replace(Legend.of(model.classes), digest=model.scene.digest, network=kind_of(model.network))
        self.mask, self.frame = options.mask, reader.grid.window  # the part of the raster that the outputs cover
        if self.mask and options.crop:
            self.frame = self.mask.extent
            self.legend = replace(self.legend, uncropped=reader.grid.window.within(self.frame))
        self.area = self.frame.intersection(self.mask.extent.in_steps(TILE_SIDE)) if self.mask else self.frame
        self.sieve = Sieve(options.min_patch if model.classes else 0, len(model.classes), self.area)
        self.band_names = {output: output.band_names(model) for output in outputs}
        self.probabilities = any([*(output.needs_probabilities for output in outputs), self.rejection.min_confidence])
        self.novelty = self.rejection.novel or NOVELTY in outputs
        if self.probabilities:
            model.require_probabilities()
        if not all(self.band_names.values()):
            raise InputError("This model gives classes only. Leave the output of values empty.")

    @property
    def depth(self) -> int:
        """The numbers that it holds for each pixel of a window."""
        outputs = 2 * sum(map(len, self.band_names.values()))  # they are held until they are written
        return len(self.model.predictors) + outputs + (len(self.legend.classes) // 4 if self.context else 0)

    def windows(self) -> list[Window]:
        """Those that cover the mask's extent, row by row."""
        windows = self.reader.windows(self.depth, MARGIN if self.context else 0)
        right, down = self.frame.col_off % TILE_SIDE, self.frame.row_off % TILE_SIDE  # to fit the outputs' tiles
        return self.area.cropping(window.moved(right, down) for window in windows)

    def __call__(self, window: Window, feedback: Feedback) -> MappedWindow:
        inside, shape = None if self.mask is None else self.mask.inside(window), (window.height, window.width)
        if inside is not None and not inside.any():
            return self.blank(shape)
        wide, context = read_for(window) if self.context else window, self.context
        around, wanted, counts = self._read(window, wide, inside)
        priors = None
        if context and counts.valid:  # what lies outside the mask is a part of the surroundings
            priors = Cells(context.surroundings, around.values, around.valid, window).priors(context).in_rows
        return replace(self.classified(around[window.slices_within(wide)], wanted, priors, feedback), counts=counts)

    def classified(
        self, pixels: Completed, wanted: Bools, priors: Callable[[slice], Floats] | None, feedback: Feedback
    ) -> MappedWindow:
        """The `wanted` pixels of an image. `priors` gives those (K, pixels) of some of its rows."""
        mapped = self.blank(wanted.shape)
        for rows, part in feedback.each(chunks(len(wanted), self._strip_pixels // wanted.shape[1])):
            if (valid := wanted[rows]).any():
                tile = self._tile(pixels[rows], valid, priors(rows) if priors else None, part)
                tile.paint(mapped.labels[None, rows], self._labels(tile))
                for output, bands in mapped.floats.items():
                    tile.paint(bands[:, rows], output.of(tile))
        return mapped

    def _read(self, window: Window, wide: Window, inside: Bools | None) -> tuple[Completed, Bools, PixelCounts]:
        """The image of the `wide` window; and of the window's own pixels, those to be classified and their counts."""
        block, own = self.reader.read(self.reading.bands, wide), window.slices_within(wide)
        around = self.reading.completed(block).as_image(wide.height)
        fill, hidden = (kind.reshape(wide.height, -1)[own] for kind in (block.fill, block.hidden))
        inside = np.ones(fill.shape, bool) if inside is None else inside.reshape(fill.shape)
        counts = PixelCounts.of(self.reading, around[own], fill, hidden, inside)
        # Once they are counted, the gaps are not worth their memory.
        return replace(around, missing=around.missing[..., :0].copy()), around.valid[own] & inside, counts

    @property
    def _strip_pixels(self) -> int:
        """As many as the network likes, if their numbers for each class fit into this thread's share of memory."""
        network = self.model.network.in_context if self.context else self.model.network
        each_class = 4 if self.context else self.probabilities  # priors are float64, and are copied
        numbers = each_class * len(self.legend.classes) + len(network.value_names) + len(self.model.predictors) // 4 + 4
        return min(STRIP_VALUES // self.reader.threads // numbers, network.batch_pixels)

    def _tile(self, pixels: Completed, valid: Bools, priors: Floats | None, feedback: Feedback) -> Tile:
        pixels, split = pixels.in_line(None if valid.all() else valid), 0.6 if self.novelty else 1
        if priors is not None and not valid.all():
            priors = priors.compress(valid.ravel(), axis=1)
        network = self.model.network.given(None if priors is None else priors.T)
        answer = network.predict_pixels(pixels.values, self.probabilities, feedback.part(0, split))
        novelty = self.model.novelty.of_rows(pixels, feedback.part(split, 1)) if self.novelty else None
        return Tile(valid, self.rejection.apply(answer.doubting(pixels.lost), novelty), novelty)

    def codes(self, window: Window) -> Array:
        """(rows, columns): the finished class map in the whole pixels of a window, as far as it lies on the grid."""
        window = Window(*(round(getattr(window, side)) for side in Window._fields))  # it may be rasterio's
        window = window.intersection(self.reader.grid.window)
        if not window.width * window.height:
            return np.empty((window.height, window.width), self.legend.dtype)
        codes: Array = self.legend.codes[self.filtered(window, Feedback()).labels]
        return codes

    def filtered(self, window: Window, feedback: Feedback) -> MappedWindow:
        """A window of the grid, as it is in the finished map."""
        whole = self.reader.grid.window
        # The size of a neighbouring patch may depend on any pixel of the map.
        wide = whole if self.sieve.is_needed else window.widened(self.filter.margin).intersection(whole)
        mapped, (rows, columns) = self(wide, feedback), window.slices_within(wide)
        floats = {output: bands[:, rows, columns] for output, bands in mapped.floats.items()}
        labels = self.filter(mapped.labels, len(self.legend.classes))
        if self.sieve.is_needed:
            labels = np.vstack(list(replace(self.sieve, area=wide).stream([labels], feedback)))
        return MappedWindow(labels[rows, columns], floats)

    def _labels(self, tile: Tile) -> Array:
        count, labels = len(self.legend.classes), tile.answer.labels
        return np.array([count]) if labels is None else np.where(labels == NO_CLASS, count, labels)

    def blank(self, shape: tuple[int, ...]) -> MappedWindow:
        bands = self.band_names
        floats = {output: np.full((len(bands[output]), *shape), np.nan, np.float32) for output in bands}
        return MappedWindow(np.full(shape, len(self.legend.classes) + 1, self.legend.label_type), floats)


def map_raster(
    model: Model,
    reader: PredictorReader,
    classes: Path | None,
    floats: Mapping[FloatOutput, Path],
    options: MapOptions,
    feedback: Feedback,
) -> MapSummary:
    """Write the class map and the rasters of numbers that have a path."""
    mapper, totals = Mapper(model, reader, options, floats), PixelCounts()
    windows, frame = mapper.windows(), mapper.frame
    grid, area = reader.grid.cropped(frame), mapper.area.within(frame)
    written = [window.within(frame) for window in windows]
    ranges, writers = dict.fromkeys(floats, (np.inf, -np.inf)), dict[FloatOutput, NewGeoTiff]()

    def write_floats(window: Window, mapped: MappedWindow) -> tuple[Window, Array]:
        totals.add(mapped.counts)
        for output, bands in mapped.floats.items():
            writers[output].write(bands, window)
            ends = np.fmin.reduce(bands[0], axis=None), np.fmax.reduce(bands[0], axis=None)
            ranges[output] = float(np.fmin(ranges[output][0], ends[0])), float(np.fmax(ranges[output][1], ends[1]))
        return window, mapped.labels

    with ExitStack() as opened:
        for output, names in mapper.band_names.items():
            tags = {} if output.is_image else {ANSWER_TAG: output.name}
            writers[output] = opened.enter_context(create_floats(floats[output], grid, area, names, tags, written))
        split = 0.8 if mapper.sieve.is_needed else 1
        results = opened.enter_context(closing(in_parallel(mapper, windows, feedback.part(0, split), reader.threads)))
        rows = strips(map(write_floats, written, results))
        if classes:
            # Whole rows are filtered as they pass, since a margin would have the neighbouring blocks decoded again.
            filtered = mapper.filter.stream(rows, len(model.classes), feedback)
            sieved = opened.enter_context(closing(mapper.sieve.stream(filtered, feedback.part(split, 1))))
            unclassified = write_classes(classes, grid, mapper.legend, sieved, area)
        else:
            unclassified = sum(int(np.count_nonzero(row == len(model.classes))) for row in rows)
    totals.tell(reader, options.mask is not None, feedback)
    return MapSummary(mapper.legend, unclassified, ranges, area)
