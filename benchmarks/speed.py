"""Mapping beside the peers, and how time and memory grow."""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import rasterio

from pnn_classifier import PNN
from pnn_classifier.core.networks.pnn.fast import cascade
from pnn_classifier.core.networks.pnn.settings import SigmaRule
from pnn_classifier.core.runtime.feedback import Feedback

import peers
import sets
from scenes import GEWATA, SENTINEL, SIDE, TYPICAL, Scene
from timing import REPEATS, print_table, python, qgis

Rows = Iterator[list[object]]
COUNTS = (300, 3000)
TILE = 10_980  # the side of a Sentinel-2 tile


@cache
def trained(scene: Scene, count: int, folder: Path, algorithm: str = "train", **own: Any) -> tuple[Path, Path]:
    """The points, and a model at the default settings but for its `own`."""
    points = scene.points(folder, count)
    model = points.with_suffix(f".{algorithm}{''.join(own)}.pnn")
    own = {"FAVOURABLE": 1} if algorithm == "trainportrait" else own
    qgis(algorithm, 1, INPUT=scene.raster(folder), SAMPLES=points, CLASS_FIELD="code", OUTPUT_MODEL=model, **own)
    if algorithm == "train":
        peers.train_forest(model)
    return points, model


def mapped(model: Path, raster: Path, **more: Any) -> Any:
    return qgis("predictraster", MODEL=model, INPUT=raster, OUTPUT=model.with_name("map.tif"), **more)


def class_maps(folder: Path) -> Rows:
    for count in COUNTS:
        for title, scene in TYPICAL.items():
            raster, (points, model) = scene.raster(folder), trained(scene, count, folder)
            ours = mapped(model, raster).seconds
            without = mapped(trained(scene, count, folder, CONTEXT=1)[1], raster, repeats=1).seconds
            plain_python = python("peers.py", "pnn", model, raster, folder / "map.tif", repeats=1).seconds
            forest = python("peers.py", "forest", model, raster, folder / "map.tif", repeats=1).seconds
            orfeo = peers.orfeo_seconds(points, raster, folder) if peers.HAS_ORFEO else np.nan
            peer = np.fmin(forest, orfeo)
            leads = f"**{peer / ours:.1f}×**", f"{peer / without:.1f}×"
            yield [title, count, ours, plain_python, forest, orfeo, *leads]


def probability_maps(folder: Path) -> Rows:
    for count in COUNTS:
        for title, scene in TYPICAL.items():
            raster, model, shares = scene.raster(folder), trained(scene, count, folder)[1], folder / "shares.tif"
            ours = mapped(model, raster, repeats=1, OUTPUT_PROBABILITIES=shares).seconds
            forest = python("peers.py", "forest", model, raster, folder / "map.tif", shares, repeats=1).seconds
            yield [title, count, ours, forest, f"**{forest / ours:.1f}×**"]


def other_maps(folder: Path) -> Rows:
    small, pnn = sets.DATA / GEWATA.path, trained(GEWATA, 300, folder, CONTEXT=1)[1]
    ours, plain = mapped(pnn, small).seconds, python("peers.py", "cdist", pnn, small, folder / "map.tif").seconds
    yield ["PNN with `CONTEXT=1`, Gewata as it is", ours, "`cdist` PNN", plain, f"**{plain / ours:.1f}×**"]
    ours = python("peers.py", "pnn", pnn, small, folder / "map.tif").seconds
    yield ["The same from Python, as the peer is run", ours, "`cdist` PNN", plain, f"**{plain / ours:.1f}×**"]
    for title, scene in list(TYPICAL.items())[2:4]:
        raster = scene.raster(folder)
        forest = python(
            "peers.py", "forest", trained(scene, 300, folder)[1], raster, folder / "map.tif", repeats=1
        ).seconds
        for kind in ("perceptron", "rbf", "portrait", "fuzzy"):
            ours = mapped(trained(scene, 300, folder, f"train{kind}")[1], raster).seconds
            yield [f"{kind}; {title}", ours, "scikit-learn", forest, f"**{forest / ours:.1f}×**"]


def hard_cases() -> Rows:
    """Where the bounds have little to settle."""
    random = np.random.default_rng(0)
    cases = {
        name: (sets.load(name), Scene(name, sets.SCENES[name][0]).image()[0])
        for name in ("leipzig", "enmap", "nc points")
    }
    for title, (samples, image) in cases.items():
        pixels = image.reshape(len(image), -1).T[:, samples.predictors.bands]
        network: Any = PNN().fit(samples.values, samples.labels).model_.network
        yield [title, *against_plain(network, pixels[(np.abs(pixels) < 3e4).all(axis=1)])]
    for count in COUNTS:
        network = PNN(sigma=2).fit(random.normal(size=(count, 6)), np.arange(count) % 5).model_.network
        yield [
            f"{count} random labels, a wide σ",
            *against_plain(network, random.normal(size=(2**19, 6)).astype(np.float32)),
        ]


def against_plain(network: Any, pixels: np.ndarray) -> list[object]:
    def seconds(probabilities: bool, steps: cascade.Plan | None) -> float:
        start = time.perf_counter()
        network.predict_pixels(pixels, probabilities, Feedback(), steps)
        return time.perf_counter() - start

    ratios = [
        np.median([seconds(asked, None) / seconds(asked, cascade.PLAIN) for _ in range(REPEATS)])
        for asked in (False, True)
    ]
    return [f"{len(pixels):,} × {pixels.shape[1]}", *(f"{ratio:.2f}" for ratio in ratios)]


def growth(folder: Path) -> Rows:
    model, points = folder / "ten.pnn", SENTINEL.points(folder, 300)
    qgis("train", 1, INPUT=SENTINEL.raster(folder, 3472, 10), SAMPLES=points, CLASS_FIELD="code", OUTPUT_MODEL=model)
    layouts = [(3472, {}), (3472, {"tiled": False}), (3472, {"compress": "deflate"}), (TILE, {})]
    for side, layout in layouts:
        raster = SENTINEL.raster(folder, side, 10, **layout)
        cost, kind = (
            mapped(model, raster, repeats=1),
            "striped" if "tiled" in layout else layout.get("compress", "tiled"),
        )
        yield [
            f"{side} × {side} × 10, {kind}",
            cost.seconds,
            *map(round, (cost.megabytes, raster.stat().st_size / 2**20, cost.megabytes_read)),
        ]


def training(folder: Path) -> Rows:
    for count, rules in ((3000, (1, 0)), (50_000, (0,))):
        inputs = {"INPUT": SENTINEL.raster(folder), "SAMPLES": SENTINEL.points(folder, count), "CLASS_FIELD": "code"}
        for rule in rules:
            cost = qgis("train", REPEATS if count < 10_000 else 1, **inputs, MAX_SAMPLES=0, SIGMA_RULE=rule)
            inside = in_python(trained(SENTINEL, count, folder)[1], rule) if count < 10_000 else "–"
            yield [f"{count:,}", SigmaRule(rule).title, cost.seconds, inside, round(cost.megabytes)]


def in_python(model: Path, rule: int) -> float:
    network: Any = PNN.load(model).model_.network
    start = time.perf_counter()
    PNN(sigma_rule=SigmaRule(rule).name).fit(network.exemplars, network.labels).check()
    return time.perf_counter() - start


def filters(folder: Path) -> Rows:
    classes, large = folder / "unfiltered.tif", folder / "unfiltered_tile.tif"
    qgis(
        "predictraster",
        1,
        MODEL=trained(SENTINEL, 300, folder)[1],
        INPUT=SENTINEL.raster(folder),
        FILTER=2,
        OUTPUT=classes,
    )
    with (
        rasterio.open(classes) as small,
        rasterio.open(large, "w", **{**small.profile, "width": TILE, "height": TILE}) as tile,
    ):
        tile.write(np.tile(small.read(1), (3, 3))[:TILE, :TILE], 1)
    for path, side, size in ((classes, SIDE, 3), (classes, SIDE, 15), (large, TILE, 3)):
        parameters = {"INPUT": path, "FILTER_SIZE": size, "OUTPUT": folder / "map.tif"}
        ours = [qgis("smooth", **parameters, FILTER=kind).seconds for kind in (0, 1)]
        orfeo = peers.orfeo_filter_seconds(path, size, folder) if peers.HAS_ORFEO else np.nan
        yield [f"{side} × {side}", f"{size} × {size}", *ours, orfeo]


def main(folder: Path) -> None:
    header = ["Scene", "Samples", "`qgis_process`", "Python", "scikit-learn", "Orfeo", "Lead", "With `CONTEXT=1`"]
    print_table("Class maps, seconds", header, class_maps(folder))
    print_table(
        "With probabilities, seconds",
        ["Scene", "Samples", "`qgis_process`", "scikit-learn", "Lead"],
        probability_maps(folder),
    )
    print_table(
        "Other maps from 300 samples, seconds",
        ["Model", "Time", "Peer", "Peer's time", "Lead"],
        other_maps(folder),
    )


def limits(folder: Path) -> None:
    print_table(
        "The fast path's time over the plain path's",
        ["Case", "Pixels × bands", "Classes", "Probabilities"],
        hard_cases(),
    )
    print_table("Growth with the raster", ["Raster", "Seconds", "Peak MB", "File MB", "Read MB"], growth(folder))
    print_table(
        "Training with validation, 12 bands and 12 classes",
        ["Samples", "Rule", "`qgis_process`, s", "Python, s", "Peak MB"],
        training(folder),
    )
    print_table(
        "Filtering a map of 12 classes, seconds",
        ["Map", "Window", "Median", "Majority", "Orfeo's majority"],
        filters(folder),
    )
