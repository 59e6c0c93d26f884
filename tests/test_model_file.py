"""The model file: what it holds, and that a bad one gives a message, never a traceback or a wrong answer."""

import json
import random
import zipfile
from contextlib import suppress

import numpy as np
import pytest
import rasterio
from outcomes import xy
from rasterio.transform import Affine

from pnn_classifier.core.model.file import load_model, save_model
from pnn_classifier.core.model.kinds import KINDS
from pnn_classifier.core.model.migrations import VERSION
from pnn_classifier.core.runtime import limits
from pnn_classifier.core.runtime.errors import InputError
from pnn_classifier.core.runtime.feedback import Feedback

from support import (
    ROOT,
    SAMPLE_DATA,
    point,
    read_raster,
    read_table,
    refusal,
    run,
    write_layer,
    write_raster,
    write_table,
)

MODELS = sorted((ROOT / "tests/models").glob("v*/*.pnn"))
VIPERS_MODEL = ROOT / "tests/models/v1/pnn.pnn"
every_model = pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name} {path.stem}")


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return json.loads(members.pop("model.json")), members


def packed(path, document, arrays):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"model.json": json.dumps(document), **arrays}.items():
            archive.writestr(name, content)
    return path


def test_the_pnn_saved_in_format_1_still_gives_its_answers(tmp_path):
    """It was trained on the vipers with z-scores and σ = 1."""
    run("predicttable", MODEL=VIPERS_MODEL, INPUT=SAMPLE_DATA / "vipers_query.csv", OUTPUT=tmp_path / "answers.gpkg")
    vipers = np.loadtxt(SAMPLE_DATA / "vipers.csv", delimiter=",", skiprows=1, usecols=(0, 1))
    kernels = np.exp(-(((vipers - [73, 70]) / vipers.std(axis=0, ddof=1)) ** 2).sum(axis=1) / 2)
    found = read_table(tmp_path / "answers.gpkg")
    assert (found["predicted"], found["p_m"]) == (["m"], [pytest.approx(kernels[3:].sum() / kernels.sum(), abs=1e-12)])


@every_model
def test_a_model_of_any_version_is_saved_whole_in_the_present_one(tmp_path, path):
    def whole(node, arrays):
        """The leaves of a document by their paths, with the bytes of each array."""
        if isinstance(node, (dict, list)):
            items = node.items() if isinstance(node, dict) else enumerate(node)
            return {(key, *rest): leaf for key, item in items for rest, leaf in whole(item, arrays).items()}
        return {(): arrays.get(node, node) or b""}

    save_model(load_model(path), tmp_path / "again.pnn")
    before, after = whole(*unpacked(path)), whole(*unpacked(tmp_path / "again.pnn"))
    assert after[("network", "kind")] in KINDS and after[("version",)] == VERSION
    if before[("version",)] == VERSION:
        assert after == before
    assert {key for key in before if after.get(key) != before[key]} <= {("version",), ("features", "zero_is_data")}


@every_model
def test_a_model_gives_the_answers_that_it_gave_when_it_was_released(path):
    """`answers.json` was written by the code that saved the models, for its samples moved by a tenth."""
    model, kept = load_model(path), json.loads(path.with_name("answers.json").read_text())[path.stem]
    queries = model.novelty.samples[:12] * 1.1
    found = {**vars(model.network.predict(queries)), "novelty": model.novelty(queries, Feedback())}
    assert {name for name, values in found.items() if values is not None} == kept.keys()
    for name, values in kept.items():
        assert found[name] == pytest.approx(np.array(values), rel=1e-4, abs=1e-9)


def test_a_model_of_format_1_reads_a_raster_as_it_was_trained_to(tmp_path):
    """With a palette's indices, and a finer raster's nearest cell."""
    document, arrays = unpacked(VIPERS_MODEL)
    document["features"].update(band_names=["", ""], bands=[0, 1], fields=[])
    with rasterio.open(write_raster(tmp_path / "tails.tif", np.array([[61, 75]], "uint8")), "r+") as dataset:
        dataset.write_colormap(1, {61: (9, 9, 9), 75: (0, 0, 0)})
    masses = np.random.default_rng(0).uniform(200, 900, (3, 6))
    masses[1, 1::3] = 82
    finer = write_raster(tmp_path / "masses.tif", masses, transform=Affine(10 / 3, 0, 5e5, 0, -10 / 3, 6e6))
    inputs = {"MODEL": packed(tmp_path / "old.pnn", document, arrays), "INPUT": tmp_path / "tails.tif"}
    run(
        "predictraster",
        **inputs,
        EXTRA_RASTERS=[finer],
        OUTPUT=tmp_path / "map.tif",
        OUTPUT_CONFIDENCE=tmp_path / "sure.tif",
    )
    right = load_model(VIPERS_MODEL).network.predict(np.array([[61.0, 82], [75, 82]]))
    assert read_raster(tmp_path / "sure.tif").ravel() == pytest.approx(right.confidence, abs=1e-4)


@pytest.mark.parametrize("form", ["points", "table with every field", "points with every field"])
def test_a_model_holds_no_places_paths_or_order_of_sampling(scene, form):
    names = [f"Layer (Band 1:{scene.folder}/a.dat)", r"C:\Users\secret\b.tif", "NIR/red", "nm / 10"]
    raster = write_raster(scene.folder / "secret.tif", scene.bands, names)
    x, y = np.array([xy(*cell) for cell in scene.cells]).T
    columns = {"cover": scene.labels, "X": x, "Y": y, "lon": x / 3e4, "lat": y / 1e5, "depth": np.arange(36) % 5}
    saved = []
    for order in (slice(None), slice(None, None, -1)):
        own = {name: cells[order] for name, cells in columns.items()}
        inputs = {"INPUT": raster, "SAMPLES": write_table(scene.folder / "secret.csv", **own), "FIELDS": list(own)}
        if form != "table with every field":
            points = write_layer(scene.folder / "secret.geojson", [point(*cell) for cell in scene.cells[order]], **own)
            inputs.update({"SAMPLES": points, "FIELDS" if form == "points" else "INPUT": None})
        saved.append(scene.folder / f"{len(saved)}.pnn")
        run("train", **inputs, CLASS_FIELD="cover", SIGMA=1, OUTPUT_MODEL=saved[-1])
    (document, arrays), models = unpacked(saved[0]), list(map(load_model, saved))
    assert "secret" not in json.dumps(document) and scene.folder.name not in json.dumps(document)
    numbers = np.frombuffer(b"".join(arrays.values()))
    assert not np.isin(numbers, [columns[name] for name in ("X", "Y", "lon", "lat")]).any()
    assert models[0].predictors.fields == (() if form == "points" else ("depth",))
    assert models[0].predictors.band_names in ((), ("Layer (Band 1:a.dat)", "b.tif", "NIR/red", "nm / 10"))
    assert np.array_equal(*(model.network.exemplars for model in models))


def changed(*keys, to):
    def make(path):
        document, arrays = unpacked(VIPERS_MODEL)
        place = document
        for key in keys[:-1]:
            place = place[key]
        place[keys[-1]] = to
        packed(path, document, arrays)

    return make


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.touch(), "not a PNN Classifier model"),
        (lambda path: path.write_bytes(VIPERS_MODEL.read_bytes()[:-30]), "damaged"),
        (lambda path: path.write_bytes(b"\x80\x04K\x01."), "not a PNN Classifier model"),  # a pickle
        (lambda path: packed(path, ["of", "another", "program"], {}), "not a PNN Classifier model"),
        (changed("format", to="other"), "another format"),
        (changed("version", to=VERSION + 1), "Update the plugin"),
        (changed("network", "kind", to="file"), "damaged"),
        (changed("network", "sigma", to=-1), "do not agree"),
        (changed("network", "sigma", to=1e-320), "damaged"),
        (changed("network", "exemplars", "shape", to=[4, 3]), "do not agree"),
        (changed("network", "exemplars", "shape", to=[10**9, 10**9]), "damaged"),
        (changed("classes", "names", to=["f"]), "do not agree"),
        (changed("classes", "names", to=["f", "\ud800"]), "damaged"),
        (changed("features", "fields", to=["tail_mm"]), "do not agree"),
        (changed("padding", to=" " * 2**24), "more than a model can hold"),
    ],
)
def test_a_bad_model_is_named_with_the_cause(tmp_path, make, cause):
    make(tmp_path / "bad.pnn")
    message = refusal("predicttable", MODEL=tmp_path / "bad.pnn", INPUT=SAMPLE_DATA / "vipers.csv", OUTPUT="memory:")
    assert cause in message and "bad.pnn" in message


def test_a_huge_model_is_refused_before_it_is_unpacked(tmp_path):
    with zipfile.ZipFile(packed(tmp_path / "huge.pnn", *unpacked(VIPERS_MODEL)), "a") as archive:
        archive.writestr("padding", "")
        archive.getinfo("padding").file_size = limits.MODEL_BYTES
    with pytest.raises(InputError, match="more than a model can hold"):
        load_model(tmp_path / "huge.pnn")


@every_model
def test_damaged_bytes_give_a_message_or_the_same_model(tmp_path, path):
    chance, original = random.Random(0), path.read_bytes()
    save_model(load_model(path), tmp_path / "whole.pnn")
    for _ in range(100):
        data, place = bytearray(original), chance.randrange(len(original))
        data[place : place + chance.choice([1, 1, 1, 9, len(data)])] = chance.randbytes(1)
        (tmp_path / "bad.pnn").write_bytes(data)
        with suppress(InputError):
            save_model(load_model(tmp_path / "bad.pnn"), tmp_path / "again.pnn")
            assert unpacked(tmp_path / "again.pnn") == unpacked(tmp_path / "whole.pnn")


def places(node):
    """Every (container, key) of a JSON document."""
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


@every_model
def test_edited_parts_give_a_message_or_a_model_that_answers_in_form(tmp_path, path):
    chance = random.Random(0)
    for _ in range(250):
        document, arrays = unpacked(path)
        node, key = chance.choice(list(places(document)))
        if chance.random() < 0.3:
            name = chance.choice(list(arrays))
            number = np.array(chance.choice([0, -1, -2, 7, 2**40, 1e140, 1e-320, -1.0, np.nan])).tobytes()
            place = 8 * chance.randrange(len(arrays[name]) // 8 or 1)
            arrays[name] = arrays[name][:place] + number + arrays[name][place + 8 :]
        else:
            other, its_key = chance.choice(list(places(document)))
            alike = [own[at] for own, at in places(document) if type(own[at]) is type(node[key])]
            odd = [None, True, 0, -1, 10**30, 1e-320, 1e308, "", "x", [], {}, other[its_key]]
            node[key] = json.loads(json.dumps(chance.choice(chance.choice([alike, odd]))))
        try:
            model = load_model(packed(tmp_path / "edited.pnn", document, arrays))
        except InputError:
            continue
        queries = model.novelty.samples
        with np.errstate(all="ignore"):
            answers = model.network.predict(queries), model.network.predict_pixels(queries, True, Feedback())
        for answer in answers:
            assert answer.labels is None or set(answer.labels.tolist()) <= set(range(-1, len(model.classes)))
            assert answer.values is None or answer.values.shape == (len(queries), len(model.network.value_names))
        assert answers[0].probabilities is None or np.isfinite(answers[0].probabilities).all()
