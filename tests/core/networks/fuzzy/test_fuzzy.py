"""The growing classifier and its rules, without QGIS."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from pnn_classifier.core.data.classes import NO_CLASS, Classes
from pnn_classifier.core.data.samples import Task
from pnn_classifier.core.model.file import load_model
from pnn_classifier.core.model.model import train
from pnn_classifier.core.networks.fuzzy import FuzzyTrainer, wording
from pnn_classifier.core.networks.fuzzy.extension import Base
from pnn_classifier.core.networks.fuzzy.growth import Thresholds, grow
from pnn_classifier.core.networks.fuzzy.rules import Condition, Rule, memberships
from pnn_classifier.core.runtime.errors import Cancelled, InputError
from pnn_classifier.core.runtime.feedback import Feedback

import sets
from sets import from_arrays
from support import ROOT, needs_data

WORKED = np.array([(0, 0), (1, 1), (0.1, 0.1), (0.9, 0.8), (0, 1), (0.2, 0), (1, 0.9)])
QUERIES = np.array([(0.1, 0.05), (0.3, 0.2), (0.5, 0.5), (0, 1), (0.8, 0.9)])


def unlabelled(values):
    return replace(from_arrays(values, [0] * len(values)), task=Task.CLUSTER, classes=Classes())


def fit(samples, **settings):
    return FuzzyTrainer(**settings).fit(samples, Feedback())


def blobs(centres, count=30, spread=0.02, seed=0):
    values = np.repeat(np.array(centres, float), count, axis=0)
    return values + np.random.default_rng(seed).normal(0, spread, values.shape)


def held_out(samples, folds_seed=0, **settings):
    folds = samples.holdout.folds(samples.labels, 5, folds_seed)
    return FuzzyTrainer(**settings).cross_predict(samples, folds, Feedback()).labels


def answers(model, values):
    return np.array([*model.classes.names, ""])[model.network.labels(values)]


@pytest.mark.parametrize("samples", [unlabelled(WORKED), from_arrays(WORKED, "ababaab")])
def test_the_worked_example_holds(samples):
    network = fit(samples, deviation=(0.25,))
    assert network.labels(WORKED).tolist() == [0, 1, 0, 1, NO_CLASS, 0, 1]
    assert [[wording.terms(own) for own in rule.conditions] for rule in network.rules] == [["low"] * 2, ["high"] * 2]
    assert np.ravel([rule.prototype for rule in network.rules]) == pytest.approx([0.1, 1 / 30, 29 / 30, 0.9])
    found = memberships(network.rules, QUERIES, np.arange(5))
    assert found.ravel() == pytest.approx([0.8, 0.4, 0, 0, 0, 0, 0, 0, 0, 0.6])
    assert network.predict(QUERIES).labels.tolist() == [0, NO_CLASS, NO_CLASS, NO_CLASS, 1]
    assert network.predict(QUERIES).values[:, 0] == pytest.approx([0.8, 0.4, 0, 0, 0.6])


def test_a_feature_that_does_not_match_loses_weight():
    points = np.array([[0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 0, 1], [1, 1, 0, 0]], float)
    members, weights = grow(points, Thresholds(0.2, 0.7, 0, 1), Feedback())
    assert members.tolist() == [0, 0, 0, 1]
    assert weights[0] == pytest.approx([1, 1, 1, 1 / 3])


@pytest.mark.parametrize(("lead", "last"), [(0, 0), (0.05, 2)])
def test_a_row_between_two_neurons_needs_the_lead_to_join(lead, last):
    assert grow(np.array([[0], [0.4], [0.2]]), Thresholds(0.2, 0.7, lead, 1), Feedback())[0].tolist() == [0, 1, last]


@pytest.mark.parametrize(("first", "last"), [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 2)])
def test_a_condition_is_the_sum_of_its_terms(first, last):
    values, condition = np.linspace(5.01, 25.01, 81), Condition(0, 10, 20, first, last, 1)
    u = np.clip((values - 10) / 10, 0, 1)
    expected = sum([np.maximum(0, 1 - 2 * u), 1 - abs(2 * u - 1), np.maximum(0, 2 * u - 1)][first : last + 1])
    [found] = memberships([Rule((condition,), np.zeros(1))], values[:, None], np.arange(len(values)))
    assert found == pytest.approx(expected)
    start, stop = condition.span
    assert ((expected >= 0.5) == ((values >= (start or -np.inf)) & (values <= (stop or np.inf)))).all()


def test_clusters_within_clusters_become_numbered_levels():
    values = blobs([(0, 0), (1, 1), (10, 10), (11, 11)])
    model = train(FuzzyTrainer(), unlabelled(values), Feedback())
    assert answers(model, values).tolist() == np.repeat(["1.1", "1.2", "2.1", "2.2"], 30).tolist()


def test_each_level_has_its_own_limits():
    samples = unlabelled(blobs([(0, 0), (1, 1), (10, 10), (11, 11)]))
    assert list(fit(samples, least_rows=(3, 31)).numbered) == ["1", "2"]
    assert list(fit(samples, deviation=(0.2, 1)).numbered) == ["1", "2"]
    assert fit(samples, levels=1).depth == 1


def test_unguided_growth_ignores_the_labels():
    values = blobs([(0, 0), (1, 1), (10, 10), (11, 11)])
    named = fit(from_arrays(values, np.repeat(list("aabb"), 30)), guided=False, levels=2)
    assert (named.descend(values)[0] == fit(unlabelled(values)).descend(values)[0]).all()
    assert named.labels(values).tolist() == [0] * 60 + [1] * 60


def test_a_narrow_peak_in_long_spectra_gives_short_rules():
    values = np.random.default_rng(0).normal(size=(90, 500))
    values[:, 200] += np.tile([0, 8, 16], 30)
    samples = from_arrays(values, "abc" * 30)
    assert np.mean(held_out(samples) == samples.labels) > 0.9
    assert all(len(rule.conditions) <= 4 for rule in fit(samples).numbered.values())


def test_all_features_enter_a_rule_on_request():
    network = fit(unlabelled(blobs([[0] * 9, [1] * 9])), most_features=0, levels=1)
    assert [len(rule.conditions) for rule in network.rules] == [9, 9]


def test_random_labels_are_checked_at_chance():
    samples = from_arrays(np.random.default_rng(0).normal(size=(120, 100)), "ab" * 60)
    assert np.mean(held_out(samples) == samples.labels) < 0.62


def test_an_outlier_does_not_squeeze_the_classes_into_one_term():
    values = blobs([(0, 0), (1, 1)])
    values[-1] = 1000
    assert fit(from_arrays(values, "a" * 30 + "b" * 30)).labels(values).tolist() == [0] * 30 + [1] * 30


def test_too_few_rows_say_what_to_change_but_a_fold_only_refuses():
    samples = from_arrays(WORKED[:4], "abab")
    with pytest.raises(InputError, match="P4"):
        fit(samples, least_rows=(3,))
    assert (held_out(samples, least_rows=(3,)) == NO_CLASS).all()


def extended(model, samples):
    base = Base.of(model)
    return train(FuzzyTrainer(base=base), base.aligned(samples, Feedback()), Feedback())


@pytest.mark.parametrize("centre", [(0, 1), (5, 5)], ids=["refused", "taken by an old rule"])
def test_a_new_class_extends_the_model_and_the_old_rules_stay(centre):
    old, new = blobs([(0, 0), (1, 1)]), blobs([centre], 10, seed=1)
    model = train(FuzzyTrainer(), from_arrays(old, "b" * 30 + "c" * 30), Feedback())
    grown = extended(model, from_arrays(new[:, ::-1], "a" * 10, ["X1", "x0"]))
    assert "".join(answers(grown, np.vstack([new, old]))) == "a" * 10 + "b" * 30 + "c" * 30
    for number, rule in model.network.numbered.items():
        assert grown.network.numbered[number].conditions == rule.conditions


@pytest.mark.parametrize("centre", [(0, 1), (5, 5)])
def test_unfamiliar_rows_without_labels_get_new_codes(centre):
    old, new = blobs([(0, 0), (1, 1)]), blobs([centre], 10, seed=1)
    model = train(FuzzyTrainer(levels=1), unlabelled(old), Feedback())
    grown = extended(model, unlabelled(new))
    assert grown.classes.names[:2] == model.classes.names
    assert not set(answers(grown, new)) & {"", *answers(grown, old)}


def test_familiar_rows_add_no_rule():
    samples = from_arrays(blobs([(0, 0), (1, 1)]), "a" * 30 + "b" * 30)
    model = train(FuzzyTrainer(), samples, Feedback())
    assert extended(model, samples).network.numbered.keys() == model.network.numbered.keys()


def test_growth_stops_on_cancel():
    with pytest.raises(Cancelled):
        FuzzyTrainer().fit(unlabelled(WORKED), Feedback(is_cancelled=lambda: True))


def test_parts_that_disagree_are_refused():
    network = fit(unlabelled(WORKED), deviation=(0.25,))
    rule = network.rules[0]
    for broken in (replace(rule, label=2), replace(rule, conditions=(replace(rule.conditions[0], predictor=2),))):
        with pytest.raises(ValueError, match="do not agree"):
            replace(network, rules=(replace(rule, children=(broken,)),))


def test_a_model_of_the_first_format_gives_its_answers():
    model = load_model(ROOT / "tests/models/v1/fuzzy.pnn")
    assert answers(model, np.array([[73.0, 70], [60, 82]])).tolist() == ["m", "f"]


@needs_data
@pytest.mark.parametrize("name", ["sonar", "berlin", "benthos taxa", "everglades"])
def test_spectra_and_taxa_are_seldom_refused_and_about_as_right_as_by_a_tree(name):
    samples, right, seeds = sets.load(name), 0, range(3)  # one deal of the folds moves a small set by ten points
    for fold in (fold for seed in seeds for fold in samples.holdout.folds(samples.labels, 5, seed)):
        rest = samples[samples.holdout.apart_from(fold)]
        tree = DecisionTreeClassifier(random_state=0).fit(rest.values, rest.labels)
        right += np.sum(tree.predict(samples.values[fold]) == samples.labels[fold])
    found = np.array([held_out(samples, seed) for seed in seeds])
    assert np.mean(found == NO_CLASS) < 0.1
    assert np.mean(found == samples.labels) > right / found.size - 0.1


def test_samples_from_a_whole_map_name_a_rule_by_their_area():
    samples = from_arrays(np.repeat([[0.0], [1]], 10, axis=0), "aaaaaaabbb" + "c" * 10)
    weighted = replace(samples, areas=np.where(samples.labels == 1, 50.0, 1))
    assert [fit(some).labels(samples.values)[0] for some in (samples, weighted)] == [0, 1]
