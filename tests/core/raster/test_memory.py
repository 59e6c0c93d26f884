"""One budget of memory, whatever the blocks, classes, outputs and cores."""

import tracemalloc

import numpy as np
import pytest

from pnn_classifier import PNN
from pnn_classifier.core.raster import mapping, stack

from support import read_raster, write_raster

SCALE = 64  # by which the budget is cut here


@pytest.mark.parametrize("cores", [2, 8])
@pytest.mark.parametrize(
    ("shape", "layout"), [((512, 512), {"tiled": True, "blockxsize": 256, "blockysize": 256}), ((32, 8192), {})]
)
def test_probabilities_of_many_classes_keep_to_the_budget(tmp_path, monkeypatch, cores, shape, layout):
    random = np.random.default_rng(0)
    image, samples = random.random((2, *shape), np.float32), random.random((80, 2))
    pnn, raster = PNN(sigma=0.3).fit(samples, np.arange(80) % 40), write_raster(tmp_path / "a.tif", image, **layout)
    monkeypatch.setattr(stack, "core_count", lambda: cores)
    monkeypatch.setattr(stack, "WINDOW_VALUES", stack.WINDOW_VALUES // SCALE)
    monkeypatch.setattr(mapping, "STRIP_VALUES", mapping.STRIP_VALUES // SCALE)
    tracemalloc.start()
    pnn.map_raster(raster, tmp_path / "map.tif", probabilities=tmp_path / "shares.tif")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    shares = read_raster(tmp_path / "shares.tif")
    assert peak < 0.9 * shares.nbytes  # whole blocks would hold all of them at once
    assert abs(shares[:, -1].T - pnn.predict_proba(image[:, -1].T)).max() < 1e-4
