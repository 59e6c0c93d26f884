"""How often a shift between two scenes is corrected, and how often a scene of other covers is taken for one."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pnn_classifier.core.model.shift import PIXELS, Cloud, some
from pnn_classifier.core.raster.reader import PredictorReader
from pnn_classifier.core.raster.source import Source
from pnn_classifier.core.raster.window import Window
from pnn_classifier.core.runtime.feedback import Feedback

from sets import DATA
from timing import print_table

IMAGES = (
    "aerial_rgb/yell_2019.tif",
    "aquileia_sentinel2/aquileia.tif",
    "dubai_rgb/a.jpg",
    "dubai_rgb/d.jpg",
    "gewata_landsat7/gewata.tif",
    "itaipu_landsat8/l8_224078.tif",
    "leipzig_sentinel2/leipzig_raster.tif",
    "nc_landsat7/landsat7_2000.tif",
    "rstoolbox_landsat5/lsat.tif",
    "slovenia_sentinel2/sentinel2.tif",
)
PARTS = {"The same land": 1, "A quarter of it": 2, "A 25th of it": 5}  # by what the sides are divided
SEED, DRAWS = 102, 3


def corrects(cloud: Cloud, pixels: np.ndarray) -> bool:
    return cloud.rescaling(pixels) is not None or cloud.shift(pixels).is_clear


def verdicts(cloud: Cloud, pixels: np.ndarray) -> list[float]:
    """Whether anything is done to the pixels as they are; whether haze is corrected; whether a reversal is refused."""
    hazy = pixels + cloud.pixels.std(axis=0) * np.linspace(1.2, 0.3, pixels.shape[1])
    plain, turned = cloud.shift(pixels), pixels[:, ::-1]
    return [
        corrects(cloud, pixels) or cloud.better_order(pixels, plain) is not None,
        corrects(cloud, hazy),
        cloud.better_order(turned, cloud.shift(turned)) is not None,
    ]


def whole_pixels(reader: PredictorReader, bands: list[int], area: Window | None = None) -> np.ndarray:
    block = reader.probed(bands, area)[1]
    return block.values[~block.missing.any(axis=1)].astype(float)


def trials(image: str, divisor: int, random: np.random.Generator) -> Iterator[list[float]]:
    with PredictorReader([Source(str(DATA / image))], Feedback()) as reader:
        bands, grid = reader.choose(), reader.grid
        cloud, size = Cloud(some(whole_pixels(reader, bands), PIXELS)), np.array([grid.width, grid.height])
        for _ in range(DRAWS):
            sides = size // divisor - 4
            pixels = whole_pixels(reader, bands, Window(*random.integers(size - sides).tolist(), *sides.tolist()))
            if len(pixels) >= 100:
                yield verdicts(cloud, pixels)


def main() -> None:
    random = np.random.default_rng(SEED)
    found = {
        name: np.array([own for image in IMAGES for own in trials(image, divisor, random)])
        for name, divisor in PARTS.items()
    }
    print_table(
        "A model on another scene",
        ["New scene", "Trials", "Unshifted: changed or refused", "Haze: corrected", "Reversed bands: refused"],
        ([name, len(own), *own.sum(axis=0).tolist()] for name, own in found.items()),
    )
