"""Columns as the features of a layer, and their way into a file."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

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

from ...core.data import Column
from ...core.data.cells import as_spreadsheet_text, name_key
from ...core.runtime import Feedback, InputError
from .addresses import FileTable
from .geometry import Geometries
from .integrity import is_whole


def as_features(
    kept: Sequence[Column], added: Sequence[Column], shapes: Geometries | None, table: object, feedback: Feedback
) -> tuple[Iterator[QgsFeature], tuple[Any, ...]]:
    """With their layout: the fields, the geometry type and the CRS. `table` is where they are to go.

    The added columns have the names that were promised. A kept column that is in their way is renamed.
    """
    suffix = Path(table.path).suffix.lower() if isinstance(table, FileTable) else ""
    safe = as_spreadsheet_text if suffix in (".csv", ".tsv") else str
    in_geopackage = isinstance(table, FileTable) and table.driver == "GPKG"
    names, fields = _distinct_names(kept, added, {"geom"} if shapes and in_geopackage else set()), QgsFields()
    for column, name in zip([*kept, *added], names):
        fields.append(_field(column.kind, safe(name)))
    placed = shapes or Geometries([], QgsWkbTypes.Type.NoGeometry, QgsCoordinateReferenceSystem())

    def features() -> Iterator[QgsFeature]:
        for number, cells in enumerate(zip(*map(_cells, [*kept, *added]))):
            feedback.check()
            feature = QgsFeature(fields)
            feature.setAttributes([safe(cell) if isinstance(cell, str) else cell for cell in cells])
            if placed.geometries:
                feature.setGeometry(placed.geometries[number])
            yield feature

    return features(), (fields, placed.kind, placed.crs)


def _field(kind: Any, name: str) -> QgsField:
    if isinstance(kind, QgsField):
        copy = QgsField(kind)
        copy.setName(name)
        return copy
    old, new = {int: ("LongLong", "LongLong"), float: ("Double", "Double"), str: ("String", "QString")}[kind]
    return QgsField(name, getattr(QMetaType.Type, new) if Qgis.QGIS_VERSION_INT >= 33800 else getattr(QVariant, old))


def _cells(column: Column) -> Iterable[Any]:
    kind = column.kind
    if isinstance(kind, QgsField):
        return column.cells
    return (None if cell is None or (kind is float and math.isnan(cell)) else kind(cell) for cell in column.cells)


def file_writer(table: FileTable, staged: Path, transforms: Any, *layout: Any) -> Any:
    """The file is closed when the writer is dropped."""
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName, options.layerName, options.fileEncoding = table.driver, table.layer, "UTF-8"
    options.datasourceOptions = QgsVectorFileWriter.defaultDatasetOptions(table.driver)
    # SQLite would otherwise change the names of the layer and its columns.
    options.layerOptions = [
        option.replace("LAUNDER=YES", "LAUNDER=NO") for option in QgsVectorFileWriter.defaultLayerOptions(table.driver)
    ]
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


def require_written(staged: Path, rows: int) -> None:
    if not staged.exists():  # such as a Shapefile without geometry
        raise InputError("This table cannot be written as '{name}'. Use .gpkg, .csv or .xlsx.", name=staged.name)
    if not is_whole(staged, rows):
        raise InputError("The table '{name}' could not be written whole. Is the disk full?", name=staged.name)


def _distinct_names(kept: Sequence[Column], added: Sequence[Column], reserved: set[str]) -> list[str]:
    # A GeoPackage takes a column named fid for its own row number, which must be a whole number and not repeat.
    taken = reserved | {
        "fid"
        for column in kept
        if name_key(column.name) == "fid"
        and len({cell for cell in _cells(column) if isinstance(cell, int)}) < len(column.cells)
    }
    names = []
    for column, suffix in [*((column, "_2") for column in added), *((column, "_input") for column in kept)]:
        name = column.name
        while name.casefold() in taken:
            name += suffix
        taken.add(name.casefold())
        names.append(name)
    return names[len(added) :] + names[: len(added)]
