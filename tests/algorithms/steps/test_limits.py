"""Input beyond the stated limits is refused before any training, and large input within them takes little memory."""

import tracemalloc

import numpy as np
import pytest

from pnn_classifier.core.runtime import limits

from outcomes import refused
from running import Log, refusal, run
from support import box, write_layer, write_raster, write_table


@pytest.mark.parametrize(
    ("rows", "classes", "predictors", "words"),
    [
        (3 * limits.CLASSES + 3, limits.CLASSES + 1, 1, f"the limit is {limits.CLASSES} classes"),
        (limits.SAMPLES + 1, 2, 1, f"more than {limits.SAMPLES} samples"),
        (4, 2, limits.PREDICTORS + 1, f"the limit is {limits.PREDICTORS}"),
    ],
)
def test_a_table_beyond_a_limit_is_refused(tmp_path, rows, classes, predictors, words):
    fields = {f"f{number}": np.arange(rows) % 7 for number in range(predictors)}
    table = write_table(tmp_path / "large.csv", kind=np.arange(rows) % classes, **fields)
    message = refusal("train", SAMPLES=table, CLASS_FIELD="kind", FIELDS=list(fields), MAX_SAMPLES=0)
    assert words in message and "Training" not in message


@pytest.mark.parametrize("size", [limits.FILTER_SIZE + 2, 4])
def test_a_filter_that_is_too_large_or_has_no_centre_is_refused(scene, size):
    message = refused(scene, FILTER=0, FILTER_SIZE=size)
    assert ("FILTER_SIZE" in message or "odd" in message) and "Training" not in message


def test_a_raster_of_too_many_values_is_not_a_class_map(tmp_path):
    dem = write_raster(tmp_path / "dem.tif", np.arange(1600, dtype="int16").reshape(40, 40))
    assert f"more than {limits.CLASSES} different" in refusal("smooth", INPUT=dem, OUTPUT=tmp_path / "smooth.tif")


@pytest.mark.parametrize("blocks", [{"tiled": True}, {}, {"blockysize": 3010}], ids=["tiles", "strips", "one strip"])
def test_a_polygon_of_nine_million_pixels_is_sampled_in_little_memory(tmp_path, blocks):
    band = np.add.outer(np.arange(3010, dtype="uint16"), np.arange(3000, dtype="uint16"))
    raster = write_raster(tmp_path / "large.tif", band, compress="packbits", **blocks)
    layer = write_layer(tmp_path / "two.geojson", [box(0, 0, 3000, 3000), box(3000, 0, 10, 10)], kind=["sea", "rock"])
    inputs, log = {"INPUT": raster, "SAMPLES": layer, "CLASS_FIELD": "kind", "SIGMA": 1}, Log()
    assert f"more than {limits.SAMPLES} samples" in refusal("train", **inputs, MAX_SAMPLES=0)
    tracemalloc.start()
    try:
        results = run("train", log, **inputs)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert results["SAMPLE_COUNT"] == 1100 and "8999000" in log.text
    assert peak < 64 * 2**20  # the pixels' numbers alone would take more
