"""Learning numbers as their logarithms, for concentrations and the like, whose errors grow with their size."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from ..data import Samples, Task
from ..numerics import Array, Floats
from ..runtime import InputError, listing
from .interface import Bounds, Network

Fitted = TypeVar("Fitted", bound=Network)


@dataclass(frozen=True)
class Logarithm:
    """A network's output y for a target stands for factor × exp(y) − shift."""

    shift: Floats  # (t,) what was added to each target, so that its zeros have a logarithm
    factor: Floats  # (t,)

    def __post_init__(self) -> None:
        if self.shift.ndim != 1 or self.shift.shape != self.factor.shape:
            raise ValueError("the shifts and factors of the logarithm do not agree")

    def undo(self, outputs: Array) -> Array:
        """(t, n) in the targets' own units. What overflows is infinite, so a network needs bounds too."""
        with np.errstate(over="ignore"):
            answers: Array = self.factor[:, None] * np.exp(outputs, dtype=np.float64) - self.shift[:, None]
        return answers


def shifts(targets: Floats) -> Floats:
    """(t,): 0, or for a target with zeros half its least other value, as for amounts below a detection limit."""
    least = np.where(targets > 0, targets, np.inf).min(axis=0)
    return np.where((targets == 0).any(axis=0), np.where(np.isfinite(least), least / 2, 1), 0.0)


def with_logarithms(samples: Samples) -> Samples:
    """In place of their targets."""
    if samples.task is not Task.REGRESS:
        raise InputError("Logarithms (LOG_TARGET) need numbers to predict (TARGET_FIELDS).")
    if negative := [name for name, target in zip(samples.target_names, samples.targets.T) if target.min() < 0]:
        raise InputError(
            "Negative values have no logarithm, and there are some in {names}. If they are codes, such as for an "
            "amount below the detection limit, replace them. Otherwise switch off LOG_TARGET.",
            names=listing(negative),
        )
    return replace(samples, targets=np.log(samples.targets + shifts(samples.targets)))


def in_own_units(network: Fitted, samples: Samples) -> Fitted:
    """The network that was fitted to `with_logarithms(samples)`, with its `logarithm`, and `bounds` to match.

    exp(y) is a geometric mean, and so too low. The factor gives the samples' answers the mean of their targets.
    """
    targets, shift = samples.targets, shifts(samples.targets)
    outputs = np.asarray(network.predict(samples.values).values)[:, : len(shift)]
    factor = (targets + shift).sum(axis=0) / np.exp(outputs).sum(axis=0)
    return replace(network, logarithm=Logarithm(shift, factor), bounds=Bounds.of(targets))  # type: ignore[type-var]
