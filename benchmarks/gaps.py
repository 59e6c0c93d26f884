"""Maps from rasters with gaps: their accuracy beside a forest that handles gaps itself, and their time."""

from __future__ import annotations

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import rasterio
from inside import run
from maps import FIRST_SEED, forest_map, our_map
from references import DESIGNS, Reference

from pnn_classifier.core.model.file import load_model

from sets import DATA
from timing import REPEATS, print_table, qgis

SERIES = DATA / "slovenia_sentinel2/ndvi_series.tif"
CHIAPAS = DATA / "chiapas_landsat7"
SIDE = 2048

Rows = Iterator[list[object]]


def written(path: Path, bands: np.ma.MaskedArray, **layout: object) -> Path:
    """On the grid of the series."""
    with rasterio.open(SERIES) as source:
        own = {"crs": source.crs, "transform": source.transform, "nodata": source.nodata, "dtype": bands.dtype}
    with rasterio.open(path, "w", "GTiff", *bands.shape[::-1], **own, **layout) as target:
        target.write(bands.filled(own["nodata"]))
    return path


def series() -> dict[str, np.ma.MaskedArray]:
    with rasterio.open(SERIES) as source:
        bands = source.read(masked=True)
    cloud = bands.mask.mean(axis=(1, 2))
    return {"All dates": bands[cloud < 1], "Cloudy dates alone": bands[(cloud > 0) & (cloud < 1)]}


def accuracies(folder: Path) -> Rows:
    scene = Reference("Slovenia")
    for title, bands in series().items():
        scene.path = written(folder / "series.tif", bands)
        for design in DESIGNS:
            scores = []
            for seed in range(FIRST_SEED, FIRST_SEED + REPEATS):
                labels = scene.draw(design, seed)
                ours, reported = our_map(scene, labels, folder)
                known = scene.truth * scene.covered(labels)
                forest = forest_map(bands.astype(np.float32).filled(np.nan), scene.valid, known)
                scores.append([*(scene.scores(codes, labels).overall for codes in (ours, forest)), reported])
            yield [title, design, *np.mean(scores, axis=0).tolist()]


def cloudy_date(folder: Path) -> Rows:
    """Each polygon in turn is mapped without its labels."""
    polygons, output = CHIAPAS / "train_polygons.gpkg", folder / "map.tif"
    for title, more in {"1999": {}, "1999 and 2002": {"EXTRA_RASTERS": [str(CHIAPAS / "landsat7_2002.tif")]}}.items():
        right = total = 0
        for fid in range(1, 31):
            rest, held = (f"{polygons}|subset=fid {sign} {fid}" for sign in ("<>", "="))
            inputs = {"INPUT": CHIAPAS / "landsat7_1999.tif", "SAMPLES": rest, "CLASS_FIELD": "class", **more}
            run("classify", **inputs, OUTPUT=output)
            found = run("assess", INPUT=output, REFERENCE=held, CLASS_FIELD="class")
            right, total = right + found["ACCURACY"] * found["SAMPLE_COUNT"], total + found["SAMPLE_COUNT"]
        yield [title, 100 * right / total]


def times(folder: Path) -> Rows:
    """One model on the series, repeated to SIDE × SIDE, and on the same without its gaps."""
    scene, model = Reference("Slovenia"), folder / "series.pnn"
    for title, bands in series().items():
        scene.path = written(folder / "series.tif", bands)
        our_map(scene, scene.draw(DESIGNS[2], FIRST_SEED), folder, OUTPUT_MODEL=model)
        predictors, whole = load_model(model).predictors, bands.filled(0)
        used = bands[list(predictors.bands)]
        rows = used.reshape(len(used), -1).T.astype(np.float64).filled(np.nan)
        whole[list(predictors.bands)] = predictors.completed(rows).values.T.reshape(used.shape)
        lines = np.ix_(range(len(bands)), *(np.arange(SIDE) % side for side in bands.shape[1:]))
        specks = np.random.default_rng(0).random((len(bands), SIDE, SIDE), np.float32) < 0.01
        images = np.ma.array(whole[lines]), bands[lines], np.ma.array(whole[lines], mask=specks)
        rasters = [written(folder / f"large_{number}.tif", image, tiled=True) for number, image in enumerate(images)]
        applied = {"MODEL": model, "OUTPUT": folder / "map.tif"}
        ways = {
            "`qgis_process`": lambda raster, applied=applied: qgis("predictraster", 1, INPUT=raster, **applied).seconds,
            "Within QGIS": lambda raster, applied=applied: seconds_within(INPUT=raster, **applied),
        }
        for way, timed in ways.items():
            plain, *others = np.median([list(map(timed, rasters)) for _ in range(2 * REPEATS - 1)], axis=0).tolist()
            yield [title, way, plain, *(f"{own:.1f} ({own / plain:.2f}×)" for own in others)]


def seconds_within(**parameters: object) -> float:
    start = time.perf_counter()
    run("predictraster", **parameters)
    return time.perf_counter() - start


def main(folder: Path) -> None:
    header = ["NDVI series", "Labels", "PNN", "Random Forest", "Reported"]
    print_table("Maps with gaps, %", header, accuracies(folder))
    print_table("Chiapas, %", ["Dates", "Held-out polygons"], cloudy_date(folder))
    print_table(
        "Maps with gaps, seconds", ["NDVI series", "Run", "No gaps", "Clouds", "1 % of all values"], times(folder)
    )
