"""The true accuracy of maps, beside a forest's and the reported one, on scenes with a reference for every pixel."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import rasterio
from sklearn.ensemble import RandomForestClassifier

from pnn_classifier.core.data.geometry import Part
from pnn_classifier.core.data.samples import Samples, ready_to_train
from pnn_classifier.core.data.settings import SampleSettings
from pnn_classifier.core.networks.pnn.trainer import PNNTrainer
from pnn_classifier.core.raster.filters import Filter
from pnn_classifier.core.raster.reader import PredictorReader
from pnn_classifier.core.raster.settings import FilterKind
from pnn_classifier.core.raster.source import Source
from pnn_classifier.core.raster.training import matched_to_map, sample_raster
from pnn_classifier.core.runtime.feedback import Feedback
from pnn_classifier.core.validation.schemes import Scheme, validate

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
    """Of the finished map, ours and a forest's; then as validation should find it, and as the plain and default do."""
    with rasterio.open(DATA / SCENES[image]) as reference:
        truth = reference.read(1)
    quiet, trainer = Feedback(), PNNTrainer()
    with PredictorReader([Source(str(DATA / image))], quiet) as reader:
        bands = sample_at(reader, np.flatnonzero(truth)[::50], truth).predictors.bands
        block = reader.read(bands, reader.grid.window)
        valid = block.valid().reshape(truth.shape)
        truth[~valid] = 0
        labelled = drawn(design, truth, np.random.default_rng(seed))
        samples = matched_to_map(ready_to_train(sample_at(reader, labelled, truth), quiet), reader, bands, None, quiet)
    truth.flat[labelled] = 0
    network, forest = (
        trainer.fit(samples, quiet),
        RandomForestClassifier(random_state=0).fit(samples.values, samples.labels),
    )
    pixels, count, codes = block.values[valid.ravel()], len(samples.classes), np.array([*samples.classes.codes, 0])
    ours, theirs = np.full((2, *truth.shape), count, np.uint8)
    ours[valid], theirs[valid] = network.predict_pixels(pixels, False, quiet).labels, forest.predict(pixels)
    finished = Filter()(ours, count), Filter(FilterKind.MAJORITY)(theirs, count)
    # Validation describes the unfiltered map, with the classes as common as they are among the samples.
    found = [np.mean(ours[truth == code] == label) if code in truth else 0 for label, code in enumerate(codes[:-1])]
    checks = [validate(trainer, own, network, Scheme(), quiet) for own in (replace(samples, matched=None), samples)]
    return [
        *(np.mean(codes[labels][truth > 0] == truth[truth > 0]) for labels in finished),
        np.average(found, weights=samples.class_sizes * np.isin(codes[:-1], truth)),
        *(validation.accuracy.overall for validation in checks),
    ]


def sample_at(reader: PredictorReader, pixels: np.ndarray, truth: np.ndarray) -> Samples:
    parts = [Part(row, tuple(xy)) for row, xy in enumerate(reader.grid.centres(pixels))]
    rows = from_arrays(np.empty((len(pixels), 0)), truth.flat[pixels].tolist())
    return sample_raster(reader, reader.choose(), parts, rows, SampleSettings(), Feedback())


def main() -> None:
    found = {
        design: 100 * np.array([accuracies(image, design, seed) for image in SCENES for seed in SEEDS])
        for design in DESIGNS
    }
    print_table(
        "Overall accuracy of the finished map, %",
        ["Labels", "PNN", "Random Forest"],
        (
            [design, *own[:, :2].mean(axis=0).tolist()]
            for design, own in {**found, "**Mean**": np.vstack([*found.values()])}.items()
        ),
    )
    print_table(
        "The reported accuracy, %",
        ["Labels", "True", "Plain validation", "Default validation", "Plain: mean miss", "Default: mean miss"],
        (
            [design, *own[:, 2:].mean(axis=0).tolist(), *np.abs(own[:, 3:] - own[:, 2:3]).mean(axis=0).tolist()]
            for design, own in found.items()
        ),
    )
