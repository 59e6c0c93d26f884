"""Large scenes with labelled points, made from the public ones."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.crs import CRS
from rasterio.windows import Window
from scipy.ndimage import uniform_filter
from sklearn.cluster import KMeans

from pnn_classifier.core.numerics import rank_within

from sets import DATA, SCENES, load

SIDE = 4096
NOWHERE = rasterio.Affine(1, 0, 500_000, 0, -1, 5_000_000)
SEED = 1  # 0 is for development


@dataclass(frozen=True)
class Scene:
    name: str
    path: str
    classes: int = 0  # of clusters; 0 for the publisher's labels: the raster `truth`, or the set `name`
    window: Window | None = None
    truth: str = ""
    side: int = SIDE

    def image(self) -> tuple[np.ndarray, dict[str, Any]]:
        """Without the bands that are empty."""
        with rasterio.open(DATA / self.path) as source:
            image, transform = source.read(window=self.window), source.transform if source.crs else NOWHERE
            corner = rasterio.Affine.translation(*self.window.flatten()[:2] if self.window else (0, 0))
            profile = {
                "crs": source.crs or CRS.from_epsg(32633),
                "transform": transform * corner,
                "nodata": source.nodata,
            }
        image = image[(image != profile["nodata"]).any(axis=(1, 2))]
        return image.astype(np.int16) if image.dtype.kind == "f" else image, profile  # these are whole reflectances

    def raster(self, folder: Path, side: int = 0, bands: int | None = None, **layout: Any) -> Path:
        """The image repeated to `side` × `side`. Copies get noise of ±2, so that no cache of pixels could gain."""
        side = side or self.side
        path = folder / f"{Path(self.path).stem}_{side}_{bands}_{'_'.join(map(str, layout.values()))}.tif"
        if path.exists():
            return path
        image, profile = self.image()
        image, random = image[:bands], np.random.default_rng(0)
        limits = np.iinfo(image.dtype)
        profile.update({"tiled": True, "bigtiff": "if_safer", **layout}, dtype=image.dtype)
        with rasterio.open(path, "w", "GTiff", side, side, len(image), **profile) as target:
            for top in range(0, side, 256):
                rows, columns = np.arange(top, min(top + 256, side)), np.arange(side)
                strip = image[:, rows % image.shape[1]][:, :, columns % image.shape[2]]
                noisy = ((rows[:, None] >= image.shape[1]) | (columns >= image.shape[2])) & (strip != profile["nodata"])
                strip = (strip + random.integers(-2, 3, strip.shape) * noisy).clip(limits.min, limits.max)
                target.write(strip.astype(image.dtype), window=Window(0, top, side, len(rows)))
        return path

    def points(self, folder: Path, count: int) -> Path:
        """So many, as equal in each class as can be, with the fields `code` and `b0`, `b1`, … for the peers."""
        image, profile = self.image()
        cells, labels = self._clustered(image) if self.classes else self._labelled(profile["transform"])
        chosen = np.argsort(rank_within(labels, np.random.default_rng(SEED).random(len(labels))), kind="stable")[:count]
        features = [
            {
                "type": "Feature",
                "geometry": {"type": "Point", "coordinates": rasterio.transform.xy(profile["transform"], row, column)},
                "properties": {
                    "code": int(label) + 1,
                    **{f"b{band}": float(value) for band, value in enumerate(image[:, row, column])},
                },
            }
            for (row, column), label in zip(cells[chosen], labels[chosen])
        ]
        crs = {"type": "name", "properties": {"name": profile["crs"].to_wkt()}}
        path = folder / f"{Path(self.path).stem}_{self.classes}_{count}.geojson"
        path.write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}))
        return path

    def _labelled(self, transform: Any) -> tuple[np.ndarray, np.ndarray]:
        if self.truth:
            with rasterio.open(DATA / self.truth) as source:
                truth = source.read(1)
            return np.argwhere(truth), truth[truth > 0]
        samples = load(self.name, 10**6)
        return np.transpose(rasterio.transform.rowcol(transform, *samples.xy.T)), samples.labels

    def _clustered(self, image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Clusters of each pixel's 5 × 5 mean, so that the classes of single pixels overlap as real ones do."""
        cells = np.random.default_rng(0).integers(image.shape[1:], size=(100_000, 2))
        means = uniform_filter(image.astype(np.float32), (1, 5, 5))[:, cells[:, 0], cells[:, 1]].T
        return cells, KMeans(self.classes, n_init=1, random_state=0).fit_predict(np.log1p(means))


GEWATA = Scene("gewata", SCENES["gewata"][0])
SENTINEL = Scene("aquileia", "aquileia_sentinel2/aquileia.tif", 12, Window(40, 30, 1120, 630))  # without its fill
ITAIPU = Scene("itaipu", "itaipu_landsat8/l8_224078.tif", 8, Window(0, 600, 2041, 1260))
EASY = replace(SENTINEL, classes=4)  # where a forest is shallowest, and fastest
ENMAP = Scene("enmap", SCENES["enmap"][0], truth="enmap_potsdam/truth.tif", side=2048)
TYPICAL = {
    "Dubai, 3 × 8 bit, 5 classes": Scene("dubai", "dubai_rgb/b.jpg", truth="dubai_rgb/b_truth.tif"),
    "Itaipu, 3 × 16 bit, 8 clusters": ITAIPU,
    "Gewata, 6 bands, 3 classes": GEWATA,
    "Aquileia, 12 bands, 4 clusters": EASY,
    "Aquileia, 12 bands, 12 clusters": SENTINEL,
    "Slovenia, 65 bands, 5 classes": Scene(
        "slovenia", "slovenia_sentinel2/five_dates.tif", truth="slovenia_sentinel2/truth.tif", side=2048
    ),
    "EnMAP, 218 bands, 6 classes": ENMAP,
}
