"""Live labelling at work: the layers of the project, joined to a studio."""

from __future__ import annotations

import gc
import shutil
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from qgis.core import QgsGeometry, QgsPointXY, QgsProject
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QObject, Qt, QTimer, pyqtSignal

from ..algorithms.layers.rasters import raster_source
from ..core.data import NO_CLASS, Classes, class_colours
from ..core.live.easel import View
from ..core.live.labelling import Labelling
from ..core.live.settings import Shown
from ..core.live.studio import Studio
from ..core.raster.reader import PredictorReader
from ..core.runtime import Feedback, InputError
from ..core.runtime.lanes import Lane
from .class_list import ClassList
from .label_layer import LabelLayer
from .preview import Preview, frames_folder
from .shapes import moved
from .state import LiveState


class Session(QObject):  # type: ignore[misc]
    changed = pyqtSignal()
    failed = pyqtSignal(object)  # with an error, after which it goes on
    broken = pyqtSignal(object)  # with one after which it cannot
    outdated = pyqtSignal()  # a layer has become another in all but its id
    _posted = pyqtSignal(object)

    def __init__(self, canvas: Any, state: LiveState) -> None:
        super().__init__()
        self.canvas, self.state, self._is_closed = canvas, state, False
        layer, *self.rasters = state.layers()
        self.raster = self.rasters[0]
        self.labels = LabelLayer(layer, state.class_field, self.raster)
        self.classes = ClassList(self.labels)
        self._sources = self._sources_now()
        self._reader = PredictorReader(self._sources, Feedback())  # of the errands
        self.grid, self._folder = self._reader.grid, frames_folder()
        self.preview = Preview(self.rasters, state.opacity / 100)
        self._errands = Lane(lambda error: self._posted.emit(partial(self.failed.emit, error)))
        self.studio = Studio(self._sources, self._folder, partial(self._posted.emit, self._take_results))
        self._draws_around, self._overdrawn = canvas.previewJobsEnabled(), set[str]()
        self._counted: Labelling | None = None
        self._read: Callable[[Feedback], Labelling] | None = None
        self._timer = QTimer(self, singleShot=True, timeout=self._follow)  # one edit or pan sends many signals
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        self._links = self._signals()
        for _, signal, slot in self._links:
            signal.connect(slot)
        gc.freeze()  # or Python would now and then go through all objects of all plugins, and hold QGIS up for that
        self.look_again()

    def _signals(self) -> list[tuple[Any, Any, Callable[..., None]]]:
        layer, project = self.labels.layer, QgsProject.instance()
        moves = ("crsChanged", "dataSourceChanged")
        named = [
            (layer, ("layerModified", "afterRollBack", "afterCommitChanges", "updatedFields"), self._read_again),
            (layer, ("dataChanged", "repaintRequested"), self._read_again),  # of a filter, or of another program
            (layer, ("rendererChanged", "legendChanged"), self._restyle),
            (self.canvas, ("extentsChanged", "destinationCrsChanged"), self.look_again),
            (self.canvas, ("mapCanvasRefreshed",), self._draw_again),
            *((raster, ("repaintRequested",), self.look_again) for raster in self.rasters),
            *((one, moves, self._outdate) for one in (layer, *self.rasters)),
            (project, ("transformContextChanged",), self._outdate),
        ]
        return [(sender, getattr(sender, name), slot) for sender, names, slot in named for name in names]

    @property
    def is_settled(self) -> bool:
        return self.studio.is_settled and not self._timer.isActive() and self.preview.frame is self.studio.frame

    @property
    def is_validated(self) -> bool:
        guidance = self.studio.guidances[0]
        return bool(guidance and guidance.labelling is self.studio.labelling)

    def remember(self, name: str, value: object) -> None:
        setattr(self.state, name, value)
        self.state.save()

    def look_again(self, *_: object) -> None:
        self._timer.start()
        self.preview.mark(False)

    def on_raster(self, geometry: QgsGeometry) -> QgsGeometry:
        """From the map's CRS."""
        return moved(geometry, self.canvas.mapSettings().destinationCrs(), self.raster.crs())

    def on_map(self, x: float, y: float) -> QgsPointXY:
        return self.canvas.mapSettings().layerToMapCoordinates(self.raster, QgsPointXY(x, y))

    @property
    def pixels_per_dot(self) -> float:
        """The raster's pixels along one of the screen."""
        to_map = self.canvas.getCoordinateTransform().toMapCoordinates
        middle = self.canvas.rect().center()
        line = QgsGeometry.fromPolylineXY([to_map(middle.x() + step, middle.y()) for step in (0, 1)])
        return float(self.on_raster(line).length() / abs(self.grid.transform.determinant) ** 0.5)

    def errand(self, work: Callable[[PredictorReader, Feedback], Any], then: Callable[[Any], None]) -> None:
        """`work` is done in the background, and `then` gets its result on the main thread."""

        def job(feedback: Feedback) -> None:
            with self._reader:
                self._posted.emit(partial(then, work(self._reader, feedback)))

        self._errands.submit(job)

    def titled(self, classes: Classes) -> Classes:
        """With the titles and colours of the list."""
        titles, colours = list(classes.names), class_colours(classes)
        for one in self.classes.classes:
            if (label := one.label_in(classes)) != NO_CLASS:
                titles[label], colours[label] = one.title, one.colour
        return replace(classes, captions=tuple(titles), colours=tuple(colours))

    def close(self) -> threading.Thread:
        """The thread that it gives ends when all work has stopped."""
        self._is_closed = True
        gc.unfreeze()
        self._timer.stop()
        for sender, signal, slot in self._links:
            if not sip.isdeleted(sender):
                signal.disconnect(slot)
        self.preview.close()
        self.canvas.setPreviewJobsEnabled(self._draws_around)

        def finish() -> None:
            self.studio.close()
            self._errands.close()
            shutil.rmtree(self._folder, ignore_errors=True)

        finishing = threading.Thread(target=finish)
        finishing.start()
        return finishing

    def _call(self, job: Callable[[], None]) -> None:
        if not self._is_closed and self.state.layers():
            try:
                job()
            except InputError as error:
                self.broken.emit(error)

    def _read_again(self, *_: object) -> None:
        self._read = None
        self.look_again()

    def _restyle(self) -> None:
        self._note_change(self.labels.layer)
        self._posted.emit(partial(self._take_results, True))

    def _note_change(self, layer: Any) -> None:
        """If a layer changes while QGIS draws, its older picture may end up in the cache."""
        if layer is not None and self.canvas.isDrawing():
            self._overdrawn.add(layer.id())

    def _draw_again(self) -> None:
        while self._overdrawn:
            if (layer := QgsProject.instance().mapLayer(self._overdrawn.pop())) is not None:
                layer.triggerRepaint()

    def _outdate(self) -> None:
        self._posted.emit(self.outdated.emit)

    def _sources_now(self) -> list[Any]:
        for layer in (self.labels.layer, *self.rasters):
            if not layer.isValid():
                raise InputError("'{name}' cannot be opened.", name=layer.name())
        return list(map(raster_source, self.rasters))

    def _follow(self) -> None:
        self._call(self._ask_studio)

    def _ask_studio(self) -> None:
        if self._sources_now() != self._sources:  # as by another no-data value
            self.outdated.emit()
            return
        self._read = self._read or self.labels.snapshot(self.grid)
        self.studio.follow(self._read, self._view())
        self._take_results()

    def _view(self) -> View:
        settings = self.canvas.mapSettings()
        box = settings.outputExtentToLayerExtent(self.raster, settings.visibleExtent())
        size = settings.deviceOutputSize()
        window = self.grid.window_over(box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum())
        return View(window, size.width() * size.height(), Shown(self.state.shown))

    def _take_results(self, is_restyled: bool = False) -> None:
        frame, labelling = self.studio.frame, self.studio.labelling
        # A change to the classes that was undone at once leaves the labelling as it was.
        is_due = not self.classes.is_counted and self.studio.is_painted and not self._timer.isActive()
        is_new = frame is not self.preview.frame
        if labelling and (labelling is not self._counted or is_due):
            self._counted = labelling
            self.classes.count(labelling.cells)
        elif is_restyled:
            self.classes.read()
        self.preview.show(frame, self.titled(frame.legend.classes if frame else Classes()))
        self.preview.mark(self.is_settled)
        if is_new or is_restyled:
            self._note_change(self.preview.layer)
        # After each drawing QGIS draws the eight views around, which would take half of the cores from ours.
        self.canvas.setPreviewJobsEnabled(self._draws_around and self.studio.is_painted)
        self.changed.emit()
