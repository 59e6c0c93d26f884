"""A table of cells, with the header and the columns found wherever people put them."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..numerics import Bools, Floats, Ints
from ..runtime import Feedback, InputError, listing, tr, worded
from . import cells
from .coordinate_names import names_a_place
from .number_columns import Batch, batched_numbers
from .streams import Stream
from .summaries import summary_titles

HEADER_ROWS = 30  # how far down a header is looked for
BATCH_CELLS = 2**16

Row = Sequence[object]  # None for an empty cell


@dataclass(frozen=True)
class Table:
    title: str
    names: list[str]
    rows: Stream[Row]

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
        require_decoded_header(self.title, self.names)

    def column(self, name: str) -> list[object]:
        return [cell for (cell,) in self.only([self.place(name)]).decoded_rows()]

    def only(self, places: Sequence[int]) -> Table:
        """With these columns alone."""
        if list(places) == list(range(len(self.names))):
            return self
        rows: Stream[Row] = self.rows.map(lambda row: [row[place] for place in places])
        return Table(self.title, [self.names[place] for place in places], rows)

    def at(self, rows: Iterable[int]) -> Table:
        """With these rows alone, which are held."""
        return replace(self, rows=self.rows.at(rows))

    def thinned(self, most: int) -> Table:
        """With at most so many rows, from all over it."""
        return self.at(range(0, len(self), len(self) // most + 1))

    def batches(self) -> Iterator[list[Row]]:
        return self.rows.batches(BATCH_CELLS // max(len(self.names), 1) + 1)

    def decoded_rows(self) -> Iterator[Row]:
        """The rows, up to a name or a cell that could not be decoded, which is refused."""
        self._require_decoded(self.names)
        for row in self.rows:
            for cell in row:
                if isinstance(cell, str) and cells.UNDECODED in cell:
                    self._require_decoded(row)
            yield row

    def _require_decoded(self, row: Row) -> None:
        for name, cell in zip(self.names, row):
            cells.require_decoded([cell], tr("the field '{name}' of '{table}'", name=name, table=self.title))

    def distinct(self, names: Sequence[str]) -> list[tuple[list[str], Ints]]:
        """For each of these columns: its different texts, and which of them each row has."""
        members, seen = np.empty((len(self), len(names)), np.int64), [dict[str, int]() for _ in names]
        for number, row in enumerate(self.only(list(map(self.place, names))).decoded_rows()):
            texts = (cell if isinstance(cell, str) else cells.as_text(cell) for cell in row)
            members[number] = [known.setdefault(text, len(known)) for text, known in zip(texts, seen)]
        return [(list(map(cells.tidy, known)), member) for known, member in zip(seen, members.T)]

    def numbers(self, names: Sequence[str], blanks: Bools | None = None) -> Floats:
        """(rows, names), with NaN for missing values. Those that are empty or a dash are marked in `blanks`."""
        if not names:
            return np.empty((len(self), 0))
        places = list(map(self.place, names))
        chosen = self.only(places)
        chosen._require_decoded(chosen.names)

        def batches() -> Iterator[Batch]:
            for rows in self.batches():
                yield [list(map(itemgetter(place), rows)) for place in places]

        try:
            return batched_numbers(names, len(self), batches, blanks)
        except InputError as error:
            deque(chosen.decoded_rows(), 0)  # a wrong encoding is the likelier cause
            raise InputError(worded(f"{self.title}: {error}")) from error

    def matches(self, wanted: Sequence[str]) -> int:
        """How many of the wanted columns it has."""
        return _matches(self.names, wanted)

    def with_header(self, wanted: Sequence[str]) -> Table:
        """The table from its real header down, if a row further down names more of the wanted columns."""
        first = [self.names, *islice(self.rows, HEADER_ROWS)]
        skipped = find_header(first, wanted).number
        return (
            Table(self.title, column_names(first[skipped]), self.rows.between(skipped, len(self))) if skipped else self
        )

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
        return replace(self, rows=self.rows.between(0, len(self) - len(titles)))


class Header(NamedTuple):
    fit: tuple[int, ...]  # the greater, the more the row looks like one
    number: int
    width: int


def find_header(rows: Sequence[Sequence[object]], wanted: Sequence[str]) -> Header:
    """The row that names most of the wanted columns, or else coordinates. Of equally good ones, the first."""
    return max(
        Header((_matches(row, wanted), names_a_place(row), bool(row), -number), number, len(row))
        for number, row in enumerate(rows)
    )


def require_decoded_header(title: str, names: Sequence[str]) -> None:
    cells.require_decoded(names, tr("the header of '{name}'", name=title))


def column_names(header: Sequence[object]) -> list[str]:
    return [cells.tidy(cell) or f"field_{number}" for number, cell in enumerate(header, 1)]


def is_blank(row: Sequence[object]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in row)


def _matches(names: Sequence[object], wanted: Sequence[str]) -> int:
    return len(set(map(cells.name_key, names)) & set(map(cells.name_key, wanted)))
