"""pnn:predicttable takes from the raster what pnn:predictraster would."""

import numpy as np
import pytest

from running import Log, read_table, refusal, run
from support import point, write_layer, write_raster, write_table

BANDS = ["blue", "red", "nir", "swir"]


@pytest.fixture
def columns(scene):
    return dict(zip(BANDS, np.transpose([scene.bands[:, row, column] for row, column in scene.cells])))


@pytest.fixture
def model(scene, columns):
    """Trained on a table whose fields are named as the bands."""
    samples = write_table(scene.folder / "spectra.csv", cover=scene.labels, **columns)
    return run("train", SAMPLES=samples, CLASS_FIELD="cover", FIELDS=BANDS, OUTPUT_MODEL=scene.folder / "m.pnn")[
        "OUTPUT_MODEL"
    ]


def answers(scene, model, raster, log=None, **columns):
    layer = write_layer(
        scene.folder / "asked.geojson", [point(*cell) for cell in scene.cells], cover=scene.labels, **columns
    )
    return read_table(
        run("predicttable", log, MODEL=model, INPUT=layer, RASTER=raster, OUTPUT=scene.folder / "a.gpkg")["OUTPUT"]
    )


def test_a_model_of_fields_is_read_from_the_bands_of_their_names(scene, model):
    assert answers(scene, model, scene.raster)["predicted"] == scene.labels


def test_the_raster_that_was_given_wins_over_older_columns(scene, model, columns):
    mirrored = write_raster(scene.folder / "later.tif", scene.bands[:, :, ::-1], BANDS)
    assert answers(scene, model, mirrored, **columns)["predicted"] == [
        scene.names[3 - scene.truth[cell]] for cell in scene.cells
    ]


def test_columns_give_what_the_raster_lacks(scene, model, columns):
    half = write_raster(scene.folder / "half.tif", scene.bands[[3, 1]], ["swir", "red"])
    mixed = answers(scene, model, half, blue=columns["blue"], nir=columns["nir"])
    assert mixed["novelty"] == answers(scene, model, None, **columns)["novelty"]
    assert "needs the fields 'blue', 'nir'" in refusal(
        "predicttable", MODEL=model, INPUT=scene.points, RASTER=half, OUTPUT="memory:"
    )


def test_a_raster_with_none_of_the_fields_is_said_to_be_unused(scene, model, columns):
    log, unnamed = Log(), write_raster(scene.folder / "unnamed.tif", scene.bands)
    assert answers(scene, model, unnamed, log, **columns)["predicted"] == scene.labels
    assert "The raster was not used" in log.text
