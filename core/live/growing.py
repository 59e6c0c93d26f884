"""The region of similar pixels around a click."""

from __future__ import annotations

import numpy as np

from .. import numerics
from ..numerics import Bools, Floats, Scaling
from ..raster.reader import PredictorReader
from ..raster.window import Window
from ..runtime import InputError

LEAST_REACH, MOST_REACH = 3, 100  # pixels
# In the raster's standard deviations. The allowed difference is the least one, and some of the roughness at the click.
LEAST_DIFFERENCE, MOST_ROUGHNESS = 0.12, 0.3
SPECK = 3  # times as different may a speck be. A road or a pond is more so


def grown_region(reader: PredictorReader, number: int, reach: int, tolerance: float) -> Floats:
    """(runs, 3): the row of each run of its pixels, and the columns at which it starts and stops.

    It holds the pixel with this number in the grid, and those within `reach` that like pixels connect it to.
    """
    reach, bands = min(max(reach, LEAST_REACH), MOST_REACH), reader.choose()
    row, column = divmod(number, reader.grid.width)
    window = Window(column, row, 1, 1).widened(reach)
    image = reader.read(bands, window).with_gaps().reshape(window.height, window.width, -1)
    if not (present := ~np.isnan(image[reach, reach])).any():
        raise InputError("The raster has no data there.")
    scene = reader.probed(bands)[1].with_gaps()[:, present]
    scene = np.vstack([scene[~np.isnan(scene).any(axis=1)], image[reach, reach, present]])
    alike = _alike(Scaling.z_score(scene)(image[..., present]), tolerance)
    alike &= np.hypot(*np.indices(alike.shape) - reach) <= reach
    regions = numerics.ndimage.label(alike)[0]
    rows, columns = np.nonzero(np.diff(regions == regions[reach, reach], axis=1, prepend=False, append=False))
    return np.column_stack([rows[::2] + window.row_off, columns.reshape(-1, 2) + window.col_off]).astype(np.float64)


def _alike(image: Floats, tolerance: float) -> Bools:
    """The pixels that are like the middle one, and the specks among them, which are a part of the texture."""
    middle = len(image) // 2
    near = image[middle - 2 : middle + 3, middle - 2 : middle + 3].reshape(25, -1)
    # The click may be on a noisy pixel, or on a line one pixel wide.
    nearest = near[np.argsort(_differences(near, near[12]))[:5]]
    differences = _differences(image, np.nanmean(nearest, axis=0))
    roughness = min(np.nanmedian(differences[middle - 2 : middle + 3, middle - 2 : middle + 3]), MOST_ROUGHNESS)
    allowed = tolerance * (LEAST_DIFFERENCE + roughness)
    alike: Bools = differences <= allowed
    alike[middle, middle] = True
    gaps = numerics.ndimage.label(~numerics.ndimage.binary_closing(alike, np.ones((3, 3))))[0]
    is_speck = np.bincount(gaps.ravel()) <= middle
    is_speck[0] = True
    alike |= is_speck[gaps] & (differences <= SPECK * allowed)
    return alike


def _differences(pixels: Floats, other: Floats) -> Floats:
    differences: Floats = np.sqrt(np.square(pixels - other).mean(axis=-1))
    return differences
