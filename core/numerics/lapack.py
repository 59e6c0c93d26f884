"""Decompositions of large matrices. A numpy without BLAS has a LAPACK slower than scipy's."""

from __future__ import annotations

from typing import Any

import numpy as np

from .. import numerics
from . import blas
from .arrays import Array, Floats

SHORTEST_SIDE = 64  # on smaller matrices, numpy's is as fast


def eigh(symmetric: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues, rising, and the eigenvectors in columns."""
    if _by_numpy(symmetric):
        return np.linalg.eigh(symmetric)
    values, vectors = numerics.linalg.eigh(symmetric, driver="evd", check_finite=False)
    return values, vectors


def svd(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """U, s and Vᵀ, each of no more vectors than the shorter side."""
    left, sizes, right = _library(matrix).svd(matrix, full_matrices=False)
    return left, sizes, right


def singular_values(matrix: Floats) -> Floats:
    sizes: Floats = _library(matrix).svd(matrix, compute_uv=False)
    return sizes


def qr_triangle(matrix: Floats) -> Array:
    """R, without its rows of zeros."""
    if _by_numpy(matrix):
        return np.linalg.qr(matrix, mode="r")
    triangle: Floats = numerics.linalg.qr(matrix, mode="raw", check_finite=False)[1]
    return triangle


def solve(matrix: Floats, wanted: Floats) -> Array:
    if _by_numpy(matrix):
        return np.linalg.solve(matrix, wanted)
    # scipy's own `solve` warns of a poor condition, which a hard margin has by design.
    solution: Floats = numerics.linalg.lu_solve(numerics.linalg.lu_factor(matrix), wanted)
    return solution


def _library(matrix: Floats) -> Any:
    return np.linalg if _by_numpy(matrix) else numerics.linalg


def _by_numpy(matrix: Floats) -> bool:
    return blas.BY_NUMPY or min(matrix.shape) < SHORTEST_SIDE
