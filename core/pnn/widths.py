"""One width for all features: the published rules, and the search by leave-one-out."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..feedback import Feedback
from ..holdout import Holdout, subsample
from .jackknife import jackknife
from .network import Layers, winners

SEARCHED_PAIRS = 10_000_000  # every one of 3,000 samples is held out; of more, a share
FEWEST_HELD_OUT = 1000


def pooled_sd(scaled: Floats) -> float:
    """One sd over all values of all features, around one common mean; 1 if they are all equal."""
    return (float(scaled.std(ddof=1)) if scaled.size > 1 else 0.0) or 1.0


def silverman(scaled: Floats, count: int) -> float:
    return float(1.06 * pooled_sd(scaled) * count ** (-1 / 5))


def fraction_of_sd(scaled: Floats) -> float:
    return 0.45 * pooled_sd(scaled)


def radius(points: Floats) -> float:
    """The root mean square distance of the points from their mean; 1 if they coincide."""
    return float(np.sqrt(points.var(axis=0).sum())) or 1.0


@dataclass(frozen=True)
class Curve:
    """How the leave-one-out check fares at each of several widths."""

    widths: Floats
    accuracy: Floats
    log_likelihood: Floats

    @property
    def most_accurate(self) -> float:
        return float(self.widths[np.lexsort((self.log_likelihood, self.accuracy))[-1]])

    @property
    def most_likely(self) -> float:
        return float(self.widths[self.log_likelihood.argmax()])


def width_grid(points: Floats) -> Floats:
    """From the nearest-neighbour rule to kernels wider than the whole cloud, six to a decade."""
    return radius(points) * np.geomspace(10**-3, 10 ** (1 / 3), 21)


def curve(layers: Layers, holdout: Holdout, widths: Floats, seed: int, feedback: Feedback) -> Curve | None:
    """None when no sample can be checked. The widths are in the units of the exemplars."""
    rows = np.flatnonzero(holdout.checkable(layers.labels))
    if not len(rows):
        return None
    rows = rows[subsample(layers.labels[rows], max(SEARCHED_PAIRS // len(layers.labels), FEWEST_HELD_OUT), seed)]
    unit, truth = widths.max(), layers.labels[rows]  # in which the distances fit float32
    in_units = replace(layers, exemplars=layers.exemplars / unit)
    probabilities = jackknife(in_units, holdout, rows, feedback, list(widths / unit), np.float32)
    # The floor keeps one wrong label from outweighing everything else.
    likelihood = np.log(probabilities[:, np.arange(len(rows)), truth] + 0.01)
    return Curve(widths, (winners(probabilities) == truth).mean(axis=1), likelihood.mean(axis=1))
