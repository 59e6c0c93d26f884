"""The provider `pnn`."""

from __future__ import annotations

import pkgutil
from importlib import import_module
from pathlib import Path

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from .shared.algorithm import ICONS, Algorithm, icon


def algorithms() -> list[type[Algorithm]]:
    """Every algorithm in this folder, so that a new one needs only its file."""
    found = pkgutil.iter_modules([str(Path(__file__).parent)])
    return [
        member
        for module in (import_module(f".{entry.name}", __package__) for entry in found)
        for member in vars(module).values()
        if isinstance(member, type) and issubclass(member, Algorithm) and member.__module__ == module.__name__
    ]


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

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif", "tiff"]
