"""What may happen to the project and the plugin while the panel is at work."""

import tempfile
import threading
from pathlib import Path

import pytest
import qgis.utils
from qgis.core import QgsCoordinateReferenceSystem, QgsPointXY, QgsProject, QgsVectorLayer
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QAction, QMessageBox, QPushButton

from desk import at
from hands import pause, wait_for


def wait_until_idle():
    wait_for(lambda: sum(thread.name.startswith("pnn_lane") for thread in threading.enumerate()) <= 1, 10)


@pytest.mark.parametrize("name", ["raster", "labels"])
def test_a_removed_layer_stops_it(desk, name):
    desk.start()
    folder = Path(desk.preview.source()).parent
    desk.click(*at(1, 1))
    pause(0.02)
    with desk.answering(*[QMessageBox.StandardButton.Discard] * (name == "labels")):
        QgsProject.instance().removeMapLayer(getattr(desk, name).id())
    wait_until_idle()
    assert desk.preview is None and "was removed" in desk.panel.chooser.message.text()
    wait_for(lambda: not folder.exists(), 10)
    desk.click(*at(2, 2))


def test_a_removed_preview_comes_back_with_the_next_label(desk):
    desk.start()
    QgsProject.instance().removeMapLayer(desk.preview.id())
    desk.click(*at(1, 1))
    desk.assert_exact()


def test_labels_land_on_their_pixels_after_a_change_of_the_projects_crs(desk):
    desk.start()
    QgsProject.instance().setCrs(QgsCoordinateReferenceSystem("EPSG:4326"))
    pause(0.1)
    desk.click(*desk.canvas.mapSettings().layerToMapCoordinates(desk.raster, QgsPointXY(*at(21, 12))))
    [added] = desk.labels.editBuffer().addedFeatures().values()
    assert tuple(added.geometry().asPoint()) == at(21, 12)
    desk.assert_exact()
    assert desk.preview.extent().contains(QgsPointXY(*at(21, 12)))


def test_closing_the_panel_keeps_the_labels_and_offers_to_save_them(desk):
    desk.start()
    desk.click(*at(1, 1))
    desk.panel.close()
    assert desk.labels.featureCount() == 37 and desk.preview is None and "unsaved" in desk.message
    desk.push(desk.iface.messageBar().currentItem().findChild(QPushButton))
    assert QgsVectorLayer(str(desk.scene.points)).featureCount() == 37


def test_closing_the_project_asks_about_unsaved_labels(desk):
    desk.start()
    desk.click(*at(1, 1))
    buttons = QMessageBox.StandardButton
    with desk.answering(buttons.Save, buttons.Discard):
        desk.iface.actionNewProject().trigger()
    wait_until_idle()
    assert not QgsProject.instance().count() and desk.workspace is None and not QgsProject.instance().isDirty()
    assert QgsVectorLayer(str(desk.scene.points)).featureCount() == 37


def test_a_saved_project_goes_on_where_it_was(desk):
    desk.start()
    desk.add_class("road")
    desk.key(Qt.Key.Key_2)
    desk.push(desk.workspace.preview.shown.button(1))
    desk.push("save")
    desk.settle()
    project, path = QgsProject.instance(), desk.scene.folder / "work.qgs"
    project.write(str(path))
    assert not desk.preview.isTemporary() or Path.home().is_relative_to(tempfile.gettempdir())  # or QGIS would warn
    temporary = Path(desk.preview.source())
    desk.iface.newProject(False)
    desk.panel.close()
    wait_for(lambda: not temporary.exists())
    assert desk.iface.addProject(str(path)) and all(layer.isValid() for layer in project.mapLayers().values())
    wait_for(lambda: desk.workspace)
    desk.assert_exact("OUTPUT_CONFIDENCE", 1e-4)
    assert project.count() == 3 and desk.panel.isVisible()
    assert desk.counts["road"] == 0 and desk.workspace.table.current.title == "forest"
    desk.push(desk.workspace.stop)
    project.write()
    desk.iface.addProject(str(path))
    pause(0.3)
    assert desk.workspace is None and desk.panel.chooser.labels.currentLayer().name() == "labels"


def test_a_reloaded_plugin_goes_on_with_the_unsaved_labels(desk):
    desk.start()
    desk.add_class("road")
    desk.click(*at(1, 1))
    pause(0.02)
    qgis.utils.unloadPlugin("pnn_classifier")
    assert desk.panel is None and desk.preview is None and not desk.action("live")
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("pnn_lane")]
    assert qgis.utils.loadPlugin("pnn_classifier") and qgis.utils.startPlugin("pnn_classifier")
    desk.settle()
    assert desk.counts["road"] == 1 and len(desk.window.findChildren(QAction, "pnn_live")) == 1
    desk.push("undo")
    desk.push("undo")
    assert "road" not in desk.counts
