"""The check is not flattered by clusters or copies, and does not depend on rows, names or one more point."""

import json

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from pnn_classifier.core.model.file import load_model

from running import Log, read_table, run
from support import ITAIPU, box, point, read_raster, write_layer, write_raster, write_table


@pytest.fixture
def land(tmp_path):
    """Bands that change smoothly from place to place, and mean nothing."""
    bands = gaussian_filter(np.random.default_rng(0).normal(size=(5, 300, 300)), (0, 5, 5))
    return write_raster(tmp_path / "land.tif", bands)


def labelled(land, cells, labels):
    layer = write_layer(land.with_name("points.geojson"), [point(*cell) for cell in cells], kind=labels)
    return {"INPUT": land, "SAMPLES": layer, "CLASS_FIELD": "kind"}


def clusters(count, seed):
    centres = np.random.default_rng(seed).integers(2, 298, (count, 2))
    return [(row + down, column + across) for row, column in centres for down, across in np.ndindex(3, 3)]


@pytest.mark.parametrize("algorithm", ["validate", "trainrbf"])
def test_clusters_with_arbitrary_labels_score_near_chance(land, algorithm):
    scores, log = [], Log()
    for seed in range(3):
        inputs = labelled(land, clusters(20, seed), np.arange(180) // 9 % 2)
        scores.append(run(algorithm, log, **inputs)["ACCURACY"])
    assert 0.3 < np.mean(scores) < 0.65 and "holds near ones out together" in log.text


def test_the_published_check_is_still_there_and_no_check_changes_the_model(land):
    inputs, models = (
        labelled(land, clusters(20, 0), np.arange(180) // 9 % 2),
        [land.with_name(f"{n}.pnn") for n in "ab"],
    )
    assert run("train", **inputs, VALIDATION=4, OUTPUT_MODEL=models[0])["ACCURACY"] > 0.95
    run("train", **inputs, OUTPUT_MODEL=models[1])
    assert models[0].read_bytes() == models[1].read_bytes()


@pytest.mark.parametrize("masked", [False, True])
def test_points_scattered_over_what_is_mapped_get_the_plain_check(land, masked):
    cells = np.random.default_rng(0).integers(60 if masked else 300, size=(150, 2))
    inputs = labelled(land, cells, (read_raster(land)[0][tuple(cells.T)] > 0).astype(int))
    mask = write_layer(land.with_name("mask.geojson"), [box(0, 0, 60, 60)], name=["site"]) if masked else None
    log = Log()
    default = run("classify", log, **inputs, MASK=mask, OUTPUT=land.with_name("map.tif"))
    assert default["ACCURACY"] == run("validate", **inputs, VALIDATION=4)["ACCURACY"] and "near ones" not in log.text


def test_a_class_labelled_in_one_clump_is_named_as_unchecked(land):
    log = Log()
    run("validate", log, **labelled(land, clusters(9, 1), ["rare"] * 9 + ["a", "b"] * 36))
    assert "too near" in log.text and "of 'rare'" in log.text


@pytest.mark.parametrize("form", ["copies", "one place", "one point"])
def test_repeated_rows_are_one_observation(tmp_path, form):
    random, sites = np.random.default_rng(0), np.arange(240) % 80
    values = random.normal(size=(2, 80))[:, sites] + random.normal(0, 1e-3 * (form != "copies"), (2, 240))
    columns = {"a": values[0], "b": values[1], "kind": sites % 2}
    if form == "one point":
        table = write_layer(tmp_path / "rows.geojson", [point(site, 0) for site in sites], **columns)
    else:
        table = write_table(
            tmp_path / "rows.csv", **columns, **({} if form == "copies" else {"lon": 8 + sites / 99, "lat": [50] * 240})
        )
    inputs, log = {"SAMPLES": table, "CLASS_FIELD": "kind", "FIELDS": ["a", "b"]}, Log()
    assert run("validate", log, **inputs)["ACCURACY"] < 0.68 and "80 observations of 240" in log.text
    assert run("validate", **inputs, VALIDATION=4)["ACCURACY"] > 0.95


@pytest.mark.parametrize("algorithm", ["train", "trainrbf", "trainperceptron", "trainfuzzy"])
def test_the_order_of_the_rows_changes_neither_the_model_nor_the_accuracy(tmp_path, algorithm):
    random = np.random.default_rng(0)
    labels = np.arange(150) % 3
    values, found = random.normal(size=(150, 4)) + labels[:, None] / 2, []
    for order in (np.arange(150), random.permutation(150)):
        table = write_table(tmp_path / "rows.csv", **dict(zip("abcd", values[order].T)), kind=labels[order])
        outputs = {"OUTPUT_MODEL": tmp_path / "model.pnn", "OUTPUT_SAMPLES": tmp_path / "checked.csv"}
        results = run(algorithm, SAMPLES=table, CLASS_FIELD="kind", FIELDS=list("abcd"), MAX_SAMPLES=40, **outputs)
        found.append((results["ACCURACY"], outputs["OUTPUT_MODEL"].read_bytes()))
        kept = list(map(float, read_table(outputs["OUTPUT_SAMPLES"])["a"]))
        assert kept == [value for value in values[order, 0] if value in kept]
    assert found[0] == found[1]


def test_other_class_names_or_one_more_point_hardly_move_the_demo(tmp_path):
    layer = json.loads(ITAIPU["SAMPLES"].read_text())
    points = layer["features"]

    def accuracy(features):
        (tmp_path / "points.geojson").write_text(json.dumps({**layer, "features": features}))
        return run("validate", **{**ITAIPU, "SAMPLES": tmp_path / "points.geojson"})["ACCURACY"]

    whole = accuracy(points)
    assert accuracy([{**own, "properties": {"class": own["properties"]["class"][::-1]}} for own in points]) == whole
    assert max(abs(accuracy(points[:at] + points[at + 1 :]) - whole) for at in range(0, len(points), 40)) < 0.012


def test_min_max_covers_the_rows_that_the_cap_leaves_out(tmp_path):
    table = write_table(tmp_path / "rows.csv", v=np.arange(201), kind=np.arange(201) % 2)
    inputs = {"SAMPLES": table, "CLASS_FIELD": "kind", "FIELDS": ["v"], "SCALING": 1, "MAX_SAMPLES": 3, "SIGMA": 1}
    scaling = load_model(run("train", **inputs, OUTPUT_MODEL=tmp_path / "model.pnn")["OUTPUT_MODEL"]).network.scaling
    assert scaling(np.array([[0], [200]])).ravel().tolist() == [0, 1]


@pytest.mark.parametrize("algorithm", ["trainrbf", "trainperceptron"])
def test_numbers_stay_within_the_range_of_their_targets_and_are_flagged(tmp_path, algorithm):
    depth = np.linspace(0, 10, 80)
    table = write_table(tmp_path / "rows.csv", depth=depth, cover=np.clip(depth / 4 - 0.5, 0, 1))
    model = run(algorithm, SAMPLES=table, TARGET_FIELDS=["cover"], FIELDS=["depth"], OUTPUT_MODEL=tmp_path / "m.pnn")[
        "OUTPUT_MODEL"
    ]
    raster = write_raster(tmp_path / "depth.tif", np.linspace(-3, 13, 400).reshape(20, 20), ["depth"])
    cover, flag = read_raster(run("predictraster", MODEL=model, INPUT=raster, OUTPUT=tmp_path / "cover.tif")["OUTPUT"])
    limit = np.isin(cover, (0, 1))
    assert 0 <= cover.min() < 0.01 and 0.99 < cover.max() <= 1
    assert limit.any() and flag[limit].all() and not flag[8:10].any()
