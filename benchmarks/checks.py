"""The reported accuracy beside the map's true one, on scenes with a reference class for every pixel."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import rasterio

from pnn_classifier.core.feedback import Feedback
from pnn_classifier.core.geometry import Part
from pnn_classifier.core.models.pnn import PNNTrainer
from pnn_classifier.core.raster.predictors import Predictors
from pnn_classifier.core.raster.source import Source
from pnn_classifier.core.raster.training import matched_to_map, sample_raster
from pnn_classifier.core.samples import Samples, ready_to_train
from pnn_classifier.core.validation.schemes import Scheme, run_check

from sets import DATA, from_arrays
from timing import print_table

SCENES = {
    "nc_landsat7/landsat7_2000.tif": "nc_landsat7/truth.tif",
    "enmap_potsdam/enmap_mosaic.tif": "enmap_potsdam/truth.tif",
    "slovenia_sentinel2/sentinel2.tif": "slovenia_sentinel2/truth.tif",
    **{f"dubai_rgb/{name}.jpg": f"dubai_rgb/{name}_truth.tif" for name in "abcd"},
}
DESIGNS = ("300 points at random", "30 points a class", "30 clusters of 9 points", "300 points in one quarter")
SEEDS = (101, 102, 103)


def drawn(design: str, truth: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The numbers of the labelled pixels."""
    known = np.flatnonzero(truth)
    rows, columns = np.divmod(known, truth.shape[1])
    if design == DESIGNS[1]:
        return np.concatenate(
            [random.permutation(np.flatnonzero(truth == code))[:30] for code in np.unique(truth.flat[known])]
        )
    if design == DESIGNS[2]:
        centres = random.choice(len(known), 30)
        return np.concatenate([known[(abs(rows - rows[at]) < 2) & (abs(columns - columns[at]) < 2)] for at in centres])
    if design == DESIGNS[3]:
        west = columns < np.median(columns)
        known = known[west & (rows < np.median(rows[west]))]
    return random.choice(known, 300, replace=False)


def accuracies(image: str, design: str, seed: int) -> list[float]:
    """The true accuracy of the unfiltered map, with the classes weighted as in the samples; the plain; the default."""
    with rasterio.open(DATA / SCENES[image]) as reference:
        truth = reference.read(1)
    random, quiet = np.random.default_rng(seed), Feedback()
    with Predictors([Source(str(DATA / image))], quiet) as stack:
        bands = sample_at(stack, np.flatnonzero(truth)[::50], truth).features.bands
        block = stack.read(bands, stack.grid.window)
        truth[~block.valid().reshape(truth.shape)] = 0
        samples = ready_to_train(sample_at(stack, drawn(design, truth, random), truth), quiet)
        samples = matched_to_map(samples, stack, bands, None, quiet)
    trainer = PNNTrainer()
    network = trainer.fit(samples, quiet)
    found = []
    for label, code in enumerate(samples.classes.codes):
        pixels = block.values[random.permutation(np.flatnonzero(truth == code))[:3000]]
        found.append(np.mean(network.predict_pixels(pixels, False, quiet).labels == label))
    checks = [run_check(trainer, own, network, Scheme(), quiet) for own in (replace(samples, matched=None), samples)]
    return [np.average(found, weights=samples.class_sizes), *(check.accuracy.overall for check in checks)]


def sample_at(stack: Predictors, pixels: np.ndarray, truth: np.ndarray) -> Samples:
    parts = [Part(row, tuple(xy)) for row, xy in enumerate(stack.grid.centres(pixels))]
    rows = from_arrays(np.empty((len(pixels), 0)), truth.flat[pixels].tolist())
    return sample_raster(stack, stack.choose(), parts, rows, False, 0, 0, Feedback())


def rows() -> Iterator[list[object]]:
    for design in DESIGNS:
        found = 100 * np.array([accuracies(image, design, seed) for image in SCENES for seed in SEEDS])
        gaps = np.abs(found[:, 1:] - found[:, :1]).mean(axis=0)
        yield [design, *found.mean(axis=0).tolist(), *gaps.tolist(), int(np.sum(found[:, 1] != found[:, 2]))]


def main() -> None:
    header = ["Labels", "True", "Plain", "Default", "Plain, mean gap", "Default, mean gap", "Maps where they differ"]
    print_table("Accuracy, %, reported and true", header, rows())
