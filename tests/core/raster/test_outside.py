"""What is joined to a raster's edge."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import label

from pnn_classifier.core.raster.outside import Outside


@settings(max_examples=60)
@given(st.integers(0, 999), st.integers(1, 30), st.integers(1, 30), st.floats(0, 1), st.integers(1, 5))
def test_the_outside_is_what_a_flood_from_the_edge_reaches(seed, height, width, share, strips):
    mask = np.random.default_rng(seed).random((height, width)) < share
    flooded = (label(np.pad(mask, 1, constant_values=True))[0] == 1)[1:-1, 1:-1]
    outside = Outside.of(np.array_split(mask, min(strips, height)), width)
    assert np.array_equal(outside.holds(*np.indices(mask.shape)), flooded)
