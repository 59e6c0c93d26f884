"""Other ways to make the same map. As a script: peers.py KIND MODEL RASTER OUTPUT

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
from pnn_classifier.core.model.model import Model
from pnn_classifier.core.raster.classmap import Legend, write_classes
from pnn_classifier.core.raster.filters import Filter
from pnn_classifier.core.raster.mapping import MapOptions, map_raster
from pnn_classifier.core.raster.reader import PredictorReader
from pnn_classifier.core.raster.scenes import match_scene
from pnn_classifier.core.raster.settings import SceneMatch
from pnn_classifier.core.raster.source import Source
from pnn_classifier.core.raster.stack import strips
from pnn_classifier.core.raster.window import Window
from pnn_classifier.core.runtime.feedback import Feedback
from pnn_classifier.core.runtime.parallel import in_parallel

from timing import REPEATS, measure

HAS_ORFEO = bool(shutil.which("otbcli_ImageClassifier"))
MOST_BANDS, COMPONENTS = 13, 6  # of more bands, the forest's windows are those of the principal components
SIDES = (3, 9, 27)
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


def with_windows(bands: np.ndarray, valid: np.ndarray) -> np.ndarray:
    """The bands, and their local means and standard deviations."""
    from scipy.ndimage import uniform_filter
    from sklearn.decomposition import PCA

    layers, image = [bands], bands.astype(np.float64)
    if len(bands) > MOST_BANDS:
        image = np.zeros((COMPONENTS, *valid.shape))
        image[:, valid] = PCA(COMPONENTS, random_state=0).fit_transform(bands[:, valid].T).T
    for side in SIDES:
        count, total, squares = (
            uniform_filter(part * valid, (1, side, side), mode="constant") for part in (image[:1] ** 0, image, image**2)
        )
        mean = total / count.clip(1e-9)
        layers += [mean, np.sqrt((squares / count.clip(1e-9) - mean**2).clip(0))]
    return np.concatenate(layers, dtype=np.float32)


def train_forest_with_windows(model: Path, points: Path, image: np.ndarray, transform: Any) -> None:
    from rasterio.transform import rowcol
    from sklearn.ensemble import RandomForestClassifier

    features = json.loads(points.read_text())["features"]
    rows, columns = rowcol(transform, *np.transpose([feature["geometry"]["coordinates"] for feature in features]))
    values = with_windows(image, np.ones(image.shape[1:], bool))[:, rows, columns].T
    forest = RandomForestClassifier(100, random_state=0).fit(values, [one["properties"]["code"] for one in features])
    model.with_suffix(".windows").write_bytes(pickle.dumps(forest))


def map_with_windows(model: Model, forest: Forest, reader: PredictorReader, output: Path) -> None:
    bands, margin = reader.find(model.predictors), max(SIDES) // 2

    def classify(window: Window, feedback: Feedback) -> tuple[Window, np.ndarray]:
        wide = window.widened(margin)
        block, shape = reader.read(bands, wide), (wide.height, wide.width)
        layers = with_windows(block.values.T.reshape(-1, *shape), ~block.missing.any(axis=1).reshape(shape))
        pixels = layers[:, margin:-margin, margin:-margin].reshape(len(layers), -1).T
        return window, forest.predict_pixels(pixels, False, feedback).labels.astype(np.uint8)

    rows = strips(in_parallel(classify, reader.windows(7 * len(bands), margin), Feedback()))
    filtered = Filter().stream(rows, len(model.classes), Feedback())
    write_classes(output, reader.grid, Legend.of(model.classes), filtered, reader.grid.window)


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


def main(kind: str, path: str, raster: str, output: str) -> None:
    model = load_model(path)
    with PredictorReader([Source(raster)], Feedback(), trained=model.predictors) as reader:
        match_scene(model, reader, SceneMatch.AUTOMATIC, True, Feedback())
        forest = None if kind == "pnn" else Forest(pickle.loads(Path(path).with_suffix(f".{kind}").read_bytes()))
        if kind == "windows":
            map_with_windows(model, forest, reader, Path(output))
        else:
            map_raster(
                replace(model, network=forest or model.network), reader, Path(output), {}, MapOptions(), Feedback()
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
