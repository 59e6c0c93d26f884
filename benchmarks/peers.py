"""Other ways to make the same map. As a script: peers.py KIND MODEL RASTER OUTPUT [PROBABILITIES]

The Python peers read, filter and write through this plugin's own code, on all cores: only the classifier differs.
"""

from __future__ import annotations

import json
import pickle
import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from pnn_classifier.core.model.file import load_model
from pnn_classifier.core.model.interface import Network, Prediction
from pnn_classifier.core.raster.float_outputs import PROBABILITIES
from pnn_classifier.core.raster.mapping import MapOptions, map_raster
from pnn_classifier.core.raster.reader import PredictorReader
from pnn_classifier.core.raster.scenes import match_scene
from pnn_classifier.core.raster.settings import SceneMatch
from pnn_classifier.core.raster.source import Source
from pnn_classifier.core.runtime.feedback import Feedback

from timing import REPEATS, measure

HAS_ORFEO = bool(shutil.which("otbcli_ImageClassifier"))
SYSTEM = {"PATH": "/usr/bin:/bin"}  # Orfeo must not meet the libraries of QGIS's environment


@dataclass(frozen=True)
class Forest(Network):
    forest: Any

    def predict(self, values: np.ndarray) -> Prediction:
        probabilities = self.forest.predict_proba(values)
        return Prediction(probabilities.argmax(axis=1), probabilities)

    def predict_pixels(self, pixels: np.ndarray, probabilities: bool, feedback: Feedback) -> Prediction:
        """In parts of the size at which the forest is fastest."""
        return Prediction.join([self.predict(pixels[start : start + 2**16]) for start in range(0, len(pixels), 2**16)])


@dataclass(frozen=True)
class Cdist(Network):
    """The PNN's formula, on chunks of `scipy.spatial.distance.cdist`."""

    pnn: Network

    def predict(self, values: np.ndarray) -> Prediction:
        return self.pnn.predict(values)


def train_forest(model: Path) -> None:
    """scikit-learn's 100 trees, on the samples of a saved PNN."""
    from sklearn.ensemble import RandomForestClassifier

    pnn: Any = load_model(model).network
    forest = RandomForestClassifier(100, random_state=0).fit(pnn.exemplars, pnn.labels)
    model.with_suffix(".forest").write_bytes(pickle.dumps(forest))


def orfeo_seconds(points: Path, raster: Path, folder: Path) -> float:
    """Its Random Forest at the default settings, with its majority filter, and without the training."""
    bands = list(json.loads(points.read_text())["features"][0]["properties"])[1:]
    model, classes = folder / "orfeo.txt", folder / "orfeo.tif"
    training = ["-io.vd", points, "-cfield", "code", "-feat", *bands, "-classifier", "rf", "-io.out", model]
    measure(["otbcli_TrainVectorClassifier", *training], 1, SYSTEM)
    mapping = measure(["otbcli_ImageClassifier", "-in", raster, "-model", model, "-out", classes, "uint8"], 1, SYSTEM)
    return mapping.seconds + orfeo_filter_seconds(classes, 3, folder, 1)


def orfeo_filter_seconds(classes: Path, size: int, folder: Path, repeats: int = REPEATS) -> float:
    arguments = ["-io.in", classes, "-io.out", folder / "orfeo_filtered.tif", "uint8", "-ip.radius", size // 2]
    return measure(["otbcli_ClassificationMapRegularization", *arguments], repeats, SYSTEM).seconds


def main(kind: str, path: str, raster: str, *outputs: str) -> None:
    model = load_model(path)
    if kind == "forest":
        model = replace(model, network=Forest(pickle.loads(Path(path).with_suffix(".forest").read_bytes())))
    elif kind == "cdist":
        model = replace(model, network=Cdist(model.network))
    with PredictorReader([Source(raster)], Feedback(), trained=model.predictors) as reader:
        match_scene(model, reader, SceneMatch.AUTOMATIC, True, Feedback())
        classes, *floats = map(Path, outputs)
        map_raster(model, reader, classes, dict(zip([PROBABILITIES], floats)), MapOptions(), Feedback())


if __name__ == "__main__":
    main(*sys.argv[1:])
