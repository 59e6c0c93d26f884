"""Which copied columns are rewritten for a CSV file, and how."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pnn_classifier.core.data.dialects import Dialect, Spellings
from pnn_classifier.core.data.number_columns import numbers


def copied(cells, mark, beside=None):
    dialect = Dialect.with_decimal(mark)
    foreign = Spellings([[cell, beside]] for cell in cells).foreign_to(dialect)
    return [dialect.rewritten(cell, foreign[0]) if 0 in foreign else cell for cell in cells]


@pytest.mark.parametrize(
    ("cells", "mark", "beside", "expected"),
    [
        (["1,5", "2", "-", "."], ".", None, ["1.5", "2", "-", "."]),
        (["1.50", "-2.5E-3", ".5", "n/a"], ",", None, ["1,50", "-2,5E-3", ",5", "n/a"]),
        (["1\xa0082,25", "−3"], ",", None, ["1082,25", "-3"]),
        (["1,082.25", "1,250"], ".", None, ["1082.25", "1250"]),
        (["1.082,25", "1,250"], ".", None, ["1082.25", "1.250"]),
        (["1,250"], ",", "0.5", ["1250"]),
        (["1,250"], ".", "7", ["1,250"]),
        (["1,250"], ".", "0,5", ["1.250"]),
        (["1.250"], ",", "0.5", ["1,2500"]),
    ],
)
def test_numbers_are_rewritten_digit_for_digit(cells, mark, beside, expected):
    assert copied(cells, mark, beside) == expected


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    "cells",
    [
        ["007", "012"],
        ["1.1", "1.1.2"],
        ["1.1", "1.2", "2.1", "3"],
        ["15.07", "01.08"],
        ["15.07.2002"],
        ["10.100.200.250"],
        ["8 800 555 353"],
        ["1,2", "1,2,3"],
        ["2.5", "2.5a"],
        ["12E3"],
    ],
)
def test_codes_stay(cells, mark):
    assert copied(cells, mark, beside=f"0{mark}5") == cells


@given(st.lists(st.decimals(-(10**7), 10**7, places=3).map(float), min_size=1), st.sampled_from(".,"))
def test_written_numbers_read_back_without_a_doubt(values, mark):
    assert numbers({"a": list(map(Dialect.with_decimal(mark).number, values))}).ravel().tolist() == values
