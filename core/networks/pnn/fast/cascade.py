"""The steps in order of cost, each taking the pixels that the ones before could not settle."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ....numerics import Ints
from ....numerics.exponentials import EXACT, ROUGH
from ....runtime import Feedback
from .full import full_sums
from .ledger import Ledger
from .nearest import nearest_bounds
from .rings import ring_sums
from .space import Space
from .tangents import tangent_bounds

Step = Callable[[Ledger, Ints, Feedback], None]
Cascade = Sequence[tuple[int, Step]]  # each step with the fewest pixels that it is worth starting for

PLAIN: Cascade = (
    (1, partial(full_sums, dtype=np.float32, exp=EXACT)),
    (1, partial(full_sums, dtype=np.float64, exp=EXACT)),
)
FEWEST_CELLS = 12
FEWEST_KERNELS = 2**25  # fewer take less time than finding out whether bounds would pay
CELL_PIXELS, EXEMPLARS_PER_CELL_PIXEL = 500, 4  # an anchor's tables cost more with more exemplars, so its cell grows
RING_CELL = 2 / 3  # the size of a cell for the rings, over that for the tangents
FIRST_RING = 64
# Rough costs for one pixel, in nanoseconds. Only their ratios matter.
PLACING_BAND, PLACING_PAIR, SORTING, SORTING_CLASS = 3, 0.08, 60, 8
KERNEL, KERNEL_BAND = {ROUGH: 0.9, EXACT: 2}, 0.025
RING_OVERHEAD = 1.5  # over that of the tangents
# When a step can pay: the most that its overhead may be of the full sums, and the crowding that leaves rings few.
TANGENTS_PAY, ROUGH_SUMS_PAY, RINGS_PAY = 0.7, 0.25, 0.25
FEW_NEIGHBOURS = 4  # within reach of an exemplar, itself included, for the nearest one to decide
LAST_SHARE, STEP_SHARE = 0.9, 0.3  # of what is left of the progress bar: for a step over all exemplars, and for others


def settle(ledger: Ledger, feedback: Feedback, steps: Cascade) -> None:
    """Up to MOST_PIXELS pixels. The few left unsettled are ties, for the formula."""
    rows, done = np.arange(len(ledger.pixels)), 0.0
    with np.errstate(all="ignore"):  # an overflow leaves its pixel unsettled
        for fewest, step in steps:
            if len(rows) >= fewest:
                until = done + (1 - done) * (LAST_SHARE if fewest == 1 else STEP_SHARE)
                step(ledger, rows, feedback.part(done, until))
                rows, done = ledger.unsettled(), until


def plan(space: Space, probabilities: bool) -> Cascade:
    """The steps that can pay for this network."""
    count, bands = space.exemplars.shape
    placing, sorting = PLACING_BAND * bands + PLACING_PAIR * bands**2, SORTING + SORTING_CLASS * space.class_count
    kernel = {exp: cost + KERNEL_BAND * bands for exp, cost in KERNEL.items()}
    tries, size = [EXACT] if probabilities else [ROUGH, EXACT], CELL_PIXELS + count // EXEMPLARS_PER_CELL_PIXEL
    fewest = max(FEWEST_CELLS * size, FEWEST_KERNELS // count)
    steps: list[tuple[int, Step]] = []
    overhead = (sorting + placing) / kernel[tries[0]]
    if overhead < TANGENTS_PAY * count:
        steps.append((fewest, partial(tangent_bounds, cell_size=size, overhead=overhead)))
    ends = [FIRST_RING * 2**ring for ring in range((count // (2 * FIRST_RING)).bit_length())]
    for exp in tries:
        if ends and space.crowding < RINGS_PAY:
            overhead, cell = RING_OVERHEAD * (sorting + placing) / kernel[exp], int(RING_CELL * size)
            steps.append((fewest, partial(ring_sums, cell_size=cell, ends=ends, exp=exp, overhead=overhead)))
        if exp is tries[0] and space.crowding * count < FEW_NEIGHBOURS:
            steps.append((1, nearest_bounds))
        if exp is ROUGH and placing < ROUGH_SUMS_PAY * count * kernel[ROUGH]:
            steps.append((1, partial(full_sums, dtype=np.float32, exp=ROUGH)))
    return [*steps, *PLAIN]
