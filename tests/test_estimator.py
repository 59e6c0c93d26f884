"""The Python interface."""

import doctest

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from pnn_classifier import PNN
from pnn_classifier.core.api import classifiers

from support import ITAIPU, read_raster, run, write_raster

X, Y = load_wine(return_X_y=True)


def test_the_example_in_the_docstring_runs():
    assert tuple(doctest.testmod(classifiers)) == (0, 3)


def test_it_works_in_scikit_learns_pipelines_and_searches():
    assert is_classifier(PNN()) and clone(PNN(sigma=2, seed=4)).get_params() == PNN(2, seed=4).get_params()
    assert cross_val_score(make_pipeline(PCA(8), PNN()), X, Y, cv=3, scoring="roc_auc_ovr").min() > 0.95
    assert GridSearchCV(PNN(priors="proportional"), {"sigma": [1, 100]}, cv=3).fit(X, Y).best_params_ == {"sigma": 1}


@pytest.mark.parametrize("names", [["b", "C", "a"], [70_000, -1, 0], ["10", "9", "x"], [2.0, 1.0, 3.0]])
def test_labels_come_back_as_they_were_given(names):
    labels = np.array(names)[Y]
    pnn = PNN(sigma=0.1).fit(X, labels)
    assert pnn.classes_.tolist() == sorted(names)
    assert np.array_equal(pnn.predict(X), labels)
    assert np.array_equal(pnn.classes_[pnn.predict_proba(X).argmax(axis=1)], labels)


def test_a_constant_feature_does_no_harm():
    assert PNN().fit(np.column_stack([X, np.ones(len(X))]), Y).check().overall > 0.95


def test_a_saved_model_answers_as_before(tmp_path):
    pnn = PNN().fit(X, Y)
    pnn.save(tmp_path / "wine.pnn")
    assert np.array_equal(PNN.load(tmp_path / "wine.pnn").predict_proba(X * 1.01), pnn.predict_proba(X * 1.01))
    low, high = pnn.check().interval()
    assert 0.9 < low < pnn.check().overall <= high


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: PNN().predict(X), "not fitted"),
        (lambda: PNN().fit(X, Y[1:]), "one value for each"),
        (lambda: PNN().fit(X, Y * 0), "two classes"),
        (lambda: PNN().fit(X * np.nan, Y), "NaN"),
        (lambda: PNN(1).fit(X, Y).predict(X[:, 1:]), "expecting 13 features"),
        (lambda: PNN(scaling="log").fit(X, Y), "z_score"),
        (lambda: PNN(priors={0: 1}).fit(X, Y), "for each of"),
    ],
)
def test_misuse_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_python_makes_the_same_map_as_qgis_from_a_file_or_an_array(tmp_path):
    image = read_raster(ITAIPU["INPUT"])
    image[:, :30] = 0
    raster = write_raster(tmp_path / "filled.tif", image)
    run("train", **ITAIPU, BANDS=[1, 3], OUTPUT_MODEL=tmp_path / "model.pnn")
    expected = read_raster(
        run("predictraster", MODEL=tmp_path / "model.pnn", INPUT=raster, OUTPUT=tmp_path / "a.tif")["OUTPUT"]
    )
    pnn = PNN.load(tmp_path / "model.pnn")
    assert "taken as fill" in pnn.map_raster(raster, tmp_path / "b.tif")[0]
    assert np.array_equal(read_raster(tmp_path / "b.tif"), expected)
    assert np.array_equal(pnn.map_array(image), expected) and (expected[:30] == pnn.map_nodata_).all()


def test_qgis_applies_a_model_from_python(scene):
    PNN().fit([scene.bands[:, row, column] for row, column in scene.cells], scene.labels).save(
        scene.folder / "model.pnn"
    )
    run("predictraster", MODEL=scene.folder / "model.pnn", INPUT=scene.raster, OUTPUT=scene.folder / "map.tif")
    assert np.array_equal(read_raster(scene.folder / "map.tif"), scene.truth)


def test_an_array_is_mapped_with_the_no_data_value_of_training(scene):
    run("train", **scene.inputs, NODATA=-9999, OUTPUT_MODEL=scene.folder / "model.pnn")
    scene.bands[1, 0, :5], pnn = -9999, PNN.load(scene.folder / "model.pnn")
    assert np.count_nonzero(pnn.map_array(scene.bands) == pnn.map_nodata_) == 5
