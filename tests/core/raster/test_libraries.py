"""Both raster libraries give the same answers, and those of GDAL's own warper."""

import zipfile
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st
from rasterio.transform import Affine
from rasterio.vrt import WarpedVRT

from pnn_classifier import PNN
from pnn_classifier.core.raster.file import RasterFile
from pnn_classifier.core.raster.grid import Grid
from pnn_classifier.core.raster.libraries import with_rasterio
from pnn_classifier.core.raster.libraries.choice import library
from pnn_classifier.core.raster.libraries.interface import Shape, Transform
from pnn_classifier.core.raster.source import Source
from pnn_classifier.core.raster.window import Window

from support import CRS, ITAIPU, TRANSFORM, on_each_library, read_raster, serving_with, write_raster

NOISE = np.random.default_rng(0).integers(-100, 100, (2, 40, 60))
PLACES = st.lists(st.tuples(*[st.integers(-8, 60).map(lambda quarters: quarters / 4)] * 2), min_size=3, max_size=7)


@pytest.fixture
def with_osgeo():
    pytest.importorskip("osgeo")
    return import_module("pnn_classifier.core.raster.libraries.with_osgeo")


def grid_of(transform, crs, width=50, height=30):
    return Grid(width, height, Transform(*transform[:6]), rasterio.CRS.from_user_input(crs).to_wkt())


def test_a_rasterio_that_was_installed_with_its_python_or_its_qgis_serves():
    assert library() is with_rasterio


def test_the_maps_are_identical(with_osgeo, tmp_path):
    image, found = read_raster(ITAIPU["INPUT"]), {}
    pixels = image.reshape(len(image), -1).T[::997]
    estimator = PNN(sigma=0.3).fit(pixels, np.digitize(pixels[:, -1], np.percentile(pixels[:, -1], [30, 70])))
    for name in ("rasterio", "osgeo"):
        with serving_with(name):
            paths = [tmp_path / f"{name}_{kind}.tif" for kind in ("classes", "probabilities")]
            estimator.map_raster(ITAIPU["INPUT"], paths[0], probabilities=paths[1])
        found[name] = [paths[0].with_suffix(".tif.aux.xml").read_bytes()]
        for path in paths:
            with rasterio.open(path) as made:
                found[name] += [made.read().tobytes(), repr(made.profile), made.tags(), made.descriptions]
                found[name] += [made.colormap(1)] if path == paths[0] else []
    assert found["rasterio"] == found["osgeo"]


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "uint32", "float32", "float64"])
def test_headers_and_pixels_are_the_same(with_osgeo, tmp_path, dtype):
    path = str(write_raster(tmp_path / "снимок.tif", NOISE.astype(dtype), ["ближний ИК", ""], nodata=7))
    one, other = (each.open_dataset(path, {}) for each in (with_rasterio, with_osgeo))
    assert replace(one.header(), crs="") == replace(other.header(), crs="")
    assert with_osgeo.same_crs(one.header().crs, other.header().crs)
    for shape in (None, (3, 5)):
        np.testing.assert_array_equal(*(file.read([2, 1], Window(3, 4, 20, 9), shape) for file in (one, other)))
    assert np.array_equal(other.read([1, 2], Window(0, 0, 60, 40)), NOISE.astype(dtype).transpose(1, 2, 0))


@given(PLACES, st.booleans(), st.integers(0, 3))
def test_the_same_pixels_are_burnt(with_osgeo, places, closed, offset):
    ring, window = np.array(places + places[:closed]), Window(offset, offset, 11, 9)
    shapes = [Shape([ring, ring / 2 + 3], closed), Shape([ring + 5], closed)]
    assert np.array_equal(*(each.burn(shapes, window, not closed) for each in (with_rasterio, with_osgeo)))


@on_each_library
@pytest.mark.parametrize("dtype", ["int8", "float32"])
@pytest.mark.parametrize(
    ("transform", "crs"),
    [
        (Affine(7, 0, TRANSFORM.c - 31, 0, -7, TRANSFORM.f + 12), CRS),
        (Affine(8, 6, TRANSFORM.c + 0.3, 6, -8, TRANSFORM.f - 99.1), CRS),
        (Affine(2e-4, 0, 14.9991, 0, -1e-4, 54.1485), "EPSG:4326"),
    ],
    ids=["finer", "turned", "degrees"],
)
def test_another_grid_is_read_as_gdal_warps_it(tmp_path, transform, crs, dtype):
    folder, onto = tmp_path / "R&D #1 (a'b)", grid_of(transform, crs)
    folder.mkdir()
    path = write_raster(folder / "высоты.tif", NOISE.astype(dtype))
    file = RasterFile(Source(str(path)))
    file.align(onto)
    values, missing = file.read([1, 2], onto.window)
    file.close()
    with (
        rasterio.open(write_raster(tmp_path / "plain.tif", NOISE.astype("int16"))) as plain,
        WarpedVRT(plain, crs=crs, transform=transform, width=50, height=30, nodata=999, tolerance=1e-9) as warped,
    ):
        right = warped.read().transpose(1, 2, 0)
    assert 0 < missing.mean() < 0.9 and np.array_equal(np.where(missing, 999, values.astype(int)), right)


def test_a_path_as_rasterio_spells_it_is_warped_too(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(write_raster(tmp_path / "b.tif", NOISE.astype("int16")), "b.tif")
    file, onto = RasterFile(Source(f"zip://{tmp_path.as_posix()}/a.zip!b.tif")), grid_of(TRANSFORM, CRS)
    file.align(onto)
    assert np.array_equal(file.read([1], onto.window)[0][..., 0], NOISE[0, :30, :50])
    file.close()


@on_each_library
def test_a_map_of_the_globe_has_an_area_though_its_corners_lie_beside_it():
    side = 2 * 6371e3 / 30
    grid = grid_of(Affine(side, 0, -16 * side, 0, -side, 16 * side), "+proj=ortho +R=6371000", 32, 32)
    areas = grid.pixel_areas(grid.window)
    assert grid.nominal_area() is None
    assert areas[0, 0] == 0 and areas[16, 16] == pytest.approx(side**2, rel=0.02)
