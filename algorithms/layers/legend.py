"""The names and colours in which a layer shows the values of its class field."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsApplication, QgsCategorizedSymbolRenderer, QgsValueMapFieldFormatter, QgsVectorLayer
from qgis.PyQt.QtCore import QVariant

from ...core.data.cells import name_key
from ...core.data.labels import FieldLegend
from ...core.runtime import limits

NAMING_WIDGETS = ("ValueMap", "ValueRelation")


def field_legend(layer: QgsVectorLayer, field: str) -> FieldLegend:
    """On the main thread, since a value relation reads another layer."""
    entries = [*_widget_entries(layer, field), *_style_entries(layer, field)]
    return FieldLegend([entry for entry in entries if not isinstance(entry[0], QVariant)])


def _widget_entries(layer: QgsVectorLayer, field: str) -> list[tuple[Any, str, str]]:
    """What the attribute table shows in place of the stored values."""
    place = layer.fields().lookupField(field)
    setup = layer.editorWidgetSetup(place)
    if setup.type() not in NAMING_WIDGETS:
        return []
    formatter = QgsApplication.fieldFormatterRegistry().fieldFormatter(setup.type())
    shown = [
        (value, formatter.representValue(layer, place, setup.config(), None, value))
        for value in layer.uniqueValues(place, limits.CLASSES + 1)
    ]
    # A value that has no name is shown in brackets.
    return [(value, caption, "") for value, caption in shown if caption[:1] + caption[-1:] != "()"]


def value_map(layer: QgsVectorLayer, field: str) -> dict[Any, str]:
    """All values that the field's drop-down offers, used or not, with their captions."""
    setup = layer.editorWidgetSetup(layer.fields().lookupField(field))
    listed = setup.config().get("map") or [] if setup.type() == "ValueMap" else []
    pairs = (pair for part in (listed if isinstance(listed, list) else [listed]) for pair in part.items())
    return {value: caption for caption, value in pairs if value != QgsValueMapFieldFormatter.NULL_VALUE}


def is_categorized(layer: QgsVectorLayer, field: str) -> bool:
    renderer = layer.renderer()
    is_kind = isinstance(renderer, QgsCategorizedSymbolRenderer)
    return is_kind and name_key(renderer.classAttribute().strip('"')) == name_key(field)


def _style_entries(layer: QgsVectorLayer, field: str) -> list[tuple[Any, str, str]]:
    if not is_categorized(layer, field):
        return []
    return [
        (value, category.label(), category.symbol().color().name())
        for category in layer.renderer().categories()
        for value in category_values(category)
    ]


def category_values(category: Any) -> list[Any]:
    """It has none if it stands for all other values."""
    values = category.value() if isinstance(category.value(), list) else [category.value()]
    return [value for value in values if not isinstance(value, QVariant) and value not in (None, "")]
