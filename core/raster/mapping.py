"""A model applied to a raster, block by block on all cores."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from rasterio.windows import Window

from ..arrays import Array, Bools, Ints
from ..classes import NO_CLASS
from ..errors import InputError
from ..feedback import Feedback
from ..geometry import Part
from ..i18n import tr
from ..models.interface import Prediction
from ..models.model import Model
from ..models.rejection import Rejection
from ..parallel import in_parallel
from ..tags import ANSWER_TAG
from . import geotiff
from .classmap import Legend, count_labels, write_classes
from .filters import Filter
from .predictors import Predictors
from .shapes import Footprints
from .stack import strips

PROBABILITY_STEP = 2.0**-16  # far below their tolerance of 1e-4, and the files are half the size


@dataclass(frozen=True)
class MapFiles:
    """Where each raster goes. All but the classes describe the map before the filter."""

    classes: Path | None = None
    confidence: Path | None = None
    probabilities: Path | None = None
    novelty: Path | None = None
    values: Path | None = None


@dataclass(frozen=True)
class MapOptions:
    filter: Filter = field(default_factory=Filter)
    rejection: Rejection = field(default_factory=Rejection)
    mask: Sequence[Part] | None = None


@dataclass(frozen=True)
class MapSummary:
    legend: Legend
    counts: Ints  # pixels of each label: the classes, unclassified, no-data
    ranges: dict[str, tuple[float, float]]  # of the first band of each float raster


@dataclass(frozen=True)
class _Mapped:
    labels: Array
    floats: dict[str, Array]  # (bands, pixels) by the name of the file
    valid: int = 0
    fill: int = 0
    hidden: int = 0


def map_raster(model: Model, stack: Predictors, files: MapFiles, options: MapOptions, feedback: Feedback) -> MapSummary:
    mapper = _Mapper(model, stack, files, options)
    windows = stack.windows(max(len(mapper.bands), 4 * sum(map(len, mapper.band_names.values()))))
    totals = np.zeros(3, np.int64)
    ranges = dict.fromkeys(mapper.band_names, (np.inf, -np.inf))

    def labels(results: Iterator[_Mapped], writers: dict[str, Any]) -> Iterator[tuple[Window, Array]]:
        for window, mapped in zip(windows, results):
            totals[:] += mapped.valid, mapped.fill, mapped.hidden
            for name, bands in mapped.floats.items():
                writers[name].write(bands.reshape(-1, window.height, window.width), window=window)
                low, high = ranges[name]
                ranges[name] = np.fmin.reduce(bands[0], initial=low), np.fmax.reduce(bands[0], initial=high)
            yield window, mapped.labels

    with ExitStack() as opened:
        writers = {
            name: opened.enter_context(
                geotiff.create_floats(getattr(files, name), stack.grid, names, _tags(name), windows[0])
            )
            for name, names in mapper.band_names.items()
        }
        rows = strips(labels(opened.enter_context(closing(in_parallel(mapper, windows, feedback))), writers))
        if files.classes:
            counts = write_classes(
                files.classes, stack.grid, mapper.legend, options.filter.stream(rows, len(model.classes), feedback)
            )
        else:
            counts = np.sum([count_labels(row, len(model.classes) + 2) for row in rows], axis=0)
    _note(totals, stack, options.mask is not None, feedback)
    return MapSummary(mapper.legend, counts, {name: (float(low), float(high)) for name, (low, high) in ranges.items()})


class _Mapper:
    """What is done to each window, on a worker thread."""

    def __init__(self, model: Model, stack: Predictors, files: MapFiles, options: MapOptions) -> None:
        self.model, self.stack, self.options = model, stack, options
        self.bands = stack.find(model.features)
        self.legend = replace(Legend.of(model.classes), digest=model.scene.digest)
        self.mask = None if options.mask is None else Footprints(options.mask, stack.grid)
        offered = {
            "confidence": ["confidence"],
            "probabilities": list(model.classes.titles),
            "novelty": ["novelty"],
            "values": list(model.network.value_names),
        }
        self.band_names = {name: names for name, names in offered.items() if getattr(files, name)}
        self.probabilities = bool(files.confidence or files.probabilities or options.rejection.min_confidence)
        if self.probabilities:
            model.require_probabilities()
        if files.values and not model.network.value_names:
            raise InputError(tr("This model gives classes only. Leave the output of values empty."))

    def __call__(self, window: Window, feedback: Feedback) -> _Mapped:
        count, classes = window.height * window.width, len(self.model.classes)
        labels = np.full(count, classes + 1, self.legend.label_type)
        floats = {name: np.full((len(names), count), np.nan, np.float32) for name, names in self.band_names.items()}
        inside = None if self.mask is None else self.mask.mask(window)
        if inside is not None and not inside.any():
            return _Mapped(labels, floats)
        block = self.stack.read(self.bands, window)
        valid, fill, hidden = (
            own if inside is None else own & inside for own in (block.valid(), block.fill, block.hidden)
        )
        chosen: slice | Bools = slice(None) if valid.all() else valid
        pixels = block.values if isinstance(chosen, slice) else block.values.compress(valid, axis=0)
        if len(pixels):
            answer, novelty = self._answer(pixels, feedback)
            labels[chosen] = (
                classes if answer.labels is None else np.where(answer.labels == NO_CLASS, classes, answer.labels)
            )
            for name, bands in floats.items():
                for band, values in zip(bands, self._float_bands(name, answer, novelty)):
                    band[chosen] = values
        return _Mapped(labels, floats, len(pixels), int(np.count_nonzero(fill)), int(np.count_nonzero(hidden)))

    def _answer(self, pixels: Array, feedback: Feedback) -> tuple[Prediction, Array | None]:
        rejection = self.options.rejection
        split = 0.6 if rejection.novel or "novelty" in self.band_names else 1
        answer = self.model.network.predict_pixels(pixels, self.probabilities, feedback.part(0, split))
        novelty = self.model.novelty(pixels, feedback.part(split, 1)) if split < 1 else None
        return rejection.apply(answer, novelty), novelty

    @staticmethod
    def _float_bands(name: str, answer: Prediction, novelty: Array | None) -> Any:
        values: Any = novelty if name == "novelty" else getattr(answer, name)
        if name in ("confidence", "probabilities"):
            values = np.rint(values / PROBABILITY_STEP) * PROBABILITY_STEP
        return np.atleast_2d(values.T)


def _tags(name: str) -> dict[str, str]:
    """Values, such as components, may serve as an image."""
    return {} if name == "values" else {ANSWER_TAG: name}


def _note(totals: Ints, stack: Predictors, masked: bool, feedback: Feedback) -> None:
    valid, fill, hidden = totals.tolist()
    if not valid:
        raise InputError(
            tr("No valid pixel lies inside the mask. Check that it overlaps the raster, and its CRS.")
            if masked
            else tr("Every pixel is no-data, fill or cloud in one of the model's bands, so there is nothing to map.")
        )
    if fill:
        feedback.note(
            tr(
                "Pixels that were taken as fill and left as no-data: {count}. Fill values: {values}. "
                "If they are data, set NODATA to the true no-data value, or to one that does not occur.",
                count=fill,
                values=", ".join(f"{value:.7g}" for value in stack.fill_values()),
            )
        )
    if hidden:
        feedback.note(tr("Pixels that a quality band hides were left as no-data: {count}.", count=hidden))
