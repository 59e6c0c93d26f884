"""Array types, and the array idioms that several modules share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Array = NDArray[Any]  # pixels, in whatever type their raster has

# OpenBLAS starts its own threads for a product of more multiplications than this.
SERIAL_PRODUCT = 2**18
# Query-to-sample distances held at once: enough to keep numpy busy, few enough for the cache.
PAIRS = 2**18
TILE = 2**18  # the same for float32 products. With smaller ones, threads queue for the interpreter
SLAB = 256  # the height of a tile, which bounds the rounding of sums down its columns


def chunks(count: int, size: int) -> Iterator[slice]:
    """Consecutive slices of at most `size` that cover `count` items."""
    size = max(size, 1)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def product(left: Array, right: Array, out: Array | None = None) -> Array:
    """`left @ right` for a small `left` and a wide `right`, on the calling thread alone.

    Our threads already fill the cores, and BLAS threads would fight them. Their number is a
    setting of the whole QGIS process, so the product is cut into tiles too small to wake them.
    """
    (rows, depth), columns = left.shape, right.shape[1]
    if out is None:
        out = np.empty((rows, columns), np.result_type(left, right))
    width = max(min(max(SERIAL_PRODUCT // max(rows * depth, 1) // 16 * 16, 32), columns), 1)
    whole = columns - columns % width
    for part in chunks(rows, SERIAL_PRODUCT // (width * max(depth, 1))):
        if whole:
            tiles = right[:, :whole].reshape(depth, -1, width).swapaxes(0, 1)
            target = out[part, :whole].reshape(part.stop - part.start, -1, width).swapaxes(0, 1)
            np.matmul(left[part], tiles, out=target)
        if whole < columns:
            np.matmul(left[part], right[:, whole:], out=out[part, whole:])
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


def rank_within(keys: Array, order: Array) -> Ints:
    """Each item's place, from 0, among the items of its key when these are sorted by `order`."""
    by_key = np.lexsort((order, keys))
    sorted_keys = keys[by_key]
    ranks = np.empty(len(keys), np.int64)
    ranks[by_key] = np.arange(len(keys)) - np.searchsorted(sorted_keys, sorted_keys)
    return ranks


def renumber(keys: Array) -> Ints:
    """Number the distinct keys from 0 in the order in which they first occur."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse].astype(np.int64)


def components(count: int, these: Ints, those: Ints) -> Ints:
    """A number for each of `count` items, the same for all that are linked by the pairs, however indirectly."""
    if not len(these):
        return np.arange(count)
    from scipy.sparse import coo_matrix  # slow to import
    from scipy.sparse.csgraph import connected_components

    links = coo_matrix((np.ones(len(these), bool), (these, those)), (count, count))
    numbers: Ints = connected_components(links, directed=False)[1].astype(np.int64)
    return numbers


def shuffle_keys(numbers: Array, seed: int) -> NDArray[np.uint64]:
    """A seeded random-looking key for each whole number (the SplitMix64 mixer).

    Unlike a random generator, it does not depend on the order in which the numbers are met.
    """
    keys = numbers.astype(np.uint64) + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(factor)
    return keys ^ (keys >> np.uint64(31))
