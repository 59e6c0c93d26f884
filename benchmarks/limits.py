"""Time and memory on large and awkward inputs."""

from __future__ import annotations

import json
import time
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from inside import run
from rasterio.windows import Window

from scenes import GEWATA, NOWHERE, SENTINEL
from speed import Rows, mapped, trained
from timing import Cost, measure, print_table, qgis

TILE = 10_980  # the side of a Sentinel-2 tile


def patchwork(folder: Path, classes: int, height: int, width: int, **layout: Any) -> tuple[Path, Path]:
    """A model and its raster, of six noisy bands with the classes in squares."""
    random, raster, table = np.random.default_rng(0), folder / "patchwork.tif", folder / "patchwork.csv"
    truth = random.integers(classes, size=(height // 16, width // 16)).repeat(16, axis=0).repeat(16, axis=1)
    with rasterio.open(raster, "w", "GTiff", width, height, 6, "EPSG:32633", NOWHERE, "int16", **layout) as target:
        for band, means in enumerate(random.normal(3000, 600, (6, classes)), 1):
            target.write(random.normal(means[truth], 300).astype(np.int16), band)
    rows, columns = random.integers((height, width), size=(3000, 2)).T
    places = np.column_stack([*NOWHERE * (columns + 0.5, rows + 0.5), truth[rows, columns]])
    np.savetxt(table, places, ["%.1f", "%.1f", "%d"], ",", header="x,y,code", comments="")
    inputs = {"SAMPLES": table, "CLASS_FIELD": "code", "XY_CRS": "EPSG:32633"}
    qgis("train", 1, INPUT=raster, **inputs, OUTPUT_MODEL=folder / "patchwork.pnn")
    return folder / "patchwork.pnn", raster


def small_mask(folder: Path) -> Cost:
    (image, profile), raster, mask = GEWATA.image(), folder / "huge.tif", folder / "mask.geojson"
    with rasterio.open(
        raster, "w", "GTiff", 40_000, 40_000, 6, dtype="int16", tiled=True, sparse_ok=True, **profile
    ) as huge:
        huge.write(image, window=Window(20_000, 20_000, *image.shape[:0:-1]))
    corners = 20_200 + 600 * np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)])
    crs = {"type": "name", "properties": {"name": profile["crs"].to_wkt()}}
    ring = [profile["transform"] * corner for corner in corners.tolist()]
    mask.write_text(json.dumps({"type": "Polygon", "crs": crs, "coordinates": [ring]}))
    return mapped(trained(GEWATA, 300, folder)[1], raster, MASK=mask)


def costs(folder: Path) -> dict[str, Cost]:
    found, model, shares = {}, trained(SENTINEL, 300, folder)[1], {"OUTPUT_PROBABILITIES": folder / "shares.tif"}
    for side, kind, layout in (
        (3472, "striped", {"tiled": False}),
        (3472, "deflate", {"compress": "deflate"}),
        (TILE, "tiled", {}),
    ):
        found[f"A map of {side:,}² × 12, {kind}"] = mapped(model, SENTINEL.raster(folder, side, **layout))
    tiles = {"tiled": True, "blockxsize": 1024, "blockysize": 1024}
    found["Probabilities of 200 classes, 2,048 × 1,024 in large tiles"] = mapped(
        *patchwork(folder, 200, 1024, 2048, **tiles), **shares
    )
    found["Probabilities of 30 classes, 200,000 × 96 in strips"] = mapped(*patchwork(folder, 30, 96, 200_000), **shares)
    found["A 600² mask on a 40,000² raster"] = small_mask(folder)

    table, fields, output = folder / "million.csv", [f"b{band}" for band in range(6)], folder / "million.gpkg"
    np.savetxt(
        table, GEWATA.image()[0].reshape(6, -1).T[: 10**6].clip(0), "%d", ",", header=",".join(fields), comments=""
    )
    qgis(
        "train",
        1,
        SAMPLES=GEWATA.points(folder, 300),
        CLASS_FIELD="code",
        FIELDS=fields,
        OUTPUT_MODEL=folder / "fields.pnn",
    )
    output.unlink(missing_ok=True)
    found["`predicttable`, a million rows from CSV to GeoPackage"] = qgis(
        "predicttable", 1, MODEL=folder / "fields.pnn", INPUT=table, OUTPUT=output
    )
    output.unlink()
    found["A plain copy of them by `native:savefeatures`"] = measure(
        ["qgis_process", "run", "native:savefeatures", "--", f"INPUT={table}", f"OUTPUT={output}"], 1
    )
    return found


def training(folder: Path) -> Rows:
    for count, context in ((300, 0), (3000, 1), (3000, 0), (50_000, 0)):
        inputs = {"INPUT": SENTINEL.raster(folder), "SAMPLES": SENTINEL.points(folder, count), "CLASS_FIELD": "code"}
        inputs.update(MAX_SAMPLES=0, CONTEXT=context)
        if count == 300:
            run("train", **inputs)  # so that QGIS is running
        start = time.perf_counter()
        run("train", **inputs)
        inside, cost = time.perf_counter() - start, qgis("train", 1, **inputs)
        yield [f"{count:,}" + ", `CONTEXT=1`" * context, inside, cost.seconds, round(cost.megabytes)]


def main(folder: Path) -> None:
    rows = ([title, cost.seconds, round(cost.megabytes)] for title, cost in costs(folder).items())
    print_table("Large inputs", ["Run", "Seconds", "Peak MB"], rows)
    header = ["Samples", "Within QGIS, s", "`qgis_process`, s", "Peak MB"]
    print_table("Training with its check, 12 bands and 12 classes", header, training(folder))
