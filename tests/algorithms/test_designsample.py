from collections import Counter

import numpy as np
import pytest
from qgis.core import QgsProcessingUtils, QgsVectorLayer, edit
from rasterio.transform import Affine

from pnn_classifier.algorithms.layers.legend import value_map

from running import Log, in_background, read_table, refusal, run
from support import TRANSFORM, point, read_raster, write_layer, write_raster, write_table

CODES = np.repeat(np.array([10, 20, 30, 255], "uint8"), [150, 47, 3, 10])[None].repeat(100, axis=0)


@pytest.fixture
def classmap(tmp_path):
    """150, 47 and 3 ha, and some no-data."""
    return write_raster(tmp_path / "map.tif", CODES, nodata=255)


def design(classmap, log=None, name="sample.gpkg", **settings):
    return run("designsample", log, INPUT=classmap, OUTPUT=classmap.parent / name, **settings)["OUTPUT"]


def under(codes, points):
    columns, rows = ~TRANSFORM * (np.array(points["x"], float), np.array(points["y"], float))
    return codes[rows.astype(int), columns.astype(int)]


def label(path, truth, first=None):
    """As a user does in the attribute table."""
    layer = QgsVectorLayer(str(path))
    with edit(layer):
        for feature, value in list(zip(layer.getFeatures(), under(truth, read_table(path))))[:first]:
            layer.changeAttributeValue(feature.id(), layer.fields().indexOf("class"), str(value))
    return path


def assess(classmap, sample, log=None):
    areas = classmap.parent / "areas.gpkg"
    results = run("assess", log, INPUT=classmap, REFERENCE=sample, CLASS_FIELD="class", OUTPUT_AREAS=areas)
    return results, read_table(areas)


@pytest.mark.usefixtures("each_library")
def test_points_follow_the_areas_and_rare_classes_get_more(classmap):
    log = Log()
    points = read_table(design(classmap, log))
    assert Counter(points["stratum"]) == {10: 343, 20: 107, 30: 50}
    assert points["stratum"] == under(CODES, points).tolist() != sorted(points["stratum"])
    assert dict(zip(points["stratum"], points["stratum_ha"])) == pytest.approx({10: 150, 20: 47, 30: 3})
    assert len(set(zip(points["x"], points["y"]))) == 500 and set(points["class"]) == {None}
    assert "known to about ± 3.6 %" in log.text


def test_a_precision_takes_the_points_of_the_papers_equation(classmap):
    points = read_table(design(classmap, PRECISION=3, EXPECTED_ACCURACY=90, MIN_PER_CLASS=20))
    assert Counter(points["stratum"]) == {10: 289, 20: 91, 30: 20}  # of 0.9 × 0.1 × (1.96 / 0.03)² = 384.2


def test_a_small_sample_lowers_the_least_number_unless_it_was_asked_for(classmap):
    assert Counter(read_table(design(classmap, COUNT=60))["stratum"]) == {10: 30, 20: 15, 30: 15}
    assert "to 150 or more" in refusal("designsample", INPUT=classmap, COUNT=60, MIN_PER_CLASS=50, OUTPUT="memory:")


def test_a_class_gives_no_more_points_than_it_has_pixels(tmp_path):
    classmap, log = write_raster(tmp_path / "map.tif", np.array([[1] * 9 + [2]] + [[1] * 10] * 9, "uint8")), Log()
    assert Counter(read_table(design(classmap, COUNT=40))["stratum"]) == {1: 39, 2: 1}
    assert len(read_table(design(classmap, log))["id"]) == 100 and "fewer pixels" in log.text


def test_the_seed_alone_decides_and_a_larger_sample_holds_the_smaller(classmap, tmp_path):
    def places(path, **settings):
        points = read_table(design(path, **settings))
        return list(zip(points["x"], points["y"]))

    tiled = write_raster(tmp_path / "tiled.tif", CODES, nodata=255, tiled=True, blockxsize=16, blockysize=16)
    first = places(classmap, COUNT=200)
    assert first == places(tiled, COUNT=200) and set(first) < set(places(classmap))
    assert len(set(first) & set(places(classmap, COUNT=200, SEED=1))) < 25


def test_every_hectare_has_the_same_chance_on_a_geographic_grid(tmp_path):
    grid = {"crs": "EPSG:4326", "transform": Affine(0.1, 0, 0, 0, -0.1, 90)}
    points = read_table(design(write_raster(tmp_path / "map.tif", np.ones((900, 200), "uint8"), **grid), COUNT=3000))
    assert np.mean(np.array(points["y"]) > 30) == pytest.approx(0.5, abs=0.03)  # though 2/3 of the pixels are there


def test_the_layer_offers_the_classes_and_hides_the_maps_answer(scene):
    classmap = scene.folder / "map.tif"
    run("classify", **scene.inputs, OUTPUT=classmap)
    layer = QgsVectorLayer(design(classmap))
    assert list(value_map(layer, "class")) == ["field", "forest", "water", "other"]
    hidden = [column.name for column in layer.attributeTableConfig().columns() if column.hidden and column.name]
    assert hidden == [field.name() for field in layer.fields() if field.editorWidgetSetup().type() == "Hidden"]
    assert hidden == ["stratum", "stratum_ha"]
    assert [layer.editFormConfig().readOnly(layer.fields().indexOf(name)) for name in ("id", "class")] == [True, False]


def test_it_runs_in_the_background(classmap):
    [(results, context)] = in_background(("designsample", {"INPUT": classmap, "OUTPUT": "TEMPORARY_OUTPUT"}))
    assert QgsProcessingUtils.mapLayerFromString(results["OUTPUT"], context).featureCount() == 500


@pytest.mark.parametrize("name", ["sample.gpkg", "sample.shp", "sample.csv"])
def test_the_sample_gives_the_same_areas_with_a_later_map(classmap, tmp_path, name):
    truth = np.where(np.arange(100)[:, None] < 20, 30, CODES)
    sample = label(design(classmap, name=name), truth)
    _, first = assess(classmap, sample)
    later = write_raster(tmp_path / "later.tif", np.where(CODES == 255, CODES, truth).astype("uint8"), nodata=255)
    results, second = assess(later, sample)
    assert results["ACCURACY"] == 1 and second["estimated_ha"] == first["estimated_ha"]
    assert second["mapped_ha"] == pytest.approx([120, 37.6, 42.4])
    assert all(low < true < high for low, true, high in zip(first["low_ha"], second["mapped_ha"], first["high_ha"]))


def test_the_report_tells_the_design_and_cites_its_methods(classmap, tmp_path):
    inputs = {"INPUT": classmap, "REFERENCE": label(design(classmap), CODES), "CLASS_FIELD": "class"}
    run("assess", **inputs, OUTPUT_REPORT=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    told = (
        "500 labelled points on the map",
        "50 to 343 in each of 3 strata",
        "EPSG:32633",
        "Stehman S. V. (2014)",
        "Zou, Huang",
    )
    assert [words for words in told if words not in page] == []


def test_the_example_of_stehman(tmp_path):
    mapped = "AAAAAAABBB" + "ABBBBBBBBB" + "BBCCCCCCBB" + "D" * 10
    truth = "AAAAACBABC" + "ABBBBBAABB" + "CCCCCDDBBA" + "DDDDDDDCCB"
    codes = np.resize(np.array([ord(letter) for letter in mapped], "uint8"), (250, 40))  # 100 ha
    fields = {"class": list(map(ord, truth)), "stratum": np.repeat([1, 2, 3, 4], 10)}
    points = [point(0, column) for column in range(40)]
    sample = write_layer(tmp_path / "sample.geojson", points, **fields, stratum_ha=np.repeat([40, 30, 20, 10], 10))
    results, areas = assess(write_raster(tmp_path / "map.tif", codes), sample)
    assert results["ACCURACY"] == pytest.approx(0.63)
    assert areas["estimated_ha"] == pytest.approx([35, 34, 20, 11])
    assert np.divide(areas["ci95_ha"], 1.96)[[0, 2]] == pytest.approx([8.2, 6.4], abs=0.05)


def test_a_part_of_the_points_is_a_sample_too(classmap):
    log, sample = Log(), design(classmap)
    assert "a class in 'class'" in refusal("assess", INPUT=classmap, REFERENCE=sample, CLASS_FIELD="class")
    assert assess(classmap, label(sample, CODES, first=2), log)[1]["estimated_ha"] == [None] * 3
    assert "No point has a class yet where" in log.text
    assert assess(classmap, label(sample, CODES, first=100))[1]["estimated_ha"] == pytest.approx([150, 47, 3])


def test_a_later_map_may_cover_less_or_more(classmap, tmp_path):
    sample, log = label(design(classmap), CODES), Log()
    _, areas = assess(write_raster(tmp_path / "half.tif", CODES[:50], nodata=255), sample)
    points = read_table(sample)
    inside = Counter(np.array(points["stratum"])[np.array(points["y"]) > 5_999_500])
    assert areas["estimated_ha"] == pytest.approx([150 * inside[10] / 343, 47 * inside[20] / 107, 3 * inside[30] / 50])
    _, areas = assess(write_raster(tmp_path / "more.tif", np.vstack([CODES, CODES]), nodata=255), sample, log)
    assert "say nothing of 50 % of this map" in log.text and areas["high_ha"][0] > 300


def test_a_part_of_the_map_needs_only_its_own_points_labelled_but_all_in_the_layer(classmap, tmp_path):
    half, points = write_raster(tmp_path / "half.tif", CODES[:50], nodata=255), read_table(design(classmap))
    inside = np.array(points["y"]) > 5_999_500
    points["class"] = np.where(inside, under(CODES, points).astype(str), "")
    _, areas = assess(half, write_table(tmp_path / "own.csv", **points))
    assert areas == assess(half, label(design(classmap), CODES))[1]
    clipped = write_table(tmp_path / "clipped.csv", **{name: np.array(cells)[inside] for name, cells in points.items()})
    assert "2.00 times the area" in refusal("assess", INPUT=half, REFERENCE=clipped, CLASS_FIELD="class")


def test_a_small_stratum_whose_points_were_deleted_is_not_passed_over(classmap, tmp_path):
    points, log = read_table(label(design(classmap), CODES)), Log()
    kept = {name: np.array(cells)[np.array(points["stratum"]) != 30] for name, cells in points.items()}
    _, areas = assess(classmap, write_table(tmp_path / "kept.csv", **kept), log)
    assert "say nothing of 1.5 %" in log.text and areas["high_ha"][2] > 3


def test_a_finished_map_is_assessed_with_the_pairs_that_merged_it(classmap, tmp_path):
    sample, log, pairs = label(design(classmap), np.minimum(CODES, 20)), Log(), "20=open; 30=open"
    run("smooth", INPUT=classmap, MERGE=pairs, MIN_PATCH=5, OUTPUT=tmp_path / "final.tif")
    inputs = {"INPUT": tmp_path / "final.tif", "REFERENCE": sample, "CLASS_FIELD": "class", "CLASS_MATCHES": pairs}
    assert run("assess", log, **inputs, OUTPUT_REPORT=tmp_path / "report.html")["ACCURACY"] == 1
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "were not used: '30'" in log.text
    assert all(words in page for words in ("merged or renamed", "3 × 3 median", "under 5 pixels", "were paired"))


def test_without_a_crs_the_areas_are_in_pixels(tmp_path):
    classmap = write_raster(tmp_path / "map.tif", CODES, nodata=255, crs=None)
    _, areas = assess(classmap, label(design(classmap), CODES))
    assert (areas["estimated_ha"], areas["estimated_px"]) == ([None] * 3, pytest.approx([15_000, 4700, 300]))


def test_points_that_were_added_by_hand_are_left_out_and_mixed_samples_are_refused(classmap, tmp_path):
    def sample(**fields):
        points = [point(0, column) for column in (0, 1, 160, 161, 2)]
        return write_layer(tmp_path / "sample.geojson", points, **{"class": [10, 10, 20, 20, 20]}, **fields)

    log = Log()
    results, _ = assess(classmap, sample(Stratum=[1, 1, 2, 2, None], STRATUM_HA=[150, 150, 50, 50, None]), log)
    assert results["ACCURACY"] == 1 and "not drawn at random: 1" in log.text
    assess(classmap, sample(stratum=[1, 1, 2, 2, 1]), log)
    assert "its strata were not used" in log.text
    mixed = sample(stratum=[1, 1, 2, 2, 1], stratum_ha=[150, 150, 50, 50, 90])
    assert "two samples merged" in refusal("assess", INPUT=classmap, REFERENCE=mixed, CLASS_FIELD="class")


def test_unclassified_pixels_are_a_stratum(scene):
    scene.bands[:, :2] = 6000
    write_raster(scene.raster, scene.bands)
    run("classify", **scene.inputs, REJECT_NOVEL=True, OUTPUT=(classmap := scene.folder / "map.tif"))
    sample = label(design(classmap), np.array(scene.names)[scene.truth - 1])
    assert Counter(read_table(sample)["stratum"])[read_raster(classmap)[0, 0]] == 50
    assert sum(assess(classmap, sample)[1]["estimated_ha"][:3]) == pytest.approx(24)


def test_a_map_of_no_data_is_refused(tmp_path):
    blank = write_raster(tmp_path / "map.tif", np.zeros((5, 5), "uint8"), nodata=0)
    assert "no classified pixel" in refusal("designsample", INPUT=blank, OUTPUT="memory:")
