"""The names and colours in which a layer shows the values of its class field."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from qgis.core import QgsApplication, QgsCategorizedSymbolRenderer, QgsVectorLayer
from qgis.PyQt.QtCore import QVariant

from ...core import limits
from ...core.cells import name_key, tidy
from ...core.classes import NO_CLASS, Classes
from ...core.colours import class_colours

NAMING_WIDGETS = ("ValueMap", "ValueRelation")


@dataclass(frozen=True)
class Legend:
    field: str = ""
    entries: Sequence[tuple[Any, str, str]] = ()  # a value, its caption, and its colour or ""; later ones win

    @classmethod
    def of(cls, layer: QgsVectorLayer, field: str) -> Legend:
        """On the main thread, since a value relation reads another layer."""
        entries = [*_widget_entries(layer, field), *_style_entries(layer, field)]
        return cls(field, [entry for entry in entries if not isinstance(entry[0], QVariant)])

    def applied_to(self, classes: Classes) -> Classes:
        captions, colours = list(classes.names), class_colours(classes)
        for value, caption, colour in self.entries:
            label = classes.find(value)
            if label != NO_CLASS:
                # A style's caption that only repeats the code must not hide the name from a value map.
                if caption.strip() and (caption.strip() != tidy(value) or captions[label] == classes.names[label]):
                    captions[label] = caption.strip()
                colours[label] = colour or colours[label]
        return replace(classes, captions=tuple(captions), colours=tuple(colours)) if self.entries else classes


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


def _style_entries(layer: QgsVectorLayer, field: str) -> list[tuple[Any, str, str]]:
    renderer = layer.renderer()
    if not isinstance(renderer, QgsCategorizedSymbolRenderer):
        return []
    if name_key(renderer.classAttribute().strip('"')) != name_key(field):
        return []
    return [
        (value, category.label(), category.symbol().color().name())
        for category in renderer.categories()
        for value in (category.value() if isinstance(category.value(), list) else [category.value()])
    ]
