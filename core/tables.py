"""A table of cells, with the header and the columns found wherever people put them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from . import cells
from .arrays import Floats
from .errors import InputError, listing
from .i18n import tr

HEADER_ROWS = 30  # how far down a header is looked for
PLANE_COLUMNS = (("x", "y"), ("х", "у"), ("easting", "northing"), ("xcoord", "ycoord"), ("point_x", "point_y"))
DEGREE_COLUMNS = (
    *((east, "lat") for east in ("lon", "long", "lng")),
    ("longitude", "latitude"),
    ("decimallongitude", "decimallatitude"),
    ("долгота", "широта"),
)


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
                tr(
                    "'{table}' has no field '{name}'. Its fields are {names}.",
                    table=self.title,
                    name=name,
                    names=listing(self.names, 15),
                )
            )
        return place

    def require_decoded(self) -> None:
        cells.require_decoded(self.names, tr("the header of '{name}'", name=self.title))

    def column(self, name: str) -> list[object]:
        place = self.place(name)
        return [row[place] for row in self.rows]

    def numbers(self, names: Sequence[str]) -> Floats:
        """(rows, names), with NaN for missing values."""
        columns = {name: self.column(name) for name in names}
        try:
            return cells.numbers(columns).reshape(len(self), len(names))
        except InputError as error:
            raise InputError(f"{self.title}: {error}") from error

    def matches(self, wanted: Sequence[str]) -> int:
        """How many of the wanted columns it has."""
        return _matches(self.names, wanted)

    def with_header(self, wanted: Sequence[str]) -> Table:
        """The table from its real header down, if a row further down names more of the wanted columns."""
        found = [self.matches(wanted), *(_matches(row, wanted) for row in self.rows[:HEADER_ROWS])]
        skipped = found.index(max(found))
        if not skipped:
            return self
        names = [cells.tidy(cell) or f"field_{number}" for number, cell in enumerate(self.rows[skipped - 1], 1)]
        return Table(self.title, names, self.rows[skipped:])

    def coordinate_names(self) -> tuple[str, str] | None:
        return next((pair for pair in PLANE_COLUMNS + DEGREE_COLUMNS if self.matches(pair) == 2), None)


def is_blank(row: Sequence[object]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in row)


def names_degrees(x_name: str) -> bool:
    return cells.name_key(x_name) in dict(DEGREE_COLUMNS)


def _matches(names: Sequence[object], wanted: Sequence[str]) -> int:
    return len(set(map(cells.name_key, names)) & set(map(cells.name_key, wanted)))
