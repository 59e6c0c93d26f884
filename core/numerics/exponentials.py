"""The exponential of many float kernels at once: to rounding, or faster and within 3 %."""

from __future__ import annotations

import math
from functools import cache
from typing import Any

import numpy as np

from .arrays import Array, chunks
from .products import TILE

# Log kernels are raised to this, because smaller results are slow on many processors. Beside a best
# class sum above 1e-20, the change is far below the rounding that the bounds allow for.
LEAST_LOG = -80.0
MOST_LIFT = 60.0  # what may be added to all log kernels, so that small ones do not vanish


class Exponential:
    """Takes `log × scale + bias`, which callers fold into their matrix products at no cost."""

    scale, bias, error = 1.0, 0.0, 0.0  # the result is within a factor of exp(±error)

    def __call__(self, logs: Array) -> Array:
        """`logs` is contiguous, and is overwritten. Those that may exceed -LEAST_LOG must be `capped`."""
        result: Array = np.exp(self._bounded(np.maximum, logs, LEAST_LOG), out=logs)
        return result

    def capped(self, logs: Array) -> Array:
        return self._bounded(np.minimum, logs, -LEAST_LOG)

    def _bounded(self, choose: np.ufunc, logs: Array, bound: float) -> Array:
        """numpy compares with an array several times faster than with a number."""
        flat, bounds = logs.reshape(-1), _filled(bound * self.scale + self.bias, logs.dtype)
        for part in chunks(len(flat), TILE):
            choose(flat[part], bounds[: part.stop - part.start], out=flat[part])
        return logs


@cache
def _filled(value: float, dtype: np.dtype[Any]) -> Array:
    return np.full(TILE, value, dtype)


class RoughExponential(Exponential):
    """The bits of a float32, read as a whole number, are nearly its logarithm (Schraudolph 1999).

    Written the other way round they give 2^⌊x⌋ (1 + x - ⌊x⌋), which is 1 to 1.0615 times 2^x.
    """

    scale = 2**23 / math.log(2)
    bias = 127 * 2**23 - 0.0299 * scale
    error = 0.0299 + 0.001  # and the rounding that the large bias brings

    def __call__(self, logs: Array) -> Array:
        return self._bounded(np.maximum, logs, LEAST_LOG).astype(np.int32).view(np.float32)


EXACT, ROUGH = Exponential(), RoughExponential()
