"""Mapping beside the peers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np

import peers
from scenes import EASY, TYPICAL, Scene
from timing import Cost, print_table, python, qgis

Rows = Iterator[list[object]]
COUNTS = (300, 3000, 10_000)


@cache
def trained(scene: Scene, count: int, folder: Path, algorithm: str = "train", **own: Any) -> tuple[Path, Path]:
    """The points, and a model of them all at the default settings but for its `own`."""
    points = scene.points(folder, count)
    model = points.with_suffix(f".{algorithm}{''.join(own)}.pnn")
    own = {"FAVOURABLE": 1} if algorithm == "trainportrait" else own
    inputs = {"INPUT": scene.raster(folder), "SAMPLES": points, "CLASS_FIELD": "code", "MAX_SAMPLES": 0}
    qgis(algorithm, 1, **inputs, OUTPUT_MODEL=model, **own)
    return points, model


def mapped(model: Path, raster: Path, **more: Any) -> Cost:
    return qgis("predictraster", 1, MODEL=model, INPUT=raster, OUTPUT=model.with_name("map.tif"), **more)


def by_python(kind: str, model: Path, raster: Path) -> float:
    return python("peers.py", kind, model, raster, model.with_name("map.tif"), repeats=1).seconds


@cache
def forests(scene: Scene, count: int, folder: Path) -> tuple[float, float]:
    """The seconds of scikit-learn's and of Orfeo's."""
    raster, (points, model) = scene.raster(folder), trained(scene, count, folder)
    peers.train_forest(model)
    return by_python("forest", model, raster), peers.orfeo_seconds(
        points, raster, folder
    ) if peers.HAS_ORFEO else np.nan


def class_maps(folder: Path) -> Rows:
    all_leads = []
    for title, scene in TYPICAL.items():
        for count in COUNTS:
            raster, model, more = scene.raster(folder), trained(scene, count, folder)[1], folder / "more.tif"
            runs = [(model, {}), (trained(scene, count, folder, CONTEXT=1)[1], {})]
            runs += [(model, {f"OUTPUT_{name}": more}) for name in ("CONFIDENCE", "PROBABILITIES")]
            seconds = [mapped(own, raster, **outputs).seconds for own, outputs in runs]
            all_leads.append([np.nanmin(forests(scene, count, folder)) / own for own in seconds])
            yield [
                title,
                f"{count:,}",
                seconds[0],
                *forests(scene, count, folder),
                *(f"{lead:.1f}×" for lead in all_leads[-1]),
            ]
    yield ["Geometric mean", *[""] * 4, *(f"{geometric_mean(leads):.1f}×" for leads in zip(*all_leads))]


def with_surroundings(folder: Path) -> Rows:
    for title, scene in TYPICAL.items():
        (image, profile), raster, (points, model) = scene.image(), scene.raster(folder), trained(scene, 3000, folder)
        if len(image) <= peers.MOST_BANDS:
            peers.train_forest_with_windows(model, points, image, profile["transform"])
            ours, forest = (by_python(kind, model, raster) for kind in ("pnn", "windows"))
            yield [title, ours, forest, f"{forest / ours:.1f}×"]


def other_maps(folder: Path) -> Rows:
    models = {
        kind: trained(EASY, 300, folder, f"train{kind}")[1] for kind in ("perceptron", "rbf", "portrait", "fuzzy")
    }
    cases = [(kind, 300, model) for kind, model in models.items()]
    cases += [("PNN with one width", count, trained(EASY, count, folder, SIGMA_RULE=1)[1]) for count in COUNTS[:2]]
    for title, count, model in cases:
        ours = mapped(model, EASY.raster(folder)).seconds
        yield [title, f"{count:,}", ours, f"{np.nanmin(forests(EASY, count, folder)) / ours:.1f}×"]


def main(folder: Path) -> None:
    leads = ["Lead", "`CONTEXT=1`", "With confidence", "With probabilities"]
    print_table("Maps, seconds", ["Scene", "Samples", "PNN", "scikit-learn", "Orfeo", *leads], class_maps(folder))
    header = ["Scene", "PNN", "Forest with surroundings", "Lead"]
    print_table("From Python with 3,000 samples, seconds", header, with_surroundings(folder))
    print_table("Other models of Aquileia's 4 clusters", ["Model", "Samples", "Seconds", "Lead"], other_maps(folder))
