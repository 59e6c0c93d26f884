"""Bands that are not measurements: quality codes, palettes, alpha, finer rasters and our own maps."""

import numpy as np
import pytest
import rasterio
from osgeo import gdal
from qgis.core import QgsApplication, QgsProject, QgsRasterLayer
from rasterio.enums import ColorInterp
from rasterio.transform import Affine

from outcomes import cells_of, classified, expected, refused
from running import run
from support import TRANSFORM, on_each_library, write_raster

pytestmark = on_each_library

NAMES = ["blue", "red", "nir", "swir"]
# The codes of clear pixels, and those that hide one.
QUALITY = {
    "SCL": ([2, 4, 5, 6, 7, 11], [0, 1, 3, 8, 9, 10]),
    "QA60": ([0], [1024, 2048]),
    "QA_PIXEL": ([21824, 21952, 30048, 5440], [1, 21762, 22280, 23888, 54596]),
    "pixel_qa": ([322, 324, 336], [1, 328, 480]),
    "cfmask": ([0, 1, 3], [2, 4, 255]),
    "Fmask": ([0, 64, 96, 16, 192], [66, 68, 72, 194, 255]),
    "oa_fmask": ([1, 4, 5], [0, 2, 3]),
}


def applied(scene, raster, **more):
    output = scene.folder / "applied.tif"
    run("predictraster", MODEL=scene.folder / "model.pnn", INPUT=raster, FILTER=2, OUTPUT=output, **more)
    return cells_of(output)


def pixels_of(size):
    return Affine(size, 0, TRANSFORM.c, 0, -size, TRANSFORM.f)


@pytest.mark.parametrize("form", ["band", "file", "VRT"])
@pytest.mark.parametrize("name", QUALITY)
def test_a_quality_band_hides_pixels_and_is_no_feature(scene, name, form):
    clear, hidden = QUALITY[name]
    codes = np.resize(np.array(clear, "uint16"), (20, 30))
    codes[:2] = np.resize(hidden, (2, 30))
    if form == "band":
        bands = np.vstack([scene.bands, codes.repeat(2, axis=0).repeat(2, axis=1)[None]]).astype("uint16")
        inputs = {"INPUT": write_raster(scene.folder / "image.tif", bands, [*NAMES, name])}
    elif form == "VRT":
        layers = {**dict(zip(NAMES, scene.bands)), name: codes.repeat(2, axis=0).repeat(2, axis=1)}
        files = [str(write_raster(scene.folder / f"T33_{key}.tif", own, dtype="int32")) for key, own in layers.items()]
        inputs = {"INPUT": scene.folder / "stack.vrt"}
        gdal.BuildVRT(str(inputs["INPUT"]), files, separate=True).FlushCache()
    else:  # a tag of 0 on it, as Earth Engine leaves, means nothing
        path = write_raster(scene.folder / f"T33_{name}_20m.tif", codes, transform=pixels_of(20), nodata=0)
        inputs = {"INPUT": scene.raster, "EXTRA_RASTERS": [path]}
    found = classified(scene, **inputs)
    assert found == expected(scene, scene.cells[6:], hole=np.s_[:4])
    assert "hides their pixel: 6" in found.log and "hides were left as no-data: 240" in found.log
    assert applied(scene, inputs.pop("INPUT"), **inputs) == found.map
    assert (
        applied(scene, write_raster(scene.folder / "clear.tif", scene.bands, NAMES * (form != "VRT")))
        == expected(scene).map
    )


@pytest.mark.parametrize("form", ["divided", "tagged"])
@pytest.mark.parametrize("name", ["SCL", "QA60", "QA_PIXEL"])
def test_a_quality_band_that_was_scaled_with_the_image_still_hides(scene, name, form):
    codes = np.full((1, 40, 60), QUALITY[name][0][0])
    codes[:, :2] = QUALITY[name][1][-1]
    bands = np.vstack([scene.bands, codes]).astype("float32") / (1e4 if form == "divided" else 1)
    with rasterio.open(write_raster(scene.folder / "image.tif", bands, [*NAMES, name]), "r+") as dataset:
        dataset.scales = [1e-4 if form == "tagged" else 1] * 5
    assert classified(scene, INPUT=scene.folder / "image.tif").map == expected(scene, hole=np.s_[:2]).map


@pytest.mark.parametrize("name", ["B4_masked_by_SCL", "ndvi_QA60_masked", "B02_fmask"])
def test_a_band_that_only_mentions_a_quality_band_is_a_measurement(scene, name):
    band = scene.bands[1:2] // 8
    further = write_raster(scene.folder / f"{name}.tif", band)
    assert classified(scene, EXTRA_RASTERS=[further]) == expected(scene, bands=np.vstack([scene.bands, band]))


def paletted(path, indices, table, **profile):
    with rasterio.open(write_raster(path, indices.astype("uint8"), **profile), "r+") as dataset:
        dataset.write_colormap(1, {index: (*map(int, colour), 255) for index, colour in enumerate(table)})
    return path


def test_a_paletted_picture_is_read_as_its_colours(scene):
    table, indices = np.unique(scene.bands[:3].reshape(3, -1).T // 96 * 6 + 1, axis=0, return_inverse=True)
    order = np.random.default_rng(0).permutation(len(table))
    indices, table = np.argsort(order)[indices].reshape(40, 60), table[order]
    colours = table[indices].transpose(2, 0, 1).astype("uint8")
    indices[0, :9] = 200
    found = classified(scene, INPUT=paletted(scene.folder / "scan.tif", indices, table, nodata=200))
    assert found == expected(scene, bands=colours, hole=np.s_[0, :9])
    assert applied(scene, write_raster(scene.folder / "rgb.tif", colours)) == expected(scene).map


def test_a_coloured_map_of_classes_beside_the_image_keeps_its_codes(scene):
    soils = paletted(scene.folder / "soils.tif", scene.truth, [(9, 9, 9)] * 4)
    assert classified(scene, EXTRA_RASTERS=[soils]) == expected(
        scene, bands=np.vstack([scene.bands, scene.truth[None]])
    )


def with_fourth_band(path, bands, **profile):
    with rasterio.open(write_raster(path, bands, **profile)) as dataset:
        assert dataset.colorinterp[3] == ColorInterp.alpha
    return path


@pytest.mark.parametrize("form", ["image", "chosen", "further"])
def test_a_fourth_band_tagged_as_alpha_can_be_data(scene, form):
    bands = (scene.bands // 16).astype("uint8")
    bands[3] = 255 * (scene.truth < 3) if form == "chosen" else bands[3] * (np.arange(60) != 44)
    inputs = {"INPUT": with_fourth_band(scene.folder / "rgbn.tif", bands)}
    if form == "further":
        larger = with_fourth_band(scene.folder / "larger.tif", np.pad(bands, [(0, 0), (0, 3), (0, 3)], "edge"))
        inputs, bands = {"INPUT": scene.raster, "EXTRA_RASTERS": [larger]}, np.vstack([scene.bands, bands])
    found = classified(scene, **inputs, BANDS=[1, 2, 3, 4] if form == "chosen" else None)
    assert found == expected(scene, bands=bands)
    assert applied(scene, inputs.pop("INPUT"), **inputs) == found.map


@pytest.mark.parametrize("dtype", ["float32", "uint8"])
def test_a_finer_raster_is_averaged_without_its_no_data(scene, dtype):
    fine = np.random.default_rng(0).integers(1, 60, (200, 300)).astype(dtype)
    fine[::5, ::5] = fine[:3, :10] = 0
    means = np.ma.masked_equal(fine.astype(float), 0).reshape(40, 5, 60, 5).mean(axis=(1, 3)).data
    further = write_raster(scene.folder / "fine.tif", fine, transform=pixels_of(2), nodata=0)
    found = classified(scene, EXTRA_RASTERS=[further], SIGMA=2)
    assert found == expected(scene, bands=np.vstack([scene.bands, means[None]]))
    assert "averaged onto its grid" in found.log and "By raster: 'fine' 2." in found.log
    assert applied(scene, scene.raster, EXTRA_RASTERS=[further]) == found.map


def test_whole_numbers_that_are_mostly_0_are_still_averaged(scene):
    heights = np.random.default_rng(0).integers(1, 30, (200, 300), "uint8") * (np.arange(300) // 20 % 4 == 1)
    found = classified(scene, EXTRA_RASTERS=[write_raster(scene.folder / "trees.tif", heights, transform=pixels_of(2))])
    assert (
        found.samples
        == expected(scene, bands=np.vstack([scene.bands, heights.reshape(1, 40, 5, 60, 5).mean(axis=(2, 4))])).samples
    )


@pytest.mark.parametrize(("codes", "patch"), [(4, 1), (44, 12)])
def test_a_finer_raster_of_codes_is_not_averaged(scene, codes, patch):
    fine = (
        np.random.default_rng(0)
        .integers(1, codes + 1, (200, 300), "uint8")
        .repeat(patch, 0)
        .repeat(patch, 1)[:200, :300]
    )
    further = write_raster(scene.folder / "fine.tif", fine, transform=pixels_of(2))
    found = classified(scene, EXTRA_RASTERS=[further], SIGMA=2)
    assert found.samples == expected(scene, bands=np.vstack([scene.bands, fine[None, 2::5, 2::5]])).samples


@pytest.mark.parametrize("overlap", [0, 3])
def test_tiles_given_as_further_rasters_are_to_be_merged_first(scene, overlap):
    north = write_raster(scene.folder / "north.tif", scene.bands[:, : 17 + overlap])
    lower = Affine(10, 0, TRANSFORM.c, 0, -10, TRANSFORM.f - 170)
    south = write_raster(scene.folder / "south.tif", scene.bands[:, 17:], transform=lower)
    assert "merge them first" in refused(scene, INPUT=north, EXTRA_RASTERS=[south])


def test_our_own_result_is_refused_as_the_only_predictor_and_is_not_preselected(scene):
    outputs = {"OUTPUT": scene.folder / "first.tif", "OUTPUT_CONFIDENCE": scene.folder / "sure.tif"}
    run("classify", **scene.inputs, SIGMA=3, **outputs)
    for path in outputs.values():
        assert "Choose the image" in refused(scene, INPUT=path)
    assert (
        len(classified(scene, EXTRA_RASTERS=[outputs["OUTPUT"]]).samples[0]) == 4 + 3 + 1
    )  # a predictor for each class
    layers = [QgsRasterLayer(str(path), path.stem) for path in (scene.raster, *outputs.values())]
    for layer in layers:
        QgsProject.instance().addMapLayer(layer)
    for name in ("classify", "predictraster", "suggestsamples"):
        algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"pnn:{name}")
        assert algorithm.createCustomParametersWidget(None) is None
        assert algorithm.parameterDefinition("INPUT").defaultValueForGui() == layers[0].id()
