"""A table of cells, with the header and the columns found wherever people put them."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ..numerics import Floats
from ..runtime import Feedback, InputError, listing, tr
from . import cells
from .coordinate_names import names_a_place
from .summaries import summary_titles

HEADER_ROWS, HEADER_CHARACTERS = 30, 2**20  # how far down a header is looked for
SEPARATORS = ",;\t| "


@dataclass(frozen=True)
class Table:
    title: str
    names: list[str]
    rows: list[list[object]]  # None for an empty cell

    def __len__(self) -> int:
        return len(self.rows)

    def place(self, name: str) -> int:
        place = cells.find_column(self.names, name)
        if place is None:
            self.require_decoded()
            raise InputError(
                "'{table}' has no field '{name}'. Its fields are {names}.",
                table=self.title,
                name=name,
                names=listing(self.names, 15),
            )
        return place

    def require_decoded(self) -> None:
        cells.require_decoded(self.names, tr("the header of '{name}'", name=self.title))

    def column(self, name: str) -> list[object]:
        return self.column_at(self.place(name))

    def column_at(self, place: int) -> list[object]:
        column = [row[place] for row in self.rows]
        where = tr("the field '{name}' of '{table}'", name=self.names[place], table=self.title)
        cells.require_decoded([self.names[place], *column], where)
        return column

    def numbers(self, names: Sequence[str]) -> Floats:
        """(rows, names), with NaN for missing values."""
        columns = {name: self.column(name) for name in names}
        try:
            values = cells.numbers(columns).reshape(len(self), len(columns))
        except InputError as error:
            raise InputError(f"{self.title}: {error}") from error
        places = {name: place for place, name in enumerate(columns)}
        return values.take([places[name] for name in names], axis=1)

    def matches(self, wanted: Sequence[str]) -> int:
        """How many of the wanted columns it has."""
        return _matches(self.names, wanted)

    def with_header(self, wanted: Sequence[str]) -> Table:
        """The table from its real header down, if a row further down names more of the wanted columns."""
        skipped = _find_header([self.names, *self.rows[:HEADER_ROWS]], wanted).number
        return Table(self.title, _names(self.rows[skipped - 1]), self.rows[skipped:]) if skipped else self

    def without_summaries(self, feedback: Feedback) -> Table:
        """A sheet's last rows of totals and means would pass for samples, each of a class of its own."""
        titles = summary_titles(self.rows)
        if not titles:
            return self
        feedback.note(
            "Rows at the end of '{table}' that were left out, as they hold totals or other summaries: {titles}.",
            table=self.title,
            titles=listing(titles),
        )
        return Table(self.title, self.names, self.rows[: -len(titles)])

    @classmethod
    def from_text(cls, title: str, text: str, wanted: Sequence[str], feedback: Feedback) -> Table:
        """Delimited text, split at the separator and from the line with which the wanted columns are found."""
        headers = {mark: _find_header(_first_rows(text, mark), wanted) for mark in SEPARATORS}
        # Of separators that fit equally well, the one that makes most columns; the space only if no other fits.
        separator = max(SEPARATORS, key=lambda mark: (headers[mark].fit, mark != " ", headers[mark].width))
        try:
            header, *rows = islice(_split(text, separator), headers[separator].number, None)
            if not rows or rows.pop():
                raise csv.Error
        except csv.Error as error:
            raise InputError("'{table}' has a quotation mark that is never closed.", table=title) from error
        table, width = cls(title, _names(header), []), len(header)
        for row in rows:
            feedback.check()
            if not is_blank(row[width:]):
                table.require_decoded()
                raise InputError(
                    "Data row {row} of '{table}' has more cells than the header: {cells}. "
                    "Give every column a name, and put quotation marks around cells that hold the separator.",
                    row=len(table) + 1,
                    table=title,
                    cells=listing(row),
                )
            if not is_blank(row):
                table.rows.append([*(cell or None for cell in row[:width]), *[None] * (width - len(row))])
        return table


class Header(NamedTuple):
    fit: tuple[int, ...]  # the greater, the more the row looks like one
    number: int
    width: int


def _find_header(rows: Sequence[Sequence[object]], wanted: Sequence[str]) -> Header:
    """The row that names most of the wanted columns, or else coordinates. Of equally good ones, the first."""
    return max(
        Header((_matches(row, wanted), names_a_place(row), bool(row), -number), number, len(row))
        for number, row in enumerate(rows)
    )


def _first_rows(text: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the wrong separator can make one endless cell
        rows.extend(islice(_split(text[:HEADER_CHARACTERS], separator), HEADER_ROWS))
    return rows or [[]]


def _split(text: str, separator: str) -> Iterator[list[str]]:
    """The last row is empty, unless an open quotation mark has swallowed it."""
    lines = io.StringIO(text.replace("\0", "") + "\n\n", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _names(header: Sequence[object]) -> list[str]:
    return [cells.tidy(cell) or f"field_{number}" for number, cell in enumerate(header, 1)]


def is_blank(row: Sequence[object]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in row)


def _matches(names: Sequence[object], wanted: Sequence[str]) -> int:
    return len(set(map(cells.name_key, names)) & set(map(cells.name_key, wanted)))
