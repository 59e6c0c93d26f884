"""The panel while it runs: tools, classes, guidance and preview, and the keys that go with them."""

from __future__ import annotations

import threading
from dataclasses import replace
from typing import Any

from qgis.PyQt.QtCore import QEvent, Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QFrame, QPushButton, QScrollArea, QVBoxLayout, QWidget

from ..algorithms.algorithm import icon
from ..core.runtime import tr
from .class_table import ClassTable
from .guide import Guide
from .label_bar import LabelBar
from .preview_bar import PreviewBar
from .session import Session
from .state import LiveState
from .widgets import error_text, row, tell

COMMANDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier


class Workspace(QWidget):  # type: ignore[misc]
    stopped = pyqtSignal()
    restarted = pyqtSignal(object, bool)  # with a LiveState, and whether it takes the mouse

    def __init__(self, iface: Any, state: LiveState) -> None:
        super().__init__()
        self._iface, self._canvas = iface, iface.mapCanvas()
        self.session = session = Session(self._canvas, state)
        self.table = ClassTable(iface, session)
        self.tools, self.guide = LabelBar(iface, session, self.table), Guide(iface, session, self.table)
        self.preview = PreviewBar(session)
        self.make_map, self.stop = QPushButton(icon("classify"), tr("Make the map…")), QPushButton(tr("Stop"))
        self.stop.setToolTip(tr("Back to the choice of layers. The labels stay."))
        page = QWidget()
        layout, last = QVBoxLayout(page), row(self.make_map, self.stop)
        for part in (self.tools, self.table, self.guide, self.preview):
            part.layout().setContentsMargins(0, 0, 0, 0)
            layout.addWidget(part, part is self.table)
        layout.setContentsMargins(0, 0, 0, 0)
        last.setStretch(0, 1)
        whole = QVBoxLayout(self)
        whole.addWidget(_scrolling(page))
        whole.addLayout(last)
        self.make_map.clicked.connect(self._make_map)
        self.stop.clicked.connect(self.stopped)
        self.tools.copied.connect(lambda layer: self.restarted.emit(replace(state, labels=layer.id()), True))
        session.outdated.connect(lambda: self.restarted.emit(replace(state), self.tools.has_mouse))
        session.changed.connect(lambda: self.make_map.setEnabled(session.studio.lesson is not None))
        session.failed.connect(lambda error: tell(iface, error_text(error)))
        for widget in (self._canvas, self.table.tree, self):
            widget.installEventFilter(self)

    def take_mouse(self) -> None:
        self.tools.take_mouse()
        if not self.session.labels.layer.featureCount():
            self.table.new_class.setFocus()

    def finish(self) -> threading.Thread:
        """The thread that it gives ends when all work has stopped."""
        self._canvas.removeEventFilter(self)
        for part in (self.tools, self.guide, self.preview):
            part.leave_canvas()
        return self.session.close()

    def eventFilter(self, watched: Any, event: Any) -> bool:
        """The keys are digits, which every layout of the keyboard has. 0 is held to see the image."""
        kind = event.type()
        if kind == QEvent.Type.FocusOut:
            self.session.preview.peek(False)
        if kind not in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease) or event.modifiers() & COMMANDS:
            return False
        digit, is_pressed = event.key() - Qt.Key.Key_0, kind == QEvent.Type.KeyPress
        if digit == 0 and not event.isAutoRepeat():
            self.session.preview.peek(is_pressed)
        elif 0 < digit <= 9 and is_pressed:
            self.table.choose(digit - 1)
        return bool(0 <= digit <= 9)

    def _make_map(self) -> None:
        import processing  # a plugin of QGIS, which may be switched off

        state = self.session.state
        self._iface.setActiveLayer(self.session.raster)  # the map is put above it, and so hides no label
        given = {"INPUT": state.raster, "EXTRA_RASTERS": state.extras, "SAMPLES": state.labels}
        processing.execAlgorithmDialog("pnn:classify", {**given, "CLASS_FIELD": state.class_field})


def _scrolling(page: QWidget) -> QScrollArea:
    """Up and down, in a low window."""
    area = QScrollArea(widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
    area.setWidget(page)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setMinimumWidth(page.minimumSizeHint().width() + area.verticalScrollBar().sizeHint().width())
    return area
