"""Columns as the features of a layer, and their way into a file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np
from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsField,
    QgsFields,
    QgsVectorFileWriter,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QMetaType, QVariant

from ...core.data import Column, Table
from ...core.data.cells import as_spreadsheet_text, name_key
from ...core.numerics import chunks
from ...core.runtime import Feedback, InputError
from .addresses import FileTable
from .csv_text import CsvText
from .geometry import Geometries
from .integrity import is_whole
from .vectors import Copy, Layer

BATCH_CELLS = 2**16


def as_features(
    kept: Copy | None,
    added: Sequence[Column],
    shapes: Geometries | None,
    table: object,
    text: CsvText | None,
    feedback: Feedback,
) -> tuple[Iterator[QgsFeature], tuple[Any, ...]]:
    """With their layout: the fields, the geometry type and the CRS. `table` is where they are to go, and `text`
    how they are written there, if that is a CSV file.

    The added columns have the names that were promised. A kept column that is in their way is renamed.
    """
    in_geopackage = isinstance(table, FileTable) and table.driver == "GPKG"
    reserved = {"geom"} if shapes and in_geopackage else set()
    names = _distinct_names(kept, [column.name for column in added], reserved)
    fields, count = QgsFields(), len(added[0].cells)
    for kind, name in zip([*(kept.kinds if kept else ()), *(column.kind for column in added)], names):
        fields.append(_field(text.kind(kind), as_spreadsheet_text(name)) if text else _field(kind, name))
    placed = shapes or Geometries([], QgsWkbTypes.Type.NoGeometry, QgsCoordinateReferenceSystem())

    def rows() -> Iterator[Sequence[object]]:
        for part, _ in feedback.each(chunks(count, BATCH_CELLS // len(added))):
            yield from zip(*(_cells(column.kind, column.cells[part]) for column in added))

    def features() -> Iterator[QgsFeature]:
        copies = kept.table.decoded_rows() if kept else repeat(())
        # The input goes first, so that it is read to its end, where a change of its length shows.
        for copied, geometry, new in zip(copies, chain(placed.geometries, repeat(None)), rows()):
            cells, feature = [*copied, *new], QgsFeature(fields)
            feature.setAttributes(text.row(cells) if text else cells)
            if geometry is not None:
                feature.setGeometry(geometry)
            yield feature

    return features(), (fields, placed.kind, placed.crs)


def points_layer(table: Table, crs: QgsCoordinateReferenceSystem) -> Layer:
    """Of a table that we made, with no empty cell. Its points are kept apart."""
    fields = QgsFields()
    for cell, name in zip(table.rows.tail[0], table.names):
        fields.append(_field(type(cell), name))
    return Layer(table, fields, None, QgsWkbTypes.Type.Point, crs)


def _field(kind: Any, name: str) -> QgsField:
    if isinstance(kind, QgsField):
        copy = QgsField(kind)
        copy.setName(name)
        return copy
    old, new = {int: ("LongLong", "LongLong"), float: ("Double", "Double"), str: ("String", "QString")}[kind]
    return QgsField(name, getattr(QMetaType.Type, new) if Qgis.QGIS_VERSION_INT >= 33800 else getattr(QVariant, old))


def _cells(kind: type, cells: Any) -> list[object]:
    if kind is float:
        values = np.array(cells, np.float64)
        return list(np.where(np.isnan(values), np.array(None), values))
    return [None if cell is None else kind(cell) for cell in cells]


def file_writer(table: FileTable, staged: Path, text: CsvText | None, transforms: Any, *layout: Any) -> Any:
    """The file is closed when the writer is dropped."""
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName, options.layerName, options.fileEncoding = table.driver, table.layer, "UTF-8"
    options.datasourceOptions = QgsVectorFileWriter.defaultDatasetOptions(table.driver)
    # SQLite would otherwise change the names of the layer and its columns.
    usual = [
        option.replace("LAUNDER=YES", "LAUNDER=NO") for option in QgsVectorFileWriter.defaultLayerOptions(table.driver)
    ]
    options.layerOptions = text.layer_options if text else usual
    if staged.exists():
        options.actionOnExistingFile = QgsVectorFileWriter.ActionOnExistingFile.CreateOrOverwriteLayer
    writer = QgsVectorFileWriter.create(str(staged), *layout, transforms, options)
    if writer.hasError():
        raise InputError(
            "The table '{name}' could not be written: {reason}", name=staged.name, reason=writer.errorMessage()
        )
    return writer


def fill(sink: Any, features: Iterable[QgsFeature], name: str) -> None:
    for feature in features:
        if not sink.addFeature(feature):
            raise InputError("A row could not be written to {name}: {reason}", name=name, reason=sink.lastError())


def require_written(staged: Path, rows: int, feedback: Feedback) -> None:
    if not staged.exists():  # such as a Shapefile without geometry
        raise InputError("This table cannot be written as '{name}'. Use .gpkg, .csv or .xlsx.", name=staged.name)
    if not is_whole(staged, rows, feedback):
        raise InputError("The table '{name}' could not be written whole. Is the disk full?", name=staged.name)


def _distinct_names(kept: Copy | None, added: Sequence[str], reserved: set[str]) -> list[str]:
    taken, names = set(reserved), []
    if kept and not _has_valid_fid(kept):
        taken.add("fid")
    for name, suffix in [*zip(added, repeat("_2")), *zip(kept.table.names if kept else (), repeat("_input"))]:
        while name.casefold() in taken:
            name += suffix
        taken.add(name.casefold())
        names.append(name)
    return names[len(added) :] + names[: len(added)]


def _has_valid_fid(kept: Copy) -> bool:
    """A GeoPackage takes a column named fid for its own row number, which must be a whole number and not repeat."""
    table = kept.table
    for place in (place for place, name in enumerate(table.names) if name_key(name) == "fid" and name not in kept.keys):
        cells = (row[place] for row in table.rows)
        numbers = np.sort(np.fromiter((cell for cell in cells if isinstance(cell, int)), np.int64))
        if len(numbers) < len(table) or (numbers[1:] == numbers[:-1]).any():
            return False
    return True
