"""What the tests share: running algorithms, making inputs, reading outputs, and the plain formula."""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
import rasterio
from qgis.core import (
    QgsApplication,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProject,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QVariant
from rasterio.transform import Affine
from scipy.special import logsumexp

from sets import DATA

ROOT = Path(__file__).resolve().parents[1]
SAMPLE_DATA = ROOT / "sample_data"
VIPERS = {"SAMPLES": SAMPLE_DATA / "vipers.csv", "CLASS_FIELD": "sex", "FIELDS": ["tail_mm", "mass_g"]}
ITAIPU = {"INPUT": SAMPLE_DATA / "itaipu.tif", "SAMPLES": SAMPLE_DATA / "itaipu_points.geojson", "CLASS_FIELD": "class"}
CRS = "EPSG:32633"
TRANSFORM = Affine(10, 0, 500_000, 0, -10, 6_000_000)

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public data sets are not here (PNN_DATA)")


class Log(QgsProcessingFeedback):
    """Keeps what an algorithm tells its user in `text`, and its progress in `steps`."""

    def __init__(self):
        super().__init__()
        self.text, self.steps = "", []
        self.progressChanged.connect(self.steps.append)

    def pushInfo(self, line):
        self.text += line + "\n"

    pushWarning = pushInfo

    def reportError(self, line, fatalError=False):
        self.pushInfo(line)


def run(name, log=None, **parameters):
    """The results of `pnn:<name>`. Paths may be `Path`s. A failure raises QgsProcessingException."""
    algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"pnn:{name}")
    assert parameters.keys() <= {definition.name() for definition in algorithm.parameterDefinitions()}
    parameters, log, context = plain(parameters), log or Log(), QgsProcessingContext()
    context.setProject(QgsProject.instance())
    accepted, message = algorithm.checkParameterValues(parameters, context)
    if not accepted:
        raise QgsProcessingException(message)
    results, done = algorithm.run(parameters, context, log)
    if not done:
        raise QgsProcessingException(log.text)
    assert "Traceback" not in log.text
    return results


def refusal(name, **parameters):
    """The log of a run that must end with a message, not with a traceback."""
    with pytest.raises(QgsProcessingException) as failure:
        run(name, **parameters)
    assert "Traceback" not in str(failure.value)
    return str(failure.value)


def plain(value):
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    return (
        [plain(item) for item in value] if isinstance(value, list) else str(value) if isinstance(value, Path) else value
    )


def new_profile(folder, language="en"):
    """The folder of a QGIS profile in which the plugin is enabled."""
    profile = folder / "profiles" / "default"
    (profile / "QGIS").mkdir(parents=True)
    settings = f"[PythonPlugins]\npnn_classifier=true\n[locale]\noverrideFlag=true\nuserLocale={language}\n"
    (profile / "QGIS" / "QGIS3.ini").write_text(settings)
    return profile


def qgis_process(algorithm, env=None, **parameters):
    """The results of a run in a process of its own."""
    pairs = [(name, item) for name, value in parameters.items() for item in np.atleast_1d(value).tolist()]
    command = ["qgis_process", "--json", "run", str(algorithm), "--", *(f"{name}={item}" for name, item in pairs)]
    done = subprocess.run(command, capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["results"]


def write_raster(path, bands, names=(), **profile):
    """`bands` are (bands, rows, columns), or (rows, columns)."""
    bands = np.asarray(bands).reshape(-1, *np.shape(bands)[-2:])
    profile = {"driver": "GTiff", "crs": CRS, "transform": TRANSFORM, "dtype": bands.dtype, **profile}
    with rasterio.open(path, "w", count=len(bands), height=bands.shape[1], width=bands.shape[2], **profile) as dataset:
        dataset.write(bands)
        if names:
            dataset.descriptions = tuple(names)
    return path


def read_raster(path, masked=False):
    """(rows, columns) for one band, or else (bands, rows, columns)."""
    with rasterio.open(path) as dataset:
        return dataset.read(1 if dataset.count == 1 else None, masked=masked)


def point(row, column):
    """The centre of a pixel of TRANSFORM, as GeoJSON."""
    return {"type": "Point", "coordinates": list(map(float, rasterio.transform.xy(TRANSFORM, row, column)))}


def box(row, column, height, width):
    """Whole pixels of TRANSFORM, as GeoJSON."""
    corners = [(row, column), (row, column + width), (row + height, column + width), (row + height, column)]
    ring = [list(map(float, rasterio.transform.xy(TRANSFORM, *corner, offset="ul"))) for corner in corners]
    return {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}


def write_layer(path, geometries, crs=CRS, **columns):
    """A GeoJSON file."""
    features = [
        {"type": "Feature", "geometry": geometry, "properties": dict(zip(columns, cells))}
        for geometry, *cells in zip(geometries, *columns.values())
    ]
    layer = {"type": "FeatureCollection", "crs": {"type": "name", "properties": {"name": crs}}, "features": features}
    path.write_text(json.dumps(layer, default=np.generic.item), encoding="utf-8")
    return path


def write_table(path, **columns):
    """A clean CSV file."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values())])
    return path


def read_table(path):
    """The columns of any table or layer by name, with None for NULL."""
    layer = QgsVectorLayer(str(path))
    rows = [feature.attributes() for feature in layer.getFeatures()]
    return {
        name: [None if isinstance(row[place], QVariant) else row[place] for row in rows]
        for place, name in enumerate(layer.fields().names())
    }


class Scene:
    """A small raster of three upright stripes that a PNN tells apart, and 12 labelled points in each."""

    names = ("field", "forest", "water")

    def __init__(self, folder):
        random = np.random.default_rng(0)
        self.folder = folder
        self.truth = np.repeat([1, 2, 3], 20)[None].repeat(40, axis=0)  # (40, 60) class codes
        spectra = np.array([[900, 1500, 2500, 1800], [300, 700, 3500, 1200], [500, 400, 200, 100]])
        self.bands = (spectra[self.truth - 1].transpose(2, 0, 1) + random.integers(-90, 90, (4, 40, 60))).astype(
            "int16"
        )
        self.cells = [(row, column) for row in range(3, 40, 7) for column in range(4, 60, 10)]
        self.labels = [self.names[self.truth[cell] - 1] for cell in self.cells]
        self.raster = write_raster(folder / "scene.tif", self.bands, ["blue", "red", "nir", "swir"])
        self.points = write_layer(folder / "points.geojson", [point(*cell) for cell in self.cells], cover=self.labels)
        self.inputs = {"INPUT": self.raster, "SAMPLES": self.points, "CLASS_FIELD": "cover"}


def log_scores(network, queries):
    """(queries, classes): the logarithm of METHODS 1.3's class means times the priors, in plain float64."""
    exemplars, points = (network.in_sigmas(np.asarray(values, float)) for values in (network.exemplars, queries))
    scores = np.full((len(points), len(network.priors)), -np.inf)
    for label in np.unique(network.labels):
        own = exemplars[network.labels == label]
        for start in range(0, len(points), 256):
            squared = ((points[start : start + 256, None] - own) ** 2).sum(axis=2)
            scores[start : start + 256, label] = logsumexp(-squared / 2, axis=1)
        scores[:, label] += np.log(network.priors[label] / len(own))
    return scores
