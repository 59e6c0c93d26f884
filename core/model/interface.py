"""What every network offers, so that validation, maps, tables and the model file serve them all."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import ClassVar

import numpy as np

from ..data import NO_CLASS, Classes, Samples
from ..numerics import Array, Bools, Floats, Ints, chunks
from ..runtime import Feedback, tr
from .context import Context
from .novelty import Novelty

MANY_REFITS = 50
DOUBT = 0.2  # for all of the variance lost. A filled row lies between the classes, and is less sure for that too
TIE = 1e-10  # scores this close, relative to the best, differ by rounding alone


def winners(probabilities: Floats) -> Ints:
    """The most probable class; of tied ones, the first."""
    count, best = probabilities.shape[-1], probabilities.max(axis=-1, keepdims=True)
    # Where each class's probabilities lie together, this is several times faster than `argmax`.
    from_last = (~(probabilities < best * (1 - TIE)) * np.arange(count, 0, -1, dtype=np.int16)).max(axis=-1)
    labels: Ints = np.subtract(count, from_last, dtype=np.int64)
    return labels


@dataclass(frozen=True)
class Prediction:
    """A network's answers for n queries. What it cannot give is None."""

    labels: Array | None = None  # (n,) positions in the classes; NO_CLASS for a refusal
    probabilities: Array | None = None  # (n, K)
    values: Array | None = None  # (n, v) numbers, named by `Network.value_names`

    @property
    def confidence(self) -> Array | None:
        return None if self.probabilities is None else self.probabilities.max(axis=1)

    def __getitem__(self, rows: Array) -> Prediction:
        return Prediction(*(None if part is None else part[rows] for part in self._parts()))

    def refusing(self, refused: Array) -> Prediction:
        labels = None if self.labels is None else np.where(refused, NO_CLASS, self.labels)
        return Prediction(labels, self.probabilities, self.values)

    def doubting(self, lost: Array | None) -> Prediction:
        """Probabilities move toward equal ones by what each query has `lost` in its gaps. No class changes."""
        if self.probabilities is None or lost is None or not lost.any():
            return self
        doubt = (DOUBT * lost)[:, None]
        return replace(self, probabilities=self.probabilities * (1 - doubt) + doubt / self.probabilities.shape[1])

    def spread_over(self, rows: Ints, count: int) -> Prediction:
        """The answers put at `rows` of `count` queries. The others get NO_CLASS and NaN."""

        def spread(part: Array | None, blank: float = np.nan) -> Array | None:
            if part is None:
                return None
            whole = np.full((count, *part.shape[1:]), blank)
            whole[rows] = part
            return whole

        return Prediction(spread(self.labels, NO_CLASS), spread(self.probabilities), spread(self.values))

    @staticmethod
    def join(parts: Sequence[Prediction]) -> Prediction:
        if len(parts) == 1:
            return parts[0]
        columns = zip(*(part._parts() for part in parts))
        return Prediction(*(None if column[0] is None else np.concatenate(column) for column in columns))

    def _parts(self) -> list[Array | None]:
        return [getattr(self, field.name) for field in fields(self)]


@dataclass(frozen=True)
class Bounds:
    """The range of each target in training, which a network of numbers keeps its answers in, if it has one."""

    low: Floats = field(default_factory=lambda: np.empty(0))
    high: Floats = field(default_factory=lambda: np.empty(0))

    def __post_init__(self) -> None:
        if self.low.ndim != 1 or self.low.shape != self.high.shape or (self.low > self.high).any():
            raise ValueError("the bounds of the targets do not agree")

    def __len__(self) -> int:
        return len(self.low)

    @classmethod
    def of(cls, targets: Floats) -> Bounds:
        return cls(targets.min(axis=0), targets.max(axis=0))

    def keep(self, answers: Array) -> tuple[Array, Bools]:
        """The answers (targets, n) within the bounds, and where any had to be moved."""
        kept = answers.clip(self.low[:, None], self.high[:, None]) if len(self) else answers
        return kept, np.logical_or.reduce(kept != answers)


class Network(ABC):
    """A trained network, scaling included.

    Each is a frozen dataclass, which raises ValueError if its fields do not agree with each other.
    Its module's SCHEMA says what the model file holds of it.
    """

    REFITS_AGREE = True  # whether the values of networks from different samples mean the same
    context: Context | None = None  # if it looks at a pixel's surroundings too
    thin: tuple[int, ...] = ()  # the classes that it knows as lines, which the median must not erase

    @abstractmethod
    def predict(self, values: Floats) -> Prediction:
        """The float64 answers for the unscaled, finite queries (n, m)."""

    def predict_pixels(self, pixels: Array, probabilities: bool, feedback: Feedback) -> Prediction:
        """The same for many pixels (p, m) of any type, on one thread. Probabilities are optional unless asked for."""
        parts = chunks(len(pixels), 2**13)
        return Prediction.join([self.predict(pixels[part].astype(np.float64)) for part, _ in feedback.each(parts)])

    @property
    def batch_pixels(self) -> int:
        """How many `predict_pixels` is best given at once."""
        return 2**16

    @property
    def in_context(self) -> Network:
        """What the priors of a place multiply."""
        return self

    def given(self, priors: Floats | None) -> Network:
        """The network for just those queries at whose places its context gives these priors (n, K)."""
        return self

    def kernel_shape(self) -> Floats | None:
        """(m,) or (m, m): how it stretches unscaled predictors before it takes distances, if it has learned that."""
        return None

    @property
    def value_names(self) -> tuple[str, ...]:
        return ()


class Trainer(ABC):
    """The settings of one kind of network, and how it learns. Each is a frozen dataclass."""

    RANK: ClassVar[int] = 100  # its place among those that are compared; 0 to stay out
    seed: int

    @classmethod
    def by_default(cls, seed: int, favourable: int | None) -> Trainer:
        """`favourable` is the label of the better of two sides, if that is known."""
        return cls(seed=seed)  # type: ignore[call-arg]

    @property
    @abstractmethod
    def title(self) -> str:
        """The network's name, for reports."""

    @abstractmethod
    def fit(self, samples: Samples, feedback: Feedback) -> Network:
        """Some classes may have no samples, and some predictors may be constant: a fold can be like that."""

    def refit(self, samples: Samples, feedback: Feedback) -> Network:
        """`fit` within a validation. A network that gives up on poor samples must still answer for a fold."""
        return self.fit(samples, feedback)

    def classes(self, samples: Samples, network: Network) -> Classes:
        """What the network's labels stand for."""
        return samples.classes

    def novelty(self, samples: Samples, network: Network, feedback: Feedback) -> Novelty:
        return Novelty.of(samples, network.kernel_shape(), self.seed, feedback)

    def answer(self, network: Network, samples: Samples) -> Prediction:
        return network.predict(samples.values)

    def leave_out(self, samples: Samples, network: Network, rows: Ints, feedback: Feedback) -> Prediction:
        """The answers for the samples `rows`, each from a network that never saw its observation."""
        tests = [rows[samples.groups[rows] == group] for group in np.unique(samples.groups[rows])]
        if (count := len(tests)) > MANY_REFITS:
            feedback.info(
                tr("This validation trains the network {count} times. The k-fold one is quicker.", count=count)
            )
        return self.cross_predict(samples, tests, feedback)

    def cross_predict(self, samples: Samples, tests: Sequence[Ints], feedback: Feedback) -> Prediction:
        """Refit without each set of `tests` and answer for it. The answers come in the order of the samples."""
        answers = [
            self.answer(self.refit(samples[samples.validation_holdout.apart_from(test)], part), samples[test])
            for test, part in feedback.quiet().each(tests)
        ]
        return Prediction.join(answers)[np.argsort(np.concatenate(tests))]
