"""Vector layers and tables, held in memory or streamed."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from operator import itemgetter
from pathlib import Path
from typing import Any, TextIO

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsFeatureRequest,
    QgsFields,
    QgsGeometry,
    QgsProcessingFeatureSource,
    QgsProcessingFeatureSourceDefinition,
    QgsProperty,
    QgsVectorLayer,
    QgsVectorLayerFeatureSource,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QVariant

from ...core.data import Stream, Table, is_blank
from ...core.data.delimited import dialect_of, read_delimited
from ...core.data.dialects import Dialect
from ...core.data.labels import FieldLegend
from ...core.data.tables import Row
from ...core.runtime import Feedback, InputError
from ..parameters.values import Values
from .integrity import require_whole
from .legend import field_legend
from .text_encodings import note_assumed_encoding, note_own_encoding, text_opener
from .vector_files import address, as_meant, is_latin_by_default, is_path_of, title_of

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
SHEET_SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".xls", ".ods")


@dataclass(frozen=True)
class Copy:
    """Columns of an input, on their way to an output."""

    table: Table
    kinds: list[Any]  # each one's field, or str
    keys: Sequence[str] = ()  # those that are known to hold distinct whole numbers


@dataclass(frozen=True)
class Layer:
    table: Table
    fields: QgsFields | None  # None if the columns are not those that QGIS found; all are text then
    geometries: Stream[QgsGeometry] | None  # None for a table
    geometry_type: Any
    crs: QgsCoordinateReferenceSystem
    keys: Sequence[str] = ()  # as those of a `Copy`
    is_text: bool = False  # every cell
    feature_ids: Sequence[int] = ()  # of the rows, if they are held and have geometries

    def columns(self, rows: Sequence[int] | None = None, without: Container[int] = ()) -> Copy:
        """Of these rows or of all, without the columns at these places."""
        places = [place for place in range(len(self.table.names)) if place not in without]
        table = (self.table if rows is None else self.table.at(rows)).only(places)
        if self.fields is not None:
            return Copy(table, list(map(self.fields.at, places)), self.keys if rows is None else ())
        return Copy(table if self.is_text else replace(table, rows=table.rows.map(_as_text)), [str] * len(places))


class VectorInput:
    """What is needed of a layer, taken on the main thread."""

    def __init__(self, values: Values, name: str, feedback: Feedback) -> None:
        # The mask of a map is read by algorithms that have neither of these.
        encoding, class_field = (
            values.text(other) if other in values.definitions else "" for other in ("TEXT_ENCODING", "CLASS_FIELD")
        )
        value = values.raw(name)
        is_part = isinstance(value, QgsProcessingFeatureSourceDefinition)
        given = value.source.value(values.context.expressionContext())[0] if is_part else value
        layer = values.read("VectorLayer", name, value=given)
        by_path = layer is not None and is_path_of(given, layer) and layer.providerType() == "ogr"
        if by_path:
            layer = as_meant(layer, encoding, values.context, feedback)
            value = _with_layer(value, layer) if is_part else layer
        self._source = values.read("Source", name, value=value)
        if self._source is None:
            raise InputError("'{name}' cannot be opened as a vector layer or table.", name=given)
        self.title: str = self._source.sourceName() if layer is None else title_of(layer)
        self.key_fields: list[str] = []  # numbers that the format gives to rows
        self.legend, self.path, self.table_name = FieldLegend(), "", ""
        self.dialect: Dialect | None = None  # of a delimited text file, once it has been read
        self._open_text: Callable[[], TextIO] | None = None  # that file, in the layer's encoding
        self._is_plain = False  # the layer is that file and nothing more
        self._is_sheet = False  # people space out its rows
        self._snapshots: list[QgsVectorLayerFeatureSource] = []  # if it can be streamed
        self._may_be_garbled = by_path and not encoding and is_latin_by_default(layer)
        if layer is None:
            return
        self.path = path = address(layer).get("path") or ""
        self.table_name = address(layer).get("layerName") or _first_table(layer)
        require_whole(Path(path))
        if encoding and not by_path and name != "MASK":
            note_own_encoding(layer, encoding, feedback)
        self.key_fields = [
            layer.fields()[key].name() for key in layer.primaryKeyAttributes() if layer.providerType() == "ogr"
        ]
        self._is_sheet = Path(path).suffix.lower() in SHEET_SUFFIXES
        takes_some = is_part and _takes_some(value)
        if _keeps_its_order(layer, path) and not takes_some:
            # They outlive the layer. Rows and geometries are read side by side, and each has but one open file.
            self._snapshots = [QgsVectorLayerFeatureSource(layer) for _ in range(2)]
        if Path(path).suffix.lower() in TEXT_SUFFIXES and Path(path).is_file():
            self._open_text = text_opener(layer, Path(path))
            self._is_plain = _is_plain_text(layer) and not takes_some
        if by_path and layer.project() is None and not layer.renderer():
            layer.loadDefaultStyle()  # Processing opens files without their styles
        self.legend = field_legend(layer, class_field)

    def read(self, wanted: Sequence[str], feedback: Feedback, streamed: bool = False) -> Layer:
        """`wanted` are the columns by which a header is recognised, if it is not the first row.

        If `streamed`, each pass over the rows or the geometries reads them anew, where the source allows it.
        """
        source, held = self._source, not (streamed and self._snapshots)
        fields, kind, crs = source.fields(), source.wkbType(), source.sourceCrs()
        self.dialect = dialect_of(self._open_text, wanted) if self._open_text else None
        if self._open_text and self._is_plain:
            table = read_delimited(self.title, self._open_text, wanted, held, feedback)
            return Layer(table.without_summaries(feedback), None, None, kind, crs, is_text=True)
        if held:
            # Invalid geometries are still good for telling which pixels are meant.
            given = source.getFeatures(
                QgsFeatureRequest(), QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
            )
            parts = Stream.held(((_cells(one), one.geometry(), one.id()) for one in self._filled(given)), feedback)
            rows, geometries = parts.map(itemgetter(0)), parts.map(itemgetter(1))
        else:
            snapshots = cycle(self._snapshots)
            features = Stream.reread(lambda: self._filled(next(snapshots).getFeatures()), self.title, feedback)
            rows, geometries = features.map(_cells), features.map(QgsFeature.geometry)
        table = Table(self.title, fields.names(), rows)
        if self._may_be_garbled:
            note_assumed_encoding(table, feedback)
        is_spatial = kind != QgsWkbTypes.Type.NoGeometry
        best = table if is_spatial else table.with_header(wanted)
        fields = fields if best is table else None
        best = best.without_summaries(feedback) if self._is_sheet else best
        placed = geometries.between(0, len(best)) if is_spatial else None
        ids = [part[2] for part in parts] if held and is_spatial else []
        return Layer(best, fields, placed, kind, crs, () if held else self.key_fields, feature_ids=ids)

    def _filled(self, features: Iterator[QgsFeature]) -> Iterator[QgsFeature]:
        if self._is_sheet:
            return (feature for feature in features if feature.hasGeometry() or not is_blank(_cells(feature)))
        return features

    def read_labelled(self, wanted: Sequence[str], feedback: Feedback) -> Layer:
        """Samples or reference data, of which there must be some."""
        layer = self.read(wanted, feedback)
        if not len(layer.table):
            raise InputError(
                "'{name}' has no features. If only the selected ones are to be used, select some.", name=self.title
            )
        return layer


def _with_layer(part: QgsProcessingFeatureSourceDefinition, layer: QgsVectorLayer) -> Any:
    moved = QgsProcessingFeatureSourceDefinition(part)
    moved.source = QgsProperty.fromValue(layer.id())
    return moved


def _is_plain_text(layer: QgsVectorLayer) -> bool:
    """A CSV file that was just opened, with nothing set or added.

    QGIS takes the separator from its first line, which may be a title, and cuts all rows to that line's length.
    """
    return (
        layer.storageType() == "CSV"
        and not re.search(r"\|(?!layername=)", layer.source())  # a filter, or options
        and not (layer.isSpatial() or layer.isModified())
        and layer.fields().names() == layer.dataProvider().fields().names()
        and all(field.typeName() == "String" for field in layer.fields())
    )


def _keeps_its_order(layer: QgsVectorLayer, path: str) -> bool:
    """A server may give its rows in another order each time, and a layer that is being edited may get others."""
    is_file = layer.providerType() in ("ogr", "delimitedtext") and Path(path).is_file()
    return (is_file or layer.providerType() == "memory") and not layer.isEditable()


def _takes_some(source: QgsProcessingFeatureSourceDefinition) -> bool:
    return bool(source.selectedFeaturesOnly or source.featureLimit >= 0 or getattr(source, "filterExpression", ""))


def _first_table(layer: QgsVectorLayer) -> str:
    """The table that a GeoPackage opens at."""
    tables = layer.dataProvider().subLayers() if layer.storageType() == "GPKG" else []
    return str(tables[0].split(layer.dataProvider().sublayerSeparator())[1]) if tables else ""


def _as_text(row: Row) -> Row:
    return [None if cell is None else str(cell) for cell in row]


def _cells(feature: Any) -> Row:
    return [None if isinstance(value, QVariant) else value for value in feature.attributes()]
