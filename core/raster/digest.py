"""A digest by which a map's training samples are known again."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

import numpy as np

from ..geometry import Part
from .grid import Grid


def digest_of_places(parts: Sequence[Part], grid: Grid) -> str:
    """Of the set of pixels under the labelled parts' points, in any order and without those outside the grid.

    It has only 32 bits, so that countless sets share it and none can be found by trying them.
    """
    pixels = np.unique(grid.pixel_numbers(np.array([part.point for part in parts]).reshape(-1, 2)))
    return hashlib.sha256(pixels[pixels >= 0].astype("<i8").tobytes()).hexdigest()[:8]
