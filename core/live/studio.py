"""Keeps a preview and its guidance up with the labels and the view.

One lane revises the model and paints. The other learns and validates in full, whenever the first has nothing to do.
"""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from ..raster.source import Source
from ..runtime import Feedback
from ..runtime.lanes import Lane
from .easel import Easel, View
from .frames import Frame
from .guidance import Guidance
from .labelling import Labelling
from .lesson import Lesson

PAUSE = 0.3  # seconds without an edit, before the learning starts
DRAWING = 0.08  # seconds for which a draft has the cores to itself, to be drawn
Read = Callable[[Feedback], Labelling]


class Studio:
    """Its public attributes are the newest results. Any thread may call `changed` to say that there are new ones."""

    def __init__(self, sources: Sequence[Source], folder: Path, changed: Callable[[], None]) -> None:
        self._sources, self._changed = sources, changed
        self._paths = (folder / f"preview_{number:09}.tif" for number in itertools.count())
        self.labelling: Labelling | None = None  # replaced only if its content differs
        self.lesson: Lesson | None = None
        self.frame: Frame | None = None
        self.guidances: tuple[Guidance | None, Guidance | None] = None, None  # the last, and the one before
        self.error: Exception | None = None
        self._painter, self._easel = Lane(self._fail), Easel()
        self._learner = Lane(self._fail, yields_to=self._painter)
        self._wanted: tuple[Read, View] | None = None
        self._done: tuple[Read, View] | None = None
        self._read: Read | None = None  # that gave the labelling
        self._painted: tuple[Lesson, View] | None = None
        self._studied: Labelling | None = None  # last given to the learner
        self._learned: tuple[Labelling, Lesson | None] | None = None  # its answer
        self._adopted: object = None  # the answer that the lesson stems from

    def follow(self, read: Read, view: View) -> None:
        """A `read` that was given before is not called again."""
        if self._wanted != (read, view):
            self._wanted = read, view
            self._painter.overtake(self._paint)

    @property
    def is_painted(self) -> bool:
        """Whether the frame is complete for the newest labels and view."""
        return self._done == self._wanted

    @property
    def is_settled(self) -> bool:
        """Whether it also comes from the model that `pnn:classify` would train."""
        painted = self._painted
        return bool(self.is_painted and painted and painted[0].is_final and painted[0].labelling is self.labelling)

    def close(self) -> None:
        self._learner.cancel()
        self._painter.close()
        self._learner.close()

    def _paint(self, feedback: Feedback) -> None:
        if not (wanted := self._wanted):
            return
        (read, view), shown = wanted, self._painted
        lesson = self.lesson = self._lesson_of(self._labelling_by(read, feedback), feedback)
        if not lesson:
            self.frame, self._painted, self.guidances = None, None, (None, None)
        elif shown != (lesson, view):
            # A relearned model is in no hurry, and replaces the revised one without a draft.
            is_hurried = not (shown and shown[0].labelling is lesson.labelling and shown[1] == view)
            self._painted = None
            with closing(self._easel.pictures(lesson, view, feedback)) as pictures:
                for picture in pictures:
                    if is_hurried or picture.known.all():
                        self.frame = Frame.written(next(self._paths), picture, view.shown, lesson)
                        self._changed()
                        _wait(0 if picture.known.all() else DRAWING, feedback)
            self._painted, self.error = (lesson, view), None
        self._done = wanted
        self._changed()

    def _labelling_by(self, read: Read, feedback: Feedback) -> Labelling:
        if self.labelling and read is self._read:
            return self.labelling
        labelling, self._read = read(feedback), read
        if not (self.labelling and self.labelling.content == labelling.content):
            self.labelling, self.error = labelling, None
            self._changed()
        return self.labelling

    def _lesson_of(self, labelling: Labelling, feedback: Feedback) -> Lesson | None:
        """The best that there is without waiting. It sets the learner going."""
        if (learned := self._learned) and learned is not self._adopted:
            self._adopted, self.lesson = learned, learned[1]
        if len(labelling.labelled[0]) < 2:
            self._learner.cancel()
            self._studied = None
            return None
        # Until there is a lesson to revise, clicks in quick succession must not keep the first from being learned.
        is_at_first = not self.lesson and self._studied and not (learned and learned[0] is self._studied)
        if labelling is not self._studied and not is_at_first:
            self._studied = labelling
            self._learner.overtake(partial(self._learn, labelling, PAUSE if self.lesson else 0))
        if self.lesson and self.lesson.labelling is not labelling:
            return self.lesson.revised(labelling, feedback)
        return self.lesson

    def _learn(self, labelling: Labelling, pause: float, feedback: Feedback) -> None:
        _wait(pause, feedback)
        lesson = None
        try:
            lesson = Lesson.learned(labelling, self._sources, feedback)
        finally:
            if not feedback.is_cancelled():
                self._learned = labelling, lesson
                self._painter.overtake(self._paint)
        self.guidances = Guidance.of(lesson, feedback), self.guidances[0]
        self._changed()

    def _fail(self, error: Exception) -> None:
        self.error = error
        self._changed()


def _wait(seconds: float, feedback: Feedback) -> None:
    for _ in feedback.each(range(round(100 * seconds))):
        time.sleep(0.01)
