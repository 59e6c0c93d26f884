"""The public labelled sets, as training samples. They lie in the folder PNN_DATA (docs/performance.md)."""

from __future__ import annotations

import csv
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pnn_classifier.core.data.classes import read_labels
from pnn_classifier.core.data.geometry import Part
from pnn_classifier.core.data.holdout import subsample
from pnn_classifier.core.data.predictors import Predictors
from pnn_classifier.core.data.preparation import ready_to_train
from pnn_classifier.core.data.samples import Samples
from pnn_classifier.core.data.settings import SampleSettings
from pnn_classifier.core.raster.reader import PredictorReader
from pnn_classifier.core.raster.source import Source
from pnn_classifier.core.raster.training import sample_raster
from pnn_classifier.core.runtime.feedback import Feedback

DATA = Path(os.environ.get("PNN_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")

# The raster, its labels and their field.
SCENES = {
    "leipzig": ("leipzig_sentinel2/leipzig_raster.tif", "leipzig_sentinel2/leipzig_points.gpkg", "land_cover"),
    "nc points": ("nc_landsat7/landsat7_2000.tif", "nc_landsat7/landsat96_points.shp", "label"),
    "nc polygons": ("nc_landsat7/landsat7_2000.tif", "nc_landsat7/landsat96_polygons.shp", "label"),
    "landsat5": ("rstoolbox_landsat5/lsat.tif", "rstoolbox_landsat5/train_polygons.gpkg", "class"),
    "gewata": ("gewata_landsat7/gewata.tif", "gewata_landsat7/train_polygons.gpkg", "Class"),
    "historical map": ("historical_map/map_compress.tif", "historical_map/train.gpkg", "Type"),
    "enmap": ("enmap_potsdam/enmap_mosaic.tif", "enmap_potsdam/landcover_potsdam_point.gpkg", "level_2"),
    "meuse": ("meuse/predictors.tif", "meuse/meuse.shp", "ffreq"),
}
# The file, its class field, and the columns that are predictors.
TABLES = {
    "sonar": ("sonar/sonar.csv", "Class", slice(-1)),
    "berlin": ("berlin_spectra/spectra.csv", "level_3", slice(4, None)),
    "benthos families": ("benthos_ref_stressed/families.csv", "Ref_v1", slice(7, None)),
    "benthos taxa": ("benthos_ref_stressed/taxa.csv", "Ref_v1", slice(7, None)),
    "everglades": ("everglades_benthos/glades.csv", "TP.ugL", slice(1, None)),
}
NAMES = (*SCENES, *TABLES)


def load(name: str, most: int = 2000) -> Samples:
    """About `most` samples at the most, in the classes' own proportions."""
    samples = _scene(*SCENES[name]) if name in SCENES else _table(*TABLES[name])
    if len(samples) > most:
        samples = samples[subsample(samples.labels, most, 0)]
    return ready_to_train(samples, Feedback())


def from_arrays(values: Any, labels: Sequence[object], names: Sequence[str] = ()) -> Samples:
    """Each row is an observation."""
    classes, numbers = read_labels(list(labels), "class", Feedback())
    fields, rows = tuple(names or (f"x{number}" for number in range(values.shape[1]))), np.arange(len(values))
    return Samples.labelled(np.asarray(values, float), numbers, classes, Predictors(fields=fields), rows)


def _table(path: str, field: str, columns: slice) -> Samples:
    header, *rows = csv.reader((DATA / path).read_text(encoding="utf-8").splitlines())
    labels: list[Any] = [row[header.index(field)] for row in rows]
    values = np.array([row[columns] for row in rows], float)
    if field == "TP.ugL":  # a measurement, cut into two classes at its median
        amounts = np.array(labels, float)
        labels = np.where(amounts > np.median(amounts), "high", "low").tolist()
    return from_arrays(values, labels, header[columns])


def _scene(raster: str, labels: str, field: str) -> Samples:
    """All labels here are in their raster's coordinates."""
    from osgeo import ogr  # the tests of core use this module where there is none

    ogr.UseExceptions()
    source = ogr.Open(str(DATA / labels))
    features = [(feature[field], feature.geometry().Clone()) for feature in source.GetLayer(0)]
    parts = [part for row, (_, geometry) in enumerate(features) for part in _parts(row, geometry)]
    rows = from_arrays(np.empty((len(features), 0)), [label for label, _ in features])
    with PredictorReader([Source(str(DATA / raster))], Feedback()) as reader:
        return sample_raster(reader, range(len(reader.names)), parts, rows, SampleSettings(), Feedback())


def _parts(row: int, geometry: Any) -> list[Part]:
    if geometry.GetGeometryName().startswith("MULTI"):
        return [part for member in geometry for part in _parts(row, member)]
    rings = tuple(np.array(ring.GetPoints())[:, :2] for ring in geometry)
    return [Part(row, geometry.PointOnSurface().GetPoint_2D(), rings, bool(rings))]
