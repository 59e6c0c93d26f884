"""Clouds, holes and collars in the rasters of a map."""

import numpy as np
import pytest

from pnn_classifier.core.model.file import load_model

from outcomes import classified, expected
from running import Log, read_table, run
from sets import DATA
from support import ROOT, needs_data, read_raster, write_raster

NAMES = ["blue", "red", "nir", "swir"]
CLOUD, OTHER_CLOUD = np.s_[:20, 10:50], np.s_[15:, 30:]


def cloudy(scene, cloud):
    """Another date with white clouds, and its Sentinel-2 scene classes."""
    bands, classes = scene.bands[:, ::-1] + 50, np.full((1, 40, 60), 4, "int16")
    bands[(slice(None), *cloud)], classes[(0, *cloud)] = 9000, 9
    return np.vstack([bands, classes])


def arranged(scene, form, one, other):
    def file(name, bands, names):
        return write_raster(scene.folder / f"{name}.tif", bands, names)

    if form == "one stack":
        return [file("stack", np.vstack([one, other]), [*NAMES, "SCL"] * 2)]
    if form == "a file for each date":
        return [file("a", one, [*NAMES, "SCL"]), file("b", other, [*NAMES, "SCL"])]
    if form == "masks apart":
        return [
            file("a", one[:4], ()),
            file("b", other[:4], ()),
            file("c", one[4], ["SCL"]),
            file("d", other[4], ["SCL"]),
        ]
    dated = [
        (day, name, band) for day, own in (("0501", one), ("0712", other)) for name, band in zip([*NAMES, "SCL"], own)
    ]
    return [
        file(f"2024{day}_{name}", band, ()) for day, name, band in sorted(dated, key=lambda entry: entry[1].lower())
    ]


@pytest.mark.parametrize("form", ["one stack", "a file for each date", "masks apart", "a file for each band"])
def test_a_cloud_hides_its_own_date_alone(scene, form):
    first, *further = arranged(scene, form, cloudy(scene, CLOUD), cloudy(scene, OTHER_CLOUD))
    found = classified(scene, INPUT=first, EXTRA_RASTERS=further or None)
    assert found.map == expected(scene, hole=np.s_[15:20, 30:50]).map and max(map(max, found.samples)) < 9000
    assert "1350 of 2300" in found.log and "hides were left as no-data: 100" in found.log


def test_a_cloud_hides_the_other_files_of_its_date(scene):
    bands = cloudy(scene, CLOUD)
    fine = write_raster(scene.folder / "fine.tif", bands[:4], NAMES)
    coarse = write_raster(scene.folder / "coarse.tif", bands[1:], ["edge", "swir1", "swir2", "SCL"])
    assert classified(scene, INPUT=fine, EXTRA_RASTERS=[coarse]).map == expected(scene, hole=CLOUD).map


@pytest.mark.parametrize("is_mask", [True, False])
def test_an_unnamed_fmask_is_known_by_its_bright_clouds(scene, is_mask):
    bands = np.vstack([scene.bands, np.zeros_like(scene.bands[:1])])
    bands[4, :6], bands[4, 6:9] = 4, 2
    if is_mask:
        bands[:4, :6], bands[:4, 6:9] = bands[:4, :6] + 4000, bands[:4, 6:9] // 3
    found = classified(scene, INPUT=write_raster(scene.folder / "image.tif", bands))
    assert found.map == expected(scene, hole=np.s_[:9] if is_mask else None).map


@pytest.mark.parametrize("tag", [None, 0])
def test_a_collar_is_no_gap_however_much_else_is_known_there(scene, tag):
    image = scene.bands[:3].astype("uint16")
    image[:, :5] = 0
    terrain = write_raster(scene.folder / "terrain.tif", scene.bands + 0.5, ["dem", "slope", "twi", "aspect"])
    found = classified(
        scene, INPUT=write_raster(scene.folder / "image.tif", image, nodata=tag), EXTRA_RASTERS=[terrain]
    )
    assert found.map == expected(scene, hole=np.s_[:5]).map and "gaps" not in found.log


def test_a_pixel_is_less_sure_with_a_gap_and_no_data_with_too_little_in_maps_and_tables_alike(scene):
    classified(scene)
    bands, folder, log = scene.bands.astype("float32"), scene.folder, Log()
    bands[2:, :7], bands[1:, 7:14] = np.nan, np.nan
    inputs = {"MODEL": folder / "model.pnn", "INPUT": write_raster(folder / "holed.tif", bands, NAMES)}
    run("predictraster", log, **inputs, OUTPUT=folder / "map.tif", OUTPUT_CONFIDENCE=folder / "sure.tif")
    sure = read_raster(folder / "sure.tif")
    assert sure[:7].max() < sure[14:].min() and np.isnan(sure[7:14]).all()
    assert read_raster(folder / "map.tif", masked=True).tolist() == expected(scene, hole=np.s_[7:14]).map
    assert "left as no-data: 420" in log.text and "By raster: 'holed' 420" in log.text
    run("predicttable", MODEL=inputs["MODEL"], RASTER=inputs["INPUT"], INPUT=scene.points, OUTPUT=folder / "t.gpkg")
    in_table = np.array(read_table(folder / "t.gpkg")["confidence"], float)
    assert in_table == pytest.approx([sure[cell] for cell in scene.cells], abs=1e-4, nan_ok=True)
    x, y = 500_045, 5_999_965
    told = run("explain", **inputs, POINT=f"{x},{y}", OUTPUT_REPORT=folder / "why.html")
    assert told["CONFIDENCE"] == pytest.approx(sure[3, 4], abs=1e-4)
    assert "were filled" in (folder / "why.html").read_text(encoding="utf-8")


def test_samples_in_the_clear_are_checked_with_the_gaps_of_the_map(scene):
    noise = np.random.default_rng(0).normal(500, 50, (3, 40, 60))
    second = scene.bands[:2] + 0.0
    second[:, np.arange(40) % 7 < 3] = np.nan  # between the rows of samples
    first, further = (write_raster(scene.folder / f"{len(own)}.tif", own) for own in (noise, np.vstack([second] * 2)))
    found = classified(scene, INPUT=first, EXTRA_RASTERS=[further], SIGMA=None, CONTEXT=1)
    assert "learned once more with gaps" in found.log and "Samples: 36;" in found.log
    assert (
        found.accuracy == pytest.approx(np.mean(np.equal(found.map, scene.truth)), abs=0.17) and found.accuracy < 0.95
    )


def test_a_model_from_before_filling_leaves_a_gap_as_no_data(tmp_path):
    path, bands = ROOT / "tests/models/v4/pnn.pnn", np.random.default_rng(0).normal(50, 1, (3, 20, 20))
    bands[1, 5, 5] = np.nan
    raster = write_raster(tmp_path / "image.tif", bands, load_model(path).predictors.band_names)
    run("predictraster", MODEL=path, INPUT=raster, OUTPUT=tmp_path / "map.tif")
    assert np.argwhere(read_raster(tmp_path / "map.tif", masked=True).mask).tolist() == [[5, 5]]


@needs_data
def test_a_cloudy_landsat_date_leaves_no_hole_and_lowers_no_accuracy(tmp_path):
    folder = DATA / "chiapas_landsat7"
    inputs = {"INPUT": folder / "landsat7_1999.tif", "SAMPLES": folder / "train_polygons.gpkg", "CLASS_FIELD": "class"}
    alone = run("classify", **inputs, OUTPUT=tmp_path / "one.tif")
    both = run("classify", **inputs, EXTRA_RASTERS=[folder / "landsat7_2002.tif"], OUTPUT=tmp_path / "two.tif")
    assert not read_raster(both["OUTPUT"], masked=True).mask.any()
    assert both["SAMPLE_COUNT"] == alone["SAMPLE_COUNT"] and both["ACCURACY"] > alone["ACCURACY"] - 0.02


@pytest.mark.parametrize(("cloud", "tag"), [(CLOUD, 0), (np.s_[8:30, 10:50], None)], ids=["declared", "inland"])
def test_clouds_that_were_set_to_zero_are_gaps(scene, cloud, tag):
    bands = scene.bands[:, ::-1].astype("uint16")
    bands[(slice(None), *cloud)] = 0
    found = classified(scene, EXTRA_RASTERS=[write_raster(scene.folder / "later.tif", bands, nodata=tag)])
    assert found.map == expected(scene).map and len(found.samples) == 36 and min(map(min, found.samples)) > 0


@pytest.mark.parametrize("more", [{}, {"VALIDATION": 2}, {"VALIDATION": 3, "DRAWS": 2}])
@pytest.mark.parametrize("trainer", ["train", "trainrbf", "trainfuzzy", "trainperceptron"])
def test_twins_teach_any_network_the_clouds_and_are_not_counted_as_samples(scene, trainer, more):
    later = np.random.default_rng(0).normal(500, 50, (4, 40, 60))
    later[:, np.arange(40) % 7 < 3] = np.nan
    inputs = {**scene.inputs, "EXTRA_RASTERS": [write_raster(scene.folder / "later.tif", later)], **more}
    results = run(trainer, **inputs, OUTPUT_MODEL=scene.folder / "model.pnn", OUTPUT_SAMPLES=scene.folder / "s.gpkg")
    assert results["SAMPLE_COUNT"] == len(read_table(results["OUTPUT_SAMPLES"])["status"]) == 36
    assert results["ACCURACY"] > 0.85 and len(load_model(results["OUTPUT_MODEL"]).novelty.samples) == 72
