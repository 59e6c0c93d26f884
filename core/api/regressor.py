"""The estimator of numbers."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..data import Classes, Predictors, Samples, Task
from ..model import Trainer
from ..model.kinds import kind_of
from ..numerics import Array, Floats
from ..runtime import InputError
from ..validation.regression import Errors
from .classifiers import RBF, Perceptron
from .estimator import Estimator

NETWORKS = (RBF, Perceptron)


@dataclass(eq=False)
class Regressor(Estimator):
    """Predicts numbers with a `network`: an `RBF`, which is the default, or a `Perceptron`.

    With `log_target` it learns their logarithms, as suits concentrations, and answers in their own units.

    >>> depths = np.linspace(0, 5, 50)[:, None]
    >>> Regressor(log_target=True).fit(depths, 100 * np.exp(-depths[:, 0])).predict([[2.3]]).round().tolist()
    [10.0]
    """

    _estimator_type = "regressor"

    network: RBF | Perceptron | None = None
    log_target: bool = False

    def predict(self, X: Any) -> Floats:
        """(rows,), or (rows, targets) for several. A row with too few values gets NaN."""
        is_target = [name != "extrapolated" for name in self._model.network.value_names]
        answers: Floats = np.asarray(self._answers(X).values)[:, is_target]
        return answers[:, 0] if answers.shape[1] == 1 else answers

    def score(self, X: Any, y: Any) -> float:
        """R², or its mean over several targets."""
        answers = self.predict(X)
        return float(Errors(_columns(y, len(answers)), answers.reshape(len(answers), -1)).r2.mean())

    def check(self) -> Errors:  # type: ignore[override]
        """Validation on the training samples: see `rmse`, `mae`, `r2` and `relative`, with one for each target."""
        validation = self._validation()
        if validation is None or validation.errors is None:
            raise InputError("Nothing can be checked: there are too few observations")
        return validation.errors

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.classifier_tags, tags.target_tags.multi_output = "regressor", None, True
        tags.regressor_tags = sys.modules["sklearn.utils"].RegressorTags()
        return tags

    def _samples(self, values: Floats, y: Any, predictors: Predictors) -> tuple[Samples, Array]:
        targets, rows = _columns(y, len(values)), np.arange(len(values))
        numbered = ["y"] if targets.shape[1] == 1 else [f"y{place + 1}" for place in range(targets.shape[1])]
        names = tuple(map(str, getattr(y, "columns", [y.name] if getattr(y, "name", None) else numbered)))
        samples = Samples.labelled(values, np.zeros_like(rows), Classes(), predictors, rows)
        return replace(samples, task=Task.REGRESS, targets=targets, target_names=names), np.empty(0)

    def _trainer(self, labels: list[Any]) -> Trainer:
        network = RBF() if self.network is None else self.network
        if not isinstance(network, NETWORKS):
            raise InputError(f"network must be an RBF or a Perceptron, and is {network!r}")
        trainer: Trainer = network._checked_trainer(labels)
        return replace(trainer, log_target=bool(self.log_target))  # type: ignore[type-var]

    def _restored(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        kind = {known.KIND: known for known in NETWORKS}.get(kind_of(self._model.network))
        if kind is None or self._model.classes:
            raise InputError("This model predicts no numbers. pnn_classifier.load opens any")
        return {"network": kind(**kind.of(self._model).get_params())}


def _columns(y: Any, rows: int) -> Floats:
    """(rows, targets)."""
    if y is None:
        raise InputError("The estimator requires y to be passed, but the target y is None")
    numbers = np.ma.filled(np.ma.asarray(y, np.float64), np.nan)
    if numbers.ndim not in (1, 2) or len(numbers) != rows or not numbers.size:
        raise InputError(f"y should have a number, or a row of them, for each of the {rows} rows of X")
    if not np.isfinite(numbers).all():
        raise InputError("y has missing values (None or NaN) or infinity")
    return numbers.reshape(rows, -1)
