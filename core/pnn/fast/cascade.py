"""The steps in order of cost, each taking the pixels that the ones before could not settle."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from ...arrays import Array, Ints
from ...feedback import Feedback
from .bounds import Space, Verdict
from .exponentials import EXACT, ROUGH
from .full import full_sums
from .local import local_sums

Step = Callable[[Space, Array, Ints, bool, Feedback], Iterator[tuple[Ints, Verdict]]]
Plan = Sequence[tuple[int, Step]]  # each step with the fewest pixels that it is worth starting for

PLAIN: Plan = (
    (1, partial(full_sums, dtype=np.float32, exp=EXACT)),
    (1, partial(full_sums, dtype=np.float64, exp=EXACT)),
)
FEWEST_CELLS = 8


def settle(space: Space, pixels: Array, probabilities: bool, feedback: Feedback, steps: Plan) -> Verdict:
    """The verdict on up to MOST_PIXELS pixels (p, m). The few left unsettled are ties, for the formula."""
    count = len(pixels)
    settled, labels = np.zeros(count, bool), np.zeros(count, np.int16)
    shares = np.zeros((space.class_count, count), np.float32) if probabilities else None
    rows, done = np.arange(count), 0.0
    with np.errstate(all="ignore"):  # an overflow leaves its pixel unsettled
        for fewest, step in steps:
            if len(rows) < fewest:
                continue
            # A step over all exemplars is the last that takes long.
            until = done + (1 - done) * (0.9 if fewest == 1 else 0.3)
            for some, verdict in step(space, pixels, rows, probabilities, feedback.part(done, until)):
                settled[some], labels[some] = verdict.settled, verdict.labels
                if shares is not None:
                    shares[:, some] = verdict.probabilities
            rows, done = np.flatnonzero(~settled), until
    return Verdict(settled, labels, shares)


def plan(space: Space, probabilities: bool) -> Plan:
    """The steps that can pay for this network."""
    (count, bands), classes = space.exemplars.shape, space.class_count
    # Rough costs for one pixel, in nanoseconds. Only their ratios matter.
    kernel, placing = 0.4 + 0.02 * bands, 1.5 * bands + 0.04 * bands**2
    full = placing + count * kernel
    cell_size = 1000 + count // 6
    shortlists = [count // 4] if probabilities else [count // 12, count * 2 // 7]
    steps: list[tuple[int, Step]] = []
    for shortlist in [0] * (not probabilities) + [length for length in shortlists if length >= 32]:
        cost = 30 + placing + 3 * classes + shortlist * kernel * 1.3
        if cost < 0.7 * full:
            step = partial(local_sums, shortlist=shortlist, cell_size=cell_size, worthwhile=cost / full)
            steps.append((FEWEST_CELLS * cell_size, step))
    if not probabilities and placing < full / 4:
        steps.append((1, partial(full_sums, dtype=np.float32, exp=ROUGH)))
    return [*steps, *PLAIN]
