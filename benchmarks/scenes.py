"""Large scenes with labelled points, made from the public ones."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.windows import Window
from scipy.ndimage import uniform_filter
from sklearn.cluster import KMeans

from sets import DATA, SCENES, load

SIDE = 4096


@dataclass(frozen=True)
class Scene:
    name: str
    path: str
    classes: int = 0  # of clusters; 0 for the publisher's labels of the set `name`
    window: Window | None = None

    def image(self) -> tuple[np.ndarray, dict[str, Any]]:
        with rasterio.open(DATA / self.path) as source:
            return source.read(window=self.window), {
                "crs": source.crs,
                "transform": source.window_transform(self.window) if self.window else source.transform,
                "nodata": source.nodata,
            }

    def raster(self, folder: Path, side: int = SIDE, bands: int | None = None, **layout: Any) -> Path:
        """The image repeated to `side` × `side`. Copies get noise of ±2, so that no cache of pixels could gain."""
        path = folder / f"{Path(self.path).stem}_{side}_{bands}_{'_'.join(map(str, layout.values()))}.tif"
        if path.exists():
            return path
        image, profile = self.image()
        image, random = image[:bands], np.random.default_rng(0)
        limits = np.iinfo(image.dtype) if image.dtype.kind in "iu" else np.finfo(image.dtype)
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
        """About so many, equal in each class, with the fields `code` and `b0`, `b1`, … for the peers."""
        image, profile = self.image()
        cells, labels = self._clustered(image) if self.classes else self._labelled(profile["transform"])
        order, each = np.random.default_rng(0).permutation(len(labels)), count // len(np.unique(labels))
        chosen = np.concatenate([order[labels[order] == label][:each] for label in np.unique(labels)])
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
        crs = {"type": "name", "properties": {"name": profile["crs"].to_wkt()}} if profile["crs"] else None
        path = folder / f"{Path(self.path).stem}_{self.classes}_{count}.geojson"
        path.write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}))
        return path

    def _labelled(self, transform: Any) -> tuple[np.ndarray, np.ndarray]:
        samples = load(self.name, 10**6)
        return np.transpose(rasterio.transform.rowcol(transform, *samples.xy.T)), samples.labels

    def _clustered(self, image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Clusters of each pixel's 5 × 5 mean, so that the classes of single pixels overlap as real ones do."""
        cells = np.random.default_rng(0).integers(image.shape[1:], size=(100_000, 2))
        means = uniform_filter(image.astype(np.float32), (1, 5, 5))[:, cells[:, 0], cells[:, 1]].T
        return cells, KMeans(self.classes, n_init=1, random_state=0).fit_predict(np.log1p(means))


GEWATA = Scene("gewata", SCENES["gewata"][0])
SENTINEL = Scene("aquileia", "aquileia_sentinel2/aquileia.tif", 12, Window(40, 30, 1120, 630))  # without its fill
TYPICAL = {
    "Aerial, 3 × 8 bit, 5 classes": Scene("aerial", "aerial_rgb/yell_2019.tif", 5),
    "Itaipu, 3 × 16 bit, 8 classes": Scene("itaipu", "itaipu_landsat8/l8_224078.tif", 8, Window(0, 600, 2041, 1260)),
    "Gewata, 6 bands, 3 classes": GEWATA,
    "Aquileia, 12 bands, 4 classes": Scene("aquileia", SENTINEL.path, 4, SENTINEL.window),
    "Aquileia, 12 bands, 12 classes": SENTINEL,
}
