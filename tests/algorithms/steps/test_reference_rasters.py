"""REFERENCE_RASTER."""

import numpy as np
import pytest
import rasterio
from rasterio.transform import Affine

from pnn_classifier.core.raster import tallies
from pnn_classifier.core.raster.categories import Category, write_categories

from outcomes import classified
from running import Log, read_table, refusal, run
from support import TRANSFORM, box, on_each_library, point, read_raster, write_layer, write_raster

RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.integers(1, 4, (30, 8)).repeat(10, 0).repeat(10, 1)
MAPPED = np.where(RANDOM.random((60, 16)).repeat(5, 0).repeat(5, 1) < 0.03, 1, TRUTH)


def assessed(folder, reference=None, mapped=MAPPED, **settings):
    """The results, the log and the report. An array or a path is the reference raster."""
    if isinstance(reference, np.ndarray):
        reference = write_raster(folder / "truth.tif", reference.astype("uint8"))
    if isinstance(mapped, np.ndarray):
        mapped = write_raster(folder / "map.tif", mapped.astype("uint8"), nodata=255)
    log, report = Log(), folder / "report.html"
    results = run("assess", log, INPUT=mapped, REFERENCE_RASTER=reference, OUTPUT_REPORT=report, **settings)
    return results, log.text, report.read_text(encoding="utf-8")


def figures(report):
    return report[report.index("Overall accuracy") : report.index("Left out or assumed")]


@on_each_library
def test_a_reference_of_the_whole_map_is_a_census(tmp_path):
    mapped, outputs = MAPPED.copy(), {"OUTPUT_AREAS": tmp_path / "a.gpkg", "OUTPUT_DISAGREEMENT": tmp_path / "a.tif"}
    mapped[:3] = 255
    finer = TRUTH.repeat(2, 0).repeat(2, 1).astype("uint8")
    reference = write_raster(tmp_path / "truth.tif", finer, transform=TRANSFORM * Affine.scale(0.5))
    results, log, report = assessed(tmp_path, reference, mapped, **outputs)
    assert results["ACCURACY"] == pytest.approx((MAPPED == TRUTH)[3:].mean()) and results["SAMPLE_COUNT"] == 297 * 80
    assert "a census and not a sample" in report and "95 %" not in report and "few observations" not in log
    assert read_table(tmp_path / "a.gpkg")["estimated_ha"] == pytest.approx(np.bincount(TRUTH[3:].ravel())[1:] / 100)
    assert np.array_equal(read_raster(tmp_path / "a.tif"), np.where(mapped == 255, 255, MAPPED != TRUTH))


def test_patches_are_judged_as_polygons_are(tmp_path):
    corners, reference = [(row, column) for row in range(0, 300, 20) for column in (0, 30, 60)], np.zeros_like(TRUTH)
    for row, column in corners:
        reference[row : row + 10, column : column + 10] = TRUTH[row, column]
    codes = [TRUTH[corner] for corner in corners]
    layer = write_layer(tmp_path / "a.geojson", [box(*corner, 10, 10) for corner in corners], code=codes)
    report = assessed(tmp_path, reference)[2]
    assert figures(report) == figures(assessed(tmp_path, REFERENCE=layer, CLASS_FIELD="code")[2])
    assert f"observations: {len(corners)}" in report


def test_single_pixels_are_judged_as_points_are(tmp_path):
    reference = np.zeros_like(TRUTH)
    reference[::7, ::9] = TRUTH[::7, ::9]
    points = [point(*cell) for cell in np.argwhere(reference)]
    layer = write_layer(tmp_path / "a.geojson", points, code=reference[reference > 0])
    results, _, report = assessed(tmp_path, reference)
    assert figures(report) == figures(assessed(tmp_path, REFERENCE=layer, CLASS_FIELD="code")[2])
    assert results["WEIGHTED_ACCURACY"] > 0.9


def test_countless_patches_are_dealt_into_lots_without_loss(tmp_path, monkeypatch):
    reference = TRUTH * (np.indices(TRUTH.shape) % 5 < 3).all(axis=0)
    monkeypatch.setattr(tallies, "MOST_ENTRIES", 100)
    monkeypatch.setattr(tallies, "LOTS", 50)
    results, _, report = assessed(tmp_path, reference)
    assert results["ACCURACY"] == pytest.approx((MAPPED == TRUTH)[reference > 0].mean())
    assert results["SAMPLE_COUNT"] == np.count_nonzero(reference) and "observations: 960" not in report


def test_what_it_does_not_label_may_have_a_class(tmp_path):
    results, _, report = assessed(tmp_path, TRUTH * (TRUTH > 1), OUTSIDE_CLASS="1")
    assert results["ACCURACY"] == pytest.approx((MAPPED == TRUTH).mean()) and "a census" in report


@pytest.mark.parametrize(
    ("titles", "matches", "accuracy", "note"),
    [
        (["Water", "forest", "field"], None, 1, ""),
        (["water", "forest", "bog"], None, 2 / 3, "the map lacks, whose samples all count as errors: 'bog'"),
        (["water", "forest", "bog"], "bog,field", 1, ""),
        (["Wasser", "Wald", "Acker"], None, 1 / 3, "matched by their codes"),
        ([], None, 1 / 3, ""),
    ],
)
def test_classes_match_by_name_before_code(scene, titles, matches, accuracy, note):
    classified(scene)
    reference = write_raster(scene.folder / "truth.tif", (4 - scene.truth).astype("uint8"))
    write_categories(reference, [Category(code, title, (0, 0, code)) for code, title in enumerate(titles, 1)])
    results, log, _ = assessed(scene.folder, reference, scene.folder / "map.tif", CLASS_MATCHES=matches)
    assert results["ACCURACY"] == pytest.approx(accuracy) and note in log


def test_zero_is_a_class_if_our_map_has_it(scene):
    labels = write_raster(scene.folder / "truth.tif", (scene.truth - 1).astype("uint8"))
    run("classify", INPUT=scene.raster, SAMPLES_RASTER=labels, NO_LABEL=9, SIGMA=1, OUTPUT=scene.folder / "map.tif")
    results, log, _ = assessed(scene.folder, labels, scene.folder / "map.tif")
    assert results["SAMPLE_COUNT"] == scene.truth.size and "This is no assessment" in log


def test_another_whole_map_is_not_taken_for_the_training_data(scene):
    labels = write_raster(scene.folder / "old.tif", scene.truth.astype("uint8"))
    run("classify", INPUT=scene.raster, SAMPLES_RASTER=labels, SIGMA=1, OUTPUT=scene.folder / "map.tif")
    results, log, _ = assessed(scene.folder, np.roll(scene.truth, 1, 1), scene.folder / "map.tif")
    assert results["ACCURACY"] == pytest.approx(0.95) and "no assessment" not in log


def test_a_cropped_map_that_was_resampled_is_compared_whole(tmp_path):
    with rasterio.open(path := write_raster(tmp_path / "map.tif", MAPPED.astype("uint8")), "r+") as dataset:
        dataset.update_tags(PNN_UNCROPPED="-5 -5 50 160")
    assert assessed(tmp_path, TRUTH, path)[0]["SAMPLE_COUNT"] == TRUTH.size


def test_it_needs_one_reference(scene):
    path = write_raster(scene.folder / "a.tif", scene.truth.astype("uint8"))
    assert "either REFERENCE or" in refusal("assess", INPUT=path, REFERENCE=scene.points, REFERENCE_RASTER=path)
    assert "(REFERENCE) or a raster" in refusal("assess", INPUT=path)
    assert "(CLASS_FIELD)" in refusal("assess", INPUT=path, REFERENCE=scene.points)
