import numpy as np
import pytest
from rasterio.transform import Affine

from support import Log, box, point, read_raster, read_table, refusal, run, write_layer, write_raster, write_table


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
    assert results["WEIGHTED_ACCURACY"] == pytest.approx(0.9465, abs=5e-5)
    assert results["ACCURACY"] == counts.trace() / counts.sum()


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
