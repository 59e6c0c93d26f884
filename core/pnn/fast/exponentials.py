"""The exponential of many float kernels at once: to rounding, or faster and within 3 %."""

from __future__ import annotations

import math

import numpy as np

from ...arrays import Array

# Log kernels are raised to this, because smaller results are slow on many processors. Beside a best
# class sum above 1e-20, the change is far below the rounding that the bounds allow for.
LEAST_LOG = -80.0


class Exponential:
    """Takes `log × scale + bias`, which callers fold into their matrix products at no cost."""

    scale, bias, error = 1.0, 0.0, 0.0  # the result is within a factor of exp(±error)

    def __call__(self, logs: Array) -> Array:
        """`logs` is overwritten."""
        result: Array = np.exp(np.clip(logs, LEAST_LOG, np.inf, out=logs), out=logs)
        return result


class RoughExponential(Exponential):
    """The bits of a float32, read as a whole number, are nearly its logarithm (Schraudolph 1999).

    Written the other way round they give 2^⌊x⌋ (1 + x - ⌊x⌋), which is 1 to 1.0615 times 2^x.
    """

    scale = 2**23 / math.log(2)
    bias = 127 * 2**23 - 0.0299 * scale
    error = 0.0299 + 0.001  # and the rounding that the large bias brings

    def __call__(self, logs: Array) -> Array:
        np.clip(logs, self.bias + LEAST_LOG * self.scale, self.bias - LEAST_LOG * self.scale, out=logs)
        return logs.astype(np.int32).view(np.float32)


EXACT, ROUGH = Exponential(), RoughExponential()
