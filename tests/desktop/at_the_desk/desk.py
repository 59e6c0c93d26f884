"""The fixture of the checks: the main window of a running QGIS, with a small scene."""

import sys
from contextlib import contextmanager

import numpy as np
import pytest
import rasterio
from qgis.core import QgsApplication, QgsProject, QgsRasterLayer, QgsVectorLayer
from qgis.PyQt.QtCore import QMetaObject, QTimer
from qgis.PyQt.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from pnn_classifier.desktop.label_files import add_on_top

from hands import Hands, pause, wait_for
from running import run
from support import TRANSFORM, Scene


def at(row, column):
    """The middle of a pixel of the scene."""
    return tuple(map(float, rasterio.transform.xy(TRANSFORM, row, column)))


class Desk(Hands):
    def load(self, raster, labels=None):
        self.raster = add_on_top(QgsRasterLayer(str(raster), "image"))
        self.labels = labels and add_on_top(QgsVectorLayer(str(labels), "labels"))
        pause(0.05)
        self.iface.setActiveLayer(self.raster if labels is None else self.labels)
        self.push("live")
        pause(0.05)
        self.look(self.raster.extent())

    def start(self, kind="points"):
        """With the scene's labels, as points or in a layer that takes polygons too."""
        self.load(self.scene.raster, self.scene.points)
        self.run()
        if kind == "polygons":
            with self.answering(QMessageBox.StandardButton.Yes, self.scene.folder / "labels.gpkg"):
                self.push("polygon")
            wait_for(lambda: self.workspace)
            self.labels = self.workspace.session.labels.layer
        self.validate()

    def run(self):
        self.push(self.panel.chooser.start)
        wait_for(lambda: self.workspace)
        pause(0.05)

    def look(self, extent):
        self.canvas.setExtent(extent)
        self.canvas.refresh()

    @contextmanager
    def answering(self, *answers):
        """The dialogs that open meanwhile: with a button, a path, or a function of the dialog."""
        left = list(answers)

        def answer():
            if (dialog := QApplication.activeModalWidget()) and left:
                given = left.pop(0)
                if isinstance(dialog, QFileDialog):
                    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(given))
                    QMetaObject.invokeMethod(dialog, "accept")
                else:
                    dialog.button(given).click() if isinstance(dialog, QMessageBox) else given(dialog)

        timer = QTimer(interval=50, timeout=answer)
        timer.start()
        yield
        timer.stop()
        self.window.activateWindow()
        pause(0.05)
        assert not left

    def row(self, place, column=1):
        """Click a class."""
        tree = self.workspace.table.tree
        self.push(tree.viewport(), tree.visualRect(tree.model().index(place, column)).center())

    def add_class(self, name):
        self.push(self.workspace.table.new_class)
        self.type(name)

    def table(self, column):
        pause(0.05)
        wait_for(lambda: self.workspace.session.studio.is_painted)
        pause(0.05)
        tree = self.workspace.table.tree
        rows = map(tree.topLevelItem, range(tree.topLevelItemCount()))
        return {row.text(1): row.text(column) for row in rows}

    @property
    def counts(self):
        return {name: int(count) for name, count in self.table(2).items()}

    @property
    def message(self):
        item = self.iface.messageBar().currentItem()
        return item.text() if item else ""

    @property
    def status(self):
        return self.workspace.preview.status.text()

    @property
    def colours(self):
        return {row.label: row.color.name() for row in self.preview.renderer().classes()}

    def class_at(self, row, column):
        self.settle()
        with rasterio.open(self.preview.source()) as preview:
            [[code]] = preview.sample([at(row, column)])
        return {row.value: row.label for row in self.preview.renderer().classes()}[code]

    def assert_exact(self, output="OUTPUT", tolerance=0, **more):
        """The settled preview is that part of what `pnn:classify` makes. It gives the results of that."""
        self.settle()
        state = self.workspace.session.state
        inputs = {"INPUT": state.raster, "SAMPLES": state.labels, "CLASS_FIELD": state.class_field}
        outputs = {name: self.scene.folder / f"{name}.tif" for name in ("OUTPUT", output)}
        results = run("classify", **inputs, **outputs, **more)
        with rasterio.open(self.preview.source()) as preview, rasterio.open(outputs[output]) as whole:
            window = whole.window(*preview.bounds).round_offsets(op="floor", pixel_precision=3).round_lengths()
            assert preview.res == whole.res and preview.crs == whole.crs
            np.testing.assert_allclose(preview.read(1), whole.read(1, window=window), 0, tolerance)
        return results


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A check also fails by an error in a slot, or by one that the panel has logged."""
    desk, faults = Desk(), []
    desk.scene, log = Scene(tmp_path), QgsApplication.messageLog()
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: faults.append(error))
    link = log.messageReceived.connect(lambda text, *_: "Traceback" in text and faults.append(text))
    seen = [None]

    def dismiss():
        """A dialog that nobody answers would wait for ever."""
        if (dialog := QApplication.activeModalWidget()) and dialog is seen[0]:
            faults.append(f"unanswered: {dialog.windowTitle()} {getattr(dialog, 'text', str)()}")
            dialog.close()
        seen[0] = dialog

    watch = QTimer(interval=5000, timeout=dismiss)
    watch.start()
    desk.window.resize(1400, 1000)
    desk.window.activateWindow()
    yield desk
    for layer in QgsProject.instance().mapLayers().values():
        if layer.isEditable():
            layer.rollBack()
    desk.iface.newProject(False)
    desk.iface.messageBar().clearWidgets()
    if desk.panel:
        desk.panel.close()
    pause(0.05)
    watch.stop()
    log.messageReceived.disconnect(link)
    assert not faults, "\n".join(map(str, faults))
