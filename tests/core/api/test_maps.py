"""Files, their windows and arrays go through one reader, and give one map."""

import pickle

import numpy as np
import pytest
from rasterio.windows import Window

from pnn_classifier import PNN, RBF, FuzzyRules, Perceptron

from support import on_each_library, read_raster, write_raster

pytestmark = on_each_library

BANDS = ["blue", "red", "nir", "swir"]


def fitted(scene, kind=PNN, bands=None, **more):
    bands = scene.bands if bands is None else bands
    return kind().fit([bands[:, row, column] for row, column in scene.cells], scene.labels, **more)


def of_file(estimator, path):
    estimator.map_raster(path, path.with_name("map.tif"))
    return read_raster(path.with_name("map.tif"))


@pytest.mark.parametrize("dtype", ["int16", "float32", "uint8"])
def test_an_array_is_mapped_as_its_file_with_declared_no_data_and_zeros(scene, dtype):
    bands = np.vstack([scene.bands, scene.bands[:2] + 70]) // 20
    estimator, image = fitted(scene, bands=bands), bands.astype(dtype)
    image[:, 11:15, 6:9], image[1:, 18:20, 30:33], image[1, 30, 41] = 0, 250, 0
    path = write_raster(scene.folder / "holed.tif", image, nodata=250)
    expected = of_file(estimator, path)
    assert np.count_nonzero(expected == estimator.map_nodata_) == 12 + 6
    assert np.array_equal(estimator.map_array(read_raster(path, masked=True)), expected)


def test_a_collar_is_found_in_a_whole_scene_and_not_at_the_edge_of_a_chunk(scene):
    estimator, image = fitted(scene), scene.bands.copy()
    image[:, :, :3] = 32767
    expected = of_file(estimator, write_raster(scene.folder / "collar.tif", image))
    assert (expected[:, :3] == estimator.map_nodata_).all()
    assert np.array_equal(estimator.map_array(image, whole_scene=True), expected)
    assert estimator.map_nodata_ not in estimator.map_array(image)


@pytest.mark.parametrize("kind", [PNN, RBF, Perceptron, FuzzyRules])
def test_windows_are_parts_of_the_map_with_the_bands_found_by_name(scene, kind):
    estimator, image = fitted(scene, kind, feature_names=BANDS), scene.bands.copy()
    speckle = np.random.default_rng(0).random(scene.truth.shape) < 0.3
    image[:, speckle], image[:, :2] = scene.bands[:, :, ::-1][:, speckle], 0
    path = write_raster(scene.folder / "reversed.tif", image[::-1], BANDS[::-1])
    map_window = estimator.map_windows(path)
    rows = [[map_window(Window(left, top, 12, 8)) for left in range(0, 60, 12)] for top in range(0, 40, 8)]
    assert np.array_equal(np.block(rows), of_file(estimator, path))
    assert np.array_equal(np.block(rows), estimator.map_array(image))


def test_an_image_of_another_shape_is_refused(scene):
    for image in (scene.bands[:3], scene.bands[0]):
        with pytest.raises(ValueError, match="4 bands"):
            fitted(scene).map_array(image)


def test_windows_are_cut_to_whole_pixels_of_the_raster_also_in_another_process(scene):
    quality = np.where(np.indices(scene.truth.shape)[:1] < 2, 9, 4).astype("int16")
    estimator, path = fitted(scene, feature_names=BANDS), scene.folder / "cloudy.tif"
    expected = of_file(estimator, write_raster(path, np.vstack([scene.bands, quality]), [*BANDS, "SCL"]))
    map_window = pickle.loads(pickle.dumps(estimator.map_windows(path)))
    assert (expected[:2] == estimator.map_nodata_).all()
    assert np.array_equal(map_window(Window(-10, -1, 40, 99)), expected[:, :30])
    assert np.array_equal(map_window(Window(17.0, 1.9999999, 5.0, 4.0)), expected[2:6, 17:22])
    assert map_window(Window(70, 0, 5, 4)).shape == (4, 0)
    assert estimator.map_array(np.zeros((4, 0, 6))).shape == (0, 6)


def test_a_least_patch_is_for_whole_maps_and_the_same_for_files_and_arrays(scene):
    estimator, image, output = fitted(scene), scene.bands.copy(), scene.folder / "map.tif"
    image[:, 10:14, 5:9] = image[:, 10:14, 45:49]
    path = write_raster(scene.folder / "pond.tif", image)
    for least in (12, 13):  # the filter leaves 12 pixels of the pond
        estimator.map_raster(path, output, min_patch=least)
        assert np.count_nonzero(read_raster(output) != scene.truth) == (12 if least == 12 else 0)
        assert np.array_equal(estimator.map_array(image, whole_scene=True, min_patch=least), read_raster(output))
    with pytest.raises(ValueError, match="whole_scene"):
        estimator.map_array(image, min_patch=13)
    with pytest.raises(ValueError, match="whole number"):
        estimator.map_raster(path, output, min_patch=0.5)
