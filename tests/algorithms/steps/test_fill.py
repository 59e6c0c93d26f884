"""Fill that a raster does not declare is no-data, and what only looks like fill is data."""

import numpy as np
import pytest
import rasterio
from rasterio.transform import Affine

from outcomes import cells_of, classified, expected
from running import Log, read_table, run
from sets import DATA
from support import TRANSFORM, needs_data, on_each_library, point, read_raster, write_layer, write_raster, write_table

pytestmark = on_each_library

COLLAR = np.s_[:5]  # over the first six samples


def filled(bands, value, dtype, where=COLLAR):
    bands = bands.astype(dtype)
    bands[(slice(None), *np.index_exp[where])] = value
    return bands


def picture(scene):
    return (scene.bands[:3] // 16 + 5).astype("uint8")


def files(scene, *rasters, **profile):
    first, *further = (write_raster(scene.folder / f"{n}.tif", own, **profile) for n, own in enumerate(rasters))
    return {"INPUT": first, "EXTRA_RASTERS": further or None}


def applied(scene, inputs):
    return cells_of(
        run("predictraster", MODEL=scene.folder / "model.pnn", **inputs, FILTER=2, OUTPUT=scene.folder / "again.tif")[
            "OUTPUT"
        ]
    )


@pytest.mark.parametrize("per_band", [False, True])
@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        (-9999, "float32"),
        (-32768, "int16"),
        (65535, "uint16"),
        (-0.2, "float32"),
        (0, "uint16"),
        (-1, "int16"),
        (255, "uint8"),
        (0, "uint8"),
    ],
)
def test_a_collar_is_no_data_and_the_labels_on_it_are_counted(scene, value, dtype, per_band):
    bands = filled(picture(scene) if dtype == "uint8" else scene.bands / (1e4 if value == -0.2 else 1), value, dtype)
    inputs = files(scene, *(bands if per_band else [bands]))
    found = classified(scene, **inputs)
    assert found == expected(scene, scene.cells[6:], bands, COLLAR)
    assert "lie on fill: 6" in found.log and f"left as no-data: 300. Fill values: {value}." in found.log
    assert applied(scene, inputs) == found.map


@pytest.mark.parametrize(
    "form", ["two bands chosen", "an empty band", "a DEM band", "a DEM file", "another tag", "a hole"]
)
def test_zero_fill_is_found_beside(scene, form):
    where = np.s_[20:22, 7:12] if form == "a hole" else np.s_[:2]
    bands, dem = filled(scene.bands, 0, "float32", where), scene.bands[3:] / np.float32(7)
    stored = {
        "an empty band": [np.vstack([bands, dem * np.nan])],
        "a DEM band": [np.vstack([bands, dem])],
        "a DEM file": [bands, dem],
    }
    chosen = [2, 3] if form == "two bands chosen" else None
    inputs = files(scene, *stored.get(form, [bands]), nodata=9999 if form == "another tag" else None)
    found = classified(scene, **inputs, BANDS=chosen)
    used = bands[1:3] if chosen else np.vstack([bands, dem]) if "DEM" in form else bands
    assert found == expected(scene, bands=used, hole=where)
    assert applied(scene, inputs) == found.map


def test_each_date_of_a_stack_has_its_own_collar(scene):
    bands = np.vstack([filled(scene.bands, 0, "uint16", np.s_[:2]), filled(scene.bands + 7, 0, "uint16", np.s_[39:])])
    assert classified(scene, **files(scene, bands)) == expected(scene, bands=bands, hole=[0, 1, 39])


@pytest.mark.parametrize("labelled", [False, True])
def test_a_single_layer_has_a_collar_far_from_its_values_unless_it_is_labelled(scene, labelled):
    dem = filled(scene.bands[:1] + 400, 0, "int16", COLLAR if labelled else np.s_[:3])
    found = classified(scene, **files(scene, scene.bands, dem))
    assert found == expected(scene, bands=np.vstack([scene.bands, dem]), hole=None if labelled else np.s_[:3])


def test_a_raster_of_one_band_has_a_collar_even_among_its_values(scene):
    index = filled((scene.bands[2:3] - 1000) / 4000, 0, "float32")
    assert classified(scene, **files(scene, index)) == expected(scene, scene.cells[6:], index, COLLAR)


def test_a_hole_of_one_negative_value_in_every_band_is_fill(scene):
    bands = filled(scene.bands / 1e4, -0.2, "float32", np.s_[20:22, 7:12])
    assert classified(scene, **files(scene, bands)) == expected(scene, bands=bands, hole=np.s_[20:22, 7:12])


def test_a_stock_value_is_fill_anywhere_in_any_band(scene):
    bands = scene.bands.astype("float32")
    bands[(2, *scene.cells[14])] = -9999
    bands[(slice(None), *scene.cells[15])] = -32768
    found = classified(scene, **files(scene, bands))
    assert found.map == expected(scene, hole=scene.cells[15]).map and min(map(min, found.samples)) > 0
    assert "gaps, by raster: '0' 1." in found.log and "lie on fill: 1" in found.log


def test_a_stock_value_in_a_table_is_a_gap(tmp_path):
    table = write_table(tmp_path / "plots.csv", depth=[1, 2, 3, 11, 12, -9999], kind=list("aaabbb"))
    results = run("train", SAMPLES=table, CLASS_FIELD="kind", FIELDS=["depth"], OUTPUT_MODEL=tmp_path / "model.pnn")
    run("predicttable", MODEL=tmp_path / "model.pnn", INPUT=table, OUTPUT=tmp_path / "answers.gpkg")
    assert results["SAMPLE_COUNT"] == 5 and read_table(tmp_path / "answers.gpkg")["predicted"] == [*"aaabb", None]


@pytest.mark.parametrize("collar", [False, True])
@pytest.mark.parametrize("value", [0, 255])
def test_a_roof_or_a_shadow_inside_a_picture_stays_data(scene, value, collar):
    bands = filled(picture(scene), value, "uint8", np.s_[15:20, 2:12])  # under a sample
    rows, columns = np.indices(scene.truth.shape)
    outside = collar & ((columns - rows > 57) | ((rows < 2) & (columns > 20)) | ((columns == 58) & (rows < 30)))
    bands[:, outside] = value
    found = classified(scene, **files(scene, bands))
    assert (np.equal(found.map, None) == outside).all() and [value] * 3 + [1] in found.samples


@pytest.mark.parametrize("value", [0, 255])
def test_the_collar_of_a_jpeg_is_found_with_most_of_its_noise(scene, value):
    bands = (picture(scene) // 2 + 60).repeat(5, axis=1).repeat(5, axis=2)
    outside = np.add.outer(np.arange(200), np.arange(300)) < 180
    bands[:, outside] = value
    profile = {"driver": "JPEG", "transform": Affine(2, 0, TRANSFORM.c, 0, -2, TRANSFORM.f)}
    found = classified(scene, INPUT=write_raster(scene.folder / "photo.jpg", bands, **profile))
    no_data = np.equal(found.map, None)
    assert no_data[outside].mean() > 0.85 and not no_data[~outside].any()


def test_a_roof_that_touches_the_edge_is_no_collar(scene):
    found = classified(scene, **files(scene, filled(picture(scene), 255, "uint8", np.s_[:3, 6:13])))
    assert not np.equal(found.map, None).any()


@pytest.mark.parametrize("form", ["sea", "lake", "no trees", "dark water"])
def test_real_zeros_along_the_edge_stay_data(scene, form):
    random, water = np.random.default_rng(1), scene.truth == 3
    layers = {
        "sea": random.uniform(0.1, 300, (3, 40, 60)) * ~water,
        "lake": random.uniform(90, 110, (1, 40, 60)) * ~water,
        "no trees": random.uniform(0, 100, (4, 40, 60)) * (random.random((4, 40, 60)) < 0.8) * ~water,
        "dark water": np.vstack([scene.bands[:3] + 5, scene.bands[1:] * ~water]),
    }[form].astype("float32")
    inputs = files(scene, scene.bands, layers)
    found = classified(scene, **inputs, SIGMA=2)
    assert len(found.samples) == 36 and not np.equal(found.map, None).any()
    assert applied(scene, inputs) == found.map


def test_a_given_no_data_value_overrules_the_decision_also_for_the_model(scene):
    bands = filled(scene.bands, 0, "uint16", np.s_[:5, 40:])
    found = classified(scene, **files(scene, bands), NODATA=-1)
    assert found == expected(scene, bands=bands)
    assert applied(scene, files(scene, bands)) == found.map


def test_fill_is_not_averaged_into_its_neighbours(scene):
    fine = filled(scene.bands.repeat(4, axis=1).repeat(4, axis=2), 0, "uint16", np.s_[:13])  # a quarter of row 3
    further = write_raster(scene.folder / "fine.tif", fine, transform=Affine(2.5, 0, TRANSFORM.c, 0, -2.5, TRANSFORM.f))
    found = classified(scene, EXTRA_RASTERS=[further])
    assert found == expected(scene, bands=np.vstack([scene.bands] * 2), hole=np.s_[:3])


@needs_data
def test_a_stray_point_on_the_fill_of_a_real_scene_changes_nothing(tmp_path):
    raster, log = DATA / "itaipu_landsat8/l8_224078.tif", Log()
    with rasterio.open(raster) as image:
        fill, crs = ~image.read().any(axis=0), image.crs.to_string()
        cells = [*np.argwhere(~fill)[::100_000], np.argwhere(fill)[1000]]
        points = [{**point(0, 0), "coordinates": list(map(float, image.xy(*cell)))} for cell in cells]
    layer = write_layer(tmp_path / "points.geojson", points, crs, cover=np.arange(len(cells)) % 2)
    results = run(
        "classify", log, INPUT=raster, SAMPLES=layer, CLASS_FIELD="cover", SIGMA=1, OUTPUT=tmp_path / "map.tif"
    )
    assert np.array_equal(read_raster(results["OUTPUT"], masked=True).mask, fill) and "lie on fill: 1" in log.text
