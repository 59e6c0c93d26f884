"""Map a mosaic on a Dask cluster: python dask_mosaic.py MODEL MOSAIC OUTPUT [SCHEDULER]

Every worker needs `pnn_classifier`, and must see the mosaic under the same path.
"""

from __future__ import annotations

import sys
from typing import Any

import dask.array as da
import numpy as np
import rasterio
from distributed import Client, as_completed
from rasterio.windows import Window

from pnn_classifier import PNN


def read(path: str, block_info: Any) -> np.ndarray:
    """One chunk (bands, rows, columns) in the bands' true units, with no-data masked."""
    with rasterio.open(path) as mosaic:
        chunk = mosaic.read(window=Window.from_slices(*block_info[None]["array-location"][1:]), masked=True)
        scales, offsets = np.array([mosaic.scales, mosaic.offsets])[..., None, None]
    return chunk * scales + offsets if (scales != 1).any() or offsets.any() else chunk


def class_map(pnn: PNN, image: da.Array, filter_size: int = 3) -> da.Array:
    """Each chunk is mapped with a margin from its neighbours, so the filter leaves no seams."""
    margin = filter_size // 2
    return image.map_overlap(
        lambda chunk: pnn.map_array(chunk, filter_size=filter_size)[None],
        depth=(0, margin, margin),
        boundary="none",
        chunks=((1,), *da.overlap.overlap(image, (0, margin, margin), "none").chunks[1:]),
        meta=np.empty((0, 0, 0), pnn.map_nodata_.dtype),
    )[0]


def main(model: str, path: str, output: str, scheduler: str | None = None, side: int = 2048) -> None:
    pnn = PNN.load(model)
    with rasterio.open(path) as mosaic:
        grid = {name: mosaic.profile[name] for name in ("width", "height", "crs", "transform")}
        chunks = da.core.normalize_chunks((-1, side, side), (mosaic.count, *mosaic.shape))
    classes = class_map(pnn, da.map_blocks(read, path, chunks=chunks, meta=np.ma.empty((0, 0, 0))))
    profile = {"count": 1, "dtype": classes.dtype, "nodata": pnn.map_nodata_, "tiled": True, "compress": "deflate"}
    with Client(scheduler) as client, rasterio.open(output, "w", **grid, **profile, bigtiff="if_safer") as result:
        windows = dict(
            zip(client.compute(list(classes.to_delayed().ravel())), da.core.slices_from_chunks(classes.chunks))
        )
        for done in as_completed(windows):
            result.write(done.result(), 1, window=Window.from_slices(*windows.pop(done)))


if __name__ == "__main__":
    main(*sys.argv[1:])
