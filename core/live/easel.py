"""The preview of a view: a draft at once, and then the very pixels of the map."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from ..data import Surroundings
from ..numerics import Array
from ..raster.cells import MARGIN
from ..raster.float_outputs import CONFIDENCE, NOVELTY
from ..raster.mapping import MapOptions, MappedWindow, Mapper
from ..raster.window import Window
from ..runtime import Feedback
from ..runtime.parallel import in_parallel
from .lesson import Lesson
from .settings import Shown
from .sheets import Lattice, Sheet
from .sketch import Sketch, step_for

MOST_SHARP = 2**23  # pixels; or twice those of the screen. A larger view stays a draft
PASSING_DRAFT, LASTING_DRAFT = 150_000, 250_000  # pixels
KEPT_SKETCHES = 3  # beside the one in use: the coarsest, which took the longest to read
BETWEEN_DRAFTS = 0.6  # seconds, while a sketch is being read
WINDOW_PIXELS = 2**18  # a view of so few needs no draft


@dataclass(frozen=True)
class View:
    window: Window
    screen: int  # pixels that it is shown in
    shown: Shown


class Easel:
    """It keeps what one view or model leaves for the next."""

    def __init__(self) -> None:
        self._picture, self._sketches = Sheet.empty(), dict[int, Sketch]()
        self._lesson: Lesson | None = None

    def pictures(self, lesson: Lesson, view: View, feedback: Feedback) -> Generator[Sheet, None, None]:
        """Better and better ones, with the image "labels" and one for each float output. The last is all `known`."""
        outputs = [CONFIDENCE, NOVELTY] if view.shown is Shown.NOVELTY else [CONFIDENCE]
        size = view.window.width * view.window.height
        is_sharp = size <= max(MOST_SHARP, 2 * view.screen)
        # For a model that is about to be replaced, pixels too small to be seen would only delay the learning.
        draft_will_do = not is_sharp or (size > 2 * view.screen and not lesson.is_final)
        step = step_for(size, PASSING_DRAFT if is_sharp else LASTING_DRAFT, len(lesson.model.predictors))
        self._take_up(lesson)
        with lesson.reader:
            mapper = Mapper(lesson.model, lesson.reader, MapOptions(), outputs)
            blanks = {name: image.reshape(()) for name, image in _images(mapper.blank((1, 1))).items()}
            lattice = Lattice.over(view.window, 1 if is_sharp else step)
            picture = self._picture = self._picture.moved(lattice, {**blanks, "draft": blanks["labels"]})
            if size > WINDOW_PIXELS and not picture.known.all():
                for sketch in self._sketched(mapper, view.window, step, feedback):
                    self._draft(sketch, sketch.classified(mapper, feedback), view.shown, draft_will_do)
                    if not picture.known.all():
                        yield picture
            self._sharpen(mapper, feedback)
        yield picture

    def _take_up(self, lesson: Lesson) -> None:
        before, self._lesson = self._lesson, lesson
        if lesson is before:
            return
        self._picture.known[:] = False
        if not before or before.model.classes != lesson.model.classes:
            self._picture = Sheet.empty()
        if not before or _way_of_reading(before) != _way_of_reading(lesson):
            self._sketches.clear()

    def _sketched(self, mapper: Mapper, window: Window, step: int, feedback: Feedback) -> Iterator[Sketch]:
        """The sketch of the window: from time to time while it is read, and at the end."""
        sketch = self._sketches.pop(step, None) or Sketch(step, _surroundings(self._lesson))
        self._sketches = {**dict(sorted(self._sketches.items())[-KEPT_SKETCHES:]), step: sketch}
        sketch.move(window, len(mapper.model.predictors))
        last = time.monotonic()
        with closing(sketch.read(mapper.reading, feedback)) as parts:
            for _ in parts:
                if time.monotonic() - last > BETWEEN_DRAFTS and not sketch.pixels.known.all():
                    yield sketch
                    last = time.monotonic()
        yield sketch

    def _draft(self, sketch: Sketch, mapped: MappedWindow, shown: Shown, will_do: bool) -> None:
        """Sharp classes stay where this draft agrees with the last one, so that only changes are coarse."""
        picture, source = self._picture, sketch.pixels.lattice

        def resampled(image: Array) -> Array:
            return picture.lattice.resampled(image, source, np.zeros((), image.dtype))

        draft, read = resampled(mapped.labels), resampled(sketch.pixels.known)
        painted = read & ~picture.known
        picture.known[:] |= read & will_do
        if picture.lattice.step == 1 and shown is Shown.CLASSES:
            painted &= draft != picture.images["draft"]
        np.copyto(picture.images["draft"], draft, where=read)
        for name, image in _images(mapped).items():
            np.copyto(picture.images[name], draft if name == "labels" else resampled(image), where=painted)

    def _sharpen(self, mapper: Mapper, feedback: Feedback) -> None:
        picture, reader = self._picture, mapper.reader
        gaps = picture.gaps(reader.windows(mapper.depth, MARGIN, WINDOW_PIXELS, picture.lattice.pixels))
        parts = in_parallel(lambda gap, part: mapper.filtered(gap.window, part), gaps, feedback, reader.threads)
        for mapped, gap in zip(parts, gaps):
            picture.fill(gap, _images(mapped))


def _images(mapped: MappedWindow) -> dict[str, Array]:
    return {"labels": mapped.labels, **{output.name: bands[0] for output, bands in mapped.floats.items()}}


def _surroundings(lesson: Lesson | None) -> Surroundings | None:
    """Whether or not its network uses them, since the next one may."""
    vicinity = lesson.samples.vicinity if lesson else None
    return vicinity.outlook.surroundings if vicinity and vicinity.outlook else None


def _way_of_reading(lesson: Lesson) -> object:
    surroundings, predictors = _surroundings(lesson), lesson.model.predictors
    return predictors.bands, predictors.terms, lesson.reader.fill.collars, surroundings and surroundings.axes.tobytes()
