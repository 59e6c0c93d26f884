"""The pixels under test samples, and the answers that a model or a finished map has there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..data import NO_CLASS, Part, Table
from ..model import Model
from ..model.answers import Queries
from ..numerics import Bools, Floats, Ints, shuffle_keys
from ..runtime import Feedback, InputError
from .classmap import ClassMap
from .queries import queries_under
from .reader import PredictorReader
from .sampling import Sampler, blocks_under
from .source import Source
from .stack import Stack

MOST_PIXELS = 50_000  # so many give an accuracy to within half a point


@dataclass(frozen=True)
class Checkpoints:
    pixels: Ints  # (n,) their numbers in the grid
    xy: Floats  # (n, 2) their centres
    rows: Ints  # (n,) the feature that each lies under

    @classmethod
    def under(cls, reader: PredictorReader, parts: Sequence[Part], title: str, feedback: Feedback) -> Checkpoints:
        """All pixels have the same chance to be kept, so each class keeps its share."""
        owners, count = np.array([part.row for part in parts], np.int64), 0
        kept, inside = np.empty((2, 0), np.int64), np.zeros(len(parts), bool)
        for pixels, under in Sampler(reader, parts).covered(feedback):
            kept, inside[under], count = np.hstack([kept, [pixels, owners[under]]]), True, count + len(pixels)
            if kept.shape[1] > MOST_PIXELS:
                kept = kept[:, np.argpartition(shuffle_keys(kept[0], 0), MOST_PIXELS)[:MOST_PIXELS]]
        if not count:
            raise InputError("No test sample of '{name}' lies on the raster. Check the CRS of both.", name=title)
        feedback.tally("Test samples left out because they lie outside the raster: {count}.", (~inside).sum())
        if count > MOST_PIXELS:
            feedback.note("Of {total} test pixels, {count} were drawn at random.", total=count, count=MOST_PIXELS)
        pixels, rows = kept[:, np.lexsort(kept[::-1])]
        return cls(pixels, reader.grid.centres(pixels), rows)

    def queries(self, model: Model, reader: PredictorReader, table: Table, feedback: Feedback) -> Queries:
        points = (Part(place, (x, y)) for place, (x, y) in enumerate(self.xy.tolist()))
        return queries_under(model, reader, table.at(self.rows.tolist()), points, feedback)

    def on_map(self, path: Path, feedback: Feedback) -> tuple[Ints, Bools]:
        """The label of each in a map of ours, with NO_CLASS for "unclassified"; and whether it is mapped at all."""
        with Stack([Source(str(path))]) as stack:
            classmap = ClassMap(stack, feedback.part(0, 0.5))
            unclassified = len(classmap.legend.classes)
            labels = np.full(len(self.xy), unclassified + 1)
            for places, block in blocks_under(stack, [0], stack.grid.pixel_numbers(self.xy), feedback.part(0.5, 1)):
                labels[places] = classmap.labels(block)
        return np.where(labels < unclassified, labels, NO_CLASS), labels <= unclassified
