"""The tools that put labels on the map, with Undo and Save."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from qgis.core import QgsApplication, QgsGeometry, QgsPointXY, QgsRectangle
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtGui import QTransform
from qgis.PyQt.QtWidgets import QSlider, QVBoxLayout, QWidget

from ..algorithms.algorithm import icon
from ..core.live.growing import grown_region
from ..core.raster.reader import PredictorReader
from ..core.runtime import Feedback, InputError, tr
from .class_table import ClassTable
from .label_files import ask_for_new_layer
from .session import Session
from .shapes import POINT, POLYGON
from .tools import EraseTool, PointTool, PolygonTool
from .widgets import action, confirmed, reporting, row, text_label, tool_button

REGION_REACH = 60  # screen pixels


class LabelBar(QWidget):  # type: ignore[misc]
    copied = pyqtSignal(object)  # with the layer to go on in

    def __init__(self, iface: Any, session: Session, table: ClassTable) -> None:
        super().__init__()
        self._iface, self._session, self._table = iface, session, table
        self._canvas, self._labels = session.canvas, session.labels
        self._tools: dict[str, Any] = {}
        self._last = "point"  # of the tools that add labels
        theme, stack = QgsApplication.getThemeIcon, self._labels.layer.undoStack()
        tools = [
            self._tool("point", PointTool, self._add_point, tr("Point"), tr("Click a pixel. Drag to move the map.")),
            self._tool(
                "polygon",
                PolygonTool,
                self._add,
                tr("Polygon"),
                tr("Drag around an area. Or click its corners, and right-click to finish."),
            ),
            self._tool(
                "region",
                PointTool,
                self._grow,
                tr("Region"),
                tr("Click to label the similar pixels around. Zoom out for a larger region."),
            ),
            self._tool(
                "erase", EraseTool, self._erase, tr("Erase"), tr("Click a label, or drag a box around several.")
            ),
        ]
        self._undo = action(self, "undo", theme("mActionUndo.svg"), tr("Undo"), partial(self._step, stack.undo))
        self._redo = action(self, "redo", theme("mActionRedo.svg"), tr("Redo"), partial(self._step, stack.redo))
        self._save = action(
            self, "save", theme("mActionSaveEdits.svg"), tr("Save the labels"), partial(self._step, self._labels.save)
        )
        self.tolerance, self._tolerance_title = QSlider(Qt.Orientation.Horizontal), text_label(tr("Tolerance"))
        self.tolerance.setValue(session.state.tolerance)
        self.tolerance.setToolTip(tr("How unlike the clicked pixel the pixels of a region may be."))
        self.tolerance.valueChanged.connect(partial(session.remember, "tolerance"))
        first = row(*(tool_button(one, Qt.ToolButtonStyle.ToolButtonTextUnderIcon) for one in tools))
        second = row(self._tolerance_title, self.tolerance)
        second.addStretch()
        for one in (self._undo, self._redo, self._save):
            second.addWidget(tool_button(one))
        layout = QVBoxLayout(self)
        layout.addLayout(first)
        layout.addLayout(second)
        table.picked.connect(self._return_to_labelling)
        session.changed.connect(self._refresh)
        self._canvas.mapToolSet.connect(self._refresh)
        self._refresh()

    @property
    def has_mouse(self) -> bool:
        return self._canvas.mapTool() in self._tools.values()

    def take_mouse(self) -> None:
        if self._labels.takes(POINT):
            self._choose(self._last)

    def leave_canvas(self) -> None:
        self._canvas.mapToolSet.disconnect(self._refresh)
        if self.has_mouse:
            self._iface.actionPan().trigger()
        for tool in self._tools.values():
            tool.deleteLater()

    def _tool(self, name: str, kind: type, act: Callable[..., None], title: str, tip: str) -> Any:
        def acting(geometry: QgsGeometry, *more: object) -> None:
            with reporting(self._iface):
                self._iface.setActiveLayer(self._labels.layer)  # Ctrl+Z goes by it
                act(self._session.on_raster(geometry), *more)

        made = action(self, name, icon(name), title, partial(self._choose, name))
        made.setCheckable(True)
        made.setToolTip(tip)
        self._tools[name] = kind(self._canvas, acting)
        self._tools[name].setAction(made)
        return made

    def _choose(self, name: str) -> None:
        if name == "erase" or self._labels.takes(POINT if name == "point" else POLYGON):
            self._last = self._last if name == "erase" else name
            self._canvas.setMapTool(self._tools[name])
            self._canvas.setFocus()
        else:
            self._offer_copy()
        self._refresh()

    def _return_to_labelling(self) -> None:
        """Whoever chooses a class is about to label, unless it is with a tool of QGIS that edits."""
        tool = self._canvas.mapTool()
        if tool is None or not tool.flags() & tool.Flag.EditTool:
            self.take_mouse()

    def _offer_copy(self) -> None:
        question = tr(
            "'{name}' cannot take such labels. Go on in a copy that takes points, polygons and regions?",
            name=self._labels.layer.name(),
        )
        with reporting(self._iface):
            if confirmed(self, question):
                layer = ask_for_new_layer(self, self._session.raster, self._labels.layer, self._labels.field)
                if layer is not None:
                    self._session.classes.copy_to(layer)
                    self.copied.emit(layer)

    def _refresh(self, *_: object) -> None:
        layer, current = self._labels.layer, self._canvas.mapTool()
        for tool in self._tools.values():
            tool.action().setChecked(tool is current)
        for widget in (self.tolerance, self._tolerance_title):
            widget.setVisible(current is self._tools["region"])
        if self._session.state.layers():
            self._undo.setEnabled(layer.undoStack().canUndo())
            self._redo.setEnabled(layer.undoStack().canRedo())
            self._save.setEnabled(layer.isModified())

    def _step(self, act: Callable[[], None]) -> None:
        with reporting(self._iface):
            act()
            self._labels.layer.triggerRepaint()

    def _value(self) -> object:
        if not (current := self._table.current):
            self._table.new_class.setFocus()
            raise InputError("Type the name of a class first.")
        return self._session.classes.value_of(current)

    def _pixel_under(self, point: QgsGeometry) -> int:
        xy = np.array([[*point.asPoint()]] if not point.isEmpty() else [[np.nan, np.nan]])
        if (number := int(self._session.grid.pixel_numbers(xy)[0])) < 0:
            raise InputError("That place is outside the raster.")
        return number

    def _add(self, geometry: QgsGeometry) -> None:
        self._labels.add(geometry, self._value())

    def _add_point(self, point: QgsGeometry) -> None:
        [centre] = self._session.grid.centres(np.array([self._pixel_under(point)])).tolist()
        self._add(QgsGeometry.fromPointXY(QgsPointXY(*centre)))

    def _grow(self, point: QgsGeometry) -> None:
        value, number = self._value(), self._pixel_under(point)
        reach, tolerance = round(REGION_REACH * self._session.pixels_per_dot), 2 ** (self.tolerance.value() / 25 - 2)

        def outline(reader: PredictorReader, _: Feedback) -> QgsGeometry:
            runs, t = grown_region(reader, number, reach, tolerance).tolist(), reader.grid.transform
            boxes = [QgsGeometry.fromRect(QgsRectangle(start, row, stop, row + 1)) for row, start, stop in runs]
            region = QgsGeometry.unaryUnion(boxes).simplify(0)
            region.transform(QTransform(t.a, t.d, t.b, t.e, t.c, t.f))
            return region

        self._session.errand(outline, lambda region: self._step(partial(self._labels.add, region, value)))

    def _erase(self, area: QgsGeometry, only_one: bool) -> None:
        self._labels.erase(area, only_one)
