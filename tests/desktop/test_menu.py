"""The menu entry, and its sample data."""

from pathlib import Path

from qgis.core import (
    QgsApplication,
    QgsProject,
)
from qgis.PyQt.QtWidgets import QMainWindow, QMenu

import pnn_classifier
from pnn_classifier.desktop.menu import sample_copy

from running import run
from support import SAMPLE_DATA


def test_the_sample_data_are_a_copy_that_keeps_its_edits():
    points = sample_copy() / "itaipu_points.geojson"
    installed = (SAMPLE_DATA / points.name).read_bytes()
    assert Path(QgsApplication.qgisSettingsDirPath()) in points.parents
    points.write_text("edited")
    assert (sample_copy() / points.name).read_text() == "edited"
    points.unlink()
    assert (sample_copy() / points.name).read_bytes() == (SAMPLE_DATA / points.name).read_bytes() == installed


class Window:
    """The little of the main window that the entry uses. A headless QGIS has none."""

    def __init__(self):
        self.window, self.menu, self.active, self.zoomed = QMainWindow(), QMenu(), None, None

    def mainWindow(self):
        return self.window

    def rasterMenu(self):
        return self.menu

    def setActiveLayer(self, layer):
        self.active = layer

    def zoomToActiveLayer(self):
        self.zoomed = self.active


def test_the_entry_opens_the_sample_data_once_and_fills_in_a_run_that_works(plugin, monkeypatch, tmp_path):
    window, opened = Window(), []
    monkeypatch.setattr("processing.execAlgorithmDialog", lambda *arguments: opened.append(arguments))  # it would block
    plugin.unload()
    desktop = pnn_classifier.classFactory(window)
    try:
        desktop.initGui()
        [action] = window.menu.actions()
        action.trigger()
        action.trigger()
        assert len(QgsProject.instance().mapLayers()) == 2 and opened[0] == opened[1]
        name, parameters = opened[0]
        assert window.zoomed is parameters["INPUT"] and not action.icon().isNull()
        assert run(name.removeprefix("pnn:"), **parameters, OUTPUT=tmp_path / "map.tif")["ACCURACY"] > 0.9
    finally:
        desktop.unload()
        is_gone = QgsApplication.processingRegistry().providerById("pnn") is None
        plugin.initProcessing()
    assert is_gone and not window.menu.actions()
