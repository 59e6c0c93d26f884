"""A whole map as the labels: the accuracy that `pnn:classify` reports, beside the true one."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import rasterio
from inside import run
from references import SCENES, Reference

from sets import DATA
from timing import print_table


def accuracies(folder: Path) -> Iterator[list[object]]:
    labels, output = folder / "labels.tif", folder / "map.tif"
    for name in SCENES:
        scene, row = Reference(name), list[object]([name])
        with rasterio.open(DATA / SCENES[name][1]) as source:
            profile = {**source.profile, "nodata": 0}
        is_left = np.arange(scene.truth.shape[1]) < scene.truth.shape[1] // 2
        for known in (scene.truth, scene.truth * is_left):
            with rasterio.open(labels, "w", **profile) as target:
                target.write(known.astype(profile["dtype"]), 1)
            reported = run("classify", INPUT=scene.path, SAMPLES_RASTER=labels, OUTPUT=output)["ACCURACY"]
            with rasterio.open(output) as mapped:
                row += [100 * reported, float(100 * np.mean((mapped.read(1) == scene.truth)[scene.truth > 0]))]
        yield row


def main(folder: Path) -> None:
    header = ["Scene", "All of it: reported", "True", "Its left half: reported", "True"]
    print_table("An old map as labels, %", header, accuracies(folder))
