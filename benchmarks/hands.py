"""The desktop of QGIS, worked by mouse and keyboard. The tests of the live panel use it too."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import qgis.utils
from qgis.core import Qgis, QgsPointXY, QgsProject
from qgis.PyQt.QtCore import QEventLoop, QPoint, Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QAction, QApplication, QDockWidget, QToolButton

SETTINGS = """\
[PythonPlugins]
pnn_classifier=true
[locale]
overrideFlag=true
userLocale={language}
[fonts]
downloadMissingFonts=false
[core]
NewsFeed\\httpsfeedqgisorg\\disabled=true
[app]
askToSaveMemoryLayers=false
news-feed\\items\\httpsfeedqgisorg\\disabled=true
"""
# An exception would open a dialog, and wait for ever.
STARTER = """\
import faulthandler, os, sys, traceback
from qgis.PyQt.QtCore import QThread, QTimer
faulthandler.enable()
sys.path[:0] = {paths!r}

def start():
    if not QThread.currentThread().loopLevel():  # QGIS is still starting, and could not be quit
        return QTimer.singleShot(50, start)
    try:
        exec({code!r}, {{}})
    except BaseException:
        traceback.print_exc()
        sys.stderr.flush()
        os._exit(1)

QTimer.singleShot(0, start)
"""
NEEDS_X = Qgis.QGIS_VERSION_INT < 34400  # off screen, 3.22 crashes for want of a clipboard
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def in_desktop(code: str, folder: Path, language: str = "en", timeout: float = 900) -> subprocess.CompletedProcess[str]:
    """Run Python code, which must quit QGIS, in a new profile. It may import what this process can."""
    profile, starter = folder / "qgis" / "profiles" / "default" / "QGIS", folder / "starter.py"
    profile.mkdir(parents=True, exist_ok=True)
    (profile / "QGIS3.ini").write_text(SETTINGS.format(language=language))
    starter.write_text(STARTER.format(paths=sys.path, code=code))
    options = ["--nologo", "--noversioncheck", "--profiles-path", str(folder / "qgis"), "--code", str(starter)]
    environment = {**os.environ, "QGIS_CUSTOM_CONFIG_PATH": str(folder / "qgis"), "PYTHONUNBUFFERED": "1"}
    environment.setdefault("DISPLAY", "")  # QGIS asks for one, even to draw off screen
    command = ["qgis", *options]
    if NEEDS_X:
        command = ["xvfb-run", "-a", "-s", "-screen 0 2800x1400x24", "env", "QT_QPA_PLATFORM=xcb", *command]
    return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=timeout)


def pause(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_for(condition: Callable[[], Any], seconds: float = 60) -> Any:
    end = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > end:
            raise TimeoutError
        pause(0.01)
    return found


class Hands:
    """Its events enter at the window, as those of the system do, and Qt finds the widget."""

    def __init__(self) -> None:
        self.iface = qgis.utils.iface
        self.window, self.canvas = self.iface.mainWindow(), self.iface.mapCanvas()

    @property
    def panel(self) -> Any:
        return self.window.findChild(QDockWidget, "pnn_live_panel", Qt.FindChildOption.FindDirectChildrenOnly)

    @property
    def workspace(self) -> Any:
        return self.panel.workspace

    @property
    def preview(self) -> Any:
        layers = QgsProject.instance().mapLayers().values()
        return next((layer for layer in layers if layer.customProperty("pnn/live")), None)

    def action(self, name: str) -> QAction:
        """Under a script, Qt keeps the workspaces that were closed."""
        parent = self.window if name.startswith("live") else self.workspace
        return parent.findChild(QAction, f"pnn_{name}")

    def settle(self) -> None:
        wait_for(lambda: self.preview and self.preview.customProperty("pnn/settled"))

    def validate(self) -> None:
        self.settle()
        wait_for(lambda: self.workspace.session.is_validated)

    def push(self, widget: Any, at: QPoint | None = None) -> None:
        """A widget, or the button of one of our actions."""
        if isinstance(widget, str):
            widget = next(one for one in self.action(widget).associatedWidgets() if isinstance(one, QToolButton))
        pause(0.01)  # for the layout
        self._click(widget.mapTo(self.window, at or widget.rect().center()), LEFT)

    def click(self, x: float, y: float, button: Any = LEFT) -> None:
        """At a place in the map's CRS."""
        self._click(self._on_screen(x, y), button)

    def move(self, x: float, y: float) -> None:
        QTest.mouseMove(self.window.windowHandle(), self._on_screen(x, y))

    def drag(self, *places: tuple[float, float]) -> None:
        handle, (first, *others) = self.window.windowHandle(), [self._on_screen(*place) for place in places]
        QTest.mousePress(handle, LEFT, PLAIN, first)
        for point in others:
            QTest.mouseMove(handle, point)
        QTest.mouseRelease(handle, LEFT, PLAIN, others[-1])

    def key(self, key: Any, modifier: Any = PLAIN) -> None:
        QTest.keyClick(self.window.windowHandle(), key, modifier)

    def type(self, text: str) -> None:
        """And Enter."""
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.key(Qt.Key.Key_Return)
        pause(0.02)

    def quit(self) -> None:
        """As a user who has nothing to save."""
        for layer in QgsProject.instance().mapLayers().values():
            if layer.isEditable():
                layer.rollBack()
        QgsProject.instance().setDirty(False)
        self.iface.actionExit().trigger()

    def _on_screen(self, x: float, y: float) -> QPoint:
        dot = self.canvas.getCoordinateTransform().transform(QgsPointXY(x, y))
        return self.canvas.viewport().mapTo(self.window, QPoint(round(dot.x()), round(dot.y())))

    def _click(self, point: QPoint, button: Any) -> None:
        QTest.mouseClick(self.window.windowHandle(), button, PLAIN, point)
