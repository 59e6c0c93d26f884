"""The categories of a label layer are its classes. QGIS saves them, and `pnn:classify` takes their colours."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsCentroidFillSymbolLayer,
    QgsFillSymbol,
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsRendererCategory,
    QgsSimpleLineSymbolLayer,
    QgsVectorLayer,
)
from qgis.PyQt import QtGui, QtWidgets
from qgis.PyQt.QtGui import QColor

from ..algorithms.layers.legend import category_values, is_categorized
from ..core.data import NO_CLASS, Classes
from ..core.data.cells import value_key
from ..core.runtime import tr
from .shapes import POINT, POLYGON

UndoCommand: Any = getattr(QtGui, "QUndoCommand", None) or QtWidgets.QUndoCommand  # it has moved in Qt 6
_key = lru_cache(4096)(value_key)


@dataclass(frozen=True)
class LabelClass:
    values: tuple[str, ...]  # all spellings in the field. New labels get the first
    title: str
    symbol: Any
    count: int = 0
    is_drawn: bool = True

    @property
    def colour(self) -> str:
        return str(self.symbol.color().name())

    def has(self, value: object) -> bool:
        return _key(value) in map(_key, self.values)

    def label_in(self, classes: Classes) -> int:
        """Not by `Classes.find`, since a class without labels may be called as another is coded."""
        return next((label for label, name in enumerate(classes.names) if self.has(name)), NO_CLASS)


def class_symbol(layer: QgsVectorLayer, colour: str) -> Any:
    """With a dark edge, to be seen on a preview of its own colour. A dot marks a polygon, however small."""
    dot = QgsMarkerSymbol.createSimple({"size": "2.4", "outline_color": "#202020", "outline_width": "0.3"})
    symbol = dot
    if layer.geometryType() != POINT:
        # Part by part: QGIS 3.22 does not take over those that a symbol is made with, and then crashes.
        symbol = QgsFillSymbol() if layer.geometryType() == POLYGON else QgsLineSymbol()
        symbol.changeSymbolLayer(0, QgsSimpleLineSymbolLayer(QColor("#202020"), 0.7))
        symbol.symbolLayer(0).setLocked(True)
        symbol.appendSymbolLayer(QgsSimpleLineSymbolLayer(QColor(colour), 0.35))
    if layer.geometryType() == POLYGON:
        symbol.appendSymbolLayer(QgsCentroidFillSymbolLayer())
        symbol.symbolLayer(2).setSubSymbol(dot)
    symbol.setColor(QColor(colour))
    return symbol


def categorized(template: Any, classes: Sequence[LabelClass], layer: Any) -> QgsCategorizedSymbolRenderer:
    renderer = template.clone()
    renderer.deleteAllCategories()
    for one in classes:
        value = list(one.values) if len(one.values) > 1 else one.values[0]
        renderer.addCategory(QgsRendererCategory(value, one.symbol.clone(), one.title, one.is_drawn))
    # Features without a class must not vanish from the map.
    rest = [category for category in template.categories() if not category_values(category)]
    for category in rest or [QgsRendererCategory("", class_symbol(layer, "#ffffff"), tr("no class"))]:
        renderer.addCategory(category)
    return renderer


def set_categories(layer: QgsVectorLayer, field: str, renderer: QgsCategorizedSymbolRenderer) -> None:
    """A style of another kind is kept among the layer's named styles."""
    if not is_categorized(layer, field):
        layer.styleManager().addStyleFromLayer(tr("Before live labelling"))
    layer.setRenderer(renderer.clone())
    layer.triggerRepaint()


class Restyling(UndoCommand):  # type: ignore[misc]
    """So that Undo brings a class back together with its labels."""

    def __init__(self, layer: QgsVectorLayer, field: str, before: Any, after: Any) -> None:
        super().__init__()
        self._layer, self._field, self._before, self._after = layer, field, before, after

    def redo(self) -> None:
        set_categories(self._layer, self._field, self._after)

    def undo(self) -> None:
        set_categories(self._layer, self._field, self._before)
