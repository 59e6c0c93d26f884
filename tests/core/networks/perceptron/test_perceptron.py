"""The perceptron's mathematics, against finite differences and known truths."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from pnn_classifier.core.data.classes import NO_CLASS, Classes
from pnn_classifier.core.data.holdout import Holdout
from pnn_classifier.core.data.samples import Task
from pnn_classifier.core.model.file import load_model
from pnn_classifier.core.model.settings import Priors
from pnn_classifier.core.networks.perceptron import PerceptronNetwork, PerceptronTrainer
from pnn_classifier.core.networks.perceptron.criteria import Entropy, SquaredError, SquaredProbabilities, softmax
from pnn_classifier.core.networks.perceptron.descent import Objective
from pnn_classifier.core.networks.perceptron.layers import DenseLayer, flattened, forward, random_layers, refilled
from pnn_classifier.core.networks.perceptron.report import contingency
from pnn_classifier.core.networks.perceptron.schedule import control_set
from pnn_classifier.core.networks.perceptron.settings import Activation, Criterion, Method, read_architecture
from pnn_classifier.core.numerics.scaling import Scaling
from pnn_classifier.core.report.page import Cell, percent
from pnn_classifier.core.runtime.errors import Cancelled, InputError
from pnn_classifier.core.runtime.feedback import Feedback
from pnn_classifier.core.validation.accuracy import Accuracy

from sets import DATA, from_arrays
from support import ROOT, needs_data

METHODS = [Method.LEVENBERG_MARQUARDT, Method.QUASI_NEWTON]
LOSSES = [(Entropy(), 1), (Entropy(), 3), (SquaredProbabilities(), 1), (SquaredProbabilities(), 3), (SquaredError(), 2)]


def objective_for(loss, outputs, activation):
    random = np.random.default_rng(0)
    classes = max(outputs, 2)
    layers = random_layers(3, ((4, activation), (3, Activation.TANH), (outputs, Activation.LINEAR)), 0)
    wanted = np.eye(classes)[:, random.integers(classes, size=20)]
    return Objective(layers, loss, random.normal(size=(3, 20)), wanted, 0.3)


def differences(function, weights):
    return np.array([function(weights + h) - function(weights - h) for h in 1e-6 * np.eye(len(weights))]) / 2e-6


def chequers(count, seed):
    values = np.random.default_rng(seed).uniform(-1, 1, (count, 2))
    return from_arrays(values, (values.prod(axis=1) > 0).astype(int).tolist())


def blobs(classes, count=150):
    random = np.random.default_rng(1)
    labels = np.arange(count) % classes
    return from_arrays(random.normal(size=(classes, 4))[labels] + random.normal(size=(count, 4)), labels.tolist())


@pytest.mark.parametrize("activation", Activation)
@pytest.mark.parametrize(("loss", "outputs"), LOSSES)
def test_the_gradient_equals_finite_differences(loss, outputs, activation):
    objective = objective_for(loss, outputs, activation)
    weights = flattened(objective.start)
    assert objective(weights)[1] == pytest.approx(differences(lambda w: objective(w)[0], weights), abs=1e-6)


@pytest.mark.usefixtures("each_blas")
@pytest.mark.parametrize(("loss", "outputs"), LOSSES)
def test_the_curvature_is_the_sum_of_jacobians_around_the_published_matrix(loss, outputs):
    objective = objective_for(loss, outputs, Activation.LOGISTIC)
    weights = flattened(objective.start)

    def sums(weights):
        return forward(refilled(objective.start, weights), objective.inputs)[-1]

    expected = np.diag(objective.decays)
    for jacobian, p in zip(differences(sums, weights).T, softmax(sums(weights)).T):
        spread = (np.diag(p) - np.outer(p, p))[-outputs:]
        matrix = {Entropy: spread[:, -outputs:], SquaredProbabilities: spread @ spread.T, SquaredError: np.eye(outputs)}
        expected += jacobian.T @ matrix[type(loss)] @ jacobian
    assert objective.curvature(weights, Feedback()) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("classes", [2, 4])
def test_without_a_hidden_layer_it_is_logistic_regression(method, classes):
    samples = blobs(classes)
    network = PerceptronTrainer((), method=method, decay=0.5, control_share=0, priors=Priors.PROPORTIONAL).fit(
        samples, Feedback()
    )
    scaled = network.scaling(samples.values)
    peer = LogisticRegression(C=2, tol=1e-8).fit(scaled, samples.labels)
    assert network.predict(samples.values).probabilities == pytest.approx(peer.predict_proba(scaled), abs=3e-3)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("criterion", Criterion)
def test_it_learns_classes_that_no_line_separates(method, criterion):
    trainer = PerceptronTrainer(((8, Activation.TANH),), criterion, method)
    unseen = chequers(500, 1)
    assert np.mean(trainer.fit(chequers(200, 0), Feedback()).predict(unseen.values).labels == unseen.labels) > 0.92


def test_it_approximates_several_targets_in_their_own_units():
    def truth(values):
        return np.column_stack([1000 + 50 * np.sin(2 * values[:, 0]), values.prod(axis=1) / 1000, 0 * values[:, 0] + 7])

    samples, unseen = chequers(200, 0), chequers(200, 1).values
    samples = replace(
        samples,
        task=Task.REGRESS,
        classes=Classes(),
        labels=samples.labels * 0,
        targets=truth(samples.values),
        target_names=tuple("abc"),
    )
    network = PerceptronTrainer().fit(samples, Feedback())
    errors = np.sqrt(np.mean((network.predict(unseen).values[:, :3] - truth(unseen)) ** 2, axis=0))
    assert (errors <= 0.1 * truth(unseen).std(axis=0)).all()
    assert network.value_names == ("predicted_a", "predicted_b", "predicted_c", "extrapolated")
    assert network.predict_pixels(unseen, False, Feedback()).values == pytest.approx(
        network.predict(unseen).values, rel=1e-5, abs=1e-8
    )


def test_the_control_set_stops_a_network_that_learns_noise_and_keeps_its_best_weights():
    random = np.random.default_rng(0)
    samples = from_arrays(random.normal(size=(120, 8)), random.integers(2, size=120).tolist())
    trainer = PerceptronTrainer(method=Method.LEVENBERG_MARQUARDT, decay=0, final_fit=False, priors=Priors.PROPORTIONAL)
    trial = trainer.trial(samples, Feedback())
    assert len(trial.run.control_loss) - 1 == trial.run.step + 10
    assert (np.diff(trial.run.training_loss) < 0).all()
    control = samples[trial.control]
    p = trainer.fit(samples, Feedback()).predict(control.values).probabilities
    assert -np.log(p[np.arange(len(p)), control.labels]).mean() == pytest.approx(trial.run.control_loss[1:].min())


def test_the_control_set_is_a_share_of_each_class_in_whole_observations():
    groups = np.repeat(np.arange(13), 5)
    samples = replace(from_arrays(np.zeros((65, 1)), np.repeat([*"aaaaaaaabbbbc"], 5)), holdout=Holdout(groups))
    control = control_set(samples, 0.25, 0)
    assert np.bincount(samples.labels[control], minlength=3).tolist() == [10, 5, 0]
    assert not set(groups[control]) & set(groups[~control])


@pytest.mark.parametrize("seed", range(5))
def test_the_control_set_never_takes_all_of_a_class(seed):
    samples = replace(from_arrays(np.zeros((5, 1)), "abaaa"), holdout=Holdout(np.array([0, 0, 1, 2, 3])))
    assert set(samples.labels[~control_set(samples, 0.9, seed)]) == {0, 1}


def test_a_class_without_samples_is_never_the_answer():
    samples = blobs(3)
    network = PerceptronTrainer().fit(samples[samples.labels != 1], Feedback())
    assert set(network.predict(samples.values).labels) == {0, 2}


def test_a_class_of_three_samples_does_not_take_over_a_scene_that_is_like_the_samples():
    random = np.random.default_rng(0)
    labels = np.repeat([0, 1, 2], [300, 300, 3])
    values, scene = (random.normal(size=(603, 4)) + (labels == 1)[:, None] for _ in range(2))
    samples = replace(from_arrays(values, labels.tolist()), unlabelled=scene)
    network = PerceptronTrainer(decay=30, control_share=0).fit(samples, Feedback())
    assert network.predict(scene).probabilities[:, 2].mean() < 0.02


def test_the_refusal_band_includes_its_lower_limit_but_not_its_upper():
    layers, queries = (DenseLayer(np.ones((1, 1)), np.zeros(1)),), np.array([[-1.0], [0], [1]])
    for reject, accept, expected in [(0.5, 0.5, [0, 1, 1]), (0.5, 0.7, [0, NO_CLASS, 1]), (0.2, 0.5, [NO_CLASS, 1, 1])]:
        network = PerceptronNetwork(Scaling.none(queries), layers, (), reject, accept)
        assert network.predict(queries).labels.tolist() == expected
        assert network.predict_pixels(queries, False, Feedback()).labels.tolist() == expected


@pytest.mark.usefixtures("each_blas")
@pytest.mark.parametrize("activation", Activation)
@pytest.mark.parametrize(("outputs", "band"), [(1, (0.5, 0.5)), (1, (0.49, 0.51)), (5, (0.5, 0.5))])
def test_pixels_get_the_float64_class_even_right_at_a_boundary(activation, outputs, band):
    random = np.random.default_rng(0)
    pixels = random.normal(30_000, 20, (400, 6))
    scaling = Scaling.z_score(pixels)
    *hidden, last = random_layers(6, ((9, activation), (7, activation), (outputs, Activation.LINEAR)), 0)
    last = DenseLayer(20 * last.weights, -20 * last.weights @ forward(hidden, scaling(pixels).T)[-1].mean(axis=1))
    network = PerceptronNetwork(scaling, (*hidden, last), (), *band)
    near, far = pixels[:200], pixels[200:]
    for _ in range(28):  # bisect towards the boundary between each pair
        middle = (near + far) / 2
        same = (network.predict(middle).labels == network.predict(near).labels)[:, None]
        near, far = np.where(same, middle, near), np.where(same, far, middle)
    assert np.count_nonzero(network.predict(near).labels != network.predict(far).labels) > 50
    for queries in (np.vstack([near, far]), pixels.astype("uint16"), np.vstack([pixels, np.full(6, -1e300)])):
        exact, fast = network.predict(queries.astype(float)), network.predict_pixels(queries, True, Feedback())
        assert (fast.labels == exact.labels).all()
        assert np.abs(fast.probabilities - exact.probabilities).max() < 1e-4


def test_a_large_network_is_trained_by_the_method_that_scales():
    wide = from_arrays(np.random.default_rng(0).normal(size=(40, 200)), [0, 1] * 20)
    assert PerceptronTrainer(steps=2).trial(wide, Feedback()).run.method is Method.QUASI_NEWTON
    assert PerceptronTrainer(steps=2).trial(blobs(3), Feedback()).run.method is Method.LEVENBERG_MARQUARDT
    with pytest.raises(InputError, match=r"4849 weights.*METHOD"):
        PerceptronTrainer(method=Method.LEVENBERG_MARQUARDT).fit(wide, Feedback())


@pytest.mark.parametrize(("method", "size"), list(zip(METHODS, [24, 64])))
def test_the_default_layer_is_as_wide_as_suits_the_method(method, size):
    hidden, _ = PerceptronTrainer(Activation.TANH, method=method, steps=1).fit(blobs(3), Feedback()).layers
    assert (len(hidden.biases), hidden.activation) == (size, Activation.TANH)


def test_the_seed_settles_the_weights():
    first, again, other = (
        flattened(PerceptronTrainer(steps=3, seed=seed).fit(blobs(3), Feedback()).layers) for seed in (1, 1, 2)
    )
    assert (first == again).all()
    assert (first != other).any()


@pytest.mark.parametrize("method", METHODS)
def test_training_stops_at_the_step_where_it_is_cancelled(method):
    steps = []
    with pytest.raises(Cancelled):
        PerceptronTrainer(method=method).fit(blobs(3), Feedback(steps.append, lambda: len(steps) >= 4))
    assert len(steps) == 4


def test_hidden_layers_are_read_as_users_write_them():
    assert read_architecture("0", Activation.TANH) == ()
    assert read_architecture(" 14 Logistic; 6,3linear", Activation.TANH) == (
        (14, Activation.LOGISTIC),
        (6, Activation.TANH),
        (3, Activation.LINEAR),
    )


@pytest.mark.parametrize("text", ["", "many", "-3", "2.5", "8, 0", "5000", "8 cosine", "1," * 11, "9" * 5000])
def test_hidden_layers_that_make_no_sense_are_refused(text):
    with pytest.raises(InputError, match="HIDDEN"):
        read_architecture(text, Activation.TANH)


def test_parts_that_do_not_agree_are_refused():
    network = PerceptronTrainer(steps=1).fit(blobs(3), Feedback())
    for change in ({"layers": ()}, {"layers": network.layers[1:]}, {"names": ("a",)}, {"reject": 0.9}):
        with pytest.raises(ValueError, match="do not agree"):
            replace(network, **change)
    with pytest.raises(ValueError, match="do not agree"):
        replace(network.layers[0], activation=9)


def published_table(counts, grades=()):
    counts = np.array(counts)
    predicted, truth = (np.repeat(index.ravel(), counts.ravel()) for index in np.indices(counts.shape))
    classes = counts.shape[1]
    accuracy = Accuracy(truth, np.where(predicted == classes, NO_CLASS, predicted), np.arange(len(truth)), classes)
    [table] = contingency(accuracy, [Cell(str(label)) for label in range(classes)], grades)
    assert {len(row) for row in table.rows} == {len(table.header)}
    return table.rows


def test_the_two_class_table_counts_refusals_against_the_actual_class():
    rows = published_table([[34, 4], [2, 58], [1, 1]])
    assert rows[2][0].text == "unclassified"
    assert rows[-1][1:4] == ["91.9 %", "92.1 %", ""]


@needs_data
@pytest.mark.parametrize("part", ["train", "control"])
def test_the_table_of_grades_gives_the_published_shares(part):
    published = json.loads((DATA.parent / "reference" / "worked-examples.json").read_text(encoding="utf-8"))
    table = published["perceptron_tables"]["table3"][part]
    rows = published_table(table["rows_predicted_columns_actual"], [2, 3, 4, 5, 6])[:-1]
    for column, name in ((-2, "correct_pct"), (-1, "off_by_two_pct")):
        expected = [*table[f"{name}_by_predicted"], table[name]]
        shown = len(rows) - (name == "correct_pct")  # the share of all would pass for the accuracy
        assert [row[column] for row in rows[:shown]] == [percent(share / 100) for share in expected[:shown]]


def test_a_model_file_of_version_1_keeps_its_answers():
    answer = load_model(ROOT / "tests/models/v1/perceptron.pnn").network.predict(np.array([[73.0, 70], [67, 80]]))
    assert answer.labels.tolist() == [1, -1]
    assert answer.probabilities[:, 1] == pytest.approx([0.975539, 0.240587], abs=1e-6)
