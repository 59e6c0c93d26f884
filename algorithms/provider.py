"""The provider `pnn`."""

from __future__ import annotations

import pkgutil
from pathlib import Path
from typing import Any

import qgis.core
from qgis.core import QgsProcessingOutputLayerDefinition, QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from ..core.runtime.late import subclasses_in
from .algorithm import ICONS, Algorithm, icon


def algorithms() -> list[type[Algorithm]]:
    """Every algorithm in this folder, so that a new one needs only its file."""
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    names = [f".{module.name}" for module in modules if not module.ispkg and module.name != "algorithm"]
    return [algorithm for name in names for algorithm in subclasses_in(name, __package__, Algorithm)]


class Provider(QgsProcessingProvider):  # type: ignore[misc]
    def id(self) -> str:
        return "pnn"

    def name(self) -> str:
        return "PNN Classifier"

    def icon(self) -> QIcon:
        return icon("classify")

    def svgIconPath(self) -> str:
        return str(ICONS / "classify.svg")

    def loadAlgorithms(self) -> None:
        for algorithm in algorithms():
            self.addAlgorithm(algorithm())

    def labels(self) -> dict[str, str]:
        """Of all algorithms. Where they differ, those of `classify`, whose messages the live panel shows too."""
        found = [*self.algorithms(), self.algorithm("classify")]
        return {name: label for algorithm in found for name, label in algorithm.labels().items()}

    def isSupportedOutputValue(self, value: Any, parameter: Any, context: Any) -> Any:
        """QGIS would take `|layername=` for a part of the file's extension."""
        sink = value.sink.staticValue() if isinstance(value, QgsProcessingOutputLayerDefinition) else value
        if isinstance(sink, str) and "|layername=" in sink:
            value = sink.partition("|layername=")[0]
        return super().isSupportedOutputValue(value, parameter, context)

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif", "tiff"]

    def supportedOutputRasterLayerFormatAndExtensions(self) -> list[Any]:
        """What QGIS 4 asks instead. Its first releases take tuples."""
        pair = getattr(qgis.core, "QgsProcessingFormatExtensionPair", lambda *both: both)
        return [pair("GTiff", extension) for extension in self.supportedOutputRasterLayerExtensions()]
