"""The filters, against their definitions."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from pnn_classifier.core.raster.filters import Filter
from pnn_classifier.core.raster.settings import FilterKind
from pnn_classifier.core.runtime.feedback import Feedback


def plain_filter(labels, classes, kind, size):
    result, margin = labels.copy(), size // 2
    for row, column in np.argwhere(labels < classes):
        window = labels[max(row - margin, 0) : row + margin + 1, max(column - margin, 0) : column + margin + 1]
        cells, centre = np.sort(window[window < classes]), labels[row, column]
        votes = np.bincount(cells)
        majority = centre if votes[centre] == votes.max() else votes.argmax()
        result[row, column] = {
            FilterKind.MEDIAN: majority if 2 * votes.max() > len(cells) else centre,
            FilterKind.MAJORITY: majority,
            FilterKind.MEDIAN_OF_CODES: cells[(len(cells) - 1) // 2],
        }[kind]
    return result


@settings(max_examples=90)
@given(
    seed=st.integers(0, 99),
    shape=st.tuples(st.integers(1, 25), st.integers(1, 25)),
    classes=st.sampled_from([1, 2, 5, 40, 300]),
    kind=st.sampled_from([FilterKind.MEDIAN, FilterKind.MAJORITY, FilterKind.MEDIAN_OF_CODES]),
    size=st.sampled_from([1, 3, 5, 11, 13, 15, 17, 23]),
    strips=st.integers(1, 25),
)
def test_a_streamed_filter_equals_its_definition(seed, shape, classes, kind, size, strips):
    random = np.random.default_rng(seed)
    labels = random.choice(classes + 2, shape, p=random.dirichlet([0.5] * (classes + 2)))
    labels = labels.astype(np.uint8 if classes < 255 else np.uint16)
    parts = np.array_split(labels, min(strips, len(labels)))
    streamed = np.vstack(list(Filter(kind, size).stream(parts, classes, Feedback())))
    assert np.array_equal(streamed, plain_filter(labels, classes, kind, size))
    assert np.array_equal(streamed, Filter(kind, size)(labels, classes))
