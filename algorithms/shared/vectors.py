"""Vector layers and tables, read into memory."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsCoordinateReferenceSystem,
    QgsFeatureRequest,
    QgsFields,
    QgsGeometry,
    QgsProcessingFeatureSource,
    QgsProcessingFeatureSourceDefinition,
    QgsProviderRegistry,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QUrl, QVariant

from ...core.cells import name_key
from ...core.classes import NO_CLASS, Classes
from ...core.colours import class_colours
from ...core.errors import InputError
from ...core.feedback import Feedback
from ...core.i18n import tr
from ...core.tables import Table, is_blank

if TYPE_CHECKING:
    from .job import Job

SEPARATORS = (";", "\\t", ",", "|")


@dataclass(frozen=True)
class Layer:
    table: Table
    fields: QgsFields | None  # None if the header was not where QGIS took it to be; all columns are text then
    geometries: list[QgsGeometry] | None  # None for a table
    geometry_type: Any
    crs: QgsCoordinateReferenceSystem


class VectorInput:
    """What is needed of a layer, taken on the main thread."""

    def __init__(self, job: Job, name: str) -> None:
        self._source = job.algorithm.parameterAsSource(job.parameters, name, job.context)
        if self._source is None:
            raise InputError(tr("'{name}' cannot be opened as a vector layer or table.", name=job.raw(name)))
        value = job.raw(name)
        is_part = isinstance(value, QgsProcessingFeatureSourceDefinition)
        layer = job.algorithm.parameterAsVectorLayer({name: value.source if is_part else value}, name, job.context)
        self.title: str = self._source.sourceName()
        self.key_fields: list[str] = []  # numbers that the format gives to rows
        self._categories: dict[str, list[tuple[Any, str, str]]] = {}
        self._text_file: tuple[str, str] | None = None
        if layer is None:
            return
        path = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source()).get("path") or ""
        job.outputs.protect([path])
        self.key_fields = [
            layer.fields()[key].name() for key in layer.primaryKeyAttributes() if layer.providerType() == "ogr"
        ]
        whole = not (layer.subsetString() or layer.isModified() or (is_part and value.selectedFeaturesOnly))
        if whole and Path(path).suffix.lower() in (".csv", ".tsv", ".txt"):
            self._text_file = path, layer.dataProvider().encoding() or "UTF-8"
        if isinstance(value, str) and layer.project() is None and not layer.renderer():
            layer.loadDefaultStyle()  # Processing opens files without their styles
        renderer = layer.renderer()
        if isinstance(renderer, QgsCategorizedSymbolRenderer):
            self._categories[name_key(renderer.classAttribute().strip('"'))] = [
                (value, category.label(), category.symbol().color().name())
                for category in renderer.categories()
                for value in (category.value() if isinstance(category.value(), list) else [category.value()])
            ]

    def read(self, wanted: Sequence[str], feedback: Feedback) -> Layer:
        """`wanted` are the columns by which a header is recognised, if it is not the first row."""
        source, names = self._source, self._source.fields().names()
        # Invalid geometries are still good for telling which pixels are meant.
        features = source.getFeatures(
            QgsFeatureRequest(), QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
        )
        rows, geometries = [], []
        for feature in features:
            feedback.check()
            row = _cells(feature)
            if feature.hasGeometry() or not is_blank(row):
                rows.append(row)
                geometries.append(feature.geometry())
        table = Table(self.title, names, rows)
        if source.wkbType() != QgsWkbTypes.Type.NoGeometry:
            return Layer(table, source.fields(), geometries, source.wkbType(), source.sourceCrs())
        best = table.with_header(wanted)
        if best.matches(wanted) < len({name_key(name) for name in wanted}):
            best = max(
                [best, *(other.with_header(wanted) for other in self._split_otherwise(feedback))],
                key=lambda found: found.matches(wanted),
            )
        return Layer(best, source.fields() if best is table else None, None, source.wkbType(), source.sourceCrs())

    def _split_otherwise(self, feedback: Feedback) -> Iterator[Table]:
        """QGIS guesses a text file's separator from the first line, which may be a title."""
        for separator in SEPARATORS if self._text_file else ():
            path, encoding = self._text_file or ("", "")
            address = bytes(QUrl.fromLocalFile(path).toEncoded()).decode()
            options = (
                f"type=csv&delimiter={quote(separator)}&useHeader=no&detectTypes=no&geomType=none&encoding={encoding}"
            )
            layer = QgsVectorLayer(f"{address}?{options}", self.title, "delimitedtext")
            feedback.check()
            yield Table(
                self.title,
                layer.fields().names(),
                [row for row in map(_cells, layer.getFeatures()) if not is_blank(row)],
            )

    def styled(self, classes: Classes, field: str) -> Classes:
        """The classes with the names and colours of the layer's style, if it is categorised by their field."""
        captions, colours = list(classes.names), class_colours(classes)
        categories = self._categories.get(name_key(field), [])
        for value, caption, colour in categories:
            label = NO_CLASS if isinstance(value, QVariant) else classes.find(value)
            if label != NO_CLASS:
                captions[label], colours[label] = caption.strip() or captions[label], colour
        return replace(classes, captions=tuple(captions), colours=tuple(colours)) if categories else classes


def _cells(feature: Any) -> list[object]:
    return [None if isinstance(value, QVariant) else value for value in feature.attributes()]
