"""The style of points that someone is to label: their form, their columns and their symbols.

It is written without a layer, since a new layer's default symbol reads the project, as no worker thread may.
"""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsMarkerSymbol,
    QgsReadWriteContext,
    QgsRendererCategory,
    QgsValueMapFieldFormatter,
    QgsXmlUtils,
)

from ...core.raster.probability_sample import CLASS_FIELD, ProbabilitySample
from ...core.runtime import tr
from .styles import new_style


def form_style(sample: ProbabilitySample) -> str:
    """The class is chosen from a drop-down. The other fields cannot be edited, and those of the strata are hidden."""
    document, root = new_style("Symbology|Fields|Forms|AttributeTable")

    def add(parent: Any, tag: str, **attributes: str) -> Any:
        element = parent.appendChild(document.createElement(tag)).toElement()
        for name, value in attributes.items():
            element.setAttribute(name, value)
        return element

    root.appendChild(_rings().save(document, QgsReadWriteContext()))
    widgets, editable = add(root, "fieldConfiguration"), add(root, "editable")
    columns = add(add(root, "attributetableconfig"), "columns")
    choices = [{"": QgsValueMapFieldFormatter.NULL_VALUE}, *({title: name} for name, title in sample.choices().items())]
    for name in (column.name for column in sample.columns()):
        is_class, is_hidden = name == CLASS_FIELD, name in sample.hidden_fields
        kind = "ValueMap" if is_class else "Hidden" if is_hidden else "TextEdit"
        settings = add(add(add(widgets, "field", name=name), "editWidget", type=kind), "config")
        settings.appendChild(QgsXmlUtils.writeVariant({"map": choices} if is_class else {}, document))
        add(editable, "field", name=name, editable=str(int(is_class)))
        add(columns, "column", name=name, type="field", hidden=str(int(is_hidden)), width="-1")
    return str(document.toString())


def _rings() -> QgsCategorizedSymbolRenderer:
    """They leave the pixel in sight, and change colour when the point has its class."""
    states = [("todo", tr("to label"), "#ff2bd6"), ("done", tr("labelled"), "#00e5ff")]
    ring = {"color": "0,0,0,0", "size": "4", "outline_width": "0.5"}
    rows = [
        QgsRendererCategory(state, QgsMarkerSymbol.createSimple(ring | {"outline_color": colour}), title)
        for state, title, colour in states
    ]
    return QgsCategorizedSymbolRenderer(f"if(coalesce(\"{CLASS_FIELD}\", '') = '', 'todo', 'done')", rows)
