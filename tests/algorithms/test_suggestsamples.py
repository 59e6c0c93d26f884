"""pnn:suggestsamples"""

import numpy as np
from qgis.core import QgsVectorLayer
from scipy.spatial.distance import pdist

from running import read_table, run
from support import CRS, on_each_library, write_raster

pytestmark = on_each_library


def test_suggestions_start_with_what_was_never_labelled_and_keep_apart(scene):
    run("train", **scene.inputs, OUTPUT_MODEL=scene.folder / "model.pnn")
    scene.bands[:, :10, :20] += 1500
    cloudy = write_raster(scene.folder / "cloudy.tif", scene.bands)
    run("suggestsamples", MODEL=scene.folder / "model.pnn", INPUT=cloudy, COUNT=6, OUTPUT=scene.folder / "next.gpkg")
    layer = QgsVectorLayer(str(scene.folder / "next.gpkg"))
    xy = np.array([tuple(feature.geometry().asPoint()) for feature in layer.getFeatures()])
    assert layer.crs().authid() == CRS and len(xy) == 6
    assert xy[0, 0] < 500_200 and xy[0, 1] > 5_999_900
    assert read_table(scene.folder / "next.gpkg")["reason"][0] == "novel"
    assert pdist(xy).min() > 30
