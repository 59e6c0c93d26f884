"""The list of classes."""

from qgis.core import QgsEditorWidgetSetup
from qgis.gui import QgsColorDialog
from qgis.PyQt import sip
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QMessageBox

from desk import at
from hands import pause, wait_for
from support import point, write_layer

YES = QMessageBox.StandardButton.Yes


def relabelled(desk, names, **more):
    cells = [names[label] for label in desk.scene.labels]
    points = [point(*cell) for cell in desk.scene.cells]
    desk.load(desk.scene.raster, write_layer(desk.scene.folder / "other.geojson", points, **more, cover=cells))
    desk.run()


def values(desk):
    return {feature["cover"] for feature in desk.labels.getFeatures()}


def rename(desk, place, name):
    desk.row(place)
    desk.push("rename")
    desk.type(name)


def test_a_class_is_renamed_in_its_labels_and_undo_brings_all_back(desk):
    desk.start()
    before = desk.colours
    rename(desk, 0, "<b>crop's</b> & co")
    assert values(desk) == {"<b>crop's</b> & co", "forest", "water"} and desk.class_at(5, 5) == "<b>crop's</b> & co"
    assert desk.colours["<b>crop's</b> & co"] == before["field"]
    desk.push("undo")
    assert desk.counts == {"field": 12, "forest": 12, "water": 12} and desk.class_at(5, 5) == "field"
    assert desk.colours == before and "Before live labelling" in desk.labels.styleManager().styles()


def test_classes_are_merged_from_the_menu_or_by_taking_a_name(desk):
    desk.start()
    menu = desk.action("merge").menu()
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    assert desk.counts == {"forest": 24, "water": 12} and desk.class_at(5, 5) == "forest"
    desk.push("undo")
    with desk.answering(YES):
        rename(desk, 1, "Water")
    assert desk.counts == {"field": 12, "water": 24}


def test_a_class_is_removed_only_after_asking(desk):
    desk.start()
    for answer, left in ((QMessageBox.StandardButton.Cancel, 36), (YES, 24)):
        with desk.answering(answer):
            desk.push("remove")
        assert desk.labels.featureCount() == left
    assert desk.counts == {"forest": 12, "water": 12}


def test_a_new_colour_reaches_the_preview_and_the_map_without_new_learning(desk):
    desk.start()
    lesson = desk.workspace.session.studio.lesson

    def choose(dialog):
        sip.cast(dialog, QgsColorDialog).setColor(QColor("#123456"))
        dialog.accept()

    with desk.answering(choose):
        desk.push("recolour")
    desk.settle()
    assert desk.colours["field"] == "#123456" and desk.workspace.session.studio.lesson is lesson
    desk.assert_exact()
    assert "#123456" in (desk.scene.folder / "OUTPUT.qml").read_text()


def test_spellings_are_one_class_and_typing_one_again_only_chooses_it(desk):
    desk.scene.labels[0] = "Field "
    relabelled(desk, {name: name for name in desk.scene.labels})
    desk.add_class("WATER")
    desk.click(*at(1, 50))
    assert desk.counts == {"field": 12, "forest": 12, "water": 13}
    desk.add_class("N/A")
    assert "another name" in desk.message


def test_codes_stay_codes_and_get_captions(desk):
    relabelled(desk, {"field": 10, "forest": 20, "water": 30})
    desk.settle()
    rename(desk, 2, "lake")
    desk.add_class("road")
    desk.click(*at(1, 30))
    assert values(desk) == {10, 20, 30, 31} and desk.counts == {"10": 12, "20": 12, "lake": 12, "road": 1}
    assert desk.class_at(20, 50) == "lake"
    desk.assert_exact()


def test_a_field_of_ids_is_refused_before_the_style_is_touched(desk):
    points, plots = [point(*cell) for cell in desk.scene.cells], [f"plot {number}" for number in range(36)]
    desk.load(desk.scene.raster, write_layer(desk.scene.points, points, plot=plots, cover=desk.scene.labels))
    assert desk.panel.chooser.field.currentField() == "cover"
    desk.panel.chooser.field.setField("plot")
    desk.push(desk.panel.chooser.start)
    wait_for(lambda: "an id" in desk.panel.chooser.message.text())
    assert desk.labels.renderer().type() == "singleSymbol"


def test_a_value_map_gives_its_classes_and_keeps_its_codes(desk):
    codes = [desk.scene.names.index(name) + 1 for name in desk.scene.labels]
    desk.load(
        desk.scene.raster, write_layer(desk.scene.points, [point(*cell) for cell in desk.scene.cells], cover=codes)
    )
    named = [{name: str(code)} for code, name in enumerate([*desk.scene.names, "cloud"], 1)]
    desk.labels.setEditorWidgetSetup(0, QgsEditorWidgetSetup("ValueMap", {"map": named}))
    desk.run()
    assert desk.counts == {"field": 12, "forest": 12, "water": 12, "cloud": 0}
    for name, column in (("snow", 1), ("12", 2)):
        desk.add_class(name)
        desk.click(*at(1, column))
    assert values(desk) == {1, 2, 3, 5, 12}


def test_a_merge_that_is_undone_at_once_leaves_the_counts_and_a_filter_forbids_one(desk):
    desk.start()
    classes = desk.workspace.session.classes
    classes.merge(*classes.classes[:2])
    desk.labels.undoStack().undo()
    assert desk.counts == {"field": 12, "forest": 12, "water": 12}
    desk.labels.rollBack()
    desk.labels.setSubsetString("cover != 'forest'")
    rename(desk, 0, "crop")
    assert "filter" in desk.message and not desk.labels.isModified()


def test_number_keys_choose_a_class_from_the_list_too(desk):
    desk.start()
    desk.workspace.table.tree.setFocus()
    desk.key(Qt.Key.Key_3)
    desk.key(Qt.Key.Key_9)
    pause(0.05)
    assert desk.workspace.table.current.title == "water"
