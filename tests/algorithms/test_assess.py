import numpy as np
import pytest
import rasterio
from rasterio.transform import Affine

from pnn_classifier.core.data.geometry import Part
from pnn_classifier.core.raster.footprints import digest_of_places
from pnn_classifier.core.raster.grid import Grid
from pnn_classifier.core.raster.libraries.interface import Transform
from pnn_classifier.core.raster.settings import NETWORK_TAG, TRAINING_TAG

from running import Log, read_table, refusal, run
from support import TRANSFORM, box, on_each_library, point, read_raster, write_layer, write_raster, write_table

pytestmark = on_each_library


def test_the_example_of_olofsson_and_others(tmp_path):
    counts = np.array([[66, 0, 5, 4], [0, 55, 8, 12], [1, 0, 153, 11], [2, 1, 9, 313]])
    heights = np.array([4, 3, 64, 129])  # rows of 500 pixels of 300 m, each standing for 100 of 30 m
    classes = np.repeat(np.arange(1, 5, dtype="uint8"), heights)[:, None].repeat(500, axis=1)
    write_raster(tmp_path / "map.tif", classes, transform=Affine(300, 0, 425_000, 0, -300, 6_000_000))
    rows = np.repeat(heights.cumsum() - 1, counts.sum(axis=1))
    reference = write_table(
        tmp_path / "points.csv",
        x=425_150 + 300 * (np.arange(len(rows)) % 500),
        y=5_999_850 - 300 * rows,
        truth=np.repeat(np.tile([1, 2, 3, 4], 4), counts.ravel()),
    )
    outputs = {"OUTPUT_AREAS": tmp_path / "areas.gpkg", "OUTPUT_REPORT": tmp_path / "report.html"}
    results = run("assess", INPUT=tmp_path / "map.tif", REFERENCE=reference, CLASS_FIELD="truth", **outputs)
    areas = read_table(tmp_path / "areas.gpkg")
    assert areas["mapped_ha"] == pytest.approx([18_000, 13_500, 288_000, 580_500])
    assert areas["estimated_ha"] == pytest.approx([21_158, 11_686, 285_770, 581_386], abs=0.5)
    assert areas["ci95_ha"] == pytest.approx([6158, 3756, 15_510, 16_282], abs=0.5)
    assert results["ACCURACY"] == pytest.approx(results["WEIGHTED_ACCURACY"]) == pytest.approx(0.9465, abs=5e-5)
    shares = counts / counts.sum(axis=1, keepdims=True) * heights[:, None] / 200
    chance = shares.sum(axis=0) @ shares.sum(axis=1)
    assert results["KAPPA"] == pytest.approx((shares.trace() - chance) / (1 - chance))
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    # Overall ± 1.8; the producer's 0.75 ± 0.21 and 0.85; the user's 0.88 ± 0.07; the balanced one; the largest class.
    figures = ("94.7 %", "92.8–96.5 %", "74.9 %", "53.5–96.2 %", "84.7 %", "88.0 %", "80.6–95.4 %", "87.3 %", "64.6 %")
    assert [figure for figure in (*figures, "accuracy of 0.947") if figure not in page] == []


def assessed(scene, codes, cells=None, labels=None, **tags):
    """The results, the table of areas, the log and the report for another tool's map, and points that are true."""
    cells, log, folder = cells or scene.cells, Log(), scene.folder
    with rasterio.open(write_raster(folder / "other.tif", codes.astype("uint8")), "r+") as dataset:
        dataset.update_tags(**tags)
    truth = labels or [scene.truth[cell] for cell in cells]
    reference = write_layer(folder / "truth.geojson", [point(*cell) for cell in cells], truth=truth)
    outputs = {"OUTPUT_AREAS": folder / "areas.gpkg", "OUTPUT_REPORT": folder / "report.html"}
    results = run("assess", log, INPUT=folder / "other.tif", REFERENCE=reference, CLASS_FIELD="truth", **outputs)
    return results, read_table(folder / "areas.gpkg"), log.text, (folder / "report.html").read_text(encoding="utf-8")


def test_points_that_show_no_variance_do_not_make_an_area_or_the_accuracy_exact(scene):
    _, areas, _, page = assessed(scene, scene.truth)
    assert (areas["estimated_ha"], areas["ci95_ha"]) == ([8, 8, 8], [None] * 3)
    assert "± 0" not in page and "90.4–100.0 %" in page  # Wilson's for 36 of 36


@pytest.mark.parametrize("code", [0, 255])
def test_another_tools_code_for_unclassified_is_reported_apart(scene, code):
    results, areas, log, _ = assessed(scene, np.where(np.arange(60) < 10, code, scene.truth))
    assert (results["ACCURACY"], results["SAMPLE_COUNT"], results["WEIGHTED_ACCURACY"]) == (1, 30, pytest.approx(5 / 6))
    assert f"reported apart: '{code}'. Reference samples on them: 6" in log
    assert "make the accuracy 0.833" in log and "0.90" not in log
    assert (areas["class"], areas["mapped_ha"]) == (["1", "2", "3", "unclassified"], [4, 8, 8, 4])


def test_the_authors_figure_is_asked_of_a_pnns_map_with_its_unclassified_part(scene):
    _, _, log, _ = assessed(scene, np.where(np.arange(60) < 10, 0, scene.truth), **{NETWORK_TAG: "pnn"})
    assert "it is 0.833, which does not reach 0.90" in log


def test_a_map_class_that_the_reference_lacks_counts_as_errors(scene):
    results, _, log, _ = assessed(scene, np.where(np.arange(60) < 10, 4, scene.truth))
    assert results["ACCURACY"] == pytest.approx(5 / 6)
    assert "all samples count as errors: '4'" in log


def test_zero_is_a_class_against_points_of_presence_alone(scene):
    results, *_ = assessed(scene, scene.truth > 1, [(1, 5), (1, 25), (1, 45)], [1, 1, 1])
    assert results["ACCURACY"] == pytest.approx(2 / 3)


def test_a_map_class_without_points_is_not_vouched_for(scene):
    results, _, log, page = assessed(scene, scene.truth, [(row, column) for row in range(40) for column in (5, 25)])
    assert (results["ACCURACY"], results["WEIGHTED_ACCURACY"]) == (1, None)
    assert "these map classes: '3'" in log and "could not be checked" in page
    assert "63.6–100.0 %" in page  # two thirds of Wilson's for 80 of 80


def test_the_training_points_are_not_passed_off_as_an_assessment(scene):
    parts = [Part(0, tuple(np.add(point(*cell)["coordinates"], 2))) for cell in scene.cells[::-1] * 2]
    tags = {NETWORK_TAG: "pnn", TRAINING_TAG: digest_of_places(parts, Grid(60, 40, Transform(*TRANSFORM[:6]), ""))}
    results, areas, log, page = assessed(scene, scene.truth, **tags)
    assert (results["WEIGHTED_ACCURACY"], areas["estimated_ha"]) == (None, [None] * 3)
    assert all("no assessment" in text and "0.90" not in text for text in (log, page))
    assert "0.90" in assessed(scene, scene.truth, [(row + 1, column) for row, column in scene.cells], **tags)[2]


@pytest.fixture
def mapped(scene):
    return {"INPUT": run("classify", **scene.inputs, OUTPUT=scene.folder / "map.tif")["OUTPUT"], "CLASS_FIELD": "truth"}


@pytest.mark.parametrize(
    ("labels", "settings"),
    [(["Field", "water "], {}), ([1, 3], {}), (["meadow", "lake"], {"CLASS_MATCHES": ["meadow", "field", "lake", 3]})],
)
def test_polygons_match_by_name_code_or_pairs_and_show_where_they_disagree(scene, mapped, labels, settings):
    reference = write_layer(scene.folder / "truth.geojson", [box(0, 15, 2, 10), box(10, 50, 4, 5)], truth=labels)
    results = run("assess", **mapped, REFERENCE=reference, **settings, OUTPUT_DISAGREEMENT=scene.folder / "errors.tif")
    assert (results["ACCURACY"], results["SAMPLE_COUNT"], results["WEIGHTED_ACCURACY"]) == (0.75, 40, None)
    errors = read_raster(scene.folder / "errors.tif", masked=True)
    assert errors.count() == 40 and errors[:2, 20:25].all() and errors.sum() == 10


def test_everything_outside_the_polygons_can_be_one_class(scene, mapped):
    reference = write_layer(scene.folder / "truth.geojson", [box(0, 40, 40, 20)], truth=["water"])
    assert run("assess", **mapped, REFERENCE=reference, OUTSIDE_CLASS="forest")["ACCURACY"] == pytest.approx(2 / 3)


def test_labels_that_the_map_lacks_count_as_errors_or_stop_the_run(scene, mapped):
    reference, log = (
        write_layer(scene.folder / "truth.geojson", [point(1, 1), point(2, 2)], truth=["field", "bog"]),
        Log(),
    )
    assert run("assess", log, **mapped, REFERENCE=reference)["ACCURACY"] == 0.5
    assert "count as errors: 'bog'" in log.text
    write_layer(reference, [point(1, 1)], truth=["bog"])
    assert "CLASS_MATCHES" in refusal("assess", **mapped, REFERENCE=reference)


def test_unclassified_pixels_are_reported_apart(scene):
    scene.bands[:, :2] = 6000
    write_raster(scene.raster, scene.bands)
    run("classify", **scene.inputs, REJECT_NOVEL=True, OUTPUT=scene.folder / "map.tif")
    reference = write_layer(scene.folder / "truth.geojson", [point(0, 4), point(3, 4)], truth=["water", "field"])
    areas = scene.folder / "areas.gpkg"
    results = run(
        "assess", INPUT=scene.folder / "map.tif", REFERENCE=reference, CLASS_FIELD="truth", OUTPUT_AREAS=areas
    )
    assert (results["ACCURACY"], results["SAMPLE_COUNT"]) == (1, 1)
    assert read_table(areas)["class"] == [*scene.names, "unclassified"]
    assert sum(read_table(areas)["mapped_ha"]) == pytest.approx(24)


def test_areas_on_a_geographic_grid_are_those_on_the_ellipsoid(tmp_path):
    classes = np.repeat(np.array([1, 2], "uint8"), 300)[:, None].repeat(10, axis=1)
    write_raster(tmp_path / "map.tif", classes, crs="EPSG:4326", transform=Affine(0.1, 0, 30, 0, -0.1, 60))
    reference = write_table(tmp_path / "points.csv", lon=[30.5, 30.5], lat=[50, 10], truth=[1, 2])
    run(
        "assess",
        INPUT=tmp_path / "map.tif",
        REFERENCE=reference,
        CLASS_FIELD="truth",
        OUTPUT_AREAS=tmp_path / "areas.gpkg",
    )
    # The area of WGS 84 between the equator and a latitude, for one degree of longitude.
    e, sine = 0.0818191908426, np.sin(np.radians([60, 30, 0]))
    zones = 6_356_752.314245**2 * np.pi / 360 * (sine / (1 - (e * sine) ** 2) + np.arctanh(e * sine) / e)
    assert read_table(tmp_path / "areas.gpkg")["mapped_ha"] == pytest.approx(-np.diff(zones) / 1e4, rel=1e-5)
