"""The preview, the guidance and the finished map."""

import numpy as np
from qgis.core import QgsPointXY, QgsProject, QgsRasterLayer, QgsRasterRange, QgsRectangle
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication

from pnn_classifier.desktop.label_files import add_on_top

from desk import at
from hands import pause, wait_for
from support import point, write_layer, write_raster


def test_the_sample_entry_gives_the_exact_map_and_accuracy_in_one_click(desk):
    desk.action("live_sample").trigger()
    desk.validate()
    assert desk.preview.width() == 660 and desk.panel.isVisible() and desk.action("point").isChecked()
    desk.canvas.zoomByFactor(0.4)
    desk.click(*desk.canvas.center())
    desk.validate()
    results = desk.assert_exact()
    assert f"Accuracy: {round(100 * results['ACCURACY'])} %" in desk.workspace.guide.accuracy.text()
    for place, output in ((1, "OUTPUT_CONFIDENCE"), (2, "OUTPUT_NOVELTY")):
        desk.push(desk.workspace.preview.shown.button(place))
        desk.assert_exact(output, 1e-3)
    tree = [node.name() for node in QgsProject.instance().layerTreeRoot().children()]
    assert tree == ["Itaipu, labels", "Live preview", "Itaipu, Landsat 8"]


def test_additional_rasters_and_the_layers_no_data_count(desk):
    heights = np.random.default_rng(0).normal(desk.scene.truth[::2, ::2], 0.2)
    add_on_top(
        QgsRasterLayer(str(write_raster(desk.scene.folder / "dem.tif", heights.repeat(2, 0).repeat(2, 1))), "dem")
    )
    desk.load(desk.scene.raster, desk.scene.points)
    desk.panel.chooser.raster.setLayer(desk.raster)
    desk.panel.chooser.extras.setCheckedItems(["dem"])
    desk.run()
    desk.push(desk.workspace.preview.shown.button(1))
    desk.settle()
    assert len(desk.workspace.session.studio.lesson.model.predictors) == 5
    for band in range(1, 5):
        desk.raster.dataProvider().setUserNoDataValue(band, [QgsRasterRange(0, 320)])
    desk.raster.triggerRepaint()
    desk.assert_exact("OUTPUT_CONFIDENCE", 1e-4, EXTRA_RASTERS=["dem"])


def test_far_out_it_is_coarse_and_says_so(desk):
    large = write_raster(desk.scene.folder / "large.tif", np.tile(desk.scene.bands, (1, 75, 50)), tiled=True)
    desk.load(large, desk.scene.points)
    desk.run()
    desk.settle()
    assert "coarse" in desk.preview.name() and "coarse" in desk.status and desk.preview.width() < 1000
    assert desk.class_at(2000, 1230) == "forest"
    desk.look(QgsRectangle(*at(1500, 1000), *at(1000, 1700)))
    desk.settle()
    assert "coarse" not in desk.preview.name() and "exact" in desk.status
    desk.assert_exact()


def test_a_held_key_shows_the_image_and_the_cursor_reads_the_class(desk):
    desk.start()
    QTest.keyPress(desk.window.windowHandle(), Qt.Key.Key_0)
    wait_for(lambda: desk.preview not in desk.canvas.layers(), 5)
    QTest.keyRelease(desk.window.windowHandle(), Qt.Key.Key_0)
    wait_for(lambda: desk.preview in desk.canvas.layers(), 5)
    desk.move(*at(20, 50))
    assert desk.workspace.preview.readout.text() == "water, confidence 100 %"


def test_a_wrong_label_is_found_and_mended_and_the_accuracy_shows_it(desk):
    desk.scene.labels[14] = "water"
    write_layer(desk.scene.points, [point(*cell) for cell in desk.scene.cells], cover=desk.scene.labels)
    desk.start()
    guide = desk.workspace.guide
    assert desk.table(3)["water"] == "92 %"
    desk.push(guide.next_suspect)
    assert desk.canvas.center().distance(QgsPointXY(*at(*desk.scene.cells[14]))) < 1
    assert "'water', but is more like 'forest'" in guide.advice.text()
    desk.push(guide.relabel)
    desk.validate()
    assert desk.table(3)["water"] == "100 % ▲8" and not guide.next_suspect.isEnabled()


def test_the_next_place_is_on_a_cover_without_labels(desk):
    desk.scene.bands[:, 19:23, 6:13] = 6000
    desk.scene.bands[:, 26:30, 26:33] = 6000
    write_raster(desk.scene.raster, desk.scene.bands)
    desk.start()
    desk.push(desk.workspace.guide.next_place)
    wait_for(lambda: "unlike all labels" in desk.workspace.guide.advice.text())
    assert desk.raster.dataProvider().sample(desk.canvas.center(), 1)[0] == 6000


def test_make_the_map_fills_in_the_dialog(desk):
    desk.start()
    given = {}

    def read():
        [dialog] = [one for one in QApplication.topLevelWidgets() if one.isVisible() and hasattr(one, "algorithm")]
        given.update(dialog.createProcessingParameters(), algorithm=dialog.algorithm().id())
        dialog.close()

    QTimer.singleShot(500, read)
    desk.push(desk.workspace.make_map)
    wait_for(lambda: given)
    pause(0.05)
    assert (given["algorithm"], given["CLASS_FIELD"]) == ("pnn:classify", "cover")
    assert given["INPUT"] in (desk.raster.id(), desk.raster.source())
    assert given["SAMPLES"] in (desk.labels.id(), desk.labels.source())
