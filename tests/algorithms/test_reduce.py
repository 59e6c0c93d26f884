"""pnn:reduce"""

import numpy as np
import pytest

from running import Log, read_table, refusal, run
from support import VIPERS, read_raster, write_table


def test_the_components_become_bands_and_columns_and_the_model_maps_the_classes(scene, tmp_path):
    outputs = {
        "OUTPUT_RASTER": tmp_path / "components.tif",
        "OUTPUT_TABLE": tmp_path / "components.gpkg",
        "OUTPUT_MODEL": tmp_path / "m.pnn",
        "OUTPUT_REPORT": tmp_path / "r.html",
    }
    assert run("reduce", **scene.inputs, COMPONENTS=2, FOLDS=2, **outputs)["ACCURACY"] == 1
    bands, columns = read_raster(outputs["OUTPUT_RASTER"]), read_table(outputs["OUTPUT_TABLE"])
    assert len(bands) == 2
    for number, band in enumerate(bands, 1):
        assert columns[f"component_{number}"] == pytest.approx([band[cell] for cell in scene.cells], abs=1e-4)
    applied = {"OUTPUT": tmp_path / "map.tif", "OUTPUT_VALUES": tmp_path / "values.tif"}
    run("predictraster", MODEL=outputs["OUTPUT_MODEL"], INPUT=scene.raster, **applied)
    assert (read_raster(applied["OUTPUT"]) == scene.truth).all()
    assert read_raster(applied["OUTPUT_VALUES"]) == pytest.approx(bands)
    assert "</i>forest</span>" in outputs["OUTPUT_REPORT"].read_text(encoding="utf-8").split("Confusion matrix")[0]


def test_without_classes_the_model_gives_components_and_empty_rows_are_kept(tmp_path):
    table = write_table(tmp_path / "t.csv", a=[1, 2, 3, "NA", 5, 6], b=[2, 4, 5, "NA", 9, 13])
    outputs = {
        "OUTPUT_TABLE": tmp_path / "o.gpkg",
        "OUTPUT_MODEL": tmp_path / "m.pnn",
        "OUTPUT_REPORT": tmp_path / "r.html",
    }
    log = Log()
    assert run("reduce", log, SAMPLES=table, FIELDS=["a", "b"], **outputs)["ACCURACY"] is None
    run("predicttable", MODEL=outputs["OUTPUT_MODEL"], INPUT=table, OUTPUT=tmp_path / "again.gpkg")
    component = read_table(outputs["OUTPUT_TABLE"])["component_1"]
    assert read_table(tmp_path / "again.gpkg")["component_1"] == component
    assert component.pop(3) is None
    assert component == sorted(component)
    assert "no classifier" in log.text


def test_settings_that_cannot_work_say_what_to_change(scene, tmp_path):
    assert "Lower COMPONENTS" in refusal("reduce", **VIPERS, COMPONENTS=2)
    assert "HIDDEN" in refusal("reduce", **scene.inputs, HIDDEN=2)
    assert "needs a raster" in refusal("reduce", **VIPERS, OUTPUT_RASTER=tmp_path / "c.tif")


def test_components_that_miss_the_classes_are_drawn_and_say_why(tmp_path):
    gradient, side = np.repeat(np.linspace(-1, 1, 20), 4), np.arange(80) % 4 == 0
    table = write_table(tmp_path / "t.csv", a=gradient, b=2 * gradient, c=side + np.arange(80) / 1e4, side=side * 1)
    inputs = {"SAMPLES": table, "CLASS_FIELD": "side", "FIELDS": list("abc"), "COMPONENTS": 1, "HIDDEN": 0}
    run("reduce", **inputs, FOLDS=2, OUTPUT_REPORT=tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "little of it tells the classes apart" in page
    assert all(f">{title}</text>" in page for title in ("Input layer", "Components", "Hidden neurons", "Output layer"))
