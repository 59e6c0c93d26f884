"""A model of the labels: learned in full, as `pnn:classify` does it, or revised in a moment after an edit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from ..data import NO_CLASS, Holdout, Samples, ready_to_train, spread
from ..data.labels import Labels
from ..data.preparation import with_classes_to_learn
from ..data.settings import CAP, SampleSettings
from ..data.twins import with_twins
from ..model import Model, train
from ..networks import pnn
from ..numerics import Floats, Ints, renumber, serial, shuffle_keys
from ..raster.filters import Filter
from ..raster.reader import PredictorReader
from ..raster.reading import Reading
from ..raster.sampling import Sampler
from ..raster.scenes import drawn_pixels, note_novelty
from ..raster.source import Source
from ..raster.stack import Block
from ..raster.training import raster_samples
from ..raster.vicinity import look_around, with_vicinity
from ..runtime import Feedback
from .labelling import Labelling

MOST_REVISED = 1500  # samples


@dataclass(frozen=True, eq=False)
class Lesson:
    labelling: Labelling
    reader: PredictorReader  # the labels have had a say in what it takes for fill
    samples: Samples
    model: Model
    is_final: bool

    @classmethod
    def learned(cls, labelling: Labelling, sources: Sequence[Source], feedback: Feedback) -> Lesson:
        """At the defaults of `pnn:classify`."""
        labels = Labels(labelling.table, True, parts=labelling.parts(range(len(labelling.cells)), feedback))
        settings = SampleSettings(labelling.field, has_raster=True, cap=CAP)
        with PredictorReader(sources, feedback) as reader:
            samples = raster_samples(labels, reader, None, settings, ready_to_train, feedback).samples
            samples = with_vicinity(samples, reader, Filter(), True, feedback)
            model = train(pnn.PNNTrainer(), samples, feedback)
            note_novelty(model, drawn_pixels(Reading(reader, model.predictors)), feedback)
        return cls(labelling, reader, samples, model, True)

    def revised(self, labelling: Labelling, feedback: Feedback) -> Lesson:
        """Only new shapes are sampled, and the kernel stays as it is."""
        now, before = _rows_by_shape(labelling), _rows_by_shape(self.labelling)
        samples = with_twins(self.samples)[0]
        rows = np.array([now.get(shape, -1) for shape in self.labelling.shapes])[samples.rows]
        kept = replace(samples, rows=rows)[rows >= 0]
        with self.reader:
            samples = self._extended(kept, labelling, [now[shape] for shape in now if shape not in before], feedback)
        novelty = self.model.novelty.with_samples(samples.values[len(kept) :])
        keys, cap = shuffle_keys(np.arange(len(samples)), 0), MOST_REVISED // len(samples.classes) + 1
        if len(samples) > MOST_REVISED:
            samples = samples[spread(samples.labels, samples.groups, keys, cap)]
        samples = with_classes_to_learn(samples, feedback)
        names = self.model.classes.names
        former = np.array([names.index(name) if name in names else NO_CLASS for name in samples.classes.names])
        with serial:
            network = pnn.with_exemplars(cast("pnn.PNNNetwork", self.model.network), samples, former, feedback)
        model = replace(self.model, network=network, classes=samples.classes, novelty=novelty)
        return Lesson(labelling, self.reader, samples, model, False)

    def _extended(self, kept: Samples, labelling: Labelling, new: Sequence[int], feedback: Feedback) -> Samples:
        """With the pixels under the `new` rows, and with the classes that all rows have now."""
        (classes, labels), reading = labelling.labelled, Reading(self.reader, kept.predictors)
        numbers, rows, values = _pixels_under(reading, labelling, new, feedback)
        rows, values = np.append(kept.rows, rows), np.vstack([kept.values, values])
        groups, vicinity = renumber(rows), kept.vicinity
        if vicinity:
            patches = np.empty((len(numbers), *vicinity.patches.shape[1:]), vicinity.patches.dtype)
            surroundings = vicinity.outlook.surroundings if vicinity.outlook else None
            corners = look_around(reading, numbers, patches, surroundings, feedback)
            vicinity = vicinity.extended(patches, corners, Holdout(groups))
        samples = Samples.labelled(values, labels[rows], classes, kept.predictors, groups)
        return replace(samples, rows=rows, unlabelled=kept.unlabelled, vicinity=vicinity)


def _rows_by_shape(labelling: Labelling) -> dict[bytes, int]:
    rows = np.flatnonzero(labelling.labelled[1] != NO_CLASS).tolist()
    return {labelling.shapes[row]: row for row in rows if labelling.shapes[row]}


def _pixels_under(
    reading: Reading, labelling: Labelling, rows: Sequence[int], feedback: Feedback
) -> tuple[Ints, Ints, Floats]:
    """Of the valid ones: their numbers in the grid, their rows and their values."""
    classes, labels = labelling.labelled
    parts = labelling.parts(rows, feedback) if rows else []
    owners = np.array([part.row for part in parts], np.int64)
    cap, sampler = MOST_REVISED // len(classes) + 1, Sampler(reading.reader, parts)
    pixels = sampler.sample(reading.bands, labels[owners], owners, cap, 0, True, feedback)
    unmarked = np.zeros(len(pixels.numbers), bool)
    done = reading.completed(Block(pixels.values, np.isnan(pixels.values), unmarked, unmarked))
    return pixels.numbers[done.valid], owners[pixels.parts][done.valid], done.values[done.valid]
