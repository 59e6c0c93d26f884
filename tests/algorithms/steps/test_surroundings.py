"""A pixel's surroundings and the scene's class shares: what they gain, and what must hold with them."""

import numpy as np
import pytest
from rasterio.transform import Affine
from rasterio.windows import Window
from scipy.ndimage import maximum_filter, minimum_filter
from scipy.special import softmax

from pnn_classifier import load
from pnn_classifier.core.model.file import load_model
from pnn_classifier.core.raster import stack
from pnn_classifier.core.raster.mapping import Mapper

from oracle import doubted, filled, log_scores, map_scores
from running import Log, read_table, run
from support import TRANSFORM, Landscape, box, on_each_library, point, read_raster, write_layer, write_raster


def classify(land, inputs, log=None, **more):
    """The map, the network and the results."""
    paths = {"OUTPUT": land.folder / "map.tif", "OUTPUT_MODEL": land.folder / "model.pnn"}
    results = run("classify", log, **inputs, **paths, **more)
    return read_raster(paths["OUTPUT"]), load_model(paths["OUTPUT_MODEL"]).network, results


def accuracy(land, codes, where=True):
    return np.mean((codes == land.truth)[land.valid & where])


@pytest.fixture(scope="module")
def land(tmp_path_factory):
    """With a model at the default settings, and its map, probabilities and log."""
    land = Landscape(tmp_path_factory.mktemp("land"))
    land.cells, land.log, shares = land.middles(), Log(), land.folder / "shares.tif"
    land.codes, land.network, land.results = classify(
        land, land.inputs(land.cells), land.log, OUTPUT_PROBABILITIES=shares, OUTPUT_REPORT=land.folder / "report.html"
    )
    land.model, land.probabilities = (
        (land.folder / "model.pnn").rename(land.folder / "default.pnn"),
        read_raster(shares),
    )
    return land


def test_the_surroundings_halve_the_errors_and_blur_no_edge(land):
    alone, network, _ = classify(land, land.inputs(land.cells), CONTEXT=1, PRIORS=0)
    edges = maximum_filter(land.truth, 3) != minimum_filter(land.truth, 3)
    assert land.network.context and not network.context
    assert 1 - accuracy(land, land.codes) < (1 - accuracy(land, alone)) / 2
    assert accuracy(land, land.codes, edges) > accuracy(land, alone, edges)
    assert "surroundings help" in land.log.text and "surroundings help" in (land.folder / "report.html").read_text()


@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize("contrast", [2, 8])
def test_a_river_is_neither_erased_nor_widened(tmp_path, width, contrast):
    land = Landscape(tmp_path, width, contrast)
    codes, network, _ = classify(land, land.inputs(land.middles()))
    assert network.thin == ((3,) if width == 1 else ())
    assert accuracy(land, codes, land.truth == 4) > 0.9 and accuracy(land, codes, codes == 4) > 0.9


def test_a_river_that_is_labelled_as_one_line_survives(tmp_path):
    land = Landscape(tmp_path)
    cells, course = land.middles()[:90], np.argwhere(land.truth[:, :100] == 4)
    line = {"type": "LineString", "coordinates": [point(*cell)["coordinates"] for cell in course]}
    shapes = [
        {"type": "LineString", "coordinates": [point(row, column + step)["coordinates"] for step in (0, 2)]}
        for row, column in cells
    ]
    lines = write_layer(tmp_path / "lines.geojson", [*shapes, line], code=[*(land.truth[cell] for cell in cells), 4])
    codes, _, _ = classify(land, {"INPUT": land.raster, "SAMPLES": lines, "CLASS_FIELD": "code"})
    assert accuracy(land, codes, land.truth == 4) > 0.9 and accuracy(land, codes, codes == 4) > 0.9


def test_surroundings_that_do_not_help_are_left_out(tmp_path):
    land, log = Landscape(tmp_path, river=0, contrast=12), Log()
    assert not classify(land, land.inputs(land.middles()), log)[1].context
    assert "do not show that the surroundings help" in log.text
    order = land.random.permutation(land.truth.size)  # the same pixels without their patches
    noisy = Landscape(tmp_path, river=0)
    write_raster(noisy.raster, noisy.bands.reshape(3, -1)[:, order].reshape(noisy.bands.shape))
    noisy.truth = noisy.truth.ravel()[order].reshape(noisy.truth.shape)
    cells = [tuple(cell) for cell in noisy.random.permutation(np.argwhere(noisy.truth))[:200]]
    assert not classify(noisy, noisy.inputs(cells))[1].context


@pytest.mark.parametrize("published", [{"SIGMA": 0.4}, {"SIGMA_RULE": 1}, {"SIGMA_RULE": 3}])
def test_the_published_network_has_equal_priors_and_the_pixel_alone(land, published):
    _, network, _ = classify(land, land.inputs(land.cells[10:]), **published)
    assert network.context is None and not network.thin and network.priors.tolist() == [0.25] * 4


def test_the_priors_follow_the_scene_and_not_the_labels(land):
    true = np.bincount(land.truth[land.valid])[1:] / land.valid.sum()
    priors = classify(land, land.inputs(land.cells), CONTEXT=1)[1].priors
    assert abs(priors - true).sum() < abs(0.25 - true).sum() / 2


def test_given_priors_hold_with_the_surroundings_too(land):
    codes, network, _ = classify(land, land.inputs(land.cells), PRIORS=2, CLASS_PRIORS="1=1;2=1;3=500;4=1")
    assert network.context and network.priors == pytest.approx(np.array([1, 1, 500, 1]) / 503)
    assert np.mean(codes == 3) > 1.5 * np.mean(land.codes == 3)


@on_each_library
@pytest.mark.parametrize("layout", [{}, {"tiled": True, "blockxsize": 64, "blockysize": 48}])
def test_the_map_is_that_of_the_plain_formula_in_any_windows(land, tmp_path, monkeypatch, layout):
    monkeypatch.setattr(stack, "WINDOW_PIXELS", 2000)
    raster, shares = write_raster(tmp_path / "image.tif", land.bands, **layout), tmp_path / "shares.tif"
    scores, inputs = map_scores(land.model, land.bands, land.valid), {"MODEL": land.model, "INPUT": raster}
    run("predictraster", **inputs, FILTER=2, OUTPUT=tmp_path / "raw.tif")
    run("predictraster", **inputs, OUTPUT=tmp_path / "map.tif", OUTPUT_PROBABILITIES=shares)
    raw = read_raster(tmp_path / "raw.tif", masked=True)
    assert np.array_equal(raw.mask, ~land.valid) and np.array_equal(raw[land.valid], scores.argmax(axis=1) + 1)
    lost = filled(land.model, land.bands[:, land.valid].T)[1]
    assert abs(read_raster(shares)[:, land.valid].T - doubted(softmax(scores, axis=1), lost)).max() < 1e-4
    assert np.array_equal(read_raster(tmp_path / "map.tif"), land.codes)


def test_python_gives_the_same_map_whole_in_windows_and_in_overlapping_chunks(land):
    pnn, window = load(land.model), Window(203, 37, 58, 91)
    assert np.array_equal(pnn.map_array(land.bands), land.codes)
    assert np.array_equal(pnn.map_windows(land.raster)(window), land.codes[window.toslices()])
    assert np.array_equal(pnn.map_array(land.bands[:, 35:, 70:290])[60:, 60:-60], land.codes[95:, 130:230])


def test_a_mask_changes_neither_the_model_nor_the_map_inside_it(land):
    mask = write_layer(land.folder / "mask.geojson", [box(40, 61, 50, 33)], id=[1])
    codes, _, _ = classify(land, land.inputs(land.cells), MASK=mask)
    assert (land.folder / "model.pnn").read_bytes() == land.model.read_bytes()
    assert np.array_equal(codes[41:89, 62:93], land.codes[41:89, 62:93])


@on_each_library
def test_a_small_mask_far_from_the_corner_is_mapped_in_its_place_and_little_else_is_looked_at(
    land, tmp_path, monkeypatch
):
    image, windows = np.tile(land.bands, (1, 5, 4)), []
    inputs = {"MODEL": land.model, "INPUT": write_raster(tmp_path / "large.tif", image, tiled=True), "FILTER": 2}
    run("predictraster", **inputs, OUTPUT=tmp_path / "all.tif", OUTPUT_CONFIDENCE=tmp_path / "all_sure.tif")
    monkeypatch.setattr(
        Mapper,
        "__call__",
        lambda self, window, part, call=Mapper.__call__: windows.append(window) or call(self, window, part),
    )
    mask, inside = write_layer(tmp_path / "mask.geojson", [box(500, 800, 40, 30)], id=[1]), np.s_[500:540, 800:830]
    run(
        "predictraster", **inputs, MASK=mask, OUTPUT=tmp_path / "part.tif", OUTPUT_CONFIDENCE=tmp_path / "part_sure.tif"
    )
    assert sum(window.width * window.height for window in windows) == 2 * 256**2
    for name in ("{}.tif", "{}_sure.tif"):
        part, whole = (read_raster(tmp_path / name.format(which), masked=True) for which in ("part", "all"))
        assert part.count() == whole[inside].count() > 0 and np.ma.allclose(part[inside], whole[inside], atol=1e-4)


def test_neither_the_order_of_rows_nor_the_numbers_of_classes_matter(land):
    cells = land.cells[::-1]
    points = write_layer(
        land.folder / "other.geojson", [point(*cell) for cell in cells], code=[5 - land.truth[cell] for cell in cells]
    )
    codes, _, results = classify(land, {"INPUT": land.raster, "SAMPLES": points, "CLASS_FIELD": "code"})
    assert np.mean((5 - codes != land.codes)[land.valid]) < 1e-4 and results["ACCURACY"] == land.results["ACCURACY"]


def test_with_random_points_the_reported_accuracy_and_the_confidence_come_true(tmp_path):
    land = Landscape(tmp_path, river=0, contrast=0.7)
    cells = [tuple(cell) for cell in land.random.permutation(np.argwhere(land.valid))[:600]]
    for context in (0, 1):
        codes, _, results = classify(land, land.inputs(cells), CONTEXT=context)
        assert results["ACCURACY"] == pytest.approx(accuracy(land, codes), abs=0.04)
        raw, _, unfiltered = classify(
            land, land.inputs(cells), CONTEXT=context, FILTER=2, OUTPUT_CONFIDENCE=tmp_path / "sure.tif"
        )
        assert unfiltered["ACCURACY"] == pytest.approx(accuracy(land, raw), abs=0.04)
        assert np.nanmean(read_raster(tmp_path / "sure.tif")) == pytest.approx(accuracy(land, raw), abs=0.05)


def test_validation_scores_the_filter_that_the_map_gets(land):
    inputs = {**land.inputs(land.cells[:90]), "CONTEXT": 1}
    none, small, large = (classify(land, inputs, FILTER_SIZE=size)[2]["ACCURACY"] for size in (1, 3, 7))
    assert none + 0.1 < small <= large
    assert run("validate", **inputs)["ACCURACY"] == small
    assert run("validate", **inputs, VALIDATION=2)["ACCURACY"] > none + 0.1


def test_points_on_the_raster_get_the_maps_probabilities(land, tmp_path):
    cells = [(0, 0), (262, 300), (99, 210), (110, 210), (131, 222), (-5, 8), *land.cells[::9]]
    points = write_layer(tmp_path / "points.geojson", [point(*cell) for cell in cells], id=range(len(cells)))
    run("predicttable", MODEL=land.model, INPUT=points, RASTER=land.raster, OUTPUT=tmp_path / "answers.gpkg")
    table = read_table(tmp_path / "answers.gpkg")
    expected = [land.probabilities[:, row, column] if row >= 0 else [np.nan] * 4 for row, column in cells]
    assert np.allclose(
        np.array([table[f"p_{code}"] for code in range(1, 5)], float).T, expected, atol=1e-4, equal_nan=True
    )

    run("suggestsamples", MODEL=land.model, INPUT=land.raster, OUTPUT=tmp_path / "next.gpkg")
    run(
        "predicttable",
        MODEL=land.model,
        INPUT=tmp_path / "next.gpkg",
        RASTER=land.raster,
        OUTPUT=tmp_path / "again.gpkg",
    )
    suggested, again = (
        [cells for name, cells in read_table(tmp_path / file).items() if name.startswith("confidence")][-1]
        for file in ("next.gpkg", "again.gpkg")
    )
    assert suggested == pytest.approx(again, abs=1e-4)


def test_a_table_is_classified_by_its_own_values_and_is_told_so(land, tmp_path):
    rows, log = land.bands[:, 50, ::10].T.astype(float), Log()
    table = write_layer(tmp_path / "rows.geojson", [None] * len(rows), **dict(zip(["green", "red", "nir"], rows.T)))
    run("predicttable", log, MODEL=land.model, INPUT=table, OUTPUT=tmp_path / "answers.gpkg")
    assert read_table(tmp_path / "answers.gpkg")["p_1"] == pytest.approx(
        softmax(log_scores(land.model, rows), axis=1)[:, 0]
    )
    assert "which a table lacks" in log.text


@pytest.mark.parametrize(("factor", "alone"), [(3, True), (0.5, True), (1.1, False)])
def test_pixels_of_another_size_stand_alone_and_the_log_says_so(land, tmp_path, factor, alone):
    raster, log = write_raster(tmp_path / "other.tif", land.bands, transform=TRANSFORM * Affine.scale(factor)), Log()
    run("predictraster", log, MODEL=land.model, INPUT=raster, FILTER=2, OUTPUT=tmp_path / "map.tif")
    scores = (
        log_scores(land.model, land.bands[:, land.valid].T) if alone else map_scores(land.model, land.bands, land.valid)
    )
    assert np.array_equal(read_raster(tmp_path / "map.tif")[land.valid], scores.argmax(axis=1) + 1)
    assert (f"size 10, and these have {10 * factor:g}" in log.text) == alone


def test_explain_shows_what_the_surroundings_added(land, tmp_path):
    alone = np.zeros_like(land.truth)
    alone[land.valid] = log_scores(land.model, land.bands[:, land.valid].T).argmax(axis=1) + 1
    cell = tuple(np.argwhere(land.valid & (alone != land.probabilities.argmax(axis=0) + 1))[100])
    place = "{},{}".format(*point(*cell)["coordinates"])
    results = run("explain", MODEL=land.model, INPUT=land.raster, POINT=place, OUTPUT_REPORT=tmp_path / "why.html")
    assert results["CONFIDENCE"] == pytest.approx(land.probabilities[(slice(None), *cell)].max(), abs=1e-4)
    assert results["PREDICTED"] != str(alone[cell])
    page = (tmp_path / "why.html").read_text()
    assert f"the pixel would be &#39;{alone[cell]}&#39;" in page
    assert (
        f"nearest 15 of {len(land.cells)} samples" in page and f"{len(land.network.condensed.centres)} kernels" in page
    )


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (7, 2)])
def test_a_raster_smaller_than_a_cell_is_mapped(land, shape):
    image = land.bands[:, 40 : 40 + shape[0], 40 : 40 + shape[1]]
    assert np.array_equal(
        load(land.model).map_array(image, "none").ravel(), map_scores(land.model, image).argmax(axis=1) + 1
    )


def test_large_numbers_with_small_differences_are_validated_like_any(land, tmp_path):
    raster = write_raster(tmp_path / "offset.tif", land.bands.astype(float) + 1e9)
    results = run("validate", **{**land.inputs(land.cells), "INPUT": raster})
    assert results["ACCURACY"] == pytest.approx(land.results["ACCURACY"], abs=0.02)
