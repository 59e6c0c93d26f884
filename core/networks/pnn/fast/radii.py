"""Tables of bounds by a pixel's distance from its anchor, in multiples of its cell's typical radius."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....numerics import Array, Floats, Ints, product
from ....numerics.exponentials import Exponential

# A table is worked out at the knots, and interpolated to the rungs. That errs upwards, because the
# logarithm of a sum of exponentials is convex.
KNOTS = (0, 0.75, 1.25, 2, 3, 5)
RUNGS_PER_RADIUS = 12
RUNGS = np.arange(1, KNOTS[-1] * RUNGS_PER_RADIUS + 1) / RUNGS_PER_RADIUS
INTERPOLATION = np.array([np.interp(RUNGS, KNOTS, knot) for knot in np.eye(len(KNOTS))], np.float32)
ROUNDING = 1e-5  # of float32, with room to spare
SUM_ROUNDING = 100 * ROUNDING  # in the log of a whole sum
CAPPED_SUM, HOPELESS = 1e34, 1e9  # a sum that may have reached the exponential's cap, and the log that stands for it
RUNG_ROOM = 1.001  # so that rounding never picks too low a rung


def log_sums_at_rungs(logs: Array, slopes: Array, starts: Sequence[int], exp: Exponential) -> Array:
    """(anchors, parts, rungs): at least log Σ exp(log + rung × slope) over the parts that begin at `starts`.

    `logs` (anchors, n) are at most 0, and `slopes` at least 0.
    """
    logs = logs.astype(np.float32) * np.float32(exp.scale * (1 - ROUNDING)) + np.float32(exp.bias)
    slopes = slopes.astype(np.float32) * np.float32(exp.scale * (1 + ROUNDING))
    sums = np.stack([np.add.reduceat(exp(exp.capped(slopes * knot + logs)), starts, axis=1) for knot in KNOTS], axis=-1)
    # A sum that reached the cap becomes a finite but hopeless bound, which leaves the smaller radii usable.
    at_knots = np.where(sums < CAPPED_SUM, np.log(sums) + exp.error + SUM_ROUNDING, HOPELESS)
    at_rungs = product(at_knots.astype(np.float32).reshape(-1, len(KNOTS)), INTERPOLATION)
    return at_rungs.reshape(len(logs), len(starts), len(RUNGS))


def rungs(r: Array, radii: Floats, owners: Ints) -> Ints:
    """For runs of distances: their places in a flat table (anchors, rungs + 1), whose last rung is infinite."""
    rung = r * (RUNG_ROOM * RUNGS_PER_RADIUS / radii[owners, None]).astype(np.float32)
    places: Ints = np.fmin(rung, np.float32(len(RUNGS))).astype(np.int64)
    places += owners[:, None] * (len(RUNGS) + 1)
    return places
