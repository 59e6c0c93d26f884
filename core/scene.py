"""What a model remembers of the raster that it was trained on."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from .arrays import Floats


@dataclass(frozen=True)
class Scene:
    bands: tuple[int, ...] = ()  # the features that are bands of an image, which light and haze can shift
    pixels: Floats = field(default_factory=lambda: np.empty(0))  # (p, bands) from all over it, sorted by value
    digest: str = ""  # of all the labelled places together, from which none can be told

    def __post_init__(self) -> None:
        if self.pixels.shape[1:] != ((len(self.bands),) if self.bands else ()) or min(self.bands, default=0) < 0:
            raise ValueError("the pixels and the bands of the scene do not agree")
