"""What a report says of logarithmic targets: how they were learned, or that they are worth a try."""

from __future__ import annotations

from itertools import compress

import numpy as np

from ..data import Samples
from ..model.logarithm import Logarithm
from ..numerics import Floats, Scaling
from ..runtime import listing, tr
from .page import Element, Section, Verdict, number

SKEWED = 1.0


def logarithm_section(logarithm: Logarithm | None, samples: Samples) -> Section:
    """It is empty unless logarithms were learned, or should be."""
    blocks: list[Element] = [*logarithm_methods(logarithm, samples)]
    if logarithm is None and (names := list(compress(samples.target_names, map(_is_skewed, samples.targets.T)))):
        advice = tr(
            "A few values of {names} are many times the rest, and training attends mostly to them. Try learning the "
            "logarithms (LOG_TARGET). That usually lowers the relative error, and may raise or lower the RMSE.",
            names=listing(names),
        )
        blocks.append(Verdict(advice, "doubt"))
    return Section(tr("Logarithmic scale"), blocks)


def logarithm_methods(logarithm: Logarithm | None, samples: Samples) -> list[str]:
    if logarithm is None:
        return []
    sentences = []
    for name, shift, factor in zip(samples.target_names, logarithm.shift, logarithm.factor):
        learned = tr(
            "The network learned the natural logarithm of '{name}'. Its answers were taken back to the original "
            "units, in which all errors are given, and multiplied by {factor} to keep the mean of the samples.",
            name=name,
            factor=number(factor, 3),
        )
        zeros = tr(
            "As '{name}' has zeros, {shift} was added to it before the logarithm, and subtracted from the answers.",
            name=name,
            shift=number(shift),
        )
        sentences += [learned, zeros] if shift else [learned]
    return sentences


def _is_skewed(target: Floats) -> bool:
    """To the right, and less so in its logarithms."""
    if target.min() <= 0:
        return False
    both = np.column_stack([target, np.log(target)])
    plain, logged = np.mean(Scaling.z_score(both)(both) ** 3, axis=0)
    return bool(plain > max(SKEWED, abs(logged)))
