"""Map a mosaic on a Dask cluster: python dask_mosaic.py MODEL MOSAIC OUTPUT [SCHEDULER]

Every worker needs `pnn_classifier`, and must see the mosaic under the same path.
"""

from __future__ import annotations

import sys

import rasterio
from dask.array.core import normalize_chunks, slices_from_chunks
from distributed import Client, as_completed
from rasterio.windows import Window

from pnn_classifier import load


def main(model: str, path: str, output: str, scheduler: str | None = None, side: int = 2048) -> None:
    estimator = load(model)
    # The mosaic's bands, its fill and its shift are settled once, here. Each window is read with a margin.
    map_window, nodata = estimator.map_windows(path), estimator.map_nodata_
    with rasterio.open(path) as mosaic:
        grid = {name: mosaic.profile[name] for name in ("width", "height", "crs", "transform")}
        windows = [Window.from_slices(*chunk) for chunk in slices_from_chunks(normalize_chunks(side, mosaic.shape))]
    profile = {"count": 1, "dtype": nodata.dtype, "nodata": nodata, "tiled": True, "compress": "deflate"}
    with Client(scheduler) as client, rasterio.open(output, "w", **grid, **profile, bigtiff="if_safer") as result:
        shared = client.scatter(map_window, broadcast=True, hash=False)
        waiting = {client.submit(lambda call, window: call(window), shared, window): window for window in windows}
        for done in as_completed(waiting):
            result.write(done.result(), 1, window=waiting.pop(done))


if __name__ == "__main__":
    main(*sys.argv[1:])
