"""Many polygons are burnt together, and each still gets its own pixels."""

import numpy as np
import pytest

from pnn_classifier.core.data import Part
from pnn_classifier.core.raster import footprints
from pnn_classifier.core.raster.footprints import Footprints
from pnn_classifier.core.raster.grid import UNREFERENCED, Grid
from pnn_classifier.core.raster.window import Window
from pnn_classifier.core.runtime import Feedback
from pnn_classifier.core.runtime.errors import Cancelled

GRID = Grid(40, 40, UNREFERENCED, "")


def square(x, y, side):
    ring = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) * side + [x, y]
    return Part(0, (x + side / 2, -y - side / 2), (ring * [1, -1],), closed=True)


@pytest.fixture
def burnt(monkeypatch):
    """How many shapes each call of GDAL was given."""
    counts, burn = [], footprints._burn
    monkeypatch.setattr(
        footprints, "_burn", lambda shapes, *more, **named: counts.append(len(shapes)) or burn(shapes, *more, **named)
    )
    return counts


@pytest.mark.parametrize("side", [40, 8])
def test_overlapping_and_tiny_polygons_get_their_pixels_in_any_windows(side):
    squares = np.random.default_rng(0).uniform([-3, -3, 0.1], [41, 41, 4], (300, 3))
    found, expected, placed = [], [], Footprints([square(*values) for values in squares], GRID)
    for top, left in side * np.array(list(np.ndindex(40 // side, 40 // side))):
        found += zip(*placed.in_window(Window(int(left), int(top), side, side)))
    centres = np.column_stack(np.divmod(np.arange(1600), 40))[:, ::-1] + 0.5
    for number, (*corner, size) in enumerate(squares):
        inside = np.flatnonzero(((centres > corner) & (centres < np.add(corner, size))).all(axis=1)).tolist()
        expected += [(pixel, number) for pixel in inside or [placed.anchors[number]] if pixel >= 0]
    assert sorted(found) == sorted(expected)


def test_nothing_is_burnt_before_it_is_asked_for_and_then_in_steps_that_can_be_cancelled(burnt, monkeypatch):
    monkeypatch.setattr(footprints, "MOST_TOGETHER", 30)
    placed = Footprints([square(4 * x, 4 * y, 2) for x, y in np.ndindex(10, 10)], GRID)
    assert burnt == []
    with pytest.raises(Cancelled):
        placed.in_window(GRID.window, Feedback(is_cancelled=lambda: len(burnt) == 2))
    assert burnt == [30, 30]
