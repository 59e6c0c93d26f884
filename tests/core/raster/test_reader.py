"""The reader's windows may reach beyond the raster."""

import numpy as np
import pytest

from pnn_classifier.core.raster.raster import ComputedRaster
from pnn_classifier.core.raster.reader import PredictorReader
from pnn_classifier.core.raster.source import Source
from pnn_classifier.core.raster.window import Window
from pnn_classifier.core.runtime import Feedback

from support import on_each_library, write_raster

pytestmark = on_each_library

IMAGE = np.random.default_rng(0).normal(100, 10, (2, 300, 420)).astype(np.float32)
IMAGE[:, 150:160, 200:230] = np.nan


@pytest.fixture
def reader(tmp_path):
    path = write_raster(tmp_path / "noise.tif", IMAGE, ["red", "nir"], tiled=True, blockxsize=64, blockysize=64)
    with PredictorReader([Source(str(path))], Feedback()) as opened:
        assert len(opened.windows(2)) > 1
        yield opened


@pytest.mark.parametrize("window", [Window(0, 0, 5, 4), Window(198, 148, 9, 6), Window(415, 297, 5, 3)])
def test_a_margin_holds_the_neighbours_and_is_missing_beyond_the_edge(reader, window):
    block = reader.read([1, 0], window.widened(3))
    padded = np.pad(IMAGE[::-1], ((0, 0), (3, 3), (3, 3)), constant_values=np.nan)
    expected = padded[:, window.row_off :, window.col_off :][:, : window.height + 6, : window.width + 6]
    assert np.array_equal(np.where(block.missing, np.nan, block.values).T, expected.reshape(2, -1), equal_nan=True)


def test_whole_rows_are_cut_where_a_margin_would_make_them_too_many_pixels():
    with PredictorReader([ComputedRaster.of_array(np.ones((1, 40, 100_000), np.uint8), [""])], Feedback()) as wide:
        windows = wide.windows(1, margin=55)
    assert sum(window.width * window.height for window in windows) == 40 * 100_000
    assert max((window.width + 110) * (window.height + 110) for window in windows) < 2**22 * 1.1
