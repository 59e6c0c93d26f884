"""A table replaces its own layer of a GeoPackage or SQLite file, whole or not at all, and nothing else."""

import sqlite3
from contextlib import closing

import pytest
from osgeo import gdal
from qgis.core import (
    QgsProcessingContext,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsProject,
    QgsVectorLayer,
)
from test_outputs import disk_with_room_for, untouched

from running import Log, plain, qgis_process, read_table, refusal, run
from support import ITAIPU, VIPERS, write_raster


def add_points(scene, path, layer):
    gdal.VectorTranslate(str(path), str(scene.points), layerName=layer, accessMode="update" if path.exists() else None)
    return path


def tables(path):
    """The rows of each table of the file."""
    with closing(sqlite3.connect(path)) as package:
        names = [name for (name,) in package.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: package.execute(f'SELECT * FROM "{name}"').fetchall() for name in names}


@pytest.fixture
def package(scene):
    """With two layers, a raster, a style and a project."""
    path = write_raster(scene.folder / "work.gpkg", scene.truth.astype("uint8"), driver="GPKG", RASTER_TABLE="photo")
    for layer in ("plots", "older"):
        add_points(scene, path, layer)
    QgsVectorLayer(f"{path}|layername=plots").saveStyleToDatabase("mine", "", True, "")
    assert QgsProject().write(f"geopackage:{path}?projectName=field")
    return path


@pytest.mark.parametrize(
    ("destination", "layer"),
    [
        ("{}", "work"),
        ("{}|layername=new one", "new one"),
        ("{}|layername=OLDER", "OLDER"),
        ("ogr:dbname='{}' table=\"older\" (geom)", "older"),
    ],
)
def test_a_table_leaves_all_else_in_the_package_of_its_inputs(scene, package, destination, layer):
    before, inputs = tables(package), {**scene.inputs, "SAMPLES": f"{package}|layername=plots", "SIGMA": 1}
    for _ in range(2):
        result = run("train", **inputs, OUTPUT_SAMPLES=destination.format(package))["OUTPUT_SAMPLES"]
    assert result == f"{package}|layername={layer}"
    assert read_table(result)["predicted"] == scene.labels
    after = tables(package)
    assert all(after[name] == before[name] != [] for name in ("plots", "photo", "layer_styles", "qgis_projects"))
    assert len(after["gpkg_contents"]) == len(before["gpkg_contents"]) + (layer.lower() != "older")
    assert not package.with_suffix(".qml").exists()  # it would style every layer


@pytest.mark.parametrize("destination", ["{}|layername=My-Check", "spatialite://dbname='{}' table=\"My-Check\" (geom)"])
def test_a_table_is_added_to_an_sqlite_file(scene, destination):
    path = add_points(scene, scene.folder / "work.sqlite", "plots")
    for _ in range(2):
        result = run("train", **scene.inputs, SIGMA=1, OUTPUT_SAMPLES=destination.format(path))["OUTPUT_SAMPLES"]
    assert read_table(result)["predicted"] == read_table(f"{path}|layername=plots")["cover"] == scene.labels


@pytest.mark.parametrize(
    ("layer", "cause"), [("Plots", "also an input"), ("photo", "not a vector layer"), ("gpkg_contents", "not a vector")]
)
def test_the_name_of_an_input_or_a_raster_is_refused_before_the_work(scene, package, layer, cause):
    inputs, before = {**scene.inputs, "SAMPLES": f"{package}|layername=plots"}, tables(package)
    message = refusal("train", **inputs, OUTPUT_SAMPLES=f"{package}|layername={layer}")
    assert cause in message and "Training" not in message
    assert tables(package) == before


@pytest.mark.parametrize("name", ["work.gpkg", "new.gpkg", "new.sqlite"])
def test_two_outputs_of_one_run_share_a_file(scene, package, name):
    path = scene.folder / name
    outputs = {"OUTPUT_SAMPLES": f"{path}|layername=checked", "OUTPUT_UNITS": f"{path}|layername=units"}
    results = qgis_process("pnn:trainrbf", **scene.inputs, UNITS=4, **outputs)
    assert read_table(results["OUTPUT_SAMPLES"])["predicted"] == scene.labels
    assert read_table(results["OUTPUT_UNITS"])["unit"] == [1, 2, 3, 4]
    assert "the same name" in refusal("trainrbf", **scene.inputs, OUTPUT_SAMPLES=path, OUTPUT_UNITS=path)


def test_a_package_that_is_being_edited_keeps_its_edits(scene, package):
    with closing(sqlite3.connect(package)) as reader:
        reader.executescript("PRAGMA journal_mode = WAL; SELECT * FROM plots")
        plots = QgsProject.instance().addMapLayer(QgsVectorLayer(f"{package}|layername=plots"))
        plots.startEditing()
        assert plots.deleteFeature(1) and plots.commitChanges(False) and plots.deleteFeature(2)
        assert package.with_suffix(".gpkg-wal").stat().st_size
        result = run("train", **scene.inputs, SIGMA=1, OUTPUT_SAMPLES=package)["OUTPUT_SAMPLES"]
        assert plots.commitChanges()
    QgsProject.instance().clear()
    assert read_table(f"{package}|layername=plots")["cover"] == scene.labels[2:]
    assert read_table(result)["predicted"] == scene.labels


def test_a_package_that_another_program_locks_meanwhile_is_left_alone(scene, package, monkeypatch):
    monkeypatch.setenv("SQLITE_BUSY_TIMEOUT", "10")
    log, before = Log(), tables(package)
    with closing(sqlite3.connect(package)) as other:
        log.progressChanged.connect(lambda _: other.in_transaction or other.execute("BEGIN EXCLUSIVE"))
        assert "locked" in refusal("train", log=log, **scene.inputs, SIGMA=1, OUTPUT_SAMPLES=package)
    assert tables(package) == before
    assert read_table(*scene.folder.glob("pnn-finished-*/work.gpkg"))["predicted"] == scene.labels


def test_cancel_leaves_the_older_layer(scene, package):
    log, before = Log(), tables(package)
    log.progressChanged.connect(lambda done: done >= 95 and log.cancel())
    outputs = {"OUTPUT": scene.folder / "map.tif", "OUTPUT_SAMPLES": f"ogr:dbname='{package}' table=\"older\" (geom)"}
    assert "Cancelled" in refusal("classify", log=log, **scene.inputs, SIGMA=1, **outputs)
    assert tables(package) == before


@pytest.mark.parametrize("room", [0.2, 1])
def test_a_full_disk_leaves_the_older_layer_and_the_other_outputs(scene, package, room):
    """With less room the staged file fails, and with more the package."""
    before, older = tables(package), f"{package}|layername=older"
    extent = QgsVectorLayer(older).extent()
    with disk_with_room_for(int(room * package.stat().st_size)):
        message = refusal("train", **ITAIPU, SIGMA=1, OUTPUT_SAMPLES=older, OUTPUT_MODEL=scene.folder / "model.pnn")
    assert "written" in message and ("in use" in message) == (room == 1)
    assert tables(package)["older"] == before["older"] and not (scene.folder / "model.pnn").exists()
    assert QgsVectorLayer(older).featureCount() == len(scene.labels)
    assert QgsVectorLayer(older).extent().center().distance(extent.center()) < 1


@pytest.mark.parametrize("name", ["checked.gpkg", "it's 100%20 моё.v2.gpkg"])
def test_a_package_of_one_layer_is_named_by_its_path_and_has_its_style_beside_it(scene, name):
    path = scene.folder / name
    for _ in range(2):
        path.with_suffix(".qml").unlink(missing_ok=True)
        assert run("train", **scene.inputs, SIGMA=1, OUTPUT_SAMPLES=path)["OUTPUT_SAMPLES"] == str(path)
        assert len(tables(path)["gpkg_contents"]) == 1 and "status" in path.with_suffix(".qml").read_text()


def test_a_database_that_cannot_be_reached_fails_the_run_and_no_file_is_replaced(tmp_path):
    table = f"postgres://dbname='plots' host={tmp_path} table=\"checked\""  # a folder without a server's socket
    (tmp_path / "model.pnn").write_text("older")
    message = refusal("train", **VIPERS, OUTPUT_SAMPLES=table, OUTPUT_MODEL=tmp_path / "model.pnn")
    [kept] = tmp_path.glob("pnn-finished-*/model.pnn")
    assert "'checked' could not be written" in message and str(kept.parent) in message
    assert (tmp_path / "model.pnn").read_text() == "older"


def test_a_workbook_with_other_sheets_is_refused(scene):
    book = add_points(scene, scene.folder / "book.xlsx", "plots")
    with untouched(scene.folder):
        assert "other sheets" in refusal("train", **VIPERS, OUTPUT_SAMPLES=f"{book}|layername=checked")
    add_points(scene, book, "notes")
    with untouched(scene.folder):
        assert "other sheets" in refusal("train", **VIPERS, OUTPUT_SAMPLES=book)


def test_the_layer_loads_with_its_style(scene, package, plugin):
    output, context = QgsProcessingOutputLayerDefinition(str(package), QgsProject.instance()), QgsProcessingContext()
    results, _ = plugin.provider.algorithm("train").run(
        plain({**scene.inputs, "OUTPUT_SAMPLES": output}), context, Log()
    )
    [source] = context.layersToLoadOnCompletion()
    layer = QgsProcessingUtils.mapLayerFromString(source, context)
    context.layerToLoadOnCompletionDetails(source).postProcessor().postProcessLayer(layer, context, Log())
    assert source == results["OUTPUT_SAMPLES"]
    assert (layer.renderer().classAttribute(), "status" in layer.fields().names()) == ("status", True)


def test_the_next_step_of_a_model_gets_the_new_layer(scene, package):
    model, source = QgsProcessingModelAlgorithm("chain"), QgsProcessingModelChildParameterSource
    for name, field, layer in (("train", "cover", "first"), ("validate", "predicted", "second")):
        child = QgsProcessingModelChildAlgorithm(f"pnn:{name}")
        child.setChildId(name)
        parameters = {**scene.inputs, "CLASS_FIELD": field, "OUTPUT_SAMPLES": f"{package}|layername={layer}"}
        for parameter, value in plain(parameters).items():
            child.addParameterSources(parameter, [source.fromStaticValue(value)])
        model.addChildAlgorithm(child)
    model.childAlgorithm("validate").addParameterSources("SAMPLES", [source.fromChildOutput("train", "OUTPUT_SAMPLES")])
    log = Log()
    assert model.run({}, QgsProcessingContext(), log)[1], log.text
    assert read_table(f"{package}|layername=second")["predicted_input"] == scene.labels


def test_a_table_without_geometry_replaces_itself_in_an_sqlite_file(tmp_path):
    for rows in (3, 2):
        path = run("train", **VIPERS, MAX_SAMPLES=rows, OUTPUT_SAMPLES=tmp_path / "checked.sqlite")["OUTPUT_SAMPLES"]
        assert len(read_table(f"{path}|layername=checked")["sex"]) == 2 * rows
