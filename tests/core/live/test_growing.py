"""A region of similar pixels."""

import numpy as np
import pytest

from pnn_classifier.core import ComputedRaster, PredictorReader
from pnn_classifier.core.live.growing import grown_region
from pnn_classifier.core.runtime import Feedback, InputError


def grown(image, row, column, reach=100, tolerance=1):
    with PredictorReader([ComputedRaster.of_array(image, ["a", "b"])], Feedback()) as reader:
        runs = grown_region(reader, row * image.shape[2] + column, reach, tolerance).astype(int)
    region = np.zeros(image.shape[1:], bool)
    for row, start, stop in runs:
        region[row, start:stop] = True
    return region


@pytest.fixture
def image():
    """Two like fields with a road between them, one pixel wide, and another cover below."""
    image = np.random.default_rng(0).normal(100, 1, (2, 60, 80))
    image[:, :, 40] += 60
    image[:, 40:] += 30
    image[:, 10:13, 10:13] = np.nan
    return image


def test_it_fills_its_cover_and_crosses_no_road_and_no_hole(image):
    field = np.zeros((60, 80), bool)
    field[:40, :40] = ~np.isnan(image[0, :40, :40])
    assert (grown(image, 30, 30) == field).all()
    assert grown(image, 30, 30, reach=5).sum() == 81
    assert grown(image, 30, 30, tolerance=30)[50, 60]


def test_a_click_on_a_line_gives_the_line(image):
    assert np.argwhere(grown(image, 20, 40)).tolist() == [[row, 40] for row in range(40)]


def test_a_click_on_no_data_is_refused(image):
    with pytest.raises(InputError, match="no data"):
        grown(image, 11, 11)
