"""Arrays that move with the view."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pnn_classifier.core.live.sheets import Lattice, Sheet
from pnn_classifier.core.raster.grid import UNREFERENCED, Grid
from pnn_classifier.core.raster.window import Window

WINDOWS = st.builds(Window, st.integers(0, 40), st.integers(0, 40), st.integers(1, 40), st.integers(1, 40))
BLANKS = {"number": np.array(-1)}


def numbers(lattice):
    rows, columns = lattice.middles
    return 1000 * rows[:, None] + columns


@given(st.lists(st.tuples(WINDOWS, st.sampled_from([1, 3])), min_size=2, max_size=4), st.integers(1, 30))
def test_filling_the_gaps_completes_it_wherever_it_has_been(views, side):
    sheet = Sheet.empty()
    for window, step in views:
        before, lattice = sheet.lattice, Lattice.over(window, step)
        sheet = sheet.moved(lattice, BLANKS)
        overlap = lattice.window.intersection(before.window)
        assert sheet.known.sum() == overlap.width * overlap.height * (step == before.step)
        whole = lattice.pixels
        parts = [Window(column, row, side, side) for row in range(0, 90, side) for column in range(0, 90, side)]
        for gap in sheet.gaps(whole.cropping(parts)):
            sheet.fill(gap, {"number": numbers(gap)})
        assert sheet.known.all() and (sheet.images["number"] == numbers(lattice)).all()


def test_a_box_gives_the_pixels_that_reach_into_it_or_some_on_the_edge():
    grid = Grid(100, 50, UNREFERENCED, "")
    assert grid.window_over(10.5, -20.5, 30, -5) == Window(10, 5, 20, 16)
    assert grid.window_over(-1e300, -np.inf, np.inf, 9) == grid.window
    assert grid.window_over(200, -300, 300, -200) == Window(99, 49, 1, 1)
