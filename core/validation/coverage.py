"""The areas of a map's classes, and its picture."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..data import Classes
from ..numerics import Array, Floats, Ints


@dataclass(frozen=True)
class Coverage:
    """How much of a map each class takes, with "unclassified" last."""

    classes: Classes
    pixels: Ints
    hectares: Floats | None  # None without a CRS

    @property
    def sizes(self) -> Floats:
        return self.pixels.astype(np.float64) if self.hectares is None else self.hectares


@dataclass(frozen=True)
class MapView:
    coverage: Coverage
    picture: Array  # (rows, columns, 3)
    metres: tuple[float, float] | None  # its width and height on the ground, at the scale of its centre; if known
    is_to_scale: bool  # that scale holds all over it
