"""Keeping OpenBLAS on the calling thread for a while. Our own threads fill the cores, and its would fight them."""

from __future__ import annotations

import ctypes
from contextlib import suppress
from itertools import product
from pathlib import Path
from types import ModuleType

from ..runtime.parallel import Override

NAMES = ("scipy_openblas_{}64_", "scipy_openblas_{}", "openblas_{}64_", "openblas_{}")
LINKED = {"numpy": "linalg/_umath_linalg*.so", "scipy": "linalg/_fblas*.so"}
OWN_THREADS = 1  # and not OpenMP's, whose number each thread sets for itself


def one_thread(package: ModuleType) -> Override | None:
    """For the OpenBLAS in the wheel of numpy or scipy, or that which it is linked to. None if it has another BLAS."""
    folder = Path(str(package.__file__)).parent
    paths = [*folder.with_suffix(".libs").glob("*openblas*"), *folder.glob(LINKED[package.__name__])]
    for path, name in product(paths, NAMES):
        with suppress(OSError, AttributeError):
            library = ctypes.PyDLL(str(path))
            parallel, read, write = (
                library[name.format(job)] for job in ("get_parallel", "get_num_threads", "set_num_threads")
            )
            return Override(read, write, 1) if parallel() == OWN_THREADS else None
    return None
