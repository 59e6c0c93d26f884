"""Matrix products on the calling thread, a tile at a time."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .arrays import Array, chunks
from .blas import ONE_THREAD, matmul

# OpenBLAS starts its own threads for a product of more multiplications than this.
SERIAL_PRODUCT = 2**18
TILE = 2**18  # the same for float32 products. With smaller ones, threads queue for the interpreter
CACHED_PIXELS = 2**15  # whose few numbers each stay in the cache
SLAB = 256  # the height of a tile, which bounds the rounding of sums down its columns


def product(left: Array, right: Array, out: Array | None = None) -> Array:
    """`left @ right` for a small `left` and a wide `right`, on the calling thread alone.

    Our threads already fill the cores, and BLAS threads would fight them. Their number is lowered for the moment.
    Where that cannot be done, the product is cut into tiles too small to wake them.
    """
    if ONE_THREAD:
        with ONE_THREAD:
            return matmul(left, right, out)
    (rows, depth), columns = left.shape, right.shape[1]
    if out is None:
        out = np.empty((rows, columns), np.result_type(left, right))
    width = max(min(max(SERIAL_PRODUCT // max(rows * depth, 1) // 16 * 16, 32), columns), 1)
    whole = columns - columns % width
    for part in chunks(rows, SERIAL_PRODUCT // (width * max(depth, 1))):
        if whole:
            tiles = right[:, :whole].reshape(depth, whole // width, width).swapaxes(0, 1)
            target = out[part, :whole].reshape(part.stop - part.start, -1, width).swapaxes(0, 1)
            matmul(left[part], tiles, out=target)
        if whole < columns:
            matmul(left[part], right[:, whole:], out=out[part, whole:])
    return out


def product_tiles(left: Array, right: Array) -> Iterator[tuple[slice, Array]]:
    """`left @ right`, a tile at a time in one buffer, each with the columns that it covers."""
    buffer = np.empty(TILE, right.dtype)
    for slab in chunks(len(left), SLAB):
        height = slab.stop - slab.start
        for part in chunks(right.shape[1], TILE // height // 16 * 16):
            tile = buffer[: height * (part.stop - part.start)].reshape(height, -1)
            yield part, product(left[slab], right[:, part], tile)


def largest_product(left: Array, right: Array) -> Array:
    """The largest value in each column of `left @ right`."""
    largest = np.full(right.shape[1], -np.inf, right.dtype)
    for part, tile in product_tiles(left, right):
        np.maximum(largest[part], tile.max(axis=0), out=largest[part])
    return largest
