"""Styles for the outputs, as QML documents written by QGIS's own renderers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from qgis.core import (
    Qgis,
    QgsCategorizedSymbolRenderer,
    QgsColorRampShader,
    QgsFillSymbol,
    QgsGradientColorRamp,
    QgsGradientStop,
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsPalettedRasterRenderer,
    QgsProcessingLayerPostProcessorInterface,
    QgsRasterShader,
    QgsReadWriteContext,
    QgsRendererCategory,
    QgsSingleBandPseudoColorRenderer,
    QgsWkbTypes,
)
from qgis.PyQt import sip
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtXml import QDomDocument

from ... import core

SEQUENTIAL = ("#440154", "#31688e", "#35b779", "#fde725")
WARNING = ("#f7fbff", "#c6dbef", "#fdae61", "#d7191c", "#67001f")
# The range and the colours of each raster of numbers. Values have a range of their own.
RAMPS: dict[str, tuple[Any, ...]] = {"confidence": (0, 1), "probabilities": (0, 1), "novelty": (0, 2, WARNING)}
# Not `QgsSymbol.defaultSymbol`, which reads the project, as no worker thread may.
SYMBOLS = {
    QgsWkbTypes.GeometryType.LineGeometry: QgsLineSymbol,
    QgsWkbTypes.GeometryType.PolygonGeometry: QgsFillSymbol,
}


def class_style(legend: core.Legend, unclassified: bool) -> str:
    """One row for each class. A colour table alone would give 256."""
    rows = legend.categories(unclassified)
    classes = [QgsPalettedRasterRenderer.Class(code, QColor(*colour), title) for code, title, colour in rows]
    return _raster_style(QgsPalettedRasterRenderer(None, 1, classes))


def ramp_style(low: float, high: float, colours: Sequence[str] = SEQUENTIAL) -> str:
    """For the first band."""
    shares = [step / (len(colours) - 1) for step in range(len(colours))]
    stops = [QgsGradientStop(share, QColor(colour)) for share, colour in zip(shares[1:-1], colours[1:-1])]
    ramp = QgsColorRampShader(low, high, QgsGradientColorRamp(QColor(colours[0]), QColor(colours[-1]), False, stops))
    values = [low + share * (high - low) for share in shares]
    ramp.setColorRampItemList(
        [
            QgsColorRampShader.ColorRampItem(value, QColor(colour), f"{value:.3g}")
            for value, colour in zip(values, colours)
        ]
    )
    shader = QgsRasterShader(low, high)
    shader.setRasterShaderFunction(ramp)
    renderer = QgsSingleBandPseudoColorRenderer(None, 1)
    renderer.setClassificationMin(low)
    renderer.setClassificationMax(high)
    renderer.setShader(shader)
    return _raster_style(renderer)


def category_style(field: str, geometry_type: Any, categories: Sequence[tuple[str, str, str, float]]) -> str:
    """Each category is (value, title, colour, size of a point). Later ones are drawn on top."""
    rows = []
    for level, (value, title, colour, size) in enumerate(categories):
        symbol = SYMBOLS.get(QgsWkbTypes.geometryType(geometry_type), QgsMarkerSymbol)()
        symbol.setColor(QColor(colour))
        symbol.symbolLayer(0).setRenderingPass(level)
        if hasattr(symbol, "setSize"):
            symbol.setSize(size)
        rows.append(QgsRendererCategory(value, symbol, title))
    renderer = QgsCategorizedSymbolRenderer(field, rows)
    renderer.setUsingSymbolLevels(True)
    document, root = new_style()
    root.appendChild(renderer.save(document, QgsReadWriteContext()))
    return str(document.toString())


def _raster_style(renderer: Any) -> str:
    document, root = new_style()
    pipe = root.appendChild(document.createElement("pipe")).toElement()
    renderer.writeXml(document, pipe)
    return str(document.toString())


def new_style(categories: str = "Symbology") -> tuple[QDomDocument, Any]:
    document = QDomDocument("qgis")
    root = document.appendChild(document.createElement("qgis")).toElement()
    root.setAttribute("version", Qgis.QGIS_VERSION)
    root.setAttribute("styleCategories", categories)
    return document, root


class _Styler(QgsProcessingLayerPostProcessorInterface):  # type: ignore[misc]
    alive: list[_Styler] = []  # noqa: RUF012 (QGIS does not keep the Python half of the object)

    def __init__(self, style: str) -> None:
        super().__init__()
        self.style = style
        _Styler.alive = [*(styler for styler in _Styler.alive if not sip.isdeleted(styler)), self]

    def postProcessLayer(self, layer: Any, context: Any, feedback: Any) -> None:
        apply_style(layer, self.style)


def apply_style(layer: Any, style: str) -> None:
    document = QDomDocument()
    document.setContent(style)
    layer.importNamedStyle(document)
    layer.triggerRepaint()


def style_on_loading(context: Any, destination: str, style: str) -> None:
    """Processing does not read the sidecar style of a layer that it loads."""
    if context.willLoadLayerOnCompletion(destination):
        context.layerToLoadOnCompletionDetails(destination).setPostProcessor(_Styler(style))
