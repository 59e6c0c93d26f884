from collections import Counter

import numpy as np
import pytest
from qgis.core import QgsRasterLayer, QgsVectorLayer
from rasterio.transform import Affine

from pnn_classifier.algorithms.layers.legend import value_map
from pnn_classifier.core.raster.categories import Category, write_categories

from running import Log, read_table, refusal, run
from support import on_each_library, point, read_raster, write_layer, write_raster

pytestmark = on_each_library
STRIPES = np.repeat([1, 2, 3], 20)[None].repeat(40, axis=0)  # 8 ha each


def named(path, codes, *names, **profile):
    """Another tool's map, with the codes 1, 2, … and 0 for no-data."""
    write_raster(path, codes.astype("uint8"), nodata=0, **profile)
    if names:
        write_categories(path, [Category(code, name, (9 * code, 99, 200)) for code, name in enumerate(names, 1)])
    return path


def change(before, after, log=None, **settings):
    """The hectares of each transition."""
    outputs = {"OUTPUT": before.parent / "change.tif", "OUTPUT_TABLE": before.parent / "change.gpkg"}
    table = read_table(run("change", log, BEFORE=before, AFTER=after, **outputs, **settings)["OUTPUT_TABLE"])
    written = Counter(read_raster(outputs["OUTPUT"], masked=True).compressed().tolist())
    assert written == {code: np.dot(table["pixels"], np.equal(table["code"], code)) for code in table["code"]}
    return dict(zip(zip(table["from"], table["to"]), np.round(table["ha"], 6)))


@pytest.fixture
def before(tmp_path):
    return named(tmp_path / "before.tif", STRIPES, "field", "forest", "water")


def test_classes_are_matched_by_name_whatever_their_codes(before, tmp_path):
    codes, log = np.array([0, 2, 3, 4])[STRIPES], Log()
    codes[:10, 20:40], codes[-5:, :20] = 1, 0
    found = change(before, named(tmp_path / "after.tif", codes, "burn", "Field", "forest ", "water"), log)
    assert found == {("field", "field"): 7, ("forest", "forest"): 6, ("forest", "burn"): 2, ("water", "water"): 8}
    assert "differ on 8.7 %" in log.text and "count as change: 'burn'" in log.text and "data there: 100" in log.text
    layer = QgsRasterLayer(str(tmp_path / "change.tif"))
    rows = {row.label: row for row in layer.renderer().classes()}
    assert list(rows) == ["field → field", "forest → forest", "forest → burn", "water → water"]
    assert read_raster(tmp_path / "change.tif")[0, 25] == rows["forest → burn"].value
    assert rows["forest → burn"].color.lightness() < rows["forest → forest"].color.lightness()


def test_other_names_are_other_classes_until_they_are_paired(before, tmp_path):
    after = named(tmp_path / "after.tif", STRIPES, "crops", "wood", "lake")
    assert list(change(before, after)) == [("field", "crops"), ("forest", "wood"), ("water", "lake")]
    paired = change(before, after, CLASS_MATCHES="wood,forest,lake,water")
    assert list(paired) == [("field", "crops"), ("forest", "forest"), ("water", "water")]


def test_maps_without_names_are_matched_by_their_codes(before, tmp_path):
    bare, log = named(tmp_path / "bare.tif", np.minimum(STRIPES, 2)), Log()
    assert change(bare, named(tmp_path / "other.tif", STRIPES)) == {("1", "1"): 8, ("2", "2"): 8, ("2", "3"): 8}
    assert change(bare, before, log) == {("field", "field"): 8, ("forest", "forest"): 8, ("forest", "water"): 8}
    assert "by their codes: 'field = 1', 'forest = 2'" in log.text
    shuffled, log = named(tmp_path / "shuffled.tif", STRIPES % 3 + 1), Log()
    assert "Pair all classes" in refusal("change", BEFORE=before, AFTER=shuffled)
    assert len(change(before, shuffled, log, CLASS_MATCHES="2=field; 3=forest; 1=water")) == 3
    assert "differ on 0.0 %" in log.text and "by their codes" not in log.text


def test_a_name_that_a_legend_repeats_is_one_class(tmp_path):
    first, second = (
        named(tmp_path / f"{name}.tif", codes, "land", "land", "sea")
        for name, codes in (("first", STRIPES), ("second", np.array([0, 2, 1, 3])[STRIPES]))
    )
    assert change(first, second) == {("land", "land"): 16, ("sea", "sea"): 8}


def test_the_later_map_may_lie_on_another_grid(before, tmp_path):
    def coarse(west):
        place = Affine(20, 0, west, 0, -20, 6_000_000)
        return named(tmp_path / "after.tif", np.ones((20, 10)), "water", transform=place)

    log = Log()
    assert change(before, coarse(500_300), log) == {("forest", "water"): 4, ("water", "water"): 4}
    assert "another grid" in log.text and "data there: 1600" in log.text
    outputs = {"OUTPUT": tmp_path / "none.tif"}
    assert "no classified pixel in common" in refusal("change", BEFORE=before, AFTER=coarse(600_000), **outputs)


def test_what_either_map_left_unclassified_is_no_transition(scene):
    run("classify", **scene.inputs, OUTPUT=(before := scene.folder / "before.tif"))
    scene.bands[:, :2] = 6000
    write_raster(scene.raster, scene.bands)
    run("classify", **scene.inputs, REJECT_NOVEL=True, OUTPUT=(after := scene.folder / "after.tif"))
    found = change(before, after)
    assert {later for earlier, later in found if earlier != later} == {"unclassified"}
    assert sum(found.values()) == pytest.approx(24)
    layer = QgsRasterLayer(str(scene.folder / "change.tif"))
    assert layer.renderer().classes()[-1].label == "unclassified"


def test_the_result_is_sampled_and_assessed_like_any_map(before, tmp_path):
    change(before, named(tmp_path / "after.tif", np.minimum(STRIPES, 2), "field", "forest", "water"))
    sample = run("designsample", INPUT=tmp_path / "change.tif", OUTPUT=tmp_path / "sample.gpkg")["OUTPUT"]
    assert len(offered := value_map(QgsVectorLayer(sample), "class")) == 10 and "water → water" in offered
    truth = ["field → field"] * 2 + ["Forest -> forest"] * 2 + ["water→forest", "water → water"]
    reference = write_layer(tmp_path / "truth.geojson", [point(1, 5 + 10 * step) for step in range(6)], truth=truth)
    inputs = {"INPUT": tmp_path / "change.tif", "REFERENCE": reference, "CLASS_FIELD": "truth"}
    areas = read_table(run("assess", **inputs, OUTPUT_AREAS=tmp_path / "areas.gpkg")["OUTPUT_AREAS"])
    assert dict(zip(areas["class"], areas["estimated_ha"])) == pytest.approx(
        {"field → field": 8, "forest → forest": 8, "water → forest": 4, "water → water": 4}
    )
