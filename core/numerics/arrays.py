"""Array types, and the array idioms that several modules share."""

from __future__ import annotations

from types import GenericAlias
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import numerics

if TYPE_CHECKING:
    from numpy.typing import NDArray
else:  # which numpy 1.20 lacks

    class NDArray:
        __class_getitem__ = classmethod(GenericAlias)


Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Array = NDArray[Any]  # pixels, in whatever type their raster has

# Query-to-sample distances held at once: enough to keep numpy busy, few enough for the cache.
PAIRS = 2**18


def chunks(count: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `count` items."""
    size = max(size, 1)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def rank_within(keys: Array, order: Array) -> Ints:
    """Each item's place, from 0, among the items of its key when these are sorted by `order`."""
    by_key = np.lexsort((order, keys))
    sorted_keys = keys[by_key]
    ranks = np.empty(len(keys), np.int64)
    ranks[by_key] = np.arange(len(keys)) - np.searchsorted(sorted_keys, sorted_keys)
    return ranks


def mean_ranks(values: Floats) -> Floats:
    """Within each column, from 1. Equal values, such as the zeros of a taxon, share their mean rank."""
    pairs = zip(np.sort(values.T), values.T)
    doubled = [rising.searchsorted(own) + rising.searchsorted(own, "right") + 1 for rising, own in pairs]
    ranks: Floats = np.column_stack(doubled) / 2
    return ranks


def renumber(keys: Array) -> Ints:
    """Number the distinct keys from 0 in the order in which they first occur."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse].astype(np.int64)


def components(count: int, these: Ints, those: Ints) -> Ints:
    """A number for each of `count` items, the same for all that are linked by the pairs, however indirectly."""
    if not len(these):
        return np.arange(count)
    links = numerics.coo_matrix((np.ones(len(these), bool), (these, those)), (count, count))
    numbers: Ints = numerics.connected_components(links, directed=False)[1].astype(np.int64)
    return numbers


def shuffle_keys(numbers: Array, seed: int) -> NDArray[np.uint64]:
    """A seeded random-looking key for each whole number (the SplitMix64 mixer).

    Unlike a random generator, it does not depend on the order in which the numbers are met.
    """
    keys = numbers.astype(np.uint64) + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(factor)
    keys ^= keys >> np.uint64(31)
    return keys


def row_shares(sums: Floats) -> Floats:
    """Each row, or the only one, as shares of its total. A row of zeros stays so."""
    total = sums.sum(axis=-1, keepdims=True)
    shares: Floats = sums / np.where(total > 0, total, 1)
    return shares


def window_sums(image: Array, side: int) -> Array:
    """The sum in each whole square window. It is the same to the last bit wherever the image was cut."""
    return _running_sum(_running_sum(image, side).T, side).T


def _running_sum(values: Array, size: int) -> Array:
    """The sums of `size` consecutive rows, by doubling: the work grows with the logarithm of the size."""
    sums, length = values, 1
    for bit in bin(size)[3:]:
        sums, length = sums[:-length] + sums[length:], 2 * length
        if bit == "1":
            sums, length = sums[:-1] + values[length:], length + 1
    return sums
