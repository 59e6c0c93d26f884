"""The map tools. Each hands a geometry in the map's CRS to its `act`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from qgis.core import QgsApplication, QgsGeometry, QgsPointXY, QgsRectangle
from qgis.gui import QgsMapTool, QgsRubberBand
from qgis.PyQt.QtCore import QEvent, Qt
from qgis.PyQt.QtGui import QColor, QKeySequence
from qgis.PyQt.QtWidgets import QApplication

from .shapes import POLYGON

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
REACH = 7  # screen pixels from a click


class DraggingTool(QgsMapTool):  # type: ignore[misc]
    """It tells a click of the left button from a drag."""

    def __init__(self, canvas: Any, act: Callable[..., None]) -> None:
        super().__init__(canvas)
        self.act, self._band = act, None
        self.pressed: Any = None
        self.is_dragging = False
        self.setCursor(QgsApplication.getThemeCursor(QgsApplication.Cursor.CapturePoint))

    def canvasPressEvent(self, event: Any) -> None:
        if event.button() == LEFT:
            self.pressed, self.is_dragging = event.pos(), False

    def canvasMoveEvent(self, event: Any) -> None:
        if self.pressed is not None:
            self.is_dragging |= (event.pos() - self.pressed).manhattanLength() >= QApplication.startDragDistance()
            if self.is_dragging:
                self.drag(event)

    def canvasReleaseEvent(self, event: Any) -> None:
        if event.button() == LEFT and self.pressed is not None:
            start, self.pressed = self.toMapCoordinates(self.pressed), None
            self.drop(start, event) if self.is_dragging else self.click(start)

    def click(self, point: QgsPointXY) -> None:
        raise NotImplementedError

    def drag(self, event: Any) -> None:
        raise NotImplementedError

    def drop(self, start: QgsPointXY, event: Any) -> None:
        raise NotImplementedError

    def outline(self, geometry: QgsGeometry | None) -> None:
        if self._band is not None:
            self.canvas().scene().removeItem(self._band)
        self._band = None if geometry is None else QgsRubberBand(self.canvas(), POLYGON)
        if self._band is not None:
            self._band.setStrokeColor(QColor("white"))
            self._band.setSecondaryStrokeColor(QColor("black"))
            self._band.setFillColor(QColor(255, 255, 255, 50))
            self._band.setToGeometry(geometry, None)

    def deactivate(self) -> None:
        self.pressed = None
        self.outline(None)
        super().deactivate()


class PointTool(DraggingTool):
    """A drag moves the map, so that no other tool is needed between labels."""

    def click(self, point: QgsPointXY) -> None:
        self.act(QgsGeometry.fromPointXY(point))

    def drag(self, event: Any) -> None:
        self.canvas().panAction(event)

    def drop(self, start: QgsPointXY, event: Any) -> None:
        self.canvas().panActionEnd(event.pos())


class EraseTool(DraggingTool):
    """Its `act` is also told whether only one label is meant."""

    def click(self, point: QgsPointXY) -> None:
        self.act(QgsGeometry.fromPointXY(point).buffer(REACH * self.canvas().mapUnitsPerPixel(), 4), True)

    def drag(self, event: Any) -> None:
        self.outline(QgsGeometry.fromRect(QgsRectangle(self.toMapCoordinates(self.pressed), event.mapPoint())))

    def drop(self, start: QgsPointXY, event: Any) -> None:
        self.outline(None)
        self.act(QgsGeometry.fromRect(QgsRectangle(start, event.mapPoint())), False)


class PolygonTool(DraggingTool):
    """Corner by corner until a right or double click, or freehand in one drag."""

    def __init__(self, canvas: Any, act: Callable[..., None]) -> None:
        super().__init__(canvas, act)
        self._corners: list[QgsPointXY] = []
        canvas.destinationCrsChanged.connect(self._forget)
        canvas.installEventFilter(self)

    def click(self, point: QgsPointXY) -> None:
        self._corners.append(point)
        self._show()

    def drag(self, event: Any) -> None:
        self._corners += (
            [event.mapPoint()] if self._corners else [self.toMapCoordinates(self.pressed), event.mapPoint()]
        )
        self._show()

    def drop(self, start: QgsPointXY, event: Any) -> None:
        if self._corners[:1] == [start]:  # or else a hand slipped on one corner of many
            self._finish()

    def canvasMoveEvent(self, event: Any) -> None:
        super().canvasMoveEvent(event)
        if self.pressed is None and self._corners:
            self._show(event.mapPoint())

    def canvasReleaseEvent(self, event: Any) -> None:
        self._finish() if event.button() == RIGHT else super().canvasReleaseEvent(event)

    def canvasDoubleClickEvent(self, event: Any) -> None:
        self._finish()

    def keyPressEvent(self, event: Any) -> None:
        keys = {Qt.Key.Key_Escape: self._forget, Qt.Key.Key_Return: self._finish, Qt.Key.Key_Backspace: self._step_back}
        act = self._step_back if event.matches(QKeySequence.StandardKey.Undo) else keys.get(event.key())
        if self._corners and act:
            act()
            event.ignore()  # by which QGIS knows not to act on it too

    def eventFilter(self, watched: Any, event: Any) -> bool:
        """While there are corners, Undo means the last of them and not the last label."""
        if (
            self._corners
            and event.type() == QEvent.Type.ShortcutOverride
            and event.matches(QKeySequence.StandardKey.Undo)
        ):
            event.accept()
            return True
        return False

    def deactivate(self) -> None:
        self._corners = []
        super().deactivate()

    def _show(self, *cursor: QgsPointXY) -> None:
        self.outline(QgsGeometry.fromPolygonXY([[*self._corners, *cursor]]) if self._corners else None)

    def _step_back(self) -> None:
        self._corners.pop()
        self._show()

    def _forget(self) -> None:
        self._corners = []
        self._show()

    def _finish(self) -> None:
        corners = self._corners
        self._forget()
        if len(corners) >= 3:
            parts = QgsGeometry.fromPolygonXY([corners]).makeValid().asGeometryCollection()  # it may cross itself
            if areas := [part for part in parts if part.type() == POLYGON]:
                self.act(QgsGeometry.unaryUnion(areas))
