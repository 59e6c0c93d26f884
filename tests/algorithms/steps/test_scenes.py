"""A model on another scene: a clear shift is corrected, other covers are left alone, and a muddle is refused."""

import json
import zipfile

import numpy as np
import pytest
import rasterio

from pnn_classifier import PNN

from running import Log, read_table, refusal, run
from support import ITAIPU, read_raster, write_raster

IMAGE = read_raster(ITAIPU["INPUT"]).astype("float32")
HAZE = np.array([300, 200, 120], "float32")[:, None, None]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return run("train", **ITAIPU, OUTPUT_MODEL=tmp_path_factory.mktemp("model") / "itaipu.pnn")["OUTPUT_MODEL"]


def mapped(model, folder, image, log=None, names=(), **more):
    raster = write_raster(folder / "other.tif", image, names)
    return read_raster(
        run("predictraster", log, MODEL=model, INPUT=raster, OUTPUT=folder / "map.tif", **more)["OUTPUT"]
    )


@pytest.mark.parametrize("part", [np.s_[:], np.s_[:, 150:, 250:]], ids=["whole", "part"])
@pytest.mark.parametrize(
    ("gain", "offset"), [(0.97, 0), (1, HAZE), (1, 1000), (1.15, -HAZE)], ids=["darker", "haze", "offset", "both"]
)
def test_a_shifted_scene_is_corrected_and_the_log_says_so(tmp_path, model, gain, offset, part):
    right, log = mapped(model, tmp_path, IMAGE[part]), Log()
    shifted = IMAGE[part] * gain + offset
    # Only on the very same pixels is a gain told from an offset.
    assert (
        np.mean(mapped(model, tmp_path, shifted, log) != right) < (0.02 if part == np.s_[:] else 0.08)
        and "was corrected" in log.text
    )
    assert np.mean(mapped(model, tmp_path, shifted, MATCH_SCENE=1) != right) > 0.2


def test_the_training_scene_after_another_processing_gives_its_own_map(scene):
    """Each band has its own gain, and an index has none."""
    model = run("train", **scene.inputs, OUTPUT_MODEL=scene.folder / "model.pnn")["OUTPUT_MODEL"]
    gains, sure = np.array([0.6, 0.8, 1.3, 1])[:, None, None], []
    for image in (scene.bands, scene.bands * gains + 20):
        mapped(model, scene.folder, image, OUTPUT_NOVELTY=scene.folder / "novelty.tif")
        sure.append(read_raster(scene.folder / "novelty.tif"))
    assert sure[1] == pytest.approx(sure[0], abs=0.02)


def test_a_scene_of_other_covers_is_left_alone(tmp_path, model):
    classes = mapped(model, tmp_path, IMAGE)
    alone = [IMAGE[:, classes == code][:, :6000].reshape(3, 60, 100) for code in np.unique(classes)[:3]]
    cloud = np.random.default_rng(0).normal(20_000, 300, (3, 50, 50))
    for image in (IMAGE, IMAGE[:, :, :200], IMAGE[:, 300:], IMAGE[:, :100, -100:], *alone, cloud):
        assert np.array_equal(mapped(model, tmp_path, image), mapped(model, tmp_path, image, MATCH_SCENE=1))


def test_a_shift_that_is_not_clear_is_told_and_can_be_forced(scene):
    model = run("train", **scene.inputs, OUTPUT_MODEL=scene.folder / "model.pnn")["OUTPUT_MODEL"]
    log, field = Log(), scene.bands[:, :, :20] + 700
    mapped(model, scene.folder, field, log)
    assert "unlike all samples" in log.text and "was not corrected" in log.text
    mapped(model, scene.folder, field, log, MATCH_SCENE=2)
    assert "was corrected" in log.text


def test_points_and_python_get_the_same_correction(scene):
    model = run("train", **scene.inputs, OUTPUT_MODEL=scene.folder / "model.pnn")["OUTPUT_MODEL"]
    shifted = write_raster(scene.folder / "new.tif", scene.bands + 1000)
    run("predicttable", MODEL=model, INPUT=scene.points, RASTER=shifted, OUTPUT=scene.folder / "answers.gpkg")
    assert read_table(scene.folder / "answers.gpkg")["predicted"] == scene.labels
    assert "'blue +1000'" in PNN.load(model).map_raster(shifted, scene.folder / "map.tif")[0]
    assert np.array_equal(read_raster(scene.folder / "map.tif"), scene.truth)


def test_a_single_band_is_not_corrected_unasked(scene):
    model = run("train", **scene.inputs, BANDS=[3], OUTPUT_MODEL=scene.folder / "model.pnn")["OUTPUT_MODEL"]
    log = Log()
    mapped(model, scene.folder, scene.bands + 400, log)
    assert "was not corrected" in log.text


def test_a_warmer_climate_or_higher_ground_is_no_shift(scene):
    names, log = ["bio1", "bio12", "tmax", "elevation"], Log()
    write_raster(scene.raster, scene.bands, names)
    model = run("train", **scene.inputs, OUTPUT_MODEL=scene.folder / "model.pnn")["OUTPUT_MODEL"]
    future = mapped(model, scene.folder, scene.bands + 1000, log, names)
    assert "was corrected" not in log.text and not np.array_equal(future, scene.truth)


@pytest.mark.parametrize("order", [[2, 1, 0], [0, 2, 1], [1, 2, 0]])
def test_unnamed_bands_in_another_order_are_refused(tmp_path, model, order):
    raster = write_raster(tmp_path / "other.tif", IMAGE[order])
    message = refusal("predictraster", MODEL=model, INPUT=raster, OUTPUT=tmp_path / "map.tif")
    assert "in the order '{}', '{}', '{}'".format(*np.argsort(order) + 1) in message


def test_band_files_are_matched_by_their_names_which_the_model_does_not_give_away(scene):
    def inputs(pattern, numbers):
        paths = [write_raster(scene.folder / pattern.format(n), scene.bands[n % 4]) for n in numbers]
        return {"INPUT": paths[0], "EXTRA_RASTERS": paths[1:]}

    model = scene.folder / "model.pnn"
    trained = inputs("orchids_20200501_B0{}.tif", [1, 2, 3])
    trained["EXTRA_RASTERS"].append(write_raster(scene.folder / "secret.tif", scene.bands[0]))
    run("train", **{**scene.inputs, **trained}, OUTPUT_MODEL=model)
    with zipfile.ZipFile(model) as archive:
        document = json.dumps(json.loads(archive.read("model.json"))["features"])
    assert not any(word in document for word in ("orchids", "20200501", "secret"))
    applied = {"MODEL": model, "OUTPUT": scene.folder / "map.tif"}
    for numbers in ([3, 1, 2], [1, 2, 7]):
        later = inputs("T34_20210707_b{}.tif", numbers)
        later["EXTRA_RASTERS"].append(scene.folder / "secret.tif")
        if 7 in numbers:
            assert "band B3, and is given one of band B7" in refusal("predictraster", **applied, **later)
        run("predictraster", **applied, **later, BY_ORDER=7 in numbers)
        assert np.array_equal(read_raster(applied["OUTPUT"]), scene.truth)


def test_novelty_sees_a_haze_that_the_learned_shape_magnifies(tmp_path, model):
    shares = []
    for image in (IMAGE, IMAGE + HAZE):
        mapped(model, tmp_path, image, MATCH_SCENE=1, OUTPUT_NOVELTY=tmp_path / "novelty.tif")
        shares.append(np.mean(read_raster(tmp_path / "novelty.tif") > 1))
    assert shares[0] < 0.03 and shares[1] > 0.3, shares


def test_a_map_knows_its_training_points_through_a_model_and_a_filter(tmp_path, model):
    paths, log = [tmp_path / "map.tif", tmp_path / "smooth.tif"], Log()
    run("predictraster", MODEL=model, INPUT=ITAIPU["INPUT"], OUTPUT=paths[0])
    run("smooth", INPUT=paths[0], OUTPUT=paths[1])
    run("assess", log, INPUT=paths[1], REFERENCE=ITAIPU["SAMPLES"], CLASS_FIELD="class")
    with rasterio.open(paths[1]) as dataset:
        assert "This is no assessment" in log.text and len(dataset.tags()["PNN_TRAINING"]) == 8
