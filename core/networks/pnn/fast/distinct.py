"""Each colour of a photograph is classified once. With more than 24 bits, nearly all pixels differ."""

from __future__ import annotations

import numpy as np

from ....numerics import Array, Ints

FEWEST_PIXELS, MOST_OCTETS = 2**16, 3


def distinct_colours(pixels: Array) -> tuple[Array, Ints | slice]:
    """Some of the pixels (p, m), and the index that makes all of them from these."""
    octets = pixels.itemsize * pixels.shape[1]
    if octets > MOST_OCTETS or len(pixels) < FEWEST_PIXELS:
        return pixels, slice(None)
    keys = np.zeros(len(pixels), np.int64)
    for octet in np.ascontiguousarray(pixels).view(np.uint8).T:
        keys <<= 8
        keys += octet
    # Faster than sorting. Only the entries that are written are read, so the table needs no clearing.
    table, everyone = np.empty(2 ** (8 * octets), np.int32), np.arange(len(pixels), dtype=np.int32)
    table[keys] = everyone
    chosen = np.flatnonzero(table.take(keys) == everyone)
    table[keys[chosen]] = everyone[: len(chosen)]
    return pixels[chosen], table.take(keys).astype(np.int64)
