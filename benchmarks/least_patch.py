"""The least patch beside GDAL's sieve, from file to file. As a script it is either: `least_patch.py TOOL IN OUT N`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from osgeo import gdal
from scipy import ndimage

from pnn_classifier import PNN, core
from pnn_classifier.core.raster.classmap import ClassMap
from pnn_classifier.core.raster.merging import Merger
from pnn_classifier.core.raster.settings import FilterKind
from pnn_classifier.core.runtime import Feedback

from sets import DATA, SCENES, load
from timing import print_table, python

TILE = 10_980  # the side of a Sentinel-2 tile
NOISE_ROWS = 2000
LAYOUT = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1"]  # as ours
gdal.UseExceptions()


def by_pnn(source: str, output: str, least: int) -> None:
    with core.Stack([core.Source(source)]) as stack:
        classmap = ClassMap(stack, Feedback())
        core.smooth_map(
            classmap, Merger(classmap.legend), core.Filter(FilterKind.NONE), least, Path(output), Feedback()
        )


def by_gdal(source: str, output: str, least: int) -> None:
    dataset = gdal.Open(source)
    sieved = gdal.GetDriverByName("GTiff").Create(output, dataset.RasterXSize, dataset.RasterYSize, options=LAYOUT)
    gdal.SieveFilter(dataset.GetRasterBand(1), None, sieved.GetRasterBand(1), least)


TOOLS = {"pnn": by_pnn, "gdal": by_gdal}


def unfiltered(folder: Path) -> Path:
    """A real map: of the Gewata scene, by a PNN, with no filter."""
    samples, path = load("gewata", 100), folder / "unfiltered.tif"
    PNN().fit(samples.values, samples.labels).map_raster(DATA / SCENES["gewata"][0], path, filter="none")
    return path


def written(path: Path, codes: np.ndarray) -> Path:
    gdal.GetDriverByName("GTiff").Create(str(path), *codes.shape[::-1], options=LAYOUT).WriteArray(codes)
    return path


def read(path: Path) -> np.ndarray:
    return np.asarray(gdal.Open(str(path)).ReadAsArray())


def small_patches(codes: np.ndarray, least: int) -> int:
    sizes = (np.bincount(ndimage.label(codes == code)[0].ravel())[1:] for code in np.unique(codes))
    return sum(int(np.count_nonzero(size < least)) for size in sizes)


def rows(folder: Path) -> Iterator[list[object]]:
    real = unfiltered(folder)
    mirrored = np.pad(codes := read(real), [(0, TILE - side) for side in codes.shape], "symmetric")
    noise = np.random.default_rng(0).integers(1, 6, (NOISE_ROWS, TILE), np.uint8)
    for title, path, least in (
        ("Gewata, 1,548 × 1,177", real, 10),
        (f"The same, mirrored to {TILE:,}²", written(folder / "mirrored.tif", mirrored), 10),
        (f"Noise of 5 classes, {TILE:,} × {NOISE_ROWS:,}", written(folder / "noise.tif", noise), 1000),
    ):
        row: list[object] = [title, least]
        for tool in TOOLS:
            cost = python("least_patch.py", tool, path, folder / "sieved.tif", least, repeats=1)
            row += [cost.seconds, round(cost.megabytes), f"{small_patches(read(folder / 'sieved.tif'), least):,}"]
        yield row


def main(folder: Path) -> None:
    header = [f"{tool}, {what}" for tool in TOOLS for what in ("s", "peak MB", "small patches left")]
    print_table("The least patch", ["Map", "`MIN_PATCH`", *header], rows(folder))


if __name__ == "__main__":
    TOOLS[sys.argv[1]](sys.argv[2], sys.argv[3], int(sys.argv[4]))
