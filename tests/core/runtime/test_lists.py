"""Several numbers in one text."""

import pytest

from pnn_classifier.core.runtime.errors import InputError
from pnn_classifier.core.runtime.lists import read_numbers, read_whole_numbers


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("", []),
        ("0.01, 0.02, 0.2", [0.01, 0.02, 0.2]),
        ("0.01,0.02,2e-1", [0.01, 0.02, 0.2]),
        ("50,90,0,200", [50, 90, 0, 200]),
        ("-2,-1 3;4;", [-2, -1, 3, 4]),
        ("0,05; 0,01", [0.05, 0.01]),
        (["0,5", "1,5"], [0.5, 1.5]),
    ],
)
def test_numbers_with_one_reading_are_read(written, values):
    assert read_numbers(written, "X") == values


@pytest.mark.parametrize(
    ("written", "advice"),
    [("1,5", "'1.5' or '1; 5'"), ("1,5; 2", "'1.5; 2' or '1; 5; 2'"), ("0 10,000", "'0; 10' or '0; 10000'")],
)
def test_numbers_with_two_readings_are_refused_with_both_spelled_out(written, advice):
    with pytest.raises(InputError, match=advice):
        read_numbers(written, "X")


def test_every_comma_separates_band_numbers():
    assert (
        read_whole_numbers("1,2; 3,200", "BANDS") == read_whole_numbers(["1,2", "3", "200"], "BANDS") == [1, 2, 3, 200]
    )
    with pytest.raises(InputError, match="whole numbers"):
        read_whole_numbers("1.5", "BANDS")
