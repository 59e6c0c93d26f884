"""What the labels are worth so far, and where to look next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data import Classes
from ..model import Model
from ..networks import pnn
from ..numerics import Floats
from ..raster.reader import PredictorReader
from ..raster.suggestions import suggest
from ..raster.window import Window
from ..runtime import Feedback
from ..validation.accuracy import Interval
from ..validation.schemes import Scheme, Validation, validate
from ..validation.tables import validated_columns
from .labelling import Labelling
from .lesson import Lesson

PLACES, PATCHES, PATCH_SIDE = 5, 100, 48


@dataclass(frozen=True)
class Suspect:
    shape: bytes
    labelled: str
    likely: str


@dataclass(frozen=True, eq=False)
class Guidance:
    """By the validation of `pnn:classify`."""

    labelling: Labelling
    classes: Classes
    notes: Sequence[str]
    found: Sequence[float | None]  # the producer's accuracy of each class
    overall: float | None = None
    interval: Interval | None = None
    suspects: Sequence[Suspect] = ()  # the least likely first

    @classmethod
    def of(cls, lesson: Lesson, feedback: Feedback) -> Guidance:
        validation = validate(pnn.PNNTrainer(), lesson.samples, lesson.model.network, Scheme(), feedback)
        classes = lesson.model.classes
        if not (validation and (accuracy := validation.accuracy)):
            return cls(lesson.labelling, classes, feedback.notes, [None] * len(classes))
        found = [None if np.isnan(share) else share for share in accuracy.producers.tolist()]
        suspects = _suspects(lesson, validation)
        return cls(lesson.labelling, classes, feedback.notes, found, accuracy.overall, accuracy.interval(), suspects)


def _suspects(lesson: Lesson, validation: Validation) -> list[Suspect]:
    """The features most of whose samples are suspect."""
    samples = lesson.samples
    columns = {column.name: np.asarray(column.cells) for column in validated_columns(samples, lesson.model, validation)}
    is_suspect, sizes = columns["status"] == "suspect", np.bincount(samples.rows)
    rows = np.flatnonzero(2 * np.bincount(samples.rows, is_suspect) > sizes)
    likelihoods = np.bincount(samples.rows, np.nan_to_num(columns["p_label"]))[rows] / sizes[rows]
    suspects = []
    for row in rows[np.argsort(likelihoods)].tolist():
        own = np.flatnonzero(is_suspect & (samples.rows == row))
        [(likely, _)] = Counter(columns["predicted"][own]).most_common(1)
        labelled = samples.classes.names[samples.labels[own[0]]]
        suspects.append(Suspect(lesson.labelling.shapes[row], labelled, str(likely)))
    return suspects


def next_places(model: Model, reader: PredictorReader, seed: int, feedback: Feedback) -> list[tuple[Floats, bool]]:
    """As `pnn:suggestsamples`, but among random patches, to be quick on any raster. With whether each is novel."""
    grid = reader.grid
    across, down = -(-grid.width // PATCH_SIDE), -(-grid.height // PATCH_SIDE)
    patches = np.random.default_rng(seed).choice(across * down, min(PATCHES, across * down), replace=False).tolist()
    windows = (
        Window(patch % across * PATCH_SIDE, patch // across * PATCH_SIDE, PATCH_SIDE, PATCH_SIDE) for patch in patches
    )
    places = suggest(model, reader, PLACES, None, seed, feedback, grid.window.cropping(windows))
    return list(zip(places.xy, (places.novelty > 1).tolist()))
