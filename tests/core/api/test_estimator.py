"""The Python interface."""

import doctest
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from pnn_classifier import PNN, RBF, FuzzyRules, Perceptron, Portrait, load
from pnn_classifier.core.api import classifiers
from pnn_classifier.core.model.kinds import KINDS

from support import ROOT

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
        (lambda: PNN().fit(X * np.nan, Y), "missing"),
        (lambda: PNN().fit(X + np.inf, Y), "infinity"),
        (lambda: PNN(1).fit(X, Y).predict(X[:, 1:]), "expecting 13 features"),
        (lambda: PNN(scaling="log").fit(X, Y), "z_score"),
        (lambda: PNN(priors={0: 1}).fit(X, Y), "for each of"),
        (lambda: PNN().fit(X, Y, groups=[1, 2]), "groups should"),
        (lambda: RBF(units=0).fit(X, Y), "units must be from 1"),
        (lambda: Perceptron(activation="cosine").fit(X, Y), "relu"),
        (lambda: Portrait().fit(X, Y), "binary"),
        (lambda: Portrait("good").fit(X, Y > 0), "favourable must"),
    ],
)
def test_misuse_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


CLASSIFIERS = [PNN, RBF, Perceptron, Portrait, FuzzyRules]
PAIR = X[Y < 2], Y[Y < 2]


@pytest.mark.filterwarnings("ignore:.*does not inherit from", "ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_every_check_of_scikit_learn_passes(kind):
    assert is_classifier(kind())
    check_estimator(kind())  # raises at the first that fails


LABELS = [
    ["Water", "bog", "forest"],
    ["NA", "", " null"],
    ["2", "10", "1"],
    [2.0, 1.0, 3.0],
    [1.1, 2.5, 1.2],
    [2**40, -5, 0],
]


@pytest.mark.parametrize("names", [*LABELS, [True, False, False]], ids=str)
def test_everything_follows_classes_also_after_loading(tmp_path, names):
    labels, rows = np.array(names)[Y], X[::3] * 1.05
    pnn = PNN(sigma=0.5).fit(X, labels)
    assert pnn.classes_.tolist() == sorted(set(names))
    sizes = [np.count_nonzero(labels == label) for label in pnn.classes_]
    assert pnn.check().matrix.sum(axis=0).tolist() == sizes and pnn.check().matrix.trace() > 160
    pnn.save(tmp_path / "model.pnn")
    loaded = load(tmp_path / "model.pnn")
    assert (loaded.classes_.tolist(), loaded.classes_.dtype.kind) == (pnn.classes_.tolist(), labels.dtype.kind)
    assert loaded.score(X, labels) == 1
    assert np.array_equal(loaded.predict_proba(rows), pnn.predict_proba(rows))
    assert np.array_equal(loaded.classes_[loaded.predict_proba(rows).argmax(axis=1)], loaded.predict(rows))


def test_the_codes_of_a_map_are_those_of_qgis():
    pnn = PNN(sigma=0.1).fit([[0], [1], [2]], ["Water", "bog", "forest"])
    assert pnn.map_array([[[0, 1, 2]]], filter="none").tolist() == [[3, 1, 2]]


@pytest.mark.parametrize(
    "estimator",
    [
        *(kind() for kind in CLASSIFIERS),
        PNN(np.float32(0.5), "silverman", "min_max", {0: 3, 1: 1}, seed=np.int64(7)),
        RBF(6, "random_samples", 2.5, "neighbours", 4, 0.01, False, 3),
        Perceptron((5, 3), ("tanh", "linear"), "squared_error", "quasi_newton", 20, 0.5, 0.1, False, 0.2, 0.9, 3),
        Perceptron(hidden=()),
        Portrait(0, "intervals", 3, 0.02, 0.3, True, 3),
        FuzzyRules((0.3, 0.25), 0.6, 0.01, 4, 0.4, 0.05, 2, 3, False, 3),
    ],
    ids=repr,
)
def test_loading_restores_the_kind_the_parameters_and_the_answers(tmp_path, estimator):
    estimator.fit(*PAIR).save(tmp_path / "model.pnn")
    for loaded in (load(tmp_path / "model.pnn"), type(estimator).load(tmp_path / "model.pnn")):
        assert (type(loaded), loaded.get_params()) == (type(estimator), estimator.get_params())
        assert np.array_equal(loaded.predict(X), estimator.predict(X))
    assert np.array_equal(clone(loaded).fit(*PAIR).predict(X), estimator.predict(X))
    assert estimator.check().overall > 0.6


@pytest.mark.parametrize(
    "path",
    sorted(path for kind in KINDS for path in (ROOT / "tests/models").glob(f"v*/{kind}*.pnn")),
    ids=lambda path: path.parent.name + path.stem,
)
def test_load_opens_every_released_model_with_its_old_answers(path):
    estimator, kept = load(path), json.loads(path.with_name("answers.json").read_text())[path.stem]
    queries = estimator.model_.novelty.samples[:12] * 1.1
    if "labels" in kept:
        names = [*estimator.model_.classes.values, estimator.unclassified_]
        assert estimator.predict(queries).tolist() == [names[label] for label in kept["labels"]]
    values = np.transpose(list(estimator.predict_values(queries).values()))
    assert values == pytest.approx(np.array(kept.get("values", [])), rel=1e-4, abs=1e-9)
    assert hasattr(estimator, "predict_proba") == ("probabilities" in kept)
    if path.stem != "pnn":
        with pytest.raises(ValueError, match="another kind"):
            PNN.load(path)


@pytest.mark.parametrize(("names", "refused"), [(["a", "b"], "unclassified"), ([4, 7], -1), ([-1, 1], -2)])
def test_a_refused_row_gets_a_label_of_its_own(names, refused):
    rows = np.linspace(-1, 1, 80)[:, None]
    perceptron = Perceptron(hidden=(), reject=0.1, accept=0.9).fit(rows, np.repeat(names, 40))
    assert perceptron.predict([[-3], [0], [3]]).tolist() == [names[0], refused, names[1]]


def test_the_columns_of_a_data_frame_are_found_by_name():
    frame = load_wine(as_frame=True).frame.assign(
        target=lambda rows: pd.Categorical(np.array(list("cab"), object)[rows.target])
    )
    pnn = PNN(sigma=0.5).fit(frame.drop(columns="target"), frame["target"])
    shuffled = frame[frame.columns[::-1]].rename(columns=str.upper)
    assert np.array_equal(pnn.predict_proba(shuffled), pnn.predict_proba(X))
    assert pnn.score(shuffled, frame["target"]) == 1
    with pytest.raises(ValueError, match="needs 'hue'"):
        pnn.predict(frame.drop(columns="hue"))
    with pytest.raises(ValueError, match="missing values"):
        PNN().fit(X, frame["target"].mask(frame.index == 3).astype("string"))


@pytest.mark.parametrize("kind", [PNN, RBF])
def test_the_rows_of_a_group_are_held_out_together(kind):
    """Each site has a spectrum of its own and a class that is drawn by lot, so only its own rows can tell it."""
    random, sites = np.random.default_rng(0), np.repeat(np.arange(30), 6)
    rows, labels = random.normal(size=(30, 8))[sites] + random.normal(0, 0.01, (180, 8)), sites % 2
    assert kind().fit(rows, labels).check().overall > 0.9
    assert kind().fit(rows, labels, groups=pd.Series(sites).map("site {}".format)).check().overall < 0.7


@pytest.mark.parametrize(
    "names",
    [np.array([b"a", b"b"]), np.array([1, 2], "datetime64[ns]"), np.array([pd.Interval(0, 1), pd.Interval(1, 2)])],
    ids=str,
)
def test_labels_may_be_of_any_type_that_sorts(names):
    rows = np.linspace(-1, 1, 80)[:, None]
    perceptron = Perceptron(hidden=(), reject=0.1, accept=0.9).fit(rows, np.repeat(names, 40))
    assert list(perceptron.predict([[-3], [0], [3]])) == [names[0], "unclassified", names[1]]


def test_rows_without_a_group_are_held_out_together():
    gaps = np.where(np.arange(len(Y)) % 5, np.arange(len(Y)), np.nan)
    with_gaps, filled = (PNN(sigma=1).fit(X, Y, groups=groups).check() for groups in (gaps, np.nan_to_num(gaps)))
    assert np.array_equal(with_gaps.groups, filled.groups)
