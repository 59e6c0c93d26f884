"""The PNN's accuracy beside a Random Forest's and an SVM's, on the same folds of whole observations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from pnn_classifier import PNN
from pnn_classifier.core.data.samples import Samples
from pnn_classifier.core.validation.accuracy import Accuracy

import sets
from timing import REPEATS, print_table

METHODS = ("Random Forest", "SVM", "PNN, one width", "PNN")
PROPORTIONAL = "PNN, proportional priors"
FIRST_SEED = 101  # of the folds; lower ones are for development


def fitted(method: str, samples: Samples, balanced: bool) -> Any:
    values, labels, weights = samples.values, samples.labels, "balanced" if balanced else None
    if method == "Random Forest":
        return RandomForestClassifier(200, class_weight=weights, random_state=0).fit(values, labels)
    if method == "SVM":
        inner = [(samples.holdout.apart_from(fold), fold) for fold in samples.holdout.folds(labels, 3, 0)]
        svm = make_pipeline(StandardScaler(), SVC(class_weight=weights))

        def scoring(model: Any, x: np.ndarray, y: np.ndarray) -> float:
            return score(y, model.predict(x), len(samples.classes), balanced)

        return GridSearchCV(svm, {"svc__C": [0.1, 1, 10, 100]}, scoring=scoring, cv=inner).fit(values, labels)
    rule = "one_width" if method == "PNN, one width" else "automatic"
    return PNN(sigma_rule=rule, priors="proportional" if method == PROPORTIONAL else "equal").fit(
        values, labels, samples.groups
    )


def score(truth: np.ndarray, predicted: np.ndarray, classes: int, balanced: bool) -> float:
    accuracy = Accuracy(truth, predicted, np.arange(len(truth)), classes)
    return 100 * (accuracy.balanced if balanced else accuracy.overall)


def cross_validated(method: str, samples: Samples, balanced: bool, repeats: int = REPEATS) -> float:
    scores, predicted = [], np.empty_like(samples.labels)
    for seed in range(FIRST_SEED, FIRST_SEED + repeats):
        for fold in samples.holdout.folds(samples.labels, 5, seed):
            predicted[fold] = fitted(method, samples[samples.holdout.apart_from(fold)], balanced).predict(
                samples.values[fold]
            )
        scores.append(score(samples.labels, predicted, len(samples.classes), balanced))
    return float(np.mean(scores))


def rows(methods: Sequence[str], balanced: bool) -> Iterator[list[object]]:
    table = []
    for name in sets.NAMES:
        samples = sets.load(name)
        table.append([cross_validated(method, samples, balanced) for method in methods])
        yield [name, *table[-1]]
    yield ["**Mean**", *np.mean(table, axis=0).tolist()]


def main() -> None:
    methods = (*METHODS, PROPORTIONAL)
    print_table("Overall accuracy, %", ["Set", *methods], rows(methods, False))
    print_table("Balanced accuracy, %, with class weights for the peers", ["Set", *METHODS], rows(METHODS, True))
