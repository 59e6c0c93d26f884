"""Class labels, however they are written, become the classes that they mean."""

import unicodedata

import numpy as np
import pytest
from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsEditorWidgetSetup,
    QgsMarkerSymbol,
    QgsProject,
    QgsRendererCategory,
    QgsVectorLayer,
)

from pnn_classifier.core.model.file import load_model

from outcomes import cells_of, classified, expected, memory_layer, refused, wkt
from running import read_table, refusal, run
from support import on_each_library, write_raster, write_table

pytestmark = on_each_library


def labelled(scene, labels, label_type="string", cells=None):
    points = [wkt("Point ({})", cell) for cell in cells or scene.cells]
    return memory_layer(points, labels, label_type=label_type)


def renamed(scene, *names):
    return [names[scene.names.index(label)] for label in scene.labels]


def assessed(scene, layer, **more):
    results = run("assess", INPUT=scene.folder / "map.tif", REFERENCE=layer, CLASS_FIELD="cover", **more)
    return results["ACCURACY"], results["SAMPLE_COUNT"]


@pytest.mark.parametrize(
    ("written", "label_type", "codes"),
    [
        *(
            (codes, "integer", codes)
            for codes in [(0, 1, 2), (-1, 0, 270), (0, 254, 255), (65535, 65534, 3), (70_000, -1, 270)]
        ),
        ((2.0, 10.0, 0.0), "double", (2, 10, 0)),
        (("2", " 10", "-1"), "string", (2, 10, -1)),
        (("2.000", "10.000", "0.000"), "string", (2, 10, 0)),
        (("2,0", "010", "−1"), "string", (2, 10, -1)),
        (("70 000", "270", "0"), "string", (70_000, 270, 0)),
    ],
)
def test_whole_numbers_are_their_own_codes_in_every_algorithm(scene, written, label_type, codes):
    layer, folder = labelled(scene, renamed(scene, *written), label_type), scene.folder
    right = expected(scene, codes=codes, names=list(map(str, codes)))
    assert classified(scene, SAMPLES=layer) == right
    assert assessed(scene, layer) == (1, 36)
    run("smooth", INPUT=folder / "map.tif", FILTER=1, OUTPUT=folder / "smooth.tif")
    assert cells_of(folder / "smooth.tif") == right.map
    run("predicttable", MODEL=folder / "model.pnn", INPUT=layer, RASTER=scene.raster, OUTPUT=folder / "answers.gpkg")
    assert read_table(folder / "answers.gpkg")["predicted"] == renamed(scene, *codes)


def test_a_mark_that_may_separate_thousands_is_not_guessed_at(scene):
    message = refused(scene, SAMPLES=labelled(scene, renamed(scene, "70,000", "270", "0")))
    assert "'cover'" in message and "'70,000'" in message


@pytest.mark.parametrize(
    ("names", "blank"),
    [
        *((("field", "forest", "water"), blank) for blank in (None, "", " \u00a0", "NA", "n/a", "NaN", "null")),
        *((("10", "20", "30"), blank) for blank in ("NaN", "-", "?")),
    ],
)
def test_rows_without_a_label_are_counted_and_left_out(scene, names, blank):
    layer = labelled(scene, [blank, *renamed(scene, *names)[1:]])
    found = classified(scene, SAMPLES=layer)
    codes = (10, 20, 30) if names[0] == "10" else (1, 2, 3)
    assert found == expected(scene, scene.cells[1:], codes=codes, names=names)
    assert "'cover' is empty: 1" in found.log
    assert assessed(scene, layer) == (1, 35)


@pytest.mark.parametrize("names", [("+", "-", "?"), ("Ca", "Na", "none"), ("3.1", "3.10", "3.2")])
def test_odd_names_are_still_classes(scene, names):
    assert classified(scene, SAMPLES=labelled(scene, renamed(scene, *names))) == expected(scene, names=names)


@pytest.mark.parametrize(
    "spelling",
    [" forêt ", "FORÊT", unicodedata.normalize("NFD", "forêt"), "forêt\u00a0", "forêt.", "fo\u00adrêt", "ｆorêt"],
)
def test_spellings_of_one_label_are_one_class_and_the_log_says_so(scene, spelling):
    labels = renamed(scene, "field", "forêt", "water")
    labels[labels.index("forêt")] = spelling
    found = classified(scene, SAMPLES=labelled(scene, labels))
    assert found == expected(scene, names=("field", "forêt", "water"))
    assert "merged into the class 'forêt'" in found.log
    assert assessed(scene, labelled(scene, renamed(scene, "Field", spelling, "water"))) == (1, 36)


def test_letter_case_can_be_kept_apart_and_then_stays_so(scene):
    layer = labelled(scene, renamed(scene, "AA", "Aa", "aa"))
    assert classified(scene, SAMPLES=layer, KEEP_CASE=True) == expected(scene, names=("AA", "Aa", "aa"))
    assert assessed(scene, layer) == (1, 36)


def test_a_class_that_loses_all_its_samples_is_named(scene):
    layer = labelled(scene, [*scene.labels, "bog"], cells=[*scene.cells, (-5, -5)])
    found = classified(scene, SAMPLES=layer)
    assert found == expected(scene)
    assert "none of their samples is usable: 'bog'" in found.log


@pytest.mark.parametrize(
    ("labels", "label_type", "cause"),
    [
        (["water"] * 36, "string", "one class, 'water'"),
        ([None] * 36, "string", "'cover' is empty"),
        (range(36), "integer", "'cover' an id or a measurement"),
        ([f"plot {number}" for number in range(36)], "string", "an id or a measurement"),
        (np.linspace(0, 1, 36).tolist(), "double", "'cover' holds measurements"),
        ([2**40, 1] * 18, "long", "'cover' has numbers too large"),
    ],
)
def test_a_field_that_holds_no_classes_is_refused(scene, labels, label_type, cause):
    assert cause in refused(scene, SAMPLES=labelled(scene, labels, label_type))


def test_a_missing_class_field_is_named_beside_those_that_there_are(scene):
    assert "no field 'kind'. Its fields are 'cover'" in refused(scene, CLASS_FIELD="kind")


@pytest.mark.parametrize(
    ("labels", "cause"),
    [([None] * 36, "'cover' is empty"), (["bog"] * 36, "No reference label"), (list(map(str, range(36))), "an id")],
)
def test_a_reference_field_that_holds_no_classes_of_the_map_is_refused(scene, labels, cause):
    classmap = write_raster(scene.folder / "map.tif", scene.truth.astype("uint8"))
    assert cause in refusal("assess", INPUT=classmap, REFERENCE=labelled(scene, labels), CLASS_FIELD="cover")


def test_a_refusal_is_not_mistaken_for_a_class_named_unclassified(scene):
    layer, folder = labelled(scene, renamed(scene, "field", "forest", "unclassified")), scene.folder
    classified(scene, SAMPLES=layer, SIGMA=50)
    inputs = {"MODEL": folder / "model.pnn", "INPUT": layer, "RASTER": scene.raster}
    run("predicttable", **inputs, MIN_CONFIDENCE=0.9, OUTPUT=folder / "answers.csv")
    assert set(read_table(folder / "answers.csv")["predicted"]) == {"(unclassified)"}


def titles(scene, layer):
    classified(scene, SAMPLES=layer)
    return load_model(scene.folder / "model.pnn").classes.titles


@pytest.mark.parametrize("label_type", ["integer", "double", "string"])
def test_a_value_map_names_the_classes(scene, label_type):
    layer = labelled(scene, renamed(scene, "1", "2", "3"), label_type)
    layer.setEditorWidgetSetup(0, QgsEditorWidgetSetup("ValueMap", {"map": [{"field": "1"}, {"forest": "2"}]}))
    assert titles(scene, layer) == ("field", "forest", "3")


def test_a_value_relation_names_the_classes(scene):
    legend = write_table(scene.folder / "legend.csv", code=[1, 2, 3], name=scene.names)
    config = {"Layer": QgsProject.instance().addMapLayer(QgsVectorLayer(str(legend))).id()}
    layer = labelled(scene, renamed(scene, 1, 2, 3), "integer")
    layer.setEditorWidgetSetup(0, QgsEditorWidgetSetup("ValueRelation", {**config, "Key": "code", "Value": "name"}))
    assert titles(scene, layer) == scene.names


def test_a_caption_of_the_style_wins_over_the_value_map_unless_it_is_the_code(scene):
    layer = labelled(scene, renamed(scene, 1, 2, 3), "integer")
    names = [{name: str(code)} for code, name in enumerate(scene.names, 1)]
    layer.setEditorWidgetSetup(0, QgsEditorWidgetSetup("ValueMap", {"map": names}))
    categories = [QgsRendererCategory(code, QgsMarkerSymbol(), caption) for code, caption in ((1, "1"), (2, "wood"))]
    layer.setRenderer(QgsCategorizedSymbolRenderer("cover", categories))
    assert titles(scene, layer) == ("field", "wood", "water")
