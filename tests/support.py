"""What all tests share, with or without QGIS: making inputs and reading rasters."""

import csv
import json
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import rasterio
from rasterio.transform import Affine
from scipy.ndimage import binary_erosion

from pnn_classifier.core.raster.libraries import choice

from sets import DATA

ROOT = Path(__file__).resolve().parents[1]
SAMPLE_DATA = ROOT / "sample_data"
VIPERS = {"SAMPLES": SAMPLE_DATA / "vipers.csv", "CLASS_FIELD": "sex", "FIELDS": ["tail_mm", "mass_g"]}
ITAIPU = {"INPUT": SAMPLE_DATA / "itaipu.tif", "SAMPLES": SAMPLE_DATA / "itaipu_points.geojson", "CLASS_FIELD": "class"}
CRS = "EPSG:32633"
TRANSFORM = Affine(10, 0, 500_000, 0, -10, 6_000_000)
ITAIPU_PIXELS = Affine(30, 0, 500_000, 0, -30, 6_000_000)  # of the size that its models know the surroundings of

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public data sets are not here (PNN_DATA)")
on_each_library = pytest.mark.usefixtures("each_library")


@contextmanager
def serving_with(library):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(choice, "_choose", lambda: library)
        choice.library.cache_clear()
        try:
            yield
        finally:
            choice.library.cache_clear()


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


class Landscape:
    """Patches of three covers that single pixels hardly tell apart, a clear river, a hole of no-data and some gaps."""

    def __init__(self, folder, river=1, contrast=2, shares=(0.6, 0.3, 0.1), **profile):
        self.folder, self.random = folder, np.random.default_rng(0)
        rows, columns = np.indices((263, 301))
        centres, covers = (
            self.random.random((2, 30, 1, 1)) * 300,
            np.repeat([1, 2, 3], np.multiply(shares, 30).astype(int)),
        )
        self.truth = covers[np.hypot(rows - centres[0], columns - centres[1]).argmin(axis=0)]
        bend = (columns - 20 * np.sin(rows / 60)).astype(int)
        self.truth[(bend % 100 >= 50) & (bend % 100 < 50 + river)] = 4
        spectra = np.array([[0, 0, 0], [contrast, 0, 0], [0, contrast, 0], [0, 0, 6]])
        self.bands = (spectra[self.truth - 1] + self.random.normal(50, 1, (*rows.shape, 3))).transpose(2, 0, 1)
        self.bands = self.bands.astype("float32")
        self.bands[:, 100:131, 203:222] = self.bands[1, 7::31, 3::17] = np.nan
        self.valid = ~np.isnan(self.bands).all(axis=0)
        self.truth[~self.valid] = 0
        self.raster = write_raster(folder / "landscape.tif", self.bands, ["green", "red", "nir"], **profile)

    def middles(self, count=30):
        """Cells as users label them: so many of each class, away from the edges of the patches."""
        rooms = [binary_erosion(self.truth == code, np.ones((7, 7))) for code in (1, 2, 3)] + [self.truth == 4]
        return [tuple(cell) for room in rooms for cell in self.random.permutation(np.argwhere(room))[:count]]

    def inputs(self, cells):
        codes = [self.truth[cell] for cell in cells]
        points = write_layer(self.folder / "labels.geojson", [point(*cell) for cell in cells], code=codes)
        return {"INPUT": self.raster, "SAMPLES": points, "CLASS_FIELD": "code"}


SNAKES = np.array([[61, 82], [60, 50], [60, 100], [75, 90], [75, 83], [82, 70]], float)
QUERY = np.array([[73.0, 70.0]])


def r_file(name):
    """The output of R's pnn. That for `norms` is with the public data sets."""
    folder = ROOT / "tests" / "r_pnn" if name.startswith("bands") else DATA.parent / "reference" / "r-pnn"
    if not folder.is_dir():
        pytest.skip("the public data sets are not here (PNN_DATA)")
    return folder / f"{name}.csv"


def r_table(name):
    return np.loadtxt(r_file(name), str, delimiter=",", skiprows=1)
