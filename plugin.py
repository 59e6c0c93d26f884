"""What QGIS loads: the Processing provider, and one menu entry."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsApplication

from .algorithms.provider import Provider
from .core.i18n import tr, use_language


class Plugin:
    def __init__(self, iface: Any) -> None:
        self.iface = iface
        self.provider: Provider | None = None
        self.action: Any = None
        use_language(QgsApplication.locale())

    def initProcessing(self) -> None:
        if self.provider is None:
            self.provider = Provider()
            QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        from qgis.PyQt.QtWidgets import QAction

        from .algorithms.sample_data import open_sample_data
        from .algorithms.shared.algorithm import icon

        self.initProcessing()
        self.action = QAction(icon("classify"), tr("PNN Classifier: try it on sample data…"), self.iface.mainWindow())
        self.action.triggered.connect(lambda: open_sample_data(self.iface))
        self.iface.rasterMenu().addAction(self.action)

    def unload(self) -> None:
        if self.action is not None:
            self.iface.rasterMenu().removeAction(self.action)
            self.action.deleteLater()
        if self.provider is not None:
            QgsApplication.processingRegistry().removeProvider(self.provider)
        self.provider = self.action = None
