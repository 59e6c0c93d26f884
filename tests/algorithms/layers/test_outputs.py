"""Outputs are whole or absent, and nothing that was there before is harmed."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from qgis.core import QgsApplication, QgsRasterLayer, QgsVectorLayer
from qgis.PyQt.QtCore import QEvent

from pnn_classifier.core.runtime.outputs import Outputs

from outcomes import cells_of, classified, expected, refused
from running import Log, qgis_process, read_table, refusal, run
from support import VIPERS, write_raster, write_table

resource = pytest.importorskip("resource")
FILES = {
    "OUTPUT": "map.tif",
    "OUTPUT_PROBABILITIES": "shares.tif",
    "OUTPUT_MODEL": "model.pnn",
    "OUTPUT_SAMPLES": "checked.gpkg",
    "OUTPUT_REPORT": "report.html",
}


def contents(folder):
    """Without the statistics that QGIS leaves beside any raster that it opens."""
    files = (path for path in folder.rglob("*") if not path.name.endswith(".aux.xml"))
    return {path: path.is_file() and path.read_bytes() for path in files}


@contextmanager
def untouched(folder):
    before = contents(folder)
    yield
    assert contents(folder) == before


def older_outputs(folder):
    for name in [*FILES.values(), "map.qml"]:
        (folder / name).write_text("an older <rasterrenderer>")
    return {parameter: folder / name for parameter, name in FILES.items()}


def converted(scene, name):
    gdal.VectorTranslate(str(scene.folder / name), str(scene.points), layerName="plots").FlushCache()
    return scene.folder / name


@pytest.mark.parametrize("case", ["raster", "link", "further", "under two VRTs", "layer", "dbf", "table", "twice"])
def test_an_output_that_is_an_input_is_refused(scene, case):
    folder = scene.folder
    (folder / "link.tif").symlink_to(scene.raster)
    for source, name in ((scene.raster, "inner.vrt"), (folder / "inner.vrt", "outer.vrt")):
        gdal.BuildVRT(str(folder / name), [str(source)]).FlushCache()
    dem, package = write_raster(folder / "dem.tif", scene.bands[0]), converted(scene, "plots.gpkg")
    changes = {
        "raster": {"OUTPUT": scene.raster},
        "link": {"OUTPUT_CONFIDENCE": folder / "link.tif"},
        "further": {"EXTRA_RASTERS": [dem], "OUTPUT": dem},
        "under two VRTs": {"INPUT": folder / "outer.vrt", "OUTPUT": scene.raster},
        "layer": {"OUTPUT_SAMPLES": scene.points},
        "dbf": {"SAMPLES": converted(scene, "plots.shp"), "OUTPUT_SAMPLES": folder / "plots.dbf"},
        "table": {"SAMPLES": package, "OUTPUT_SAMPLES": f"ogr:dbname='{package}' table=\"plots\" (geom)"},
        "twice": {"OUTPUT_NOVELTY": folder / "map.tif"},
    }[case]
    with untouched(folder):
        assert ("the same name" if case == "twice" else "is also an input") in refused(scene, **changes)


def test_every_algorithm_protects_its_inputs(scene):
    classified(scene)
    model, classmap = scene.folder / "model.pnn", scene.folder / "map.tif"
    with untouched(scene.folder):
        for message in (
            refusal("train", **scene.inputs, OUTPUT_MODEL=scene.raster),
            refusal("predictraster", MODEL=model, INPUT=scene.raster, OUTPUT=scene.raster),
            refusal("predicttable", MODEL=model, INPUT=scene.points, RASTER=scene.raster, OUTPUT=scene.points),
            refusal("smooth", INPUT=classmap, OUTPUT=classmap),
            refusal("assess", INPUT=classmap, REFERENCE=scene.points, CLASS_FIELD="cover", OUTPUT_REPORT=classmap),
        ):
            assert "is also an input" in message


def test_a_table_can_be_added_to_a_geopackage(scene):
    package = converted(scene, "plots.gpkg")
    classified(scene, OUTPUT_SAMPLES=f"ogr:dbname='{package}' table=\"checked\" (geom)")
    assert read_table(f"{package}|layername=plots")["cover"] == scene.labels
    assert read_table(f"{package}|layername=checked")["predicted"] == scene.labels


@pytest.mark.parametrize(
    ("parameter", "name", "cause"),
    [
        *((parameter, f"nowhere/{name}", "does not exist") for parameter, name in FILES.items()),
        ("OUTPUT", "folder.tif", "cannot be written"),
        ("OUTPUT", "/sys/map.tif", "cannot be written"),  # read-only, even for root
        ("OUTPUT", "map.img", "tif"),
        ("OUTPUT", "map.png", "tif"),
        ("OUTPUT_SAMPLES", "checked.foo", "foo"),
    ],
)
def test_a_place_that_cannot_be_written_is_refused_before_the_work(scene, parameter, name, cause):
    (scene.folder / "folder.tif").mkdir()
    with untouched(scene.folder):
        message = refused(scene, **{parameter: scene.folder / name})
    assert cause in message and "Training" not in message


@pytest.mark.parametrize("name", ["map.TIF", "map.tiff", "m" * 240 + ".tif"], ids=lambda name: name[:8])
def test_the_results_name_the_files_that_were_written(scene, name):
    other = scene.folder / ("m" * 230 + ".tif")
    results = run("classify", **scene.inputs, SIGMA=1, OUTPUT=scene.folder / name, OUTPUT_CONFIDENCE=other)
    assert cells_of(results["OUTPUT"]) == expected(scene).map
    assert np.min(cells_of(other)) > 0.5


@pytest.mark.parametrize("suffix", ["gpkg", "csv", "xlsx", "ods", "shp", "geojson", "fgb"])
def test_tables_are_written_in_the_format_of_their_name(scene, suffix):
    path = scene.folder / f"checked.{suffix}"
    for _ in range(2):
        QgsApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        run("train", **scene.inputs, SIGMA=1, OUTPUT_SAMPLES=path)
        still_open = [os.path.realpath(link) for link in Path("/proc/self/fd").glob("*")]
        assert sorted(read_table(path)["predicted"]) == sorted(scene.labels)
        assert str(path) not in still_open  # on Windows it could not have been moved to its place


def test_a_table_is_not_lost_in_a_shapefile(tmp_path):
    with untouched(tmp_path):
        assert "Use .gpkg" in refusal("train", **VIPERS, OUTPUT_SAMPLES=tmp_path / "checked.shp")


@contextmanager
def disk_with_room_for(size):
    """No file can grow beyond this size. Python ignores the signal, so writing fails as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    ("name", "lacking"),
    [
        (name, lacking)
        for name in [*FILES.values(), "checked.csv", "checked.xlsx", "checked.geojson", "checked.shp"]
        # The end of a GeoPackage is its spatial index, without which it is still whole.
        for lacking in (0.6, 0.3 if name.endswith(".gpkg") else 0.002)
    ],
)
def test_a_full_disk_leaves_the_older_file(scene, name, lacking):
    parameter = {name: parameter for parameter, name in FILES.items()}.get(name, "OUTPUT_SAMPLES")
    inputs = {**scene.inputs, "SIGMA": 1, parameter: scene.folder / name}
    algorithm = "classify" if name.endswith(".tif") else "train"
    if algorithm == "classify":
        inputs.setdefault("OUTPUT", scene.folder / "map.tif")
    run(algorithm, **inputs)
    room = (scene.folder / name.replace(".shp", ".dbf")).stat().st_size * (1 - lacking)
    with untouched(scene.folder), disk_with_room_for(int(room)):
        message = refusal(algorithm, **inputs)
    assert "written" in message


@pytest.mark.parametrize("profile", [{}, {"compress": "deflate", "blockysize": 4}, {"driver": "ENVI"}], ids=str)
def test_a_truncated_raster_is_named_and_leaves_no_map(scene, profile):
    classified(scene)
    image = write_raster(scene.folder / "image.img", np.tile(scene.bands, (1, 8, 1)), **profile)
    classmap = write_raster(scene.folder / "classes.img", np.tile(scene.truth, (8, 1)), dtype="int32", **profile)
    for path in (image, classmap):
        os.truncate(path, path.stat().st_size * 9 // 10)
    output = scene.folder / "map.tif"
    with untouched(scene.folder):
        assert "'image' cannot be read" in refused(scene, INPUT=image)
        assert "'classes' cannot be read" in refusal("smooth", INPUT=classmap, OUTPUT=output)


@pytest.mark.parametrize("percent", [1, 30, 88, 95, 100])
def test_cancel_leaves_the_older_files(scene, percent):
    outputs, log = older_outputs(scene.folder), Log()
    log.progressChanged.connect(lambda done: done >= percent and log.cancel())
    with untouched(scene.folder):
        assert "Cancelled" in refusal("classify", log=log, **scene.inputs, SIGMA=1, **outputs)


def test_a_kill_leaves_the_older_files_and_the_next_run_tidies_up(scene):
    large = write_raster(scene.folder / "large.tif", np.tile(scene.bands, (1, 40, 40)))
    outputs = older_outputs(scene.folder)
    before = contents(scene.folder)
    pairs = [f"{name}={value}" for name, value in {**scene.inputs, "INPUT": large, "SIGMA": 1, **outputs}.items()]
    with subprocess.Popen(["qgis_process", "run", "pnn:classify", "--", *pairs], stdout=subprocess.DEVNULL) as process:
        while not any(scene.folder.glob(".*/map.tif")) and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert {path: found for path, found in contents(scene.folder).items() if ".unfinished" not in str(path)} == before
    run("classify", **scene.inputs, SIGMA=1, **outputs)
    assert not any(scene.folder.glob(".*"))


def test_nothing_of_an_older_map_describes_the_new_one(scene):
    path = write_raster(scene.folder / "map.tif", np.full((40, 60), 9, "uint8"))
    older = QgsRasterLayer(str(path))
    older.saveDefaultStyle()
    del older
    gdal.Open(str(path)).BuildOverviews("NEAREST", [2])
    (scene.folder / "map.tif.aux.xml").write_text("<PAMDataset><GeoTransform>0,1,0,0,0,-1</GeoTransform></PAMDataset>")
    classified(scene)
    layer = QgsRasterLayer(str(path))
    assert [row.label for row in layer.renderer().classes()] == list(scene.names)
    assert layer.extent() == QgsRasterLayer(str(scene.raster)).extent()
    assert not (scene.folder / "map.tif.ovr").exists()


@pytest.mark.parametrize(
    "output", [{"OUTPUT": "points.tif"}, {"OUTPUT": "scene.tiff"}, {"OUTPUT_SAMPLES": "points.gpkg"}]
)
def test_the_style_of_an_input_with_the_same_name_is_kept(scene, output):
    QgsVectorLayer(str(scene.points)).saveDefaultStyle()
    QgsRasterLayer(str(scene.raster)).saveDefaultStyle()
    styles = {path: path.read_bytes() for path in scene.folder.glob("*.qml")}
    classified(scene, **{parameter: scene.folder / name for parameter, name in output.items()})
    assert len(styles) == 2 and styles.items() <= contents(scene.folder).items()


def test_a_table_without_rows_gives_a_table_without_rows(tmp_path):
    run("train", **VIPERS, OUTPUT_MODEL=tmp_path / "model.pnn")
    table = write_table(tmp_path / "new.csv", tail_mm=[], mass_g=[])
    run("predicttable", MODEL=tmp_path / "model.pnn", INPUT=table, OUTPUT=tmp_path / "answers.gpkg")
    assert read_table(tmp_path / "answers.gpkg")["predicted"] == []


@pytest.mark.parametrize(
    "start", [partial(run, "train"), partial(qgis_process, "pnn:train")], ids=["in this process", "in another"]
)
def test_a_run_that_finishes_first_leaves_the_staging_folder_of_another(tmp_path, start):
    path = tmp_path / "model.pnn"
    with Outputs() as slower:
        staged = slower.stage(path)
        staged.write_text("the later one")
        start(**VIPERS, OUTPUT_MODEL=path)
        assert path.exists() and staged.exists()
    assert contents(tmp_path) == {path: b"the later one"}
