"""Any delimited text is read as it was meant, or refused with a message."""

import csv
import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pnn_classifier.core.data import read_labels
from pnn_classifier.core.data.cells import tidy
from pnn_classifier.core.data.delimited import dialect_of, read_delimited
from pnn_classifier.core.runtime import Feedback, InputError

NAMES = ["a", "mass, g", "tail mm", "Вид", "450", '5"', "n;m", "depth|m"]
LABELS = ["луг", "a, b", '5" pipe', "two\nlines", "x;y", "it's", "a|b", "=1", "#3"]
LITTER = [*'",;\t\n\r\0 |٣²\x1a\u2028\ufeff\ufffd-e%', "1e999", "9" * 400, "1.000", "Total", "nan"]


def read(text, wanted=("a", "b")):
    def opened():
        return io.StringIO(text, newline="")

    dialect_of(opened, wanted)
    return read_delimited("t", opened, wanted, False, Feedback()).without_summaries(Feedback())


@st.composite
def tables(draw):
    """The text, its names, the labels in its first column, and the numbers in the others."""
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=4, unique=True))
    labels = draw(st.lists(st.sampled_from(LABELS), min_size=1, max_size=5))
    value = st.just(np.nan) | st.integers(-(10**9), 10**9).map(lambda cents: cents / 100)
    values = [[draw(value) for _ in names[1:]] for _ in labels]
    separator, decimal = draw(st.sampled_from(",;\t| ")), draw(st.sampled_from(".,"))
    thousands = draw(st.sampled_from(["", " ", "\xa0", "'", ".,".replace(decimal, "")]))
    gap = draw(st.sampled_from(["NA", "-"] + [""] * (separator != " ")))

    def written(value):
        return gap if np.isnan(value) else f"{value:_.2f}".replace(".", decimal).replace("_", thousands)

    text = io.StringIO(newline="")
    text.write(draw(st.sampled_from(["", "\n", "Survey, May; 2024\n\n", f"sep={separator}\n"])))
    writer = csv.writer(text, delimiter=separator, quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])))
    writer.writerows([names, *([label, *map(written, row)] for label, row in zip(labels, values))])
    return text.getvalue().replace("\r\n", draw(st.sampled_from(["\n", "\r\n", "\r"]))), names, labels, values


@given(tables())
def test_a_table_in_any_dialect_is_read_as_it_was_written(drawn):
    text, names, labels, values = drawn
    table = read(text, names)
    assert list(map(tidy, table.column(names[0]))) == list(map(tidy, labels))
    np.testing.assert_array_equal(table.numbers(names[1:]), values)


@given(tables(), st.lists(st.tuples(st.integers(0, 500), st.integers(0, 3), st.sampled_from(LITTER)), min_size=1))
def test_a_damaged_table_is_refused_or_has_a_label_and_numbers_for_each_row(drawn, damage):
    text, names, _, _ = drawn
    for place, lost, litter in damage:
        text = text[: place % len(text)] + litter + text[place % len(text) + lost :]
    with suppress(InputError):
        table = read(text, names)
        values, (_, labels) = table.numbers(names[1:]), read_labels(table.column(names[0]), "kind", Feedback())
        assert len(values) == len(labels) == len(table) and not np.isinf(values).any()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a b c\n4 5 6\n1  3\n", "row 2 of 't' lacks a cell"),
        ("a b c\n1 3 \n", "row 1 of 't' lacks a cell"),
        ('a,b,note\n1,2,"\n3,4,"\n5,6,z\n', "takes in the rows below"),
        ('a,note,b\n1,"big,2\n3,x,4\n5,"small,6\n', "takes in the rows below"),
        ("a,b\n12345 678,1\n", "not a number"),
        ("a,b\n0.5 123,1\n", "not a number"),
    ],
)
def test_what_would_shift_join_or_lose_cells_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text).numbers(["a", "b"])


@pytest.mark.parametrize("cell", ["wet\nreed, sedge, moss", "1 2," * 60_000, "(" * 500_000], ids=len)
def test_a_cell_may_be_a_long_text(cell):
    assert read(f'a,b,note\n1,2,"{cell}"\n').column("note") == [cell]


def test_quoted_separators_beside_a_line_break_make_no_rows():
    assert read('a,note,b\n"1,5","wet\nreed","2,5"\n').numbers(["a", "b"]).tolist() == [[1.5, 2.5]]
