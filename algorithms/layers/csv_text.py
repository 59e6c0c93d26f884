"""What GDAL is given to write, so that a CSV file opens rightly in the user's spreadsheet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qgis.core import QgsField, QgsSettings
from qgis.PyQt.QtCore import QLocale, QMetaType

from ...core.data import Column
from ...core.data.cells import as_spreadsheet_text
from ...core.data.dialects import Dialect, Spellings
from ...core.runtime import Feedback, listing, tr
from .addresses import FileTable
from .vectors import Copy

SEPARATORS = {",": "COMMA", ";": "SEMICOLON"}


@dataclass(frozen=True)
class CsvText:
    dialect: Dialect
    is_ascii: bool
    foreign: dict[int, str]  # the decimal mark of each copied column whose numbers are written in another way

    @property
    def layer_options(self) -> list[str]:
        """Excel knows UTF-8 only by its byte-order mark, which some scripts trip over. ASCII needs none."""
        return [f"SEPARATOR={SEPARATORS[self.dialect.separator]}", f"WRITE_BOM={'NO' if self.is_ascii else 'YES'}"]

    def kind(self, kind: Any) -> Any:
        """GDAL writes no decimal commas, and would round to a field's precision."""
        is_real = kind.type() == QMetaType.Type.Double if isinstance(kind, QgsField) else kind is float
        return kind if not is_real else float if self.dialect.decimal == "." else str

    def row(self, cells: list[Any]) -> list[Any]:
        for place, mark in self.foreign.items():
            cells[place] = cells[place] and self.dialect.rewritten(cells[place], mark)
        cells = [as_spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells]
        if self.dialect.decimal == ".":
            return cells
        return [self.dialect.number(cell) if isinstance(cell, float) else cell for cell in cells]


def local_dialect() -> Dialect:
    """By the locale in which QGIS shows numbers. `qgis_process` does not apply the one that the user has set."""
    settings = QgsSettings()
    chosen = settings.value("locale/overrideFlag", False, bool) and settings.value("locale/globalLocale", "", str)
    return Dialect.with_decimal((QLocale(chosen) if chosen else QLocale()).decimalPoint())


def csv_text(
    table: object, kept: Copy | None, added: Sequence[Column], dialect: Dialect, feedback: Feedback
) -> CsvText | None:
    """None if the table is not to be a CSV file. It takes a pass over the kept columns."""
    if not (isinstance(table, FileTable) and table.driver == "CSV"):
        return None
    path, names = Path(table.path), kept.table.names if kept else []
    spellings = Spellings(kept.table.batches() if kept else ())
    texts = {cell for column in added if column.kind is str for cell in column.cells}
    texts.update(names, (column.name for column in added))
    text = CsvText(dialect, spellings.is_ascii and "".join(map(str, texts)).isascii(), spellings.foreign_to(dialect))
    if dialect.decimal == ",":
        feedback.info(tr("'{file}' is written with decimal commas.", file=path.name))
    if text.foreign:
        feedback.note(
            "Fields whose numbers were rewritten like the others in '{file}', as {example}: {names}.",
            file=path.name,
            example=dialect.number(1234.5),
            names=listing(names[place] for place in text.foreign),
        )
    return text
