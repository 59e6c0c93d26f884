"""What QGIS loads: the Processing provider, and the entries of the live panel."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsApplication

from .algorithms.provider import Provider
from .core.runtime import use_language
from .core.runtime.naming import use_labels
from .desktop.menu import Menu


class Plugin:
    def __init__(self, iface: Any) -> None:
        self.iface = iface
        self.provider: Provider | None = None
        self.menu: Menu | None = None
        use_language(QgsApplication.locale())

    def initProcessing(self) -> None:
        if self.provider is None:
            self.provider = Provider()
            QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        self.initProcessing()
        use_labels(QgsApplication.processingRegistry().providerById("pnn").labels())
        self.menu = Menu(self.iface)

    def unload(self) -> None:
        if self.menu is not None:
            self.menu.remove()
            use_labels({})
        if self.provider is not None:
            QgsApplication.processingRegistry().removeProvider(self.provider)
        self.provider = self.menu = None
