"""Delimited text as a table, without ever holding the text."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TextIO

from ..runtime import Feedback, InputError, listing
from .cells import is_number
from .dialects import Dialect, Spellings
from .streams import Stream
from .tables import HEADER_ROWS, Row, Table, column_names, find_header, is_blank, require_decoded_header

HEADER_CHARACTERS = 2**20  # how far down a header is looked for
CELL_CHARACTERS = 2**24  # Python's own limit is too small for a polygon
JUDGED_ROWS = 1000  # for the decimal mark
SEPARATORS = ",;\t| "


def read_delimited(
    title: str, opened: Callable[[], TextIO], wanted: Sequence[str], held: bool, feedback: Feedback
) -> Table:
    """Split at the separator and from the line with which the wanted columns are found."""
    separator, skipped = _layout(_beginning(opened), wanted)

    def from_header() -> Iterator[list[str]]:
        with opened() as file:
            yield from islice(_closed_rows(title, _split(file, separator)), skipped, None)

    names = column_names(next(from_header(), []))

    def rows() -> Iterator[Row]:
        return _fitted(title, names, separator, islice(from_header(), 1, None))

    return Table(title, names, Stream.held(rows(), feedback) if held else Stream.reread(rows, title, feedback))


def dialect_of(opened: Callable[[], TextIO], wanted: Sequence[str]) -> Dialect | None:
    """That of the spreadsheets which write such a file, if its beginning tells."""
    beginning = _beginning(opened)
    separator, skipped = _layout(beginning, wanted)
    if separator == ",":
        return Dialect.with_decimal(".")
    rows = _first_rows(beginning, separator, JUDGED_ROWS)[skipped + 1 :]
    decimal = Spellings([[row for row in rows if len(row) > 1]]).decimal
    if separator == ";":
        return Dialect(separator, decimal or ",")
    return Dialect.with_decimal(decimal) if decimal else None


def _beginning(opened: Callable[[], TextIO]) -> str:
    with opened() as file:
        return file.read(HEADER_CHARACTERS)


def _layout(beginning: str, wanted: Sequence[str]) -> tuple[str, int]:
    """The separator, and the number of rows above the header."""
    headers = {mark: find_header(_first_rows(beginning, mark, HEADER_ROWS), wanted) for mark in SEPARATORS}
    # Of separators that fit equally well, the one that makes most columns; the space only if no other fits.
    separator = max(SEPARATORS, key=lambda mark: (headers[mark].fit, mark != " ", headers[mark].width))
    return separator, headers[separator].number


def _first_rows(text: str, separator: str, count: int) -> list[list[str]]:
    return list(islice(_split(io.StringIO(text, newline=""), separator), count))


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The last row is empty, unless an open quotation mark has swallowed it."""
    csv.field_size_limit(max(csv.field_size_limit(), CELL_CHARACTERS))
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


def _fitted(title: str, names: Sequence[str], separator: str, rows: Iterable[list[str]]) -> Iterator[Row]:
    """Those that are not blank, with a cell for each name."""
    width = len(names)
    filled = ((row, text) for row in rows if (text := "".join(row).strip()))
    for number, (row, text) in enumerate(filled, 1):
        if ("\n" in text or "\r" in text) and _are_rows(row, separator, width):
            raise InputError(
                "In data row {row} of '{table}', a quotation mark takes in the rows below. Remove it, or close it.",
                row=number,
                table=title,
            )
        if separator == " " and len(row) - (not row[-1]) < width:
            raise InputError(
                "Data row {row} of '{table}' lacks a cell, and spaces do not show which. Write NA in its place.",
                row=number,
                table=title,
            )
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


def _are_rows(row: Sequence[str], separator: str, width: int) -> bool:
    """Whether the lines of one row are whole rows, with numbers in one column. Two ditto marks join them like that."""
    text = separator.join(cell if "\n" in cell or "\r" in cell else cell.replace(separator, "") for cell in row)
    lines = [line.split(separator) for line in text.splitlines() if line]
    has_numbers = (all(is_number(cell) and cell for cell in column) for column in zip(*lines))
    return len(lines) > 1 and all(len(line) == width for line in lines) and any(has_numbers)
