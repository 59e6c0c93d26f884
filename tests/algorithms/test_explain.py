"""pnn:explain"""

import numpy as np
import pytest

from running import Log, read_table, refusal, run
from support import CRS, SAMPLE_DATA, VIPERS, box, point, write_layer, write_raster, write_table


def test_the_viper_is_explained_layer_by_layer(tmp_path):
    run("train", **VIPERS, SCALING=1, SIGMA=0.3, OUTPUT_MODEL=tmp_path / "model.pnn")
    asked = {"MODEL": tmp_path / "model.pnn", "TABLE": SAMPLE_DATA / "vipers_query.csv"}
    results = run("explain", **asked, OUTPUT_REPORT=tmp_path / "why.html")
    assert (results["PREDICTED"], results["CONFIDENCE"]) == ("m", pytest.approx(0.868998))
    page = (tmp_path / "why.html").read_text(encoding="utf-8")
    # The scaled tail, the nearest kernel, the males' sum, and the two distance sums.
    assert [
        number for number in ("0.590909", "0.656082", "1.4434", "73.5198", "42.2527") if f">{number}<" not in page
    ] == []
    assert "has no row 2" in refusal("explain", **asked, ROW=2)


def test_a_clicked_point_is_explained_as_it_is_mapped(scene):
    run("train", **scene.inputs, OUTPUT_MODEL=scene.folder / "model.pnn")
    asked = {"MODEL": scene.folder / "model.pnn", "INPUT": scene.raster}
    x, y = point(7, 39)["coordinates"]
    assert run("explain", **asked, POINT=f"{x},{y} [{CRS}]")["PREDICTED"] == "forest"
    assert run("explain", **asked, POINT=f"{x + 10},{y}")["PREDICTED"] == "water"
    assert "outside the raster" in refusal("explain", **asked, POINT="0,0")


def nearest(folder, log=None, **parameters):
    """The table of the nearest samples, and the page."""
    outputs = {"OUTPUT": folder / "nearest.gpkg", "OUTPUT_REPORT": folder / "why.html"}
    run("explain", log, MODEL=folder / "model.pnn", **parameters, **outputs)
    return read_table(outputs["OUTPUT"]), outputs["OUTPUT_REPORT"].read_text(encoding="utf-8")


def at(row, column):
    return "{},{}".format(*point(row, column)["coordinates"])


def test_the_nearest_vipers_have_their_own_measurements_and_rows(tmp_path):
    run("train", **VIPERS, SCALING=1, SIGMA=0.3, OUTPUT_MODEL=tmp_path / "model.pnn")
    table, page = nearest(tmp_path, TABLE=SAMPLE_DATA / "vipers_query.csv")
    assert (table["tail_mm"][:3], table["mass_g"][:3]) == ([73, 75, 82], [70, 83, 70])
    assert table["kernel"][1] == pytest.approx(0.656082) and not any(table["feature"])
    assert ">83<" in page and "Specht 1990" in page
    table, _ = nearest(tmp_path, TABLE=SAMPLE_DATA / "vipers_query.csv", SAMPLES=VIPERS["SAMPLES"])
    assert table["feature"] == [None, "5", "6", "4", "1", "2", "3"]


def test_categories_dates_and_gaps_are_shown_as_the_table_has_them(tmp_path):
    columns = {
        "site": [f"<s{row}>" for row in range(12)],
        "state": ["good", "poor"] * 6,
        "soil": ["clay", "sand", "peat"] * 4,
        "date": [f"2024-01-{day}" for day in range(10, 21)] + ["2024-12-31"],
        "ph": [7, 5, "", 5.2, 7.1, 5.3, 7.4, 4.9, 6.8, 5.5, 7.2, 5.1],
    }
    sites = write_table(tmp_path / "sites.csv", **columns)
    fields = ["soil", "date", "ph"]
    run("train", SAMPLES=sites, CLASS_FIELD="state", FIELDS=fields, OUTPUT_MODEL=tmp_path / "model.pnn")
    reversed_sites = write_table(tmp_path / "reversed.csv", **{name: cells[::-1] for name, cells in columns.items()})
    table, page = nearest(tmp_path, TABLE=sites, SAMPLES=reversed_sites)
    rows = [columns["site"].index(name) for name in table["feature"][1:]]
    assert rows[0] == 0 and sorted(rows) == list(range(12))
    assert table["soil"][1:] == [columns["soil"][row] for row in rows]
    assert table["date"][1:] == [366 if row == 11 else 10 + row for row in rows]
    assert table["ph"][1:] == [columns["ph"][row] or None for row in rows]
    assert "&lt;s3&gt;" in page and "<s3>" not in page


def test_a_row_of_another_class_with_the_same_values_is_not_named(tmp_path):
    rows = write_table(tmp_path / "rows.csv", name=list("abcdef"), kind=list("xxxyyy"), size=[1, 1, 2.5, 2.5, 4, 5])
    run("train", SAMPLES=rows, CLASS_FIELD="kind", FIELDS=["size"], SIGMA=1, OUTPUT_MODEL=tmp_path / "model.pnn")
    table, _ = nearest(tmp_path, TABLE=rows, SAMPLES=rows)
    assert table["feature"][1:] == ["a; b", "a; b", "c", "d", "e", "f"]


def test_another_table_is_told_from_that_of_training(tmp_path):
    run("train", **VIPERS, OUTPUT_MODEL=tmp_path / "model.pnn")
    asked, log = {"TABLE": SAMPLE_DATA / "vipers_query.csv"}, Log()
    other = write_table(tmp_path / "other.csv", tail_mm=[75, 61], mass_g=[83, 83])
    table, page = nearest(tmp_path, log, **asked, SAMPLES=other)
    assert list(filter(None, table["feature"])) == ["1"]
    assert all("is not the layer that the model was trained on" in text for text in (log.text, page))
    unlike = write_table(tmp_path / "unlike.csv", height=[1, 2], age=[3, 4])
    assert "cannot be the layer" in refusal("explain", MODEL=tmp_path / "model.pnn", **asked, SAMPLES=unlike)


def test_polygons_are_found_on_the_raster_of_training(scene):
    corners = {"a": (2, 2), "b": (20, 2), "c": (2, 24), "d": (20, 24), "e": (2, 44), "f": (20, 44)}
    boxes, covers = [box(*corner, 3, 3) for corner in corners.values()], np.repeat(scene.names, 2)
    plots = write_layer(scene.folder / "plots.geojson", boxes, cover=covers, plot=list(corners))
    run("train", **{**scene.inputs, "SAMPLES": plots}, OUTPUT_MODEL=scene.folder / "model.pnn")
    later = write_raster(scene.folder / "later.tif", scene.bands + 1, ["blue", "red", "nir", "swir"])
    asked, log = {"INPUT": later, "POINT": at(21, 25), "SAMPLES": plots}, Log()
    table, _ = nearest(scene.folder, log, **asked, TRAINING_RASTER=scene.raster)
    assert "not the layer" not in log.text and table["feature"][1] == "d"
    for name, nir in zip(table["feature"][1:], table["nir"][1:]):
        row, column = corners[name]
        assert nir in scene.bands[2, row : row + 3, column : column + 3]
    table, _ = nearest(scene.folder, log, **asked)
    assert "not the layer" in log.text and not any(table["feature"])


def test_a_sample_that_was_learned_again_under_gaps_is_traced_to_its_point(scene):
    bands, log = scene.bands.astype("float32"), Log()
    bands[2] = np.random.default_rng(0).normal(size=bands[2].shape)  # which no other band can stand for
    bands[2, 11:16] = bands[2, 18:23] = np.nan
    inputs = {**scene.inputs, "INPUT": write_raster(scene.folder / "gaps.tif", bands)}
    run("train", log, **inputs, OUTPUT_MODEL=scene.folder / "model.pnn")
    assert "learned once more with gaps" in log.text
    table, _ = nearest(scene.folder, log, INPUT=inputs["INPUT"], POINT=at(12, 4), SAMPLES=scene.points)
    assert "not the layer" not in log.text and None in table["band_3"][1:]
    assert table["band_1"][1:] == [bands[0][scene.cells[int(name)]] for name in table["feature"][1:]]


def test_bands_go_by_their_captions_for_a_row_too(scene):
    inputs = {**scene.inputs, "INPUT": write_raster(scene.folder / "june.tif", scene.bands)}
    run("train", **inputs, OUTPUT_MODEL=scene.folder / "model.pnn")
    _, page = nearest(scene.folder, INPUT=inputs["INPUT"], TABLE=scene.points)
    assert "june band 3" in page and "band_3" not in page
