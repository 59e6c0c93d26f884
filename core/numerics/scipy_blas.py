"""Matrix products by the BLAS that scipy brings.

The wrappers in `scipy.linalg.blas` hold the interpreter lock, and copy the slices of larger arrays. So the same
routines are called through ctypes, at the addresses that `scipy.linalg.cython_blas` exports for compiled code.
They are Fortran's, and see each of our matrices transposed.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterable
from ctypes import PYFUNCTYPE, byref, c_char_p, c_void_p, py_object, pythonapi
from functools import cache, lru_cache
from itertools import count, repeat
from typing import Any

import numpy as np

from .. import numerics
from .arrays import Array

REALS = {np.dtype(np.float32): ("s", ctypes.c_float), np.dtype(np.float64): ("d", ctypes.c_double)}
LARGEST_SIZE = 2**31 - 1  # for a BLAS of 32-bit integers

_signature = PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", pythonapi))
_entry = PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", pythonapi))


def multiply(left: Array, right: Array, out: Array | None = None) -> Array:
    """`np.matmul`. What BLAS cannot do is left to numpy, and so is the refusal of arrays that do not agree."""
    dtype = np.promote_types(left.dtype, right.dtype)
    if dtype in REALS and 0 < left.size <= LARGEST_SIZE and 0 < right.size <= LARGEST_SIZE:
        left, right = left.astype(dtype, copy=False), right.astype(dtype, copy=False)
        if out is None and left.ndim == 2 and right.shape == left.shape[1:]:
            return _gemv(left, right)
        if out is None and right.ndim == 2 and left.shape == right.shape[:1]:
            return _gemv(right.T, left)
        if out is None and left.ndim == 2 and _is_transpose(left, right):
            return _syrk(left)
        shape = _result_shape(left, right)
        if shape and (out is None or _can_hold(out, shape, left, right)):
            return _gemm(left, right, np.empty(shape, dtype) if out is None else out)
    result: Array = np.matmul(left, right, out=out)
    return result


def _gemm(left: Array, right: Array, out: Array) -> Array:
    """outᵀ = rightᵀ leftᵀ, for each matrix of a stack."""
    gemm, one, zero = _routine("gemm", out.dtype)
    (left, left_turned, lda), (right, right_turned, ldb) = _readable(left), _readable(right)
    trans_a, trans_b = b"T" if left_turned else b"N", b"T" if right_turned else b"N"
    m, n, k, ldc = map(_integer, (*out.shape[-2:], left.shape[-1], _pitch(out)))
    a, b, c = c_void_p(), c_void_p(), c_void_p()
    stack = range(len(out) if out.ndim == 3 else 1)
    for _, a.value, b.value, c.value in zip(stack, _addresses(left), _addresses(right), _addresses(out)):
        gemm(trans_b, trans_a, n, m, k, one, b, ldb, a, lda, zero, c, ldc)
    return out


def _gemv(matrix: Array, vector: Array) -> Array:
    """matrix @ vector."""
    gemv, one, zero = _routine("gemv", matrix.dtype)
    (matrix, turned, lda), vector, out = _readable(matrix), vector.copy(), np.zeros(len(matrix), matrix.dtype)
    m, n, step = map(_integer, (*(matrix if turned else matrix.T).shape, 1))
    gemv(b"N" if turned else b"T", m, n, one, matrix.ctypes, lda, vector.ctypes, step, zero, out.ctypes, step)
    return out


def _syrk(matrix: Array) -> Array:
    """matrix @ matrix.T, of which only one triangle is worked out."""
    syrk, one, zero = _routine("syrk", matrix.dtype)
    (matrix, turned, lda), triangle = _readable(matrix), np.zeros((len(matrix), len(matrix)), matrix.dtype)
    n, k = map(_integer, matrix.shape)
    syrk(b"U", b"N" if turned else b"T", n, k, one, matrix.ctypes, lda, zero, triangle.ctypes, n)
    out: Array = triangle + triangle.T
    np.fill_diagonal(out, triangle.diagonal())
    return out


def _is_transpose(left: Array, right: Array) -> bool:
    alike = left.shape == right.shape[::-1] and left.strides == right.strides[::-1]
    return alike and left.ctypes.data == right.ctypes.data


def _result_shape(left: Array, right: Array) -> tuple[int, ...] | None:
    """None unless they are matrices that agree, or stacks of equally many."""
    if not (2 <= left.ndim <= 3 and 2 <= right.ndim <= 3 and left.shape[-1] == right.shape[-2]):
        return None
    if left.ndim == right.ndim == 3 and len(left) != len(right):
        return None
    return *(left.shape[:-2] or right.shape[:-2]), left.shape[-2], right.shape[-1]


def _can_hold(out: Array, shape: tuple[int, ...], left: Array, right: Array) -> bool:
    fits = out.shape == shape and out.dtype == left.dtype and out.flags.writeable and _pitch(out) > 0
    return fits and not (np.may_share_memory(out, left) or np.may_share_memory(out, right))


def _readable(matrices: Array) -> tuple[Array, bool, Any]:
    """The array, copied only if BLAS cannot read it; whether it lies in memory by columns; and its pitch."""
    if pitch := _pitch(matrices):
        return matrices, False, _integer(pitch)
    if pitch := _pitch(matrices.swapaxes(-1, -2)):
        return matrices, True, _integer(pitch)
    return matrices.copy(), False, _integer(matrices.shape[-1])


def _pitch(matrices: Array) -> int:
    """The elements from one row to the next (BLAS's leading dimension); 0 unless rows are dense and follow in order."""
    (rows, columns), (down, across), size = matrices.shape[-2:], matrices.strides[-2:], matrices.itemsize
    pitch, rest = divmod(down, size) if rows > 1 else (columns, 0)
    dense = (across == size or columns == 1) and matrices.flags.aligned and not rest
    return pitch if dense and columns <= pitch <= LARGEST_SIZE else 0


def _addresses(matrices: Array) -> Iterable[int]:
    """Of each matrix of a stack in turn, or of a single matrix again and again."""
    return count(matrices.ctypes.data, matrices.strides[0]) if matrices.ndim == 3 else repeat(matrices.ctypes.data)


@cache
def _routine(name: str, dtype: np.dtype[Any]) -> tuple[Callable[..., None], Any, Any]:
    """With its factors α = 1 and β = 0. It declares no argument types, whose checks would slow down every call."""
    prefix, real = REALS[dtype]
    capsule = numerics.cython_blas.__pyx_capi__[prefix + name]
    return ctypes.CFUNCTYPE(None)(_entry(capsule, _signature(capsule))), byref(real(1)), byref(real(0))


@lru_cache(4096)
def _integer(value: int) -> Any:
    return byref(_integer_type()(value))


@cache
def _integer_type() -> Any:
    """Since version 1.18, scipy may be built for 64-bit integers."""
    signature = _signature(numerics.cython_blas.__pyx_capi__["sgemm"])
    return ctypes.c_int if signature.startswith(b"void (char *, char *, int *") else ctypes.c_int64
