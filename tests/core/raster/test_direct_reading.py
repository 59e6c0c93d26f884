"""A GeoTIFF's uncompressed tiles are read past GDAL's block cache, by other code than all other rasters."""

import numpy as np
import pytest
import rasterio

from pnn_classifier.core.raster.source import Source
from pnn_classifier.core.raster.stack import Stack
from pnn_classifier.core.raster.window import Window
from pnn_classifier.core.runtime import InputError

from support import TRANSFORM, on_each_library

pytestmark = [
    pytest.mark.parametrize("interleave", ["pixel", "band"]),
    pytest.mark.parametrize("blocks", [{"blockysize": 7}, {"tiled": True, "blockxsize": 32, "blockysize": 16}]),
]
HEIGHT, WIDTH = 90, 75


def written(path, dtype, rows=HEIGHT, **layout):
    """Below so many rows it has no-data."""
    image = np.random.default_rng(0).integers(10, 200, (5, HEIGHT, WIDTH)).astype(dtype)
    image[:, rows:] = 7
    with rasterio.open(path, "w", "GTiff", WIDTH, HEIGHT, 5, "EPSG:32633", TRANSFORM, dtype, 7, **layout) as file:
        file.write(image[:, :rows], window=((0, rows), (0, WIDTH)))
    return image


@on_each_library
@pytest.mark.parametrize("dtype", ["uint8", "int16", "float64"])
@pytest.mark.parametrize("more", [{}, {"endianness": "big"}, {"sparse_ok": True, "rows": 40}])
def test_any_bands_in_any_window_are_those_that_were_written(tmp_path, interleave, blocks, dtype, more):
    image, random = (
        written(tmp_path / "a.tif", dtype, interleave=interleave, **blocks, **more),
        np.random.default_rng(1),
    )
    with Stack([Source(str(tmp_path / "a.tif"))]) as stack:
        for bands in [[0, 1, 2, 3, 4], [0, 1, 2], [4, 1], [3]] * 6:
            rows, columns = (slice(*np.sort(random.choice(side + 1, 2, False)).tolist()) for side in (HEIGHT, WIDTH))
            for window in (Window.of_slices(rows, columns), stack.grid.window):
                wanted = image[(bands, *window.slices_within(stack.grid.window))]
                assert np.array_equal(stack.stored(bands, window)[0], wanted.transpose(1, 2, 0))


@on_each_library
@pytest.mark.parametrize("bands", [[0, 1, 2, 3, 4], [4]])
@pytest.mark.parametrize("kept", [0.5, 0.9])
def test_a_file_that_is_cut_short_is_refused(tmp_path, interleave, blocks, bands, kept):
    path = tmp_path / "a.tif"
    written(path, "int16", interleave=interleave, **blocks)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match="cannot be read"), Stack([Source(str(path))]) as stack:
        stack.stored(bands, stack.grid.window)
