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
from .rings import ring_sums
from .tangents import tangent_bounds

Step = Callable[[Space, Array, Ints, bool, Feedback], Iterator[tuple[Ints, Verdict]]]
Plan = Sequence[tuple[int, Step]]  # each step with the fewest pixels that it is worth starting for

PLAIN: Plan = (
    (1, partial(full_sums, dtype=np.float32, exp=EXACT)),
    (1, partial(full_sums, dtype=np.float64, exp=EXACT)),
)
FEWEST_CELLS = 8
FIRST_RING = 64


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
                if shares is not None and verdict.probabilities is not None:
                    for own, found in zip(shares, verdict.probabilities):  # faster than all rows at once
                        own[some] = found
            rows, done = np.flatnonzero(~settled), until
    return Verdict(settled, labels, shares)


def plan(space: Space, probabilities: bool) -> Plan:
    """The steps that can pay for this network."""
    (count, bands), classes = space.exemplars.shape, space.class_count
    # Rough costs for one pixel, in nanoseconds. Only their ratios matter.
    placing, sorting = 3 * bands + 0.08 * bands**2, 60 + 8 * classes
    full = {ROUGH: count * (0.9 + 0.025 * bands), EXACT: count * (2 + 0.025 * bands)}
    tries = [EXACT] if probabilities else [ROUGH, EXACT]
    size = 1000 + count // 6
    steps: list[tuple[int, Step]] = []
    worthwhile = (sorting + placing) / (full[tries[0]] + placing)
    if worthwhile < 0.6:
        steps.append((FEWEST_CELLS * size, partial(tangent_bounds, cell_size=size, worthwhile=worthwhile)))
    ends = [FIRST_RING * 2**ring for ring in range((count // (2 * FIRST_RING)).bit_length())]
    for exp in tries:
        worthwhile = 0.2 + (3 * sorting + 2 * placing) / full[exp]
        if worthwhile < 0.55 and ends:
            rings = partial(ring_sums, cell_size=size // 2, ends=ends, exp=exp, worthwhile=worthwhile)
            steps.append((FEWEST_CELLS * size, rings))
        if exp is ROUGH and placing < full[ROUGH] / 4:
            steps.append((1, partial(full_sums, dtype=np.float32, exp=ROUGH)))
    return [*steps, *PLAIN]
