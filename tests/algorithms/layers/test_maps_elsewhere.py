"""What other programs see in our rasters: the names of the classes, and overviews."""

import numpy as np
from osgeo import gdal
from qgis.core import QgsRasterLayer
from test_outputs import disk_with_room_for

from running import refusal, run
from support import (
    on_each_library,
    point,
    read_raster,
    write_layer,
    write_raster,
)

pytestmark = on_each_library


def mapped(scene, labels, **more):
    cover = [labels[scene.names.index(label)] for label in scene.labels]
    samples = write_layer(scene.folder / "named.geojson", [point(*cell) for cell in scene.cells], cover=cover)
    return run("classify", **{**scene.inputs, "SAMPLES": samples, **more}, SIGMA=0.5, OUTPUT=scene.folder / "map.tif")


def described(path):
    """The category names, and the code and name of each row of the attribute table."""
    band = gdal.Info(str(path), format="json", showRAT=True)
    rows = band.get("rat") or band["bands"][0]["rat"]
    return band["bands"][0].get("categories", []), [row["f"][:2] for row in rows["row"]]


def test_the_names_are_gdals_categories_and_an_attribute_table_also_after_smoothing(scene):
    names = ["<b>R&D</b>", "l'eau ]]>", "ельник"]
    path = mapped(scene, names)["OUTPUT"]
    smooth = run("smooth", INPUT=path, OUTPUT=scene.folder / "smooth.tif")["OUTPUT"]
    assert described(path) == described(smooth) == (["", *names], [[1, names[0]], [2, names[1]], [3, names[2]]])


def test_codes_that_no_list_can_hold_are_in_the_table(scene):
    categories, rows = described(mapped(scene, [-4, 2, 700_000])["OUTPUT"])
    assert (categories, rows) == (["", "", "2"], [[-4, "-4"], [2, "2"], [700_000, "700000"]])


def test_unclassified_is_named_where_it_occurs(scene):
    bands = scene.bands.copy()
    bands[:, 20:23, 26:30] = 3000
    path = mapped(scene, scene.names, INPUT=write_raster(scene.folder / "odd.tif", bands), REJECT_NOVEL=True)["OUTPUT"]
    assert described(path)[0][254] == "unclassified"


def test_a_crs_that_only_the_sidecar_can_hold_is_kept(scene):
    crs = "+proj=ob_tran +o_proj=longlat +o_lat_p=39 +lon_0=18 +R=6371229"
    classes = write_raster(
        scene.folder / "pole.tif", scene.truth.astype("uint8"), crs=crs, transform=(0.1, 0, 0, 0, -0.1, 0)
    )
    assert classes.with_suffix(".tif.aux.xml").exists()
    smooth = run("smooth", INPUT=classes, OUTPUT=scene.folder / "smooth.tif")["OUTPUT"]
    assert QgsRasterLayer(smooth).crs() == QgsRasterLayer(str(classes)).crs() and QgsRasterLayer(smooth).crs().isValid()
    assert described(smooth)[0] == ["", "1", "2", "3"]


def overviews(path):
    dataset = gdal.Open(str(path))
    band = dataset.GetRasterBand(1)
    return [band.GetOverview(level).ReadAsArray() for level in range(band.GetOverviewCount())]


def test_a_large_map_has_overviews_of_its_own_codes_and_a_small_one_has_none(scene):
    assert overviews(mapped(scene, [1, 5, 9])["OUTPUT"]) == []
    wide, sure = write_raster(scene.folder / "wide.tif", np.tile(scene.bands, 40)), scene.folder / "sure.tif"
    path = mapped(scene, [1, 5, 9], INPUT=wide, OUTPUT_CONFIDENCE=sure, OUTPUT_PROBABILITIES=scene.folder / "all.tif")[
        "OUTPUT"
    ]
    assert [level.shape for level in overviews(path)] == [(10, 600), (5, 300), (3, 150)]
    assert np.array_equal(overviews(path)[0], read_raster(path)[::4, ::4])
    assert overviews(scene.folder / "all.tif") == []
    assert len(overviews(sure)) == 3 and not list(scene.folder.glob("*.ovr"))


def test_a_disk_that_fills_up_with_the_overviews_leaves_the_older_map(tmp_path):
    classes = write_raster(tmp_path / "noise.tif", np.random.default_rng(0).integers(1, 5, (200, 2100), "uint8"))
    run("smooth", INPUT=classes, OUTPUT=tmp_path / "map.tif")
    older = (tmp_path / "map.tif").read_bytes()
    for room in range(len(older) * 9 // 10, len(older), 997):
        with disk_with_room_for(room):
            assert "could not be written" in refusal("smooth", INPUT=classes, OUTPUT=tmp_path / "map.tif")
    assert (tmp_path / "map.tif").read_bytes() == older
