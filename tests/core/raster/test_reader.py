"""The reader's margins and derived predictors, and the stages of a map. None of them may leave a seam."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy.ndimage import uniform_filter

from pnn_classifier import PNN
from pnn_classifier.core.data import Part
from pnn_classifier.core.model import Prediction, winners
from pnn_classifier.core.raster.float_outputs import PROBABILITIES
from pnn_classifier.core.raster.mapping import MapOptions, Mapper, map_raster
from pnn_classifier.core.raster.reader import PredictorReader
from pnn_classifier.core.raster.sampling import Sampler
from pnn_classifier.core.raster.source import Source
from pnn_classifier.core.raster.stages import Stage
from pnn_classifier.core.raster.window import Window
from pnn_classifier.core.runtime import Feedback

from support import on_each_library, point, read_raster, write_raster

pytestmark = on_each_library

IMAGE = np.random.default_rng(0).normal(100, 10, (2, 300, 420)).astype(np.float32)
IMAGE[:, 150:160, 200:230] = np.nan


@pytest.fixture
def reader(tmp_path):
    path = write_raster(tmp_path / "noise.tif", IMAGE, ["red", "nir"], tiled=True, blockxsize=64, blockysize=64)
    with PredictorReader([Source(str(path))], Feedback()) as opened:
        assert len(opened.windows(2)) > 1
        yield opened


def window_means(bands, size):
    """Of the cells that are not NaN, beyond the edge too."""
    sums, counts = (
        uniform_filter(part * 1.0, (1, size, size), mode="constant") for part in (np.nan_to_num(bands), bands == bands)
    )
    return np.where(bands == bands, sums / np.maximum(counts, 1e-9), np.nan)


@pytest.mark.parametrize("window", [Window(0, 0, 5, 4), Window(198, 148, 9, 6), Window(415, 297, 5, 3)])
def test_a_margin_holds_the_neighbours_and_is_missing_beyond_the_edge(reader, window):
    block = reader.read([1, 0], window, margin=3)
    padded = np.pad(IMAGE[::-1], ((0, 0), (3, 3), (3, 3)), constant_values=np.nan)
    expected = padded[:, window.row_off :, window.col_off :][:, : window.height + 6, : window.width + 6]
    assert np.array_equal(np.where(block.missing, np.nan, block.values).T, expected.reshape(2, -1), equal_nan=True)


def test_a_derived_predictor_is_sampled_and_mapped_like_a_band(reader, tmp_path):
    reader.derive(["nir_mean"], [1], 2, lambda bands: window_means(bands, 5)[:, 2:-2, 2:-2])
    expected = np.vstack([IMAGE[:1], window_means(IMAGE[1:].astype(float), 5)])
    cells = [(0, 0), (63, 64), (149, 210), (299, 419), (20, 300), (255, 127)]
    sampler = Sampler(reader, [Part(0, tuple(point(*cell)["coordinates"])) for cell in cells])
    values = sampler.values_at_points([0, 2], Feedback())
    assert values == pytest.approx(np.array([expected[:, row, column] for row, column in cells]))
    assert reader.glance([2]).std() < IMAGE[1, :100].std() / 3

    pnn = PNN(sigma=1).fit(values, list("aabbcc"), feature_names=["red", "nir_mean"])
    map_raster(pnn.model_, reader, tmp_path / "map.tif", {}, MapOptions(), Feedback())
    assert np.array_equal(read_raster(tmp_path / "map.tif"), pnn.map_array(expected.astype(np.float32)))


@dataclass(frozen=True)
class Smoothing(Stage):
    margin: int

    def __call__(self, tile, feedback):
        means = window_means(tile.image(tile.answer.probabilities, dtype=np.float64), 2 * self.margin + 1)
        probabilities = means.reshape(len(means), -1).T[tile.valid]
        return replace(tile, answer=Prediction(winners(probabilities), probabilities))


def test_a_stage_sees_the_probabilities_of_its_neighbours_in_other_windows(reader, tmp_path):
    pnn = PNN(sigma=1).fit([[90, 90], [110, 110], [90, 110]], [1, 2, 3])
    options, paths = MapOptions(refinements=[Smoothing(1), Smoothing(2)]), (tmp_path / "map.tif", tmp_path / "p.tif")
    map_raster(pnn.model_, reader, paths[0], {PROBABILITIES: paths[1]}, options, Feedback())
    plain = np.full((3, *IMAGE.shape[1:]), np.nan)
    plain[:, ~np.isnan(IMAGE[0])] = pnn.predict_proba(IMAGE[:, ~np.isnan(IMAGE[0])].T).T
    assert np.allclose(read_raster(paths[1]), window_means(window_means(plain, 3), 5), atol=1e-4, equal_nan=True)
    part = Window(190, 140, 50, 30)
    assert np.array_equal(
        Mapper(pnn.model_, reader, options).codes(part), read_raster(paths[0])[part.slices_within(reader.grid.window)]
    )
