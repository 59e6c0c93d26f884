"""Several networks trained on the same samples, and validated on the same folds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter

from ..data import Samples
from ..model import Model, Trainer, train
from ..runtime import Feedback, InputError, tr, worded
from .accuracy import Accuracy, Interval
from .schemes import Scheme, Validation, validate


@dataclass(frozen=True)
class Entry:
    trainer: Trainer
    model: Model
    validation: Validation
    accuracy: Accuracy
    training_seconds: float
    validation_seconds: float


@dataclass(frozen=True)
class Failure:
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
    trainers: Sequence[Trainer], samples: Samples, scheme: Scheme, balanced: bool, feedback: Feedback
) -> Comparison:
    """The folds depend only on the samples and the scheme, so they are the same for all."""
    entries, failures, notes = [], [], []
    for trainer, part in feedback.each(trainers):
        feedback.info(f"{trainer.title}…")
        quiet = part.quiet()
        try:
            entries.append(_enter(trainer, samples, scheme, quiet))
            notes.append(quiet.notes)
        except InputError as error:
            failures.append(Failure(trainer, str(error)))
            feedback.warn(f"{trainer.title}: {error}")
    if not entries:
        reasons = dict.fromkeys(failure.reason for failure in failures)
        raise InputError(worded(tr("No network could be trained and validated."), *reasons))
    for entry, entry_notes in zip(entries, notes):
        for note in entry_notes:
            feedback.note(worded(note if all(note in other for other in notes) else f"{entry.trainer.title}: {note}"))
    entries.sort(key=lambda entry: -(entry.accuracy.balanced if balanced else entry.accuracy.overall))
    return Comparison(entries, failures, balanced)


def _enter(trainer: Trainer, samples: Samples, scheme: Scheme, feedback: Feedback) -> Entry:
    start = perf_counter()
    model = train(trainer, samples, feedback.part(0, 0.2))
    trained = perf_counter()
    validation = validate(trainer, samples, model.network, scheme, feedback.part(0.2, 1))
    if validation is None or validation.accuracy is None:
        raise InputError("Nothing could be validated. Label each class in at least two separate places.")
    return Entry(trainer, model, validation, validation.accuracy, trained - start, perf_counter() - trained)
