"""The PNN's accuracy beside a Random Forest's and an SVM's, on the same folds of whole observations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from pnn_classifier import PNN
from pnn_classifier.core.data.samples import Samples

import sets
from timing import REPEATS, print_table

METHODS = ("Random Forest", "SVM", "PNN, one width", "PNN")
FIRST_SEED = 101  # of the folds; lower ones are for development


def fitted(method: str, samples: Samples) -> Any:
    values, labels = samples.values, samples.labels
    if method == "Random Forest":
        return RandomForestClassifier(200, random_state=0).fit(values, labels)
    if method == "SVM":
        inner = [(samples.holdout.apart_from(fold), fold) for fold in samples.holdout.folds(labels, 3, 0)]
        svm = make_pipeline(StandardScaler(), SVC())
        return GridSearchCV(svm, {"svc__C": [0.1, 1, 10, 100]}, cv=inner).fit(values, labels)
    return PNN(sigma_rule="one_width" if method == "PNN, one width" else "automatic").fit(
        values, labels, samples.groups
    )


def cross_validated(method: str, samples: Samples) -> np.ndarray:
    """The overall accuracy and the macro F1, in %."""
    scores, predicted = [], np.empty_like(samples.labels)
    for seed in range(FIRST_SEED, FIRST_SEED + REPEATS):
        for fold in samples.holdout.folds(samples.labels, 5, seed):
            predicted[fold] = fitted(method, samples[samples.holdout.apart_from(fold)]).predict(samples.values[fold])
        scores.append([np.mean(predicted == samples.labels), f1_score(samples.labels, predicted, average="macro")])
    return 100 * np.mean(scores, axis=0)


def rows() -> Iterator[list[object]]:
    table = []
    for name in sets.NAMES:
        samples = sets.load(name)
        table.append(np.transpose([cross_validated(method, samples) for method in METHODS]).ravel().tolist())
        yield [name, *table[-1]]
    yield ["**Mean**", *np.mean(table, axis=0).tolist()]


def main() -> None:
    print_table("Overall accuracy and macro F1, %", ["Set", *METHODS, *(f"F1: {method}" for method in METHODS)], rows())
