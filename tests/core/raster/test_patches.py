"""Patches that are found strip by strip, and the draw from them."""

import tracemalloc

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from pnn_classifier.core.numerics import renumber
from pnn_classifier.core.raster import label_draw, stack
from pnn_classifier.core.raster.file import RasterFile
from pnn_classifier.core.raster.label_raster import LabelRaster
from pnn_classifier.core.raster.patches import Patches
from pnn_classifier.core.raster.source import Source
from pnn_classifier.core.runtime import Feedback

from support import on_each_library, write_raster


@given(st.integers(0, 1000), st.integers(1, 20), st.integers(1, 20), st.integers(1, 8), st.integers(1, 5))
def test_they_are_those_of_the_whole_image(seed, height, width, strips, classes):
    labels = np.random.default_rng(seed).integers(0, classes, (height, width)).astype("uint16")
    expected = sum(ndimage.label(labels == label, np.ones((3, 3)))[0] * classes for label in range(classes)) + labels
    patches, (found, sizes) = Patches(width, classes), np.empty((2, 0), int)
    for rows in np.array_split(labels, min(strips, height)):
        strip = patches.add(rows)
        goes_on, runs = strip.follow(found)
        found[goes_on], sizes[goes_on] = strip.patches[runs], strip.sizes[runs]
        found, sizes = np.append(found, strip.patches[strip.runs]), np.append(sizes, strip.sizes[strip.runs])
    assert np.array_equal(renumber(found), renumber(expected.ravel()))
    assert np.array_equal(sizes, np.bincount(expected.ravel())[expected.ravel()])


def drawn_from(path, cap=100):
    """The class and the observation of each drawn pixel."""
    source = Source(str(path))
    with LabelRaster(source, RasterFile(source).grid, Feedback()) as raster:
        return np.array(list(label_draw.LabelDraw(raster, None, cap, 0, Feedback()).labels(Feedback()).table.rows)).T


@on_each_library
def test_a_small_patch_is_drawn_beside_a_huge_one(tmp_path, monkeypatch):
    labels = np.ones((600, 600), "uint8")
    labels[:, 400:], labels[125:131, 500:505] = 2, 1
    monkeypatch.setattr(label_draw, "POOL", 1000)
    classes, observations = drawn_from(write_raster(tmp_path / "a.tif", labels))
    assert np.bincount(observations[classes == 1]).max() == 30
    assert len(classes) <= 2000


def test_memory_does_not_grow_with_the_patches(tmp_path, monkeypatch):
    monkeypatch.setattr(label_draw, "POOL", 1000)
    monkeypatch.setattr(stack, "WINDOW_PIXELS", 2**17)
    peaks = []
    for height in (3000, 12_000):
        path = write_raster(tmp_path / "a.tif", np.random.default_rng(0).integers(1, 9, (height, 300), "uint8"))
        drawn_from(path)  # or the first would pay for the imports
        tracemalloc.start()
        drawn_from(path)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
