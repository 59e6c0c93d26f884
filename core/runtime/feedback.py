"""Progress, cancelling and notes, passed down through every long job."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from .errors import Cancelled
from .i18n import tr

Item = TypeVar("Item")


def _ignore(_: object) -> None:
    pass


@dataclass(frozen=True)
class Feedback:
    """A job's line to its user. The default one is silent and never cancels."""

    show_progress: Callable[[float], None] = _ignore  # 0 to 1
    is_cancelled: Callable[[], bool] = bool  # which is False
    info: Callable[[str], None] = _ignore
    warn: Callable[[str], None] = _ignore
    notes: list[str] = field(default_factory=list)

    def check(self) -> None:
        if self.is_cancelled():
            raise Cancelled

    def step(self, done: float) -> None:
        """Report the share of the job that is done, and stop here if the user asked to."""
        self.show_progress(done)
        self.check()

    def note(self, text: str, /, **values: object) -> None:
        """Tell the user what was left out or assumed: in the log now, in the report later. It goes through `tr`."""
        text = tr(text, **values)
        if text not in self.notes:
            self.notes.append(text)
            self.warn(text)

    def tally(self, text: str, count: Any, /, **values: object) -> None:
        """A note with a `{count}`, unless that is 0."""
        if count:
            self.note(text, count=int(count), **values)

    def part(self, start: float, stop: float) -> Feedback:
        """The feedback of a sub-job that takes this stretch of the progress bar."""
        return replace(self, show_progress=lambda done: self.show_progress(start + done * (stop - start)))

    def quiet(self) -> Feedback:
        """For the refits inside a validation, whose messages would only repeat the first fit's."""
        return Feedback(self.show_progress, self.is_cancelled)

    def each(self, items: Sequence[Item]) -> Iterator[tuple[Item, Feedback]]:
        """The items, each with the feedback of its equal share of the job."""
        for number, item in enumerate(items):
            self.step(number / len(items))
            yield item, self.part(number / len(items), (number + 1) / len(items))
        self.step(1)
