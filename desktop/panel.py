"""The dock for live labelling: first the form of its inputs, and then the workspace."""

from __future__ import annotations

import html
import threading
from functools import partial
from importlib import import_module
from typing import Any

from qgis.core import Qgis, QgsProject
from qgis.gui import QgsDockWidget
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QPushButton, QStackedWidget

from .. import desktop
from ..core.runtime import Feedback, tr
from ..core.runtime.lanes import Lane
from ..core.runtime.packages import require
from .chooser import Chooser
from .state import LiveState
from .widgets import NAME, error_text


class LivePanel(QgsDockWidget):  # type: ignore[misc]
    _posted = pyqtSignal(object)

    def __init__(self, iface: Any) -> None:
        super().__init__(tr("Live labelling"), iface.mainWindow())
        self.setObjectName("pnn_live_panel")
        self._iface, self.chooser, self._pages = iface, Chooser(iface), QStackedWidget()
        self.workspace: desktop.Workspace | None = None
        self._state: LiveState | None = None  # while it runs, or is about to
        self._finishing: list[threading.Thread] = []
        self._loader = Lane(lambda error: self._posted.emit(partial(self._end, error)))
        self._pages.addWidget(self.chooser)
        self.setWidget(self._pages)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        self.chooser.chosen.connect(self.start)
        self.closed.connect(self.stop)
        self.opened.connect(self._fill_in)
        iface.projectRead.connect(self._fill_in)
        QgsProject.instance().layersRemoved.connect(self._check_layers)
        iface.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self)
        self._fill_in()

    def start(self, state: LiveState, takes_mouse: bool = True) -> None:
        self._close_workspace()
        self._state, state.is_running = state, True
        state.save()
        self.chooser.fill_in(state, tr("Starting…"))
        self.chooser.setEnabled(False)

        def load(_: Feedback) -> None:
            """It takes a second, for which QGIS must not stand still."""
            require("numpy", "scipy")
            for name in ("cluster.hierarchy", "ndimage", "optimize"):
                import_module(f"scipy.{name}")
            self._posted.emit(partial(self._open_workspace, desktop.Workspace, state, takes_mouse))

        self._loader.submit(load)

    def stop(self) -> None:
        """Unsaved labels stay in the layer's edit buffer, which QGIS asks about before it lets them go."""
        if state := self._state:
            state.is_running = False
            state.save()
            self._end()
            if (layer := QgsProject.instance().mapLayer(state.labels)) is not None and layer.isModified():
                self._offer_to_save(layer)

    def remove(self) -> None:
        """For good. The project still says that it runs, for the plugin that is loaded next."""
        self._close_workspace()
        self._state = None
        self._loader.close()
        for thread in self._finishing:
            thread.join()
        QgsProject.instance().layersRemoved.disconnect(self._check_layers)
        self._iface.removeDockWidget(self)
        self.setParent(None)
        self.deleteLater()

    def _call(self, job: Any) -> None:
        job()

    def _open_workspace(self, kind: type[desktop.Workspace], state: LiveState, takes_mouse: bool) -> None:
        if state is not self._state or self.workspace:
            return
        try:
            self.workspace = kind(self._iface, state)
        except Exception as error:
            self._end(error)
            return
        self.workspace.stopped.connect(self.stop)
        self.workspace.restarted.connect(self.start)
        self.workspace.session.broken.connect(self._end)
        self._pages.setCurrentIndex(self._pages.addWidget(self.workspace))
        if takes_mouse:
            self.workspace.take_mouse()

    def _close_workspace(self) -> None:
        if workspace := self.workspace:
            self.workspace = None
            self._finishing = [*filter(threading.Thread.is_alive, self._finishing), workspace.finish()]
            self._pages.removeWidget(workspace)
            workspace.deleteLater()

    def _end(self, error: Exception | None = None, message: str = "") -> None:
        state, self._state = self._state, None
        self._close_workspace()
        self.chooser.setEnabled(True)
        self.chooser.fill_in(state or LiveState.read(), error_text(error) if error else message)

    def _fill_in(self) -> None:
        if not self._state:
            self.chooser.fill_in(LiveState.read())

    def _check_layers(self, *_: object) -> None:
        """It writes nothing, since the project may be closing."""
        if self._state and not self._state.layers():
            is_open = bool(QgsProject.instance().count())
            self._end(message=tr("Stopped, because one of its layers was removed.") if is_open else "")

    def _offer_to_save(self, layer: Any) -> None:
        bar, button = self._iface.messageBar(), QPushButton(tr("Save"))
        item = bar.createMessage(NAME, html.escape(tr("'{name}' has unsaved labels.", name=layer.name())))
        item.layout().addWidget(button)
        name = layer.id()

        def save() -> None:
            if (layer := QgsProject.instance().mapLayer(name)) is not None:
                self._iface.vectorLayerTools().saveEdits(layer)
            bar.popWidget(item)

        button.clicked.connect(save)
        bar.pushWidget(item, Qgis.MessageLevel.Info, 0)
