"""Whatever users call their files, fields and classes, it stays their text."""

import csv
import html
import re
import shutil

import pytest
from qgis.core import QgsRasterLayer

from outcomes import cells_of, classified, expected, xy
from running import read_table, run
from support import point, write_layer, write_raster, write_table

NAMES = tuple(sorted(["=1+2", '<b>лес</b> & "луг" l\'été', "</script><img src=x>{0}%{y}\\"], key=str.casefold))


def legend(path):
    layer = QgsRasterLayer(str(path))
    return tuple(row.label for row in layer.renderer().classes())


@pytest.mark.parametrize("name", ["Лес é 'a' & =b", "a#b", "a?b=c", "a!b", "a%20b 5%", "a [b] {c};d"])
def test_any_path_serves_for_inputs_and_outputs(scene, name):
    folder = scene.folder / name
    folder.mkdir()
    raster, model = shutil.copy(scene.raster, folder / f"{name} in.tif"), folder / f"{name}.pnn"
    x, y = zip(*(xy(*cell) for cell in scene.cells))
    table, classmap = write_table(folder / f"{name} in.csv", x=x, y=y, cover=scene.labels), folder / f"{name}.tif"
    outputs = {"OUTPUT": classmap, "OUTPUT_MODEL": model, "OUTPUT_SAMPLES": folder / f"{name} out.gpkg"}
    assert classified(scene, INPUT=raster, SAMPLES=table, **outputs) == expected(scene)
    assert legend(classmap) == scene.names
    run("smooth", INPUT=classmap, OUTPUT=folder / "smooth.tif")
    assert cells_of(folder / "smooth.tif") == expected(scene).map
    run("predicttable", MODEL=model, INPUT=table, RASTER=raster, OUTPUT=folder / f"{name}.csv")
    for written in (folder / f"{name}.csv", shutil.copy(outputs["OUTPUT_SAMPLES"], scene.folder / "checked.gpkg")):
        assert read_table(written)["predicted"] == scene.labels


@pytest.fixture
def inputs(scene):
    """The classes, the bands, the class field and the layer all have awkward names."""
    labels = [NAMES[scene.names.index(label)] for label in scene.labels]
    points = [point(*cell) for cell in scene.cells]
    return {
        "INPUT": write_raster(scene.folder / "named.tif", scene.bands, [*NAMES, "é"]),
        "SAMPLES": write_layer(scene.folder / "a&amp;b.geojson", points, **{NAMES[1]: labels}),
        "CLASS_FIELD": NAMES[1],
    }


def test_class_names_reach_the_legend_and_survive_smoothing_and_assessment(scene, inputs):
    assert classified(scene, **inputs) == expected(scene, names=NAMES)
    smooth, areas = scene.folder / "smooth.tif", scene.folder / "areas.gpkg"
    run("smooth", INPUT=scene.folder / "map.tif", OUTPUT=smooth)
    assert legend(smooth) == NAMES
    results = run("assess", INPUT=smooth, REFERENCE=inputs["SAMPLES"], CLASS_FIELD=NAMES[1], OUTPUT_AREAS=areas)
    assert (results["ACCURACY"], tuple(read_table(areas)["class"])) == (1, NAMES)


@pytest.mark.parametrize("algorithm", ["classify", "assess"])
def test_names_are_text_in_reports_and_their_plots(scene, inputs, algorithm):
    report = scene.folder / "report.html"
    classified(scene, **inputs, OUTPUT_REPORT=report if algorithm == "classify" else None)
    if algorithm == "assess":
        reference = {"REFERENCE": inputs["SAMPLES"], "CLASS_FIELD": NAMES[1]}
        run("assess", INPUT=scene.folder / "map.tif", **reference, OUTPUT_REPORT=report)
    page = report.read_text(encoding="utf-8")
    shown = html.unescape(re.sub(r"<[^>]*>", "", page))
    assert all(name in shown for name in (*NAMES, "a&amp;b"))
    assert not any(markup in page for markup in ("<b>лес", "<img src=x", "script>"))


def test_a_spreadsheet_finds_no_formula_in_a_csv_and_the_plugin_reads_it_back(scene, inputs):
    table = scene.folder / "checked.csv"
    classified(scene, **inputs, OUTPUT_SAMPLES=table)
    with table.open(encoding="utf-8-sig", newline="") as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert {"'=1+2", *NAMES} - cells == {"=1+2"}
    run(
        "train",
        SAMPLES=table,
        CLASS_FIELD="predicted",
        FIELDS=["p_label"],
        SIGMA=1,
        OUTPUT_SAMPLES=table.with_suffix(".gpkg"),
    )
    assert set(read_table(table.with_suffix(".gpkg"))["predicted"]) == set(NAMES)
