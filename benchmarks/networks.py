"""The four other networks beside their scikit-learn peers."""

from __future__ import annotations

import time
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from pnn_classifier.core.data.samples import Samples
from pnn_classifier.core.data.settings import ValidationKind
from pnn_classifier.core.model.interface import Trainer
from pnn_classifier.core.model.model import train
from pnn_classifier.core.networks.fuzzy import FuzzyTrainer
from pnn_classifier.core.networks.perceptron import PerceptronTrainer
from pnn_classifier.core.networks.pnn.trainer import PNNTrainer
from pnn_classifier.core.networks.portrait import PortraitTrainer
from pnn_classifier.core.networks.portrait.sides import two_sides
from pnn_classifier.core.networks.rbf import RBFTrainer
from pnn_classifier.core.runtime.feedback import Feedback
from pnn_classifier.core.validation.schemes import Scheme, validate
from pnn_classifier.core.validation.selection import SelectingTrainer

import sets
from timing import print_table

MOST_SAMPLES = 1000
FOLDS = 5
SELECTION_SEEDS = 3


def held_out(learner: Any, samples: Samples) -> Any:
    """The held-out class of each sample, from a trainer of ours or a peer. The folds are the same for both."""
    folds = samples.holdout.folds(samples.labels, FOLDS, 0)
    if isinstance(learner, Trainer):
        return learner.cross_predict(samples, folds, Feedback()).labels
    labels = np.empty(len(samples), np.int64)
    for fold in folds:
        rest = samples[samples.holdout.apart_from(fold)]
        peer = make_pipeline(StandardScaler(), learner).fit(rest.values, rest.labels)
        labels[fold] = peer.predict(samples.values[fold])
    return labels


def percent_right(labels: Any, samples: Samples) -> float:
    return 100 * float(np.mean(labels == samples.labels))


def accuracies(samples: Samples, sides: Samples) -> list[float]:
    tasks = [
        (PerceptronTrainer(), samples),
        (MLPClassifier(max_iter=500, random_state=0), samples),
        (RBFTrainer(), samples),
        (SVC(), samples),
        (PortraitTrainer(), sides),
        (LinearSVC(random_state=0), sides),
        (DecisionTreeClassifier(random_state=0), samples),
    ]
    *pairs, tree = (percent_right(held_out(learner, own), own) for learner, own in tasks)
    fuzzy = held_out(FuzzyTrainer(), samples)
    return [*pairs, percent_right(fuzzy, samples), 100 * float(np.mean(fuzzy < 0)), tree]


def accuracy_rows() -> Iterable[list[object]]:
    table = []
    for name in sets.NAMES:
        samples = sets.load(name, MOST_SAMPLES)
        sides = two_sides(samples, [int(samples.class_sizes.argmax())])
        table.append(accuracies(samples, sides))
        yield [name, *table[-1]]
    yield ["**mean**", *np.mean(table, axis=0)]


def planted(predictors: int, seed: int) -> tuple[Samples, set[int]]:
    """500 rows of noise in two classes, whose means lie 1.2 sd apart in five predictors."""
    random = np.random.default_rng(seed)
    labels, informative = np.arange(500) % 2, random.choice(predictors, 5, replace=False)
    values = random.normal(size=(500, predictors))
    values[:, informative] += 1.2 * labels[:, None]
    return sets.from_arrays(values, labels.tolist()), set(informative.tolist())


def time_rows() -> Iterable[list[object]]:
    samples = planted(90, 0)[0]
    for trainer in (PNNTrainer(), RBFTrainer(), PerceptronTrainer(), PortraitTrainer(), FuzzyTrainer()):
        scheme = Scheme(ValidationKind.LEAVE_ONE_OUT if isinstance(trainer, PNNTrainer) else ValidationKind.K_FOLD)
        start = time.perf_counter()
        validate(trainer, samples, train(trainer, samples, Feedback()).network, scheme, Feedback())
        yield [trainer.title, time.perf_counter() - start]


def selection_rows() -> Iterable[list[object]]:
    for seed in range(SELECTION_SEEDS):
        (samples, informative), trainer = planted(50, seed), SelectingTrainer(PNNTrainer(), np.ones(2) / 2, seed=seed)
        start = time.perf_counter()
        selection = trainer.fit(samples, Feedback())
        validate(trainer, samples, selection, Scheme(ValidationKind.K_FOLD), Feedback())
        kept = set(np.flatnonzero(selection.mask).tolist())
        yield [seed, len(kept & informative), len(kept - informative), time.perf_counter() - start]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    print_table(
        "The other networks: overall accuracy, %",
        ["Set", "Perceptron", "MLPClassifier", "RBF", "SVC", "Portrait", "LinearSVC", "Fuzzy", "refused", "Tree"],
        accuracy_rows(),
    )
    print_table(
        "Training with the default validation, on 500 rows of 90 predictors", ["Network", "Seconds"], time_rows()
    )
    print_table(
        "Genetic selection on 500 rows, with 5 informative predictors among 50",
        ["Seed", "Informative found", "Others kept", "Seconds with validation"],
        selection_rows(),
    )
