"""Tables and vector layers as outputs."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsVectorFileWriter,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QMetaType, QVariant

from ...core.arrays import Array, Floats
from ...core.cells import as_spreadsheet_text, name_key
from ...core.classes import NO_CLASS, Classes
from ...core.errors import InputError
from ...core.i18n import tr
from .databases import replace_table
from .destinations import DatabaseTable, FileTable
from .geometry import point_geometry
from .job import Job
from .vectors import Layer
from .written import is_whole


@dataclass(frozen=True)
class Column:
    field: QgsField
    cells: Sequence[Any]


@dataclass(frozen=True)
class Shapes:
    geometries: Sequence[QgsGeometry]
    kind: Any
    crs: QgsCoordinateReferenceSystem

    @classmethod
    def points(cls, xy: Floats, crs: QgsCoordinateReferenceSystem) -> Shapes:
        return cls(list(map(point_geometry, xy)), QgsWkbTypes.Type.Point, crs)

    @classmethod
    def of(cls, layer: Layer, rows: Sequence[int]) -> Shapes | None:
        return (
            None
            if layer.geometries is None
            else cls([layer.geometries[row] for row in rows], layer.geometry_type, layer.crs)
        )


def column(name: str, kind: type, cells: Sequence[Any] | Array) -> Column:
    """Of int, float or str. None and NaN are empty cells."""
    old, new = {int: ("LongLong", "LongLong"), float: ("Double", "Double"), str: ("String", "QString")}[kind]
    field = QgsField(name, getattr(QMetaType.Type, new) if Qgis.QGIS_VERSION_INT >= 33800 else getattr(QVariant, old))
    return Column(
        field, [None if cell is None or (kind is float and math.isnan(cell)) else kind(cell) for cell in cells]
    )


def class_column(name: str, classes: Classes, labels: Array, answered: Array | None = None) -> Column:
    """The classes as the user wrote them. A refusal is "unclassified"; a row without an answer is empty."""
    refusals = bool((labels == NO_CLASS if answered is None else (labels == NO_CLASS) & answered).any())
    refusal = "(unclassified)" if "unclassified" in map(name_key, classes.names) else "unclassified"
    values = np.array([*classes.values, refusal], object)[labels]
    return column(
        name,
        int if classes.numeric and not refusals else str,
        values if answered is None else np.where(answered, values, np.array(None)),
    )


def copied_columns(layer: Layer, rows: Sequence[int]) -> list[Column]:
    cells = [[whole[row] for row in rows] for whole in map(layer.table.column_at, range(len(layer.table.names)))]
    if layer.fields is None:
        return [column(name, str, own) for name, own in zip(layer.table.names, cells)]
    return [Column(QgsField(field), own) for field, own in zip(layer.fields, cells)]


def write_table(
    job: Job, name: str, kept: Sequence[Column], added: Sequence[Column], shapes: Shapes | None = None
) -> None:
    """The added columns have the names that were promised. A kept column that is in their way is renamed."""
    table, staged = job.tables.get(name), job.files.get(name)
    safe = as_spreadsheet_text if staged and staged.suffix.lower() in (".csv", ".tsv") else str
    columns = [*kept, *added]
    in_geopackage = isinstance(table, FileTable) and table.driver == "GPKG"
    titles = _distinct_names(kept, added, {"geom"} if shapes and in_geopackage else set())
    fields = QgsFields()
    for own, title in zip(columns, titles):
        field = QgsField(own.field)
        field.setName(safe(title))
        fields.append(field)
    shapes = shapes or Shapes([], QgsWkbTypes.Type.NoGeometry, QgsCoordinateReferenceSystem())
    layout = fields, shapes.kind, shapes.crs

    def features(geometries: Sequence[QgsGeometry]) -> Iterator[QgsFeature]:
        for number, cells in enumerate(zip(*(own.cells for own in columns))):
            job.feedback.check()
            feature = QgsFeature(fields)
            feature.setAttributes([safe(cell) if isinstance(cell, str) else cell for cell in cells])
            if geometries:
                feature.setGeometry(geometries[number])
            yield feature

    rows = features(shapes.geometries)
    if isinstance(table, DatabaseTable):
        job.outputs.defer(partial(replace_table, table, list(rows), *layout))
    elif table and staged:
        _fill(_writer(job, table, staged, *layout), rows, name)
        job.table_files.rows[staged] += len(added[0].cells)
        _require_whole(staged, job.table_files.rows[staged])
    else:
        sink, job.results[name] = job.algorithm.parameterAsSink(job.parameters, name, job.context, *layout)
        _fill(sink, rows, name)


def _writer(job: Job, table: FileTable, staged: Path, *layout: Any) -> Any:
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
    writer = QgsVectorFileWriter.create(str(staged), *layout, job.context.transformContext(), options)
    if writer.hasError():
        raise InputError(
            tr("The table '{name}' could not be written: {reason}", name=staged.name, reason=writer.errorMessage())
        )
    return writer


def _fill(sink: Any, features: Iterable[QgsFeature], name: str) -> None:
    for feature in features:
        if not sink.addFeature(feature):
            raise InputError(tr("A row could not be written to {name}: {reason}", name=name, reason=sink.lastError()))


def _require_whole(staged: Path, rows: int) -> None:
    if not staged.exists():  # such as a Shapefile without geometry
        raise InputError(tr("This table cannot be written as '{name}'. Use .gpkg, .csv or .xlsx.", name=staged.name))
    if not is_whole(staged, rows):
        raise InputError(tr("The table '{name}' could not be written whole. Is the disk full?", name=staged.name))


def _distinct_names(kept: Sequence[Column], added: Sequence[Column], reserved: set[str]) -> list[str]:
    # A GeoPackage takes a column named fid for its own row number, which must be a whole number and not repeat.
    taken = reserved | {
        "fid"
        for own in kept
        if name_key(own.field.name()) == "fid"
        and len({cell for cell in own.cells if isinstance(cell, int)}) < len(own.cells)
    }
    names = []
    for own, suffix in [*((own, "_2") for own in added), *((own, "_input") for own in kept)]:
        name = own.field.name()
        while name.casefold() in taken:
            name += suffix
        taken.add(name.casefold())
        names.append(name)
    return names[len(added) :] + names[: len(added)]
