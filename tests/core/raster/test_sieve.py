"""The least patch, against its definition and against GDAL."""

import tempfile
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rasterio import features
from scipy import ndimage

from pnn_classifier.core.raster import sieve, spool
from pnn_classifier.core.raster.sieve import Sieve
from pnn_classifier.core.raster.window import Window
from pnn_classifier.core.runtime import Feedback, InputError
from pnn_classifier.core.runtime.errors import Cancelled

from support import DATA, needs_data, read_raster


def patches_of(labels, classes):
    """A mask for each, from the smallest to the largest. Of equal ones, that which ends later is the larger."""
    found = (ndimage.label(labels == label) for label in range(classes))
    masks = [numbers == number + 1 for numbers, count in found for number in range(count)]
    return sorted(masks, key=lambda mask: (mask.sum(), np.flatnonzero(mask)[-1]))


def plain_sieve(labels, classes, least):
    """The map, and the number of small patches that are left."""
    patches, ranks = patches_of(labels, classes), np.full(labels.shape, -1)
    for rank, mask in enumerate(patches):
        ranks[mask] = rank
    small = [mask for mask in patches if mask.sum() < least]
    largest = {rank: ranks[ndimage.binary_dilation(mask) & ~mask].max(initial=-1) for rank, mask in enumerate(small)}
    joins, sieved = {rank: other for rank, other in largest.items() if other >= 0}, labels.copy()
    for rank in joins:
        chain = [rank]
        while chain[-1] in joins and joins[chain[-1]] not in chain:
            chain.append(joins[chain[-1]])
        sieved[patches[rank]] = labels[patches[max(chain)]][0]
    return plain_sieve(sieved, classes, least) if joins else (labels, len(small))


def stream(labels, classes, least, strips=1, feedback=None):
    parts, area = np.array_split(labels, min(strips, len(labels))), Window(0, 0, *labels.shape[::-1])
    return Sieve(least, classes, area).stream(parts, feedback or Feedback())


def sieved(*arguments, **more):
    return np.vstack(list(stream(*arguments, **more)))


@settings(max_examples=150)
@given(
    seed=st.integers(0, 9999),
    classes=st.sampled_from([1, 2, 3, 6, 300]),
    least=st.sampled_from([2, 3, 5, 12, 40, 2**31 - 1, 10**30]),
    strips=st.integers(1, 22),
)
def test_it_equals_its_definition_whatever_the_strips_and_the_codes(seed, classes, least, strips):
    random, lines = np.random.default_rng(seed), []
    shares = random.dirichlet([2] * classes + [0.4, 0.4])
    labels = random.choice(classes + 2, random.integers(1, 23, 2), p=shares).astype("u1" if classes < 255 else "u2")
    (expected, islands), feedback = plain_sieve(labels, classes, least), Feedback(info=lines.append)
    assert np.array_equal(sieved(labels, classes, least, strips, feedback), expected)
    assert lines == [f"Pixels changed by the least patch: {np.count_nonzero(expected != labels)}."]
    assert [note.split()[-1] for note in feedback.notes] == [f"{islands}."] * bool(islands)
    assert np.array_equal(np.maximum(expected, classes - 1), np.maximum(labels, classes - 1))
    renumbered = np.append(random.permutation(classes), [classes, classes + 1]).astype(labels.dtype)
    assert np.array_equal(sieved(renumbered[labels], classes, least), renumbered[expected])


def test_the_largest_neighbour_is_known_by_what_lies_far_below():
    labels = np.zeros((300, 9), np.uint8)
    labels[:, 6:], labels[0, 5], labels[1:, 5], labels[100:] = 1, 2, 3, 1
    assert sieved(labels, 3, 2, strips=300)[0, 5] == 1
    assert sieved(labels[:100], 3, 2, strips=100)[0, 5] == 0


def test_a_chain_is_followed_through_every_strip():
    board = (np.indices((200, 7)).sum(axis=0) % 2).astype(np.uint8)
    assert (sieved(board, 2, 2, strips=200) == board[-1, -1]).all()


@needs_data
@pytest.mark.parametrize("name", ["nc_landsat7/truth.tif", "dubai_rgb/a_truth.tif"])
def test_real_maps_come_out_as_gdals_but_for_ties(name):
    labels = read_raster(DATA / name).astype(np.uint8)
    ours, theirs = sieved(labels, 8, 25, strips=9), features.sieve(labels, 25)
    assert np.count_nonzero(ours != theirs) < 0.01 * np.count_nonzero(ours != labels)


def test_memory_does_not_grow_with_the_height(monkeypatch):
    monkeypatch.setattr(sieve, "STRIP_PIXELS", 2**15)
    monkeypatch.setattr(spool, "IN_MEMORY", 1)
    peaks = []
    for height in (100, 400, 3200):  # the first pays for the imports
        labels = np.random.default_rng(0).integers(0, 5, (height, 300), np.uint8)
        tracemalloc.start()
        assert sum(map(len, stream(labels, 5, 5000))) == height
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.25 * peaks[1]


def test_progress_rises_to_the_end_and_it_can_be_cancelled_on_the_way():
    labels, steps = np.random.default_rng(0).integers(0, 5, (60, 60), np.uint8), []
    sieved(labels, 5, 30, 6, Feedback(steps.append))
    assert steps == sorted(steps) and steps[-1] == 1 and max(np.diff(steps)) < 0.2
    steps.clear()
    with pytest.raises(Cancelled):
        sieved(labels, 5, 30, 6, Feedback(steps.append, lambda: len(steps) > 8))
    assert len(steps) == 9


def test_a_temporary_folder_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.raises(InputError, match=r"temporary file .*gone"):
        sieved(np.zeros((1100, 1000), np.uint8), 1, 2)


def test_a_map_beyond_the_limit_is_refused_at_once():
    huge = Window(0, 0, 60_000, 60_000)
    assert not Sieve(0, 2, huge).is_needed
    with pytest.raises(InputError, match="at most"):
        Sieve(2, 2, huge)
