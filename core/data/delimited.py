"""Delimited text as a table, without ever holding the text."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import TextIO

from ..runtime import Feedback, InputError, listing
from .streams import Stream
from .tables import HEADER_ROWS, Row, Table, column_names, find_header, is_blank, require_decoded_header

HEADER_CHARACTERS = 2**20  # how far down a header is looked for
SEPARATORS = ",;\t| "


def read_delimited(
    title: str, opened: Callable[[], TextIO], wanted: Sequence[str], held: bool, feedback: Feedback
) -> Table:
    """Split at the separator and from the line with which the wanted columns are found."""
    with opened() as file:
        beginning = file.read(HEADER_CHARACTERS)
    headers = {mark: find_header(_first_rows(beginning, mark), wanted) for mark in SEPARATORS}
    # Of separators that fit equally well, the one that makes most columns; the space only if no other fits.
    separator = max(SEPARATORS, key=lambda mark: (headers[mark].fit, mark != " ", headers[mark].width))

    def from_header() -> Iterator[list[str]]:
        with opened() as file:
            yield from islice(_closed_rows(title, _split(file, separator)), headers[separator].number, None)

    names = column_names(next(from_header(), []))

    def rows() -> Iterator[Row]:
        return _fitted(title, names, islice(from_header(), 1, None))

    return Table(title, names, Stream.held(rows(), feedback) if held else Stream.reread(rows, title, feedback))


def _first_rows(text: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the wrong separator can make one endless cell
        rows.extend(islice(_split(io.StringIO(text, newline=""), separator), HEADER_ROWS))
    return rows or [[]]


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The last row is empty, unless an open quotation mark has swallowed it."""
    cleaned = (line.replace("\0", "") for line in lines)
    return csv.reader(chain(cleaned, ["\n"]), delimiter=separator, skipinitialspace=True)


def _closed_rows(title: str, rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """All but the last, which must be empty."""
    try:
        row = next(rows)
        for following in rows:
            yield row
            row = following
        if row:
            raise csv.Error
    except csv.Error as error:
        raise InputError("'{table}' has a quotation mark that is never closed.", table=title) from error


def _fitted(title: str, names: Sequence[str], rows: Iterable[list[str]]) -> Iterator[Row]:
    """Those that are not blank, with a cell for each name."""
    width = len(names)
    for number, row in enumerate((row for row in rows if "".join(row).strip()), 1):
        if len(row) == width and all(row):
            yield row
        elif is_blank(row[width:]):
            yield [cell or None for cell in row[:width]] + [None] * (width - len(row))
        else:
            require_decoded_header(title, names)
            raise InputError(
                "Data row {row} of '{table}' has more cells than the header: {cells}. "
                "Give every column a name, and put quotation marks around cells that hold the separator.",
                row=number,
                table=title,
                cells=listing(row),
            )
