"""A table that a model is applied to is read in batches, and nothing depends on where they are cut."""

import csv

import pytest
from qgis.core import QgsFeatureRequest, QgsProject, QgsVectorFileWriter, QgsVectorLayer

from pnn_classifier.algorithms.layers import sinks
from pnn_classifier.algorithms.layers.integrity import is_whole
from pnn_classifier.core.data import Stream, tables
from pnn_classifier.core.model import answers
from pnn_classifier.core.runtime import Feedback

from running import Log, read_table, refusal, run
from support import point, write_layer, write_table


@pytest.fixture(params=[1, 7, 2**16])
def batches(request, monkeypatch):
    for module, name in ((tables, "BATCH_CELLS"), (sinks, "BATCH_CELLS"), (answers, "BATCH_ROWS")):
        monkeypatch.setattr(module, name, request.param)


@pytest.fixture
def model(tmp_path):
    samples = write_table(tmp_path / "known.csv", a=[1, 2, 1100, 1300], b=[1, 2, 3, 4], kind=[1, 1, 2, 2])
    path = tmp_path / "model.pnn"
    run("train", SAMPLES=samples, CLASS_FIELD="kind", FIELDS=["a", "b"], SIGMA=0.5, OUTPUT_MODEL=path)
    return path


def asked(model, lines, **more):
    table = model.with_name("new.csv")
    table.write_text("\n".join(lines) + "\n")
    return {"MODEL": model, "INPUT": table, "OUTPUT": model.with_name("answers.gpkg"), **more}


@pytest.mark.parametrize(("last", "kind"), [("1;2,5", 1), ("1;2.5", 2), ("1,5;2", 1), ("1.5;2", 2)])
def test_the_last_row_settles_the_decimal_mark_of_the_first(model, batches, last, kind):
    found = read_table(run("predicttable", **asked(model, ["a;b", *["1,234;2"] * 9, last]))["OUTPUT"])
    assert found["predicted"] == [kind] * 9 + [1]


def test_notes_are_given_once_with_whole_counts(model, batches):
    log, lines = Log(), ["Survey, 2024", "id,a,b", *["7,1,2", ",,", "8,NA,NA"] * 40, "Total,5,5"]
    found = read_table(run("predicttable", log, **asked(model, lines))["OUTPUT"])
    assert (found["id"], found["predicted"]) == (["7", "8"] * 40, [1, None] * 40)
    assert log.text.count("much is missing") == log.text.count("is missing: 40.") == log.text.count("'Total'") == 1


def test_a_text_far_above_makes_the_last_row_a_sample(model):
    lines = ["id,a,b", "mean,1,2", *["x,1,2"] * 99, "mean,1,2"]
    assert len(read_table(run("predicttable", **asked(model, lines))["OUTPUT"])["id"]) == 101


@pytest.mark.parametrize(
    ("last", "words"),
    [("2,5;1", "'2,5' in data row 21"), ("1;2;3", "Data row 21"), ('1;"2', "never closed")],
)
def test_a_late_fault_is_told_with_its_row_and_leaves_no_output(model, batches, last, words):
    parameters = asked(model, ["a;b", "1.5;?!", *["1;2", ""] * 19, last])
    assert words in refusal("predicttable", **parameters)
    assert not parameters["OUTPUT"].exists()


def test_one_late_refusal_makes_all_classes_text(model, batches):
    parameters = asked(model, ["a,b", *["1,1"] * 9, "600,2.5"], MIN_CONFIDENCE=0.99)
    assert read_table(run("predicttable", **parameters)["OUTPUT"])["predicted"] == ["1"] * 9 + ["unclassified"]


def test_the_scale_of_a_long_table_is_not_judged_by_its_beginning(model, monkeypatch):
    monkeypatch.setattr(answers, "MOST_FOR_SCALE", 20)
    run("predicttable", **asked(model, ["a,b", *["1e7,1e7"] * 20, *["900,2"] * 200]))
    assert "another scale" in refusal("predicttable", **asked(model, ["a,b", *["900,2"] * 20, *["1e7,1e7"] * 200]))


@pytest.mark.parametrize("source", ["GeoPackage", "text layer", "text"])
def test_points_keep_their_rows_and_are_never_held(scene, batches, monkeypatch, source):
    model, output = scene.folder / "model.pnn", scene.folder / "answers.gpkg"
    run("train", **scene.inputs, SIGMA=1, OUTPUT_MODEL=model)
    layer = write_layer(scene.folder / "asked.gpkg", [point(*cell) for cell in scene.cells], cover=scene.labels)
    places = [feature.geometry().asPoint() for feature in QgsVectorLayer(str(layer)).getFeatures()]
    if source != "GeoPackage":
        layer = write_table(scene.folder / "asked.csv", **dict(zip("xy", zip(*places))), cover=scene.labels)
    if source == "text layer":
        layer = QgsVectorLayer(f"{layer.as_uri()}?xField=x&yField=y", "asked", "delimitedtext")
    if source != "text":  # a few of whose rows are held, to tell which columns are coordinates
        monkeypatch.delattr(Stream, "held")
    run("predicttable", MODEL=model, INPUT=layer, RASTER=scene.raster, OUTPUT=output)
    assert read_table(output)["predicted"] == read_table(output)["cover"] == scene.labels
    if source != "text":
        assert [feature.geometry().asPoint() for feature in QgsVectorLayer(str(output)).getFeatures()] == places


def test_a_text_file_is_never_held(model, monkeypatch):
    monkeypatch.delattr(Stream, "held")
    assert read_table(run("predicttable", **asked(model, ["a,b", "1,2"]))["OUTPUT"])["predicted"] == [1]


@pytest.mark.parametrize("rows", [2, 4])
def test_a_file_that_changes_during_the_run_is_refused(model, rows):
    log, parameters = Log(), asked(model, ["a,b", *["1,2"] * 3])
    log.progressChanged.connect(lambda done: 30 <= done < 50 and asked(model, ["a,b", *["1,2"] * rows]))
    assert "was changed" in refusal("predicttable", log=log, **parameters)
    assert not parameters["OUTPUT"].exists()


def test_a_csv_file_that_is_cut_anywhere_is_not_whole(tmp_path):
    path = tmp_path / "cut.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([["note"], ['two\n"lines"'], ["and\nmore"]])
    whole = path.read_bytes()
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        assert is_whole(path, 2, Feedback()) == (size == len(whole))


@pytest.mark.parametrize("provider", ["ogr", "delimitedtext", "memory"])
def test_a_layer_may_be_removed_from_the_project_during_the_run(model, provider):
    parameters, log, project = asked(model, ["a,b", *["1,2"] * 5000]), Log(), QgsProject.instance()
    layer = QgsVectorLayer(f"{parameters['INPUT'].as_uri()}?xField=a&yField=b", "new", "delimitedtext")
    if provider == "ogr":
        QgsVectorFileWriter.writeAsVectorFormatV3(
            layer, str(model.with_name("new.gpkg")), project.transformContext(), QgsVectorFileWriter.SaveVectorOptions()
        )
        layer = QgsVectorLayer(str(model.with_name("new.gpkg")))
    layer_id = project.addMapLayer(layer.materialize(QgsFeatureRequest()) if provider == "memory" else layer).id()
    log.progressChanged.connect(lambda done: done >= 30 and project.removeMapLayer(layer_id))
    found = read_table(run("predicttable", log, **{**parameters, "INPUT": layer_id})["OUTPUT"])
    assert found["predicted"] == [1] * 5000
