"""Putting labels on the map, and taking them off."""

import pytest
from qgis.core import QgsFeature, QgsGeometry, QgsPointXY, QgsVectorLayer
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QMessageBox

from desk import at
from hands import pause, wait_for
from support import point, write_layer, write_raster

KEYS = Qt.Key


def test_a_map_grows_from_no_labels_at_all(desk):
    desk.load(desk.scene.raster)
    with desk.answering(desk.scene.folder / "mine"):
        desk.run()
    desk.click(*at(5, 5))
    assert "name of a class" in desk.message
    desk.type("field")
    desk.click(*at(15, 5))
    assert desk.counts == {"field": 1} and desk.preview is None and "two classes" in desk.status
    desk.add_class("water")
    desk.click(*at(15, 50))
    assert (desk.class_at(30, 10), desk.class_at(30, 45)) == ("field", "water")
    desk.add_class("forest")
    desk.click(*at(15, 30))
    desk.key(KEYS.Key_2)
    desk.click(*at(25, 55))
    assert desk.counts == {"field": 1, "water": 2, "forest": 1} and desk.class_at(33, 33) == "forest"
    desk.assert_exact()
    desk.push("save")
    saved = QgsVectorLayer(str(desk.scene.folder / "mine.gpkg"))
    assert sorted(feature["class"] for feature in saved.getFeatures()) == ["field", "forest", "water", "water"]


def test_a_raster_without_a_crs_can_be_labelled(desk):
    desk.load(write_raster(desk.scene.folder / "photo.tif", desk.scene.bands, crs=None, transform=None))
    with desk.answering(desk.scene.folder / "photo.gpkg"):
        desk.run()
    for name, x in (("field", 10.5), ("water", 50.5)):
        desk.add_class(name)
        desk.click(x, -20.5)
    desk.settle()
    assert desk.preview.extent() == desk.raster.extent()
    codes = [desk.preview.dataProvider().sample(QgsPointXY(x, -5), 1)[0] for x in (3, 57)]
    assert codes == [1, 2]


def test_polygons_are_drawn_by_corners_or_freehand(desk):
    desk.start("polygons")
    assert desk.counts == {"field": 12, "forest": 12, "water": 12}
    desk.push("polygon")
    for corner in ((20, 1), (20, 8), (5, 30)):
        desk.click(*at(*corner))
    desk.key(KEYS.Key_Backspace)
    desk.click(*at(6, 30))
    desk.key(KEYS.Key_Z, Qt.KeyboardModifier.ControlModifier)
    desk.click(*at(28, 8))
    desk.click(*at(28, 8), Qt.MouseButton.RightButton)
    desk.click(*at(2, 2))
    desk.key(KEYS.Key_Escape)
    desk.key(KEYS.Key_3)
    desk.drag(at(10, 45), at(10, 55), at(20, 55), at(20, 45))
    areas = {one["cover"]: one.geometry().area() for one in desk.labels.getFeatures() if one.id() < 0}
    assert areas == pytest.approx({"field": 2800, "water": 10_000}, 0.05)
    assert desk.counts == {"field": 13, "forest": 12, "water": 13}
    desk.assert_exact()


def test_a_region_stops_at_the_edge_of_its_cover(desk):
    desk.start("polygons")
    desk.push("region")
    desk.key(KEYS.Key_2)
    desk.click(*at(20, 21))
    [region] = wait_for(lambda: [one for one in desk.labels.getFeatures() if one.id() < 0])
    box = region.geometry().boundingBox()
    assert region["cover"] == "forest" and box.xMinimum() == at(0, 20)[0] - 5 and region.geometry().area() > 3000


def test_erasing_undoing_and_the_tools_of_qgis_all_reach_the_preview(desk):
    desk.start()
    desk.push("erase")
    desk.click(*at(3, 4))
    desk.drag(at(1, 41), at(39, 59))
    assert desk.counts == {"field": 11, "forest": 12, "water": 0} and desk.class_at(20, 50) != "water"
    desk.key(KEYS.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert desk.counts["water"] == 12 and desk.class_at(20, 50) == "water"
    desk.push("redo")
    assert desk.counts["water"] == 0
    feature = QgsFeature(desk.labels.fields())
    feature.setAttributes(["pond"])
    feature.setGeometry(QgsGeometry.fromPointXY(QgsPointXY(*at(20, 50))))
    desk.labels.addFeature(feature)
    assert desk.counts["pond"] == 1 and desk.class_at(10, 45) == "pond"
    desk.labels.rollBack()
    assert desk.counts == {"field": 12, "forest": 12, "water": 12, "pond": 0}
    desk.labels.setSubsetString("cover != 'forest'")
    assert desk.counts["forest"] == 0
    desk.assert_exact()


def test_a_second_click_in_a_pixel_changes_its_class_and_one_outside_is_refused(desk):
    desk.start("polygons")
    desk.key(KEYS.Key_3)
    desk.click(*at(3, 4))
    assert desk.counts == {"field": 11, "forest": 12, "water": 13}
    desk.canvas.zoomByFactor(1.5)
    desk.click(*at(20, -4))
    assert "outside" in desk.message and desk.labels.featureCount() == 36


def test_a_correction_is_cut_out_of_a_polygon_and_no_point_is_lost(desk):
    desk.start("polygons")
    desk.push("polygon")
    desk.drag(at(8, 10), at(8, 30), at(20, 30), at(20, 10))
    desk.key(KEYS.Key_2)
    desk.drag(at(5, 20), at(5, 35), at(25, 35), at(25, 20))
    desk.push("point")
    desk.key(KEYS.Key_3)
    desk.click(*at(12, 12))
    desk.validate()
    assert desk.counts == {"field": 13, "forest": 13, "water": 13}
    assert not [note for note in desk.workspace.session.studio.guidances[0].notes if "conflicting" in note]
    for _ in range(2):
        desk.push("undo")
    assert max(one.geometry().area() for one in desk.labels.getFeatures()) == pytest.approx(24_000, 0.05)


def test_a_drag_moves_the_map_and_adds_nothing(desk):
    desk.start()
    before = desk.canvas.center().x()
    desk.drag(at(20, 20), at(20, 25), at(20, 30))
    assert round(before - desk.canvas.center().x(), -1) == 100 and not desk.labels.isModified()


def test_a_layer_of_points_stays_as_it_is_if_no_copy_is_wanted(desk):
    desk.start()
    with desk.answering(QMessageBox.StandardButton.Cancel):
        desk.push("region")
    assert desk.action("point").isChecked() and not desk.action("region").isChecked()


def test_a_new_layer_in_a_geopackage_that_exists_leaves_the_others(desk):
    desk.start("polygons")
    desk.push(desk.workspace.stop)
    desk.panel.chooser.labels.setLayer(None)
    with desk.answering(desk.scene.folder / "labels.gpkg"):
        desk.run()
    assert desk.workspace.session.labels.layer.name() == "labels_2"
    assert QgsVectorLayer(f"{desk.scene.folder / 'labels.gpkg'}|layername=labels").featureCount() == 36


def test_labels_that_miss_the_raster_give_the_reason(desk):
    far = write_layer(desk.scene.folder / "far.geojson", [point(-500, 0), point(-600, 0)], cover=["a", "b"])
    desk.load(desk.scene.raster, far)
    desk.run()
    wait_for(lambda: "outside the raster" in desk.status)
    for key, column in ((KEYS.Key_1, 5), (KEYS.Key_2, 50)):
        desk.key(key)
        desk.click(*at(20, column))
    desk.validate()
    pause(0.05)
    assert "exact" in desk.status and desk.workspace.preview.notes.isVisible()
