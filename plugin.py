"""What QGIS loads: the Processing provider, and one menu entry."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsApplication

from .algorithms.provider import Provider
from .core.runtime import use_language
from .desktop.menu import add_menu_entry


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
        self.initProcessing()
        self.action = add_menu_entry(self.iface)

    def unload(self) -> None:
        if self.action is not None:
            self.iface.rasterMenu().removeAction(self.action)
            self.action.deleteLater()
        if self.provider is not None:
            QgsApplication.processingRegistry().removeProvider(self.provider)
        self.provider = self.action = None
