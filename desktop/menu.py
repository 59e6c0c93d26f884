"""The entries that open the live panel."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import QEvent
from qgis.PyQt.QtWidgets import QAction

from .. import desktop
from ..algorithms.algorithm import icon
from ..core.runtime import tr
from .state import LiveState
from .widgets import reporting


class Menu:
    """The panel is made when it is first needed, so that QGIS starts no slower."""

    def __init__(self, iface: Any) -> None:
        self._iface = iface
        self._panel: desktop.LivePanel | None = None
        self._live = self._entry("pnn_live", "live", tr("PNN Classifier: live labelling"), self._open)
        self._sample = self._entry(
            "pnn_live_sample", "classify", tr("PNN Classifier: try it on sample data"), self._try
        )
        iface.addToolBarIcon(self._live)
        iface.projectRead.connect(self._resume)
        QgsApplication.instance().aboutToQuit.connect(self._close)
        self._resume()  # the plugin may have been reloaded

    def remove(self) -> None:
        self._close()
        self._iface.projectRead.disconnect(self._resume)
        QgsApplication.instance().aboutToQuit.disconnect(self._close)
        self._iface.removeToolBarIcon(self._live)
        for action in (self._live, self._sample):
            self._iface.rasterMenu().removeAction(action)
            action.setParent(None)  # or a script would find it in place of the reloaded plugin's
            action.deleteLater()

    def _entry(self, name: str, picture: str, title: str, act: Any) -> QAction:
        action = QAction(icon(picture), title, self._iface.mainWindow())
        action.setObjectName(name)
        action.triggered.connect(lambda: act())
        self._iface.rasterMenu().addAction(action)
        return action

    def _open(self) -> desktop.LivePanel:
        self._panel = self._panel or desktop.LivePanel(self._iface)
        self._panel.setUserVisible(True)
        return self._panel

    def _try(self) -> None:
        panel = self._open()
        with reporting(self._iface):
            raster, labels = desktop.sample_layers()
            self._iface.setActiveLayer(raster)
            QgsApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # the map has yet to get its size
            self._iface.zoomToActiveLayer()
            panel.start(LiveState(raster.id(), [], labels.id(), "class"))

    def _resume(self) -> None:
        if (state := LiveState.read()).is_running and state.layers():
            self._open().start(state, takes_mouse=False)

    def _close(self) -> None:
        if self._panel:
            self._panel.remove()
        self._panel = None
