"""The provider `pnn`."""

from __future__ import annotations

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from .assess import Assess
from .classify import Classify
from .comparesigma import CompareSigma
from .explain import Explain
from .predictraster import PredictRaster
from .predicttable import PredictTable
from .shared.algorithm import ICONS, icon
from .smooth import Smooth
from .suggestsamples import SuggestSamples
from .train import Train
from .validate import Validate

ALGORITHMS = (
    Classify,
    Train,
    Validate,
    PredictRaster,
    PredictTable,
    Smooth,
    Assess,
    CompareSigma,
    Explain,
    SuggestSamples,
)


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
        for algorithm in ALGORITHMS:
            self.addAlgorithm(algorithm())

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif", "tiff"]
