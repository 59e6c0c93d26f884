"""Passes over rows."""

import pytest

from pnn_classifier.core.data.streams import TAIL, UNCHECKED, Stream
from pnn_classifier.core.runtime import Feedback
from pnn_classifier.core.runtime.errors import Cancelled


@pytest.mark.parametrize(("first", "stop"), [(0, 100), (90, 100), (3, 95), (0, 0)])
def test_a_stretch_knows_its_last_items(first, stop):
    stretch = Stream.reread(lambda: range(100), "", Feedback()).between(first, stop).map(str)
    assert list(stretch) == list(map(str, range(first, stop))) and len(stretch) == stop - first
    assert stretch.tail == list(map(str, range(max(first, 100 - TAIL), stop)))


def test_a_pass_over_held_items_stops_soon_after_cancel():
    seen = []
    with pytest.raises(Cancelled):
        for item in Stream.held(range(1000), Feedback(is_cancelled=lambda: len(seen) > 100)):
            seen.append(item)
    assert len(seen) <= 100 + UNCHECKED
