"""Scenes with a reference class for nearly every pixel: ways to label them, and the scores of a map of them."""

from __future__ import annotations

import json
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import rasterio
from scipy import ndimage

from sets import DATA

SCENES = {
    "nc": ("nc_landsat7/landsat7_2000.tif", "nc_landsat7/truth.tif"),
    "enmap": ("enmap_potsdam/enmap_mosaic.tif", "enmap_potsdam/truth.tif"),
    "Slovenia": ("slovenia_sentinel2/sentinel2.tif", "slovenia_sentinel2/truth.tif"),
    **{f"Dubai {name}": (f"dubai_rgb/{name}.jpg", f"dubai_rgb/{name}_truth.tif") for name in "abcd"},
}
POINTS, SQUARES, RANDOM = DESIGNS = ("30 points a class", "6 squares a class", "300 points at random")
CLUSTERS, QUARTER = "30 clusters of 9 points", "300 points in one quarter"
RAREST = 0.005


class Scores(NamedTuple):
    """In %."""

    overall: float
    macro_f1: float
    misplaced: float  # of the area, in the wrong class's total
    near_edges: float  # the accuracy of pixels that touch another class
    in_lines: float  # and of those in parts of a class that are less than three pixels wide


class Labels(NamedTuple):
    centres: np.ndarray  # pixel numbers
    sides: np.ndarray  # of the square around each; 1 for a point


class Reference:
    def __init__(self, name: str) -> None:
        self.path, truth = (DATA / path for path in SCENES[name])
        with rasterio.open(self.path) as image, rasterio.open(truth) as classes:
            bands, self.truth, self.crs = image.read(masked=True), classes.read(1).astype(np.int64), image.crs
            self.transform = image.transform if image.crs else rasterio.Affine.scale(1, -1)  # as QGIS draws it
        bands = bands[bands.count(axis=(1, 2)) > 0]
        self.valid, self.bands = ~np.ma.getmaskarray(bands).any(axis=0), bands.filled(0).astype(np.float32)
        self.truth[~self.valid] = 0
        sizes = np.bincount(self.truth[self.truth > 0])
        self.codes = np.flatnonzero(sizes >= RAREST * sizes.sum())
        self.truth[~np.isin(self.truth, self.codes)] = 0

    def draw(self, design: str, seed: int) -> Labels:
        random, truth, known = np.random.default_rng(seed), self.truth, np.flatnonzero(self.truth)
        rows, columns = np.divmod(known, truth.shape[1])
        if design == SQUARES:  # of 5 × 5 pixels, or smaller where a class has no room for them
            squares = []
            for code in self.codes:
                rooms = {side: ndimage.binary_erosion(truth == code, np.ones((side, side))) for side in (5, 3, 1)}
                side = next(side for side, room in rooms.items() if room.sum() >= 20)
                squares += [(centre, side) for centre in random.choice(np.flatnonzero(rooms[side]), 6, replace=False)]
            return Labels(*np.transpose(squares))
        if design == POINTS:
            centres = np.concatenate([random.permutation(np.flatnonzero(truth == code))[:30] for code in self.codes])
        elif design == CLUSTERS:
            middles = random.choice(len(known), 30)
            centres = known[
                ((abs(rows[:, None] - rows[middles]) < 2) & (abs(columns[:, None] - columns[middles]) < 2)).any(1)
            ]
        else:
            west = columns < np.median(columns)
            quarter = known[west & (rows < np.median(rows[west]))]
            centres = random.choice(quarter if design == QUARTER else known, 300, replace=False)
        return Labels(centres, np.ones_like(centres))

    def covered(self, labels: Labels) -> np.ndarray:
        covered = np.zeros(self.truth.shape, bool)
        for row, column, half in zip(*np.divmod(labels.centres, self.truth.shape[1]), labels.sides // 2):
            covered[row - half : row + half + 1, column - half : column + half + 1] = True
        return covered

    def write(self, labels: Labels, path: Path) -> Path:
        """With the field `code`."""
        features, corners = [], np.array([(-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)]) / 2
        for centre, side in zip(*labels):
            middle = np.array(divmod(centre, self.truth.shape[1]))[::-1] + 0.5
            ring = [self.transform * tuple(corner) for corner in middle + side * corners]
            geometry = ("Polygon", [ring]) if labels.sides.max() > 1 else ("Point", self.transform * tuple(middle))
            shape = dict(zip(("type", "coordinates"), geometry))
            features.append(
                {"type": "Feature", "geometry": shape, "properties": {"code": int(self.truth.flat[centre])}}
            )
        crs = {"type": "name", "properties": {"name": self.crs.to_wkt() if self.crs else "EPSG:3857"}}
        path.write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}))
        return path

    def scores(self, mapped: np.ndarray, labels: Labels) -> Scores:
        """On all pixels but the labelled ones."""
        scored, right = (self.truth > 0) & ~self.covered(labels), mapped == self.truth
        true, found, both = (
            np.array([np.count_nonzero(scored & where & (codes == code)) for code in self.codes])
            for codes, where in ((self.truth, True), (mapped, True), (mapped, right))
        )
        shares = both.sum() / true.sum(), np.mean(2 * both / (true + found)), abs(true - found).sum() / 2 / true.sum()
        return Scores(*(100 * np.array([*shares, *(right[scored & where].mean() for where in self._hard)])).tolist())

    @cached_property
    def _hard(self) -> tuple[np.ndarray, np.ndarray]:
        masks, square = [self.truth == code for code in self.codes], np.ones((3, 3))
        edges = np.sum([ndimage.binary_dilation(mask, square) for mask in masks], axis=0) > 1
        return edges, ~np.any([ndimage.binary_opening(mask, square) for mask in masks], axis=0)
