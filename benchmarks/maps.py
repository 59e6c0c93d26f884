"""The true accuracy of the maps of `pnn:classify`, beside that of two forests and beside the reported one."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from inside import run
from references import CLUSTERS, DESIGNS, QUARTER, SCENES, Labels, Reference, Scores
from sklearn.ensemble import RandomForestClassifier

from pnn_classifier.core.raster.filters import Filter
from pnn_classifier.core.raster.settings import FilterKind

from peers import with_windows
from timing import REPEATS, print_table

FIRST_SEED = 301  # lower ones are for development
OURS, ALONE = "PNN", "PNN, pixel alone, equal priors"
FOREST, WITH_WINDOWS = "Random Forest", "Random Forest with surroundings"
METHODS = (OURS, ALONE, FOREST, WITH_WINDOWS)


def forest_map(predictors: np.ndarray, valid: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """100 trees and a 3 × 3 majority. `labelled` is an image of codes, with 0 for none."""
    forest = RandomForestClassifier(100, random_state=0, n_jobs=-1)
    forest.fit(predictors[:, labelled > 0].T, labelled[labelled > 0])
    codes = np.full(valid.shape, 255, np.uint8)
    codes[valid] = forest.predict(predictors[:, valid].T)
    return Filter(FilterKind.MAJORITY)(codes, 255)


def our_map(scene: Reference, labels: Labels, folder: Path, **more: Any) -> tuple[np.ndarray, float]:
    """With the reported accuracy."""
    samples, output = scene.write(labels, folder / "labels.geojson"), folder / "map.tif"
    results = run("classify", INPUT=scene.path, SAMPLES=samples, CLASS_FIELD="code", OUTPUT=output, **more)
    with rasterio.open(output) as mapped:
        return mapped.read(1), 100 * results["ACCURACY"]


def honesty(scene: Reference, labels: Labels, mapped: np.ndarray, reported: float, confidence: Path) -> list[float]:
    """The true accuracy, with the classes as common as among the samples; then the same for the map as it is."""
    covered, right = scene.covered(labels), mapped == scene.truth
    found = [right[~covered & (scene.truth == code)].mean() for code in scene.codes]
    true = 100 * np.average(found, weights=[np.sum(scene.truth[covered] == code) for code in scene.codes])
    with rasterio.open(confidence) as raster:
        sure = raster.read(1)[scene.truth > 0]  # NaN where the reference covers what is fill
    return [true, reported, abs(reported - true), 100 * right[scene.truth > 0].mean(), 100 * np.nanmean(sure)]


def main(folder: Path) -> None:
    scores: dict[str, dict[tuple[str, str, int], Scores]] = {method: {} for method in METHODS}
    checks, confidence = defaultdict(list), folder / "confidence.tif"
    for name in SCENES:
        scene = Reference(name)
        predictors = {FOREST: scene.bands, WITH_WINDOWS: with_windows(scene.bands, scene.valid)}
        for design in (*DESIGNS, CLUSTERS, QUARTER):
            for seed in range(FIRST_SEED, FIRST_SEED + REPEATS):
                labels = scene.draw(design, seed)
                mapped, reported = our_map(scene, labels, folder, OUTPUT_CONFIDENCE=confidence)
                checks[design].append(honesty(scene, labels, mapped, reported, confidence))
                if design in DESIGNS:
                    labelled = scene.truth * scene.covered(labels)
                    maps = {method: forest_map(own, scene.valid, labelled) for method, own in predictors.items()}
                    maps.update({OURS: mapped, ALONE: our_map(scene, labels, folder, CONTEXT=1, PRIORS=0)[0]})
                    for method, codes in maps.items():
                        scores[method][name, design, seed] = scene.scores(codes, labels)
    print_scores(scores)
    header = ["Labels", "True, by the samples' classes", "Reported", "Mean miss", "True", "Mean confidence"]
    print_table("Honesty, %", header, ([design, *np.mean(own, axis=0).tolist()] for design, own in checks.items()))


def print_scores(scores: dict[str, dict[tuple[str, str, int], Scores]]) -> None:
    header = ["Method", "Overall", "Macro F1", "Misplaced area", "Near edges", "In lines"]
    means = ([method, *np.mean(list(own.values()), axis=0).tolist()] for method, own in scores.items())
    print_table("Finished maps, %", header, means)
    print_table(
        "Overall accuracy, %",
        ["Maps", *METHODS],
        (
            [group, *(float(np.mean([own[key].overall for key in own if group in key])) for own in scores.values())]
            for group in (*DESIGNS, *SCENES)
        ),
    )
    leads = sorted((own.overall - scores[FOREST][key].overall, key) for key, own in scores[OURS].items())
    print_table(
        "The least leads over the plain forest",
        ["Scene", "Labels", "Seed", "Points"],
        ([*key, lead] for lead, key in leads[:3]),
    )
