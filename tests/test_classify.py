import numpy as np

from support import read_raster, run


def test_four_parameters_make_a_checked_map(scene):
    results = run("classify", **scene.inputs, OUTPUT=scene.folder / "map.tif")
    assert np.array_equal(read_raster(results["OUTPUT"]), scene.truth)
    assert (results["ACCURACY"], results["KAPPA"], results["SAMPLE_COUNT"]) == (1, 1, 36)
