"""How often the 95 % intervals from a designed sample hold the truth, on scenes whose every pixel is known."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import rasterio
from inside import run
from references import POINTS, SCENES, Labels, Reference

from pnn_classifier import core
from pnn_classifier.core.data import Part
from pnn_classifier.core.raster import reference
from pnn_classifier.core.raster.classmap import ClassMap
from pnn_classifier.core.runtime import Feedback
from pnn_classifier.core.validation.design import Design

DRAWS, COUNTS, FIRST_SEED = 100, (150, 500), 1000
ROUGH, GOOD = "30 points a class", "3,000 points at random"


def mapped(scene: Reference, labels: Labels, path: Path) -> tuple[Path, float]:
    """A map at the default settings, of the pixels that have a reference class; and its true accuracy."""
    samples = scene.write(labels, path.with_suffix(".geojson"))
    run("classify", INPUT=scene.path, SAMPLES=samples, CLASS_FIELD="code", OUTPUT=path)
    with rasterio.open(path, "r+") as dataset:
        codes = np.where(scene.truth > 0, dataset.read(1), dataset.nodata).astype(dataset.dtypes[0])
        dataset.write(codes, 1)
    return path, float(np.mean((codes == scene.truth)[scene.truth > 0]))


def trials(scene: Reference, maps: list[tuple[Path, float]], count: int) -> list[np.ndarray]:
    """The share of the draws from the first map whose intervals held: the areas, by ours and by the published ones;
    and the accuracy of that map and of the other."""
    quiet, held = Feedback(), []
    with core.Stack([core.Source(str(maps[0][0]))]) as own, core.Stack([core.Source(str(maps[1][0]))]) as other:
        classmaps = ClassMap(own, quiet), ClassMap(other, quiet)
        covered, classes = core.coverage(classmaps[0], quiet), classmaps[0].legend.classes
        true = np.bincount(scene.truth.ravel())[list(classes.codes)] * covered.sizes.sum() / covered.pixels.sum()
        points = core.allocate_count(count, None, covered.sizes, covered.pixels, quiet)
        for seed in range(FIRST_SEED, FIRST_SEED + DRAWS):
            sample = core.draw_sample(classmaps[0], covered, points, seed, quiet)
            parts = [Part(row, tuple(place)) for row, place in enumerate(sample.xy)]
            labels = np.searchsorted(classes.codes, scene.truth.flat[own.grid.pixel_numbers(sample.xy)])
            design = Design((*classes.titles, ""), covered.sizes, sample.strata, sample.xy, np.ones(count, bool))
            labelled = reference.Reference(parts, labels, classes.titles, design=design)
            found = [core.assess(classmap, labelled, None, quiet) for classmap in classmaps]
            estimate, spans = found[0].estimate, [assessment.accuracy.interval() for assessment in found]
            ours, published = (estimate.low <= true) & (true <= estimate.high), abs(estimate.areas - true)
            accuracies = [[low <= accuracy <= high] for (low, high), (_, accuracy) in zip(spans, maps)]
            held.append([ours, published <= estimate.margins, *accuracies])
    return [np.mean(kind, axis=0) for kind in zip(*held)]


def main(folder: Path) -> None:
    results = {(kind, count): [] for kind in (ROUGH, GOOD) for count in COUNTS}
    for name in SCENES:
        scene, random = Reference(name), np.random.default_rng(FIRST_SEED)
        many = Labels(random.choice(np.flatnonzero(scene.truth), 3000, replace=False), np.ones(3000, int))
        rough = mapped(scene, scene.draw(POINTS, FIRST_SEED), folder / "rough.tif")
        good = mapped(scene, many, folder / "good.tif")
        for (kind, count), found in results.items():
            found.append(trials(scene, [rough, good] if kind == ROUGH else [good, rough], count))
    print("\n### Intervals\n")
    print(
        "| Map from | Points | Areas | Areas, ± 1.96 SE | Accuracy | Accuracy of the other map |\n" + "|---" * 6 + "|"
    )
    for (kind, count), found in results.items():
        shares = [100 * np.concatenate(column) for column in zip(*found)]
        print(f"| {kind} | {count} | " + " | ".join(f"{one.mean():.1f} ({one.min():.0f})" for one in shares) + " |")
