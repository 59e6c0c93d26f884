"""Several networks trained on the same samples, and checked on the same folds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from time import perf_counter

from ..errors import InputError
from ..feedback import Feedback
from ..i18n import tr
from ..models.interface import Trainer
from ..models.model import Model, train
from ..samples import Samples
from .accuracy import Accuracy, Interval
from .schemes import Check, Scheme, run_check


@dataclass(frozen=True)
class Entry:
    name: str
    trainer: Trainer
    model: Model
    check: Check
    accuracy: Accuracy
    training_seconds: float
    check_seconds: float


@dataclass(frozen=True)
class Failure:
    name: str
    trainer: Trainer
    reason: str


@dataclass(frozen=True)
class Comparison:
    entries: list[Entry]  # the best first; of equally good ones, the one that was tried first
    failures: list[Failure]
    balanced: bool  # ranked by the balanced accuracy, not the overall one

    @property
    def best(self) -> Entry:
        return self.entries[0]

    def gap(self, entry: Entry) -> tuple[float, Interval | None]:
        """How far it is behind the best, with the 95 % interval."""
        return self.best.accuracy.lead_over(entry.accuracy, self.balanced)

    def is_close(self, entry: Entry) -> bool:
        """Whether the samples cannot tell it from the best."""
        interval = self.gap(entry)[1]
        return interval is None or interval[0] <= 0


def compare(
    trainers: Mapping[str, Trainer], samples: Samples, scheme: Scheme, balanced: bool, feedback: Feedback
) -> Comparison:
    """The folds depend only on the samples and the scheme, so they are the same for all."""
    entries, failures, notes = [], [], []
    for (name, trainer), part in feedback.each(list(trainers.items())):
        feedback.info(f"{trainer.title}…")
        own = part.quiet()
        try:
            entries.append(_enter(name, trainer, samples, scheme, own))
            notes.append(own.notes)
        except InputError as error:
            failures.append(Failure(name, trainer, str(error)))
            feedback.warn(f"{trainer.title}: {error}")
    if not entries:
        reasons = dict.fromkeys(failure.reason for failure in failures)
        raise InputError(" ".join([tr("No network could be trained and checked."), *reasons]))
    for entry, own_notes in zip(entries, notes):
        for note in own_notes:
            feedback.note(note if all(note in other for other in notes) else f"{entry.trainer.title}: {note}")
    entries.sort(key=lambda entry: -(entry.accuracy.balanced if balanced else entry.accuracy.overall))
    return Comparison(entries, failures, balanced)


def _enter(name: str, trainer: Trainer, samples: Samples, scheme: Scheme, feedback: Feedback) -> Entry:
    start = perf_counter()
    model = train(trainer, samples, feedback.part(0, 0.2))
    trained = perf_counter()
    check = run_check(trainer, samples, model.network, scheme, feedback.part(0.2, 1))
    if check is None or check.accuracy is None:
        raise InputError(tr("Nothing could be checked. Label each class in at least two separate places."))
    return Entry(name, trainer, model, check, check.accuracy, trained - start, perf_counter() - trained)
