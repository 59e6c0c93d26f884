"""What the model of a run holds, and how a run takes an old or a bad one."""

import json

import numpy as np
import pytest
import rasterio
from rasterio.transform import Affine

from pnn_classifier.core.model.file import load_model
from pnn_classifier.core.model.migrations import VERSION

from model_files import VIPERS_MODEL, packed, unpacked
from outcomes import xy
from running import read_table, refusal, run
from support import SAMPLE_DATA, point, read_raster, write_layer, write_raster, write_table


def test_the_pnn_saved_in_format_1_still_gives_its_answers(tmp_path):
    """It was trained on the vipers with z-scores and σ = 1."""
    run("predicttable", MODEL=VIPERS_MODEL, INPUT=SAMPLE_DATA / "vipers_query.csv", OUTPUT=tmp_path / "answers.gpkg")
    vipers = np.loadtxt(SAMPLE_DATA / "vipers.csv", delimiter=",", skiprows=1, usecols=(0, 1))
    kernels = np.exp(-(((vipers - [73, 70]) / vipers.std(axis=0, ddof=1)) ** 2).sum(axis=1) / 2)
    found = read_table(tmp_path / "answers.gpkg")
    assert (found["predicted"], found["p_m"]) == (["m"], [pytest.approx(kernels[3:].sum() / kernels.sum(), abs=1e-12)])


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
