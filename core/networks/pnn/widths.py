"""One width for all predictors: the published rules, and the search by leave-one-out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...data import Holdout, subsample
from ...model import winners
from ...numerics import PAIRS, Array, Floats, Ints, chunks, rms_radius, squared_distances
from ...runtime import Feedback
from ...runtime.parallel import in_parallel
from ...validation.leave_one_out import LeaveOneOut
from .formula import Neurons

SEARCHED_PAIRS = 10_000_000  # every one of 3,000 samples is held out; of more, a share
FEWEST_HELD_OUT = 1000


def pooled_sd(scaled: Floats) -> float:
    """One sd over all values of all predictors, around one common mean; 1 if they are all equal."""
    return (float(scaled.std(ddof=1)) if scaled.size > 1 else 0.0) or 1.0


def silverman(scaled: Floats, count: int) -> float:
    return float(1.06 * pooled_sd(scaled) * count ** (-1 / 5))


def fraction_of_sd(scaled: Floats) -> float:
    return 0.45 * pooled_sd(scaled)


def jackknife(
    neurons: Neurons,
    holdout: Holdout,
    rows: Ints,
    feedback: Feedback,
    widths: Sequence[float] = (1.0,),
    dtype: type = np.float64,
) -> Floats:
    """(widths, rows, K): the probabilities of the exemplars `rows`, each without its observation.

    `widths` are multiples of σ. The distances are the costly part, and serve them all. A search over
    them can do with float32 kernels, which are faster.
    """
    incidence: Array = neurons.incidence.astype(dtype, copy=False)

    def held_out(part: slice, _: Feedback) -> Floats:
        left_out = LeaveOneOut(holdout[rows[part]].between(holdout), neurons.labels, incidence, neurons.priors)
        logs = left_out.relative(squared_distances(neurons.exemplars[rows[part]], neurons.exemplars) * -0.5)
        with np.errstate(over="ignore"):
            logs = logs.astype(dtype, copy=False)
        return np.array([left_out.probabilities(np.exp(logs * float(1 / width**2))) for width in widths])

    parts = chunks(len(rows), PAIRS // len(neurons.exemplars))
    empty = np.empty((len(widths), 0, neurons.class_count))
    return np.concatenate([empty, *in_parallel(held_out, parts, feedback)], axis=1)


@dataclass(frozen=True)
class Curve:
    """How the leave-one-out fares at each of several widths."""

    widths: Floats
    accuracy: Floats
    log_likelihood: Floats

    @property
    def most_accurate(self) -> float:
        return float(self.widths[np.lexsort((self.log_likelihood, self.accuracy))[-1]])


def width_grid(points: Floats) -> Floats:
    """From the nearest-neighbour rule to kernels wider than the whole cloud, six to a decade."""
    return rms_radius(points) * np.geomspace(10**-3, 10 ** (1 / 3), 21)


def curve(neurons: Neurons, holdout: Holdout, widths: Floats, seed: int, feedback: Feedback) -> Curve | None:
    """None when no sample can be validated. The widths are in the units of the exemplars."""
    rows = np.flatnonzero(holdout.validatable(neurons.labels))
    if not len(rows):
        return None
    rows = rows[subsample(neurons.labels[rows], max(SEARCHED_PAIRS // len(neurons.labels), FEWEST_HELD_OUT), seed)]
    unit, truth = widths.max(), neurons.labels[rows]  # in which the distances fit float32
    in_units = replace(neurons, exemplars=neurons.exemplars / unit)
    probabilities = jackknife(in_units, holdout, rows, feedback, list(widths / unit), np.float32)
    return Curve(widths, (winners(probabilities) == truth).mean(axis=1), log_likelihood(probabilities, truth))


def log_likelihood(probabilities: Floats, truth: Ints) -> Floats:
    """The mean for each width of (widths, n, K). The floor keeps one wrong label from outweighing everything else."""
    likelihood: Floats = np.log(probabilities[:, np.arange(len(truth)), truth] + 0.01).mean(axis=1)
    return likelihood
