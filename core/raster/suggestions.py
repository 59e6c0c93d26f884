"""Places where a new label would help a model most."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data import NO_CLASS, Column, class_column
from ..model import Model, Prediction
from ..numerics import Floats, Ints, Scaling, shuffle_keys, squared_distances
from ..runtime import Feedback, InputError
from .masks import Mask
from .reader import PredictorReader
from .reading import Reading
from .stack import Block
from .vicinity import priors_at
from .window import Window

POOL, CANDIDATES = 30_000, 2500


@dataclass(frozen=True)
class Suggestions:
    xy: Floats  # (n, 2), the most useful first
    answer: Prediction
    novelty: Floats

    def columns(self, model: Model, reason: str) -> list[Column]:
        """`reason` is that of the points which are not novel."""
        answer, count = self.answer, len(self.xy)
        return [
            Column("rank", int, range(1, count + 1)),
            Column("class", str, [None] * count),
            *([] if answer.labels is None else [class_column("predicted", model.classes, answer.labels)]),
            *([] if answer.confidence is None else [Column("confidence", float, answer.confidence)]),
            Column("novelty", float, self.novelty),
            Column("reason", str, np.where(self.novelty > 1, "novel", reason)),
        ]


def suggest(
    model: Model,
    reader: PredictorReader,
    count: int,
    mask: Mask | None,
    seed: int,
    feedback: Feedback,
    windows: Sequence[Window] = (),
) -> Suggestions:
    """Each is the pixel most like the many that the model is unsure of, among those that earlier ones do not cover.

    Asking for the least certain pixels alone would give a heap of look-alikes and freaks. If there are `windows`,
    only these are searched.
    """
    numbers, values = _random_pixels(model, reader, mask, seed, feedback.part(0, 0.3), windows)
    pixels = model.predictors.completed(values)
    network = model.network.given(priors_at(model, reader, numbers, feedback.part(0.3, 0.6)))
    answer = network.predict_pixels(pixels.values, True, feedback.part(0.6, 0.8))
    novelty = model.novelty.of_rows(pixels, feedback.part(0.8, 0.9)).astype(np.float64)
    need = np.clip(novelty - 0.5, 1e-6, 1) ** 2
    if answer.probabilities is not None:
        second, first = np.sort(answer.probabilities, axis=1)[:, -2:].T
        need = np.maximum(need, 1 - (first - second))
    if answer.labels is not None:
        need[answer.labels == NO_CLASS] = 1
    # Drawn in proportion to need, the candidates stand for it by their number.
    waits = np.random.default_rng(seed).exponential(size=len(need)) / need**2
    drawn = np.argsort(waits)[: max(min(CANDIDATES, len(need) // 4), count)]
    xy, points = reader.grid.centres(numbers), Scaling.z_score(pixels.values)(pixels.values[drawn])
    chosen = drawn[_cover(points, xy[drawn], need[drawn], count, feedback.part(0.9, 1))]
    return Suggestions(xy[chosen], answer.doubting(pixels.lost)[chosen], novelty[chosen])


def _random_pixels(
    model: Model, reader: PredictorReader, mask: Mask | None, seed: int, feedback: Feedback, windows: Sequence[Window]
) -> tuple[Ints, Floats]:
    reading = Reading(reader, model.predictors)

    def least(numbers: Ints) -> Ints:
        if not len(numbers):
            return numbers
        return np.argpartition(shuffle_keys(numbers, seed), min(POOL, len(numbers)) - 1)[:POOL]

    def draw(block: Block, window: Window, _: Feedback) -> tuple[Ints, Floats]:
        valid = reading.completed(block).valid
        places = np.flatnonzero(valid & mask.inside(window) if mask else valid)
        numbers = (places // window.width + window.row_off) * reader.grid.width + places % window.width + window.col_off
        kept = least(numbers)
        return numbers[kept], reading.encoded(block[places[kept]]).with_gaps()

    numbers, values = np.empty(0, np.int64), np.empty((0, len(model.predictors)))
    for _, (more_numbers, more_values) in reader.scan(reading.bands, draw, feedback, windows):
        numbers, values = np.append(numbers, more_numbers), np.vstack([values, more_values])
        kept = least(numbers)
        numbers, values = numbers[kept], values[kept]
    if not len(numbers):
        raise InputError("There is no valid pixel to suggest. If you gave a mask, check that it overlaps the raster.")
    order = np.argsort(numbers)
    return numbers[order], values[order]


def _cover(points: Floats, xy: Floats, need: Floats, count: int, feedback: Feedback) -> list[int]:
    """Greedily, the candidates that cover the most need, kept apart on the ground while there is room."""
    count = min(count, len(points))
    squared = squared_distances(points, points)
    # A candidate covers about its share of the others.
    reach = np.median(np.partition(squared, len(points) // (2 * count), axis=1)[:, len(points) // (2 * count)]) + 1e-12
    likeness = np.exp(-squared / (2 * reach))
    spacing = float(np.sqrt(xy.var(axis=0).sum() / count)) * 0.7
    clearance, chosen = np.full(len(points), np.inf), list[int]()
    for _ in feedback.each(range(count)):
        best = int(np.where(clearance >= min(spacing or np.inf, clearance.max()), likeness @ need, -1).argmax())
        chosen.append(best)
        need = need * (1 - likeness[best])
        clearance = np.minimum(clearance, np.linalg.norm(xy - xy[best], axis=1))
    return chosen
