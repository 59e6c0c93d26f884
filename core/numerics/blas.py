"""The one function that all large products go through, fast whether or not numpy was built with a BLAS.

That of QGIS for Windows was not, and multiplies many times slower. scipy always has one.
"""

from __future__ import annotations

import ctypes
import os
import sys
from contextlib import nullcontext, suppress

import numpy as np
import scipy

from .arrays import Array
from .openblas import one_thread
from .scipy_blas import multiply

FEWEST_MULTIPLICATIONS = 2**14  # fewer take numpy's own loops no longer than the way to scipy's BLAS


def numpy_has_blas() -> bool:
    try:
        libraries = np.show_config(mode="dicts")["Build Dependencies"]
    except (TypeError, KeyError):  # older builds have no such record, and those of QGIS all had a BLAS
        return True
    return bool(libraries.get("blas", {}).get("found"))  # numpy leaves out the entries that are false


def gsl_answers_numpy() -> bool:
    """Debian's QGIS loads GSL's plain loops before any BLAS, and they take numpy's calls. scipy's have other names."""
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            first, gsl = ctypes.CDLL(None), ctypes.CDLL("libgslcblas.so.0", os.RTLD_NOLOAD)
            # On conda-forge that name is a link to a whole BLAS.
            return bytes(first.cblas_sgemm) == bytes(gsl.cblas_sgemm) and not hasattr(gsl, "sgemm_")
    return False


BY_NUMPY = numpy_has_blas() and not gsl_answers_numpy()
ONE_THREAD = one_thread(np if BY_NUMPY else scipy)
# For work on many small matrices, whose decompositions would only wake the threads and wait for them.
serial = ONE_THREAD or nullcontext()


def matmul(left: Array, right: Array, out: Array | None = None) -> Array:
    """`left @ right`, without the interpreter lock. A large one starts BLAS's threads, so workers call `product`."""
    if BY_NUMPY or _multiplications(left, right) < FEWEST_MULTIPLICATIONS:
        result: Array = np.matmul(left, right, out=out)
        return result
    return multiply(left, right, out)


def _multiplications(left: Array, right: Array) -> int:
    stacked = left.ndim == right.ndim == 3
    return left.size * right.size // max(left.shape[-1] * (len(left) if stacked else 1), 1)
