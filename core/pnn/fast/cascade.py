"""The steps in order of cost, each taking the pixels that the ones before could not settle."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ...arrays import Array, Ints
from ...feedback import Feedback
from .exponentials import EXACT, ROUGH
from .full import full_sums
from .ledger import Ledger
from .rings import ring_sums
from .space import Space
from .tangents import tangent_bounds

Step = Callable[[Ledger, Ints, Feedback], None]
Plan = Sequence[tuple[int, Step]]  # each step with the fewest pixels that it is worth starting for

PLAIN: Plan = (
    (1, partial(full_sums, dtype=np.float32, exp=EXACT)),
    (1, partial(full_sums, dtype=np.float64, exp=EXACT)),
)
FEWEST_CELLS = 12
FEWEST_KERNELS = 2**25  # fewer take less time than finding out whether bounds would pay
FIRST_RING = 64


def settle(space: Space, pixels: Array, probabilities: bool, feedback: Feedback, steps: Plan) -> Ledger:
    """Up to MOST_PIXELS pixels (p, m). The few left unsettled are ties, for the formula."""
    ledger, rows, done = Ledger(space, pixels, probabilities), np.arange(len(pixels)), 0.0
    with np.errstate(all="ignore"):  # an overflow leaves its pixel unsettled
        for fewest, step in steps:
            if len(rows) >= fewest:
                # A step over all exemplars is the last that takes long.
                until = done + (1 - done) * (0.9 if fewest == 1 else 0.3)
                step(ledger, rows, feedback.part(done, until))
                rows, done = ledger.unsettled(), until
    return ledger


def plan(space: Space, probabilities: bool) -> Plan:
    """The steps that can pay for this network."""
    count, bands = space.exemplars.shape
    # Rough costs for one pixel, in nanoseconds. Only their ratios matter.
    placing, sorting = 3 * bands + 0.08 * bands**2, 60 + 8 * space.class_count
    kernel = {ROUGH: 0.9 + 0.025 * bands, EXACT: 2 + 0.025 * bands}
    tries, size = [EXACT] if probabilities else [ROUGH, EXACT], 500 + count // 4
    fewest = max(FEWEST_CELLS * size, FEWEST_KERNELS // count)
    steps: list[tuple[int, Step]] = []
    overhead = (sorting + placing) / kernel[tries[0]]
    if overhead < 0.7 * count:
        steps.append((fewest, partial(tangent_bounds, cell_size=size, overhead=overhead)))
    ends = [FIRST_RING * 2**ring for ring in range((count // (2 * FIRST_RING)).bit_length())]
    for exp in tries:
        if ends and space.crowding < 0.25:
            overhead = 1.5 * (sorting + placing) / kernel[exp]
            steps.append((fewest, partial(ring_sums, cell_size=size * 2 // 3, ends=ends, exp=exp, overhead=overhead)))
        if exp is ROUGH and placing < count * kernel[ROUGH] / 4:
            steps.append((1, partial(full_sums, dtype=np.float32, exp=ROUGH)))
    return [*steps, *PLAIN]
