"""The base of all estimators."""

from __future__ import annotations

import inspect
import json
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar, TypeVar

import numpy as np

from ..data import NO_CLASS, Predictors, Samples, refusal_name, require_size
from ..data.cells import tidy
from ..data.field_values import predictor_values
from ..data.gaps import Completed
from ..data.observations import copies
from ..data.preparation import filled, require_some, with_filler
from ..data.settings import ValidationKind
from ..data.terms import NUMBER
from ..model import Model, Prediction, Setting, Trainer, train
from ..model.file import load_model, save_model
from ..model.kinds import kind_of
from ..numerics import Array, Floats, chunks, renumber
from ..runtime import Feedback, InputError
from ..runtime.outputs import Outputs, PathLike
from ..runtime.parallel import in_parallel
from ..validation.accuracy import Accuracy
from ..validation.schemes import Scheme, Validation, validate
from .arguments import (
    as_table,
    classes_of,
    distinct_labels,
    labels_of_classes,
    number_rows,
    of_sklearn,
    one_for_each_row,
)
from .maps import Maps

Loaded = TypeVar("Loaded", bound="Estimator")
LABEL_TYPE = "label_type"  # the setting from which labels get their type back


@dataclass(eq=False)
class Estimator(Maps):
    """A subclass's fields are its parameters, named as its trainer's are. By itself it applies a model of any kind."""

    KIND: ClassVar[str] = ""
    VALIDATION: ClassVar[ValidationKind] = ValidationKind.K_FOLD  # as in QGIS
    RANGES: ClassVar[Mapping[str, tuple[float, float]]] = {}  # of the parameters that the trainer does not look after
    _estimator_type = "classifier"

    def fit(self: Loaded, X: Any, y: Any, groups: Any = None, feature_names: Sequence[str] | None = None) -> Loaded:
        """Samples that share a value of `groups`, such as a polygon's pixels, are held out together."""
        values = number_rows(X).astype(np.float64)
        require_size(*values.shape)
        names = getattr(X, "columns", [""] * values.shape[1]) if feature_names is None else feature_names
        if len(names) != values.shape[1]:
            raise InputError(f"feature_names needs one name for each of the {values.shape[1]} columns of X")
        bands = tuple(tidy(name) if isinstance(name, str) else "" for name in names)
        predictors = Predictors(bands, tuple(range(len(bands))), verbatim=True)
        (samples, labels), feedback = self._samples(values, y, predictors), Feedback()
        keys = None if groups is None else one_for_each_row("groups", groups, len(values)).astype(str)
        samples = samples.joined_by(copies(samples.numbers, samples.labels) if keys is None else renumber(keys))
        samples = filled(with_filler(samples.shuffled()), feedback)
        require_some(samples, feedback)
        trainer, model = self._train(self._checked_trainer(labels.tolist()), samples, feedback)
        label_type = Setting(LABEL_TYPE, np.array(labels.tolist() if labels.dtype == object else labels).dtype.kind)
        self._adopt(replace(model, settings=(*model.settings, label_type)), labels)
        self._training: tuple[Trainer, Samples] | None = trainer, samples
        self.notes_ = feedback.notes
        return self

    def predict(self, X: Any) -> Array:
        """The classes of the float64 formula, by the fast path on all cores.

        A row that is refused, or has too few values, gets `unclassified_`.
        """
        rows, network = self._rows(X), self._classifier.network
        parts = chunks(len(rows.values), 2**20)
        answers = in_parallel(
            lambda part, feedback: network.predict_pixels(rows.values[part], False, feedback), parts, Feedback()
        )
        positions, labels = np.asarray(Prediction.join(list(answers)).refusing(~rows.valid).labels), self._labels
        if NO_CLASS in positions:
            labels = np.array([*labels, self.unclassified_], None if labels.dtype.kind in "biufU" else object)
        answered: Array = labels[positions]
        return answered

    def predict_values(self, X: Any) -> dict[str, Floats]:
        """The numbers that some models give, by their names: targets, components, an index or a membership."""
        values = self._answers(X).values
        return {} if values is None else dict(zip(self._model.network.value_names, values.T))

    def score(self, X: Any, y: Any) -> float:
        return float(np.mean(self.predict(X) == np.asarray(y).ravel()))

    def check(self) -> Accuracy:
        """Validation on the training samples: see `overall`, `kappa`, `interval()` and `matrix`, by `classes_`."""
        validation = self._validation()
        if validation is None or validation.accuracy is None:
            raise InputError("Nothing can be checked: no class has two observations")
        accuracy, places = validation.accuracy, np.append(np.argsort(self._positions), NO_CLASS)
        return replace(accuracy, truth=places[accuracy.truth], predicted=places[accuracy.predicted])

    def save(self, path: PathLike) -> None:
        """As a model that the QGIS algorithms can apply too."""
        with Outputs() as outputs:
            save_model(self._model, outputs.stage(path))

    @classmethod
    def load(cls: type[Loaded], path: PathLike) -> Loaded:
        model = load_model(path)
        if cls.KIND and (kind_of(model.network) != cls.KIND or not model.classes):
            raise InputError(f"{path} holds another kind of model than {cls.__name__}. pnn_classifier.load opens any")
        return cls.of(model)

    @classmethod
    def of(cls: type[Loaded], model: Model) -> Loaded:
        """With the parameters that the model was trained with."""
        settings, estimator = {setting.name: _literal(setting.value) for setting in model.settings}, cls()
        estimator._adopt(model, labels_of_classes(model.classes, str(settings.get(LABEL_TYPE))))
        estimator._training, settings = None, {**settings, **estimator._restored(settings)}
        return estimator.set_params(
            **{name: settings[name] for name in settings.keys() & estimator.get_params().keys()}
        )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self: Loaded, **params: Any) -> Loaded:
        unknown = params.keys() - self.get_params().keys()
        if unknown:
            raise ValueError(f"{type(self).__name__} has no parameters {sorted(unknown)}")
        vars(self).update(params)
        return self

    def _more_tags(self) -> dict[str, bool]:
        """As scikit-learn before 1.6 asks for them."""
        return {"allow_nan": True}

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it has been imported."""
        utils = sys.modules["sklearn.utils"]
        more = {"classifier_tags": utils.ClassifierTags(), "input_tags": utils.InputTags(allow_nan=True)}
        return utils.Tags("classifier", utils.TargetTags(required=True), **more)

    def _samples(self, values: Floats, y: Any, predictors: Predictors) -> tuple[Samples, Array]:
        """Each row is an observation. With them go the labels of the classes, in the model's order."""
        distinct, member = distinct_labels(one_for_each_row("y", y, len(values)))
        classes, positions = classes_of(distinct, len(values))
        samples = Samples.labelled(values, positions[member], classes, predictors, np.arange(len(values)))
        return samples, distinct[np.argsort(positions)]

    def _validation(self) -> Validation | None:
        network = self._model.network
        if self._training is None:
            raise InputError("A loaded model cannot be checked: its file does not say which samples belong together")
        trainer, samples = self._training
        return validate(trainer, samples, network, Scheme(self.VALIDATION, seed=trainer.seed), Feedback())

    def _checked_trainer(self, labels: list[Any]) -> Trainer:
        for name, (low, high) in self.RANGES.items():
            if getattr(self, name) is not None and not low <= getattr(self, name) <= high:
                raise InputError(f"{name} must be from {low} to {high}, and is {getattr(self, name)}")
        return self._trainer(labels)

    def _trainer(self, labels: list[Any]) -> Trainer:
        """`labels` are the classes in the model's order."""
        raise InputError("This kind of model can be applied in Python, and is trained in QGIS")

    def _train(self, trainer: Trainer, samples: Samples, feedback: Feedback) -> tuple[Trainer, Model]:
        return trainer, train(trainer, samples, feedback)

    def _restored(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The parameters that are not just the settings of the same name."""
        return {}

    @property
    def _model(self) -> Model:
        if not hasattr(self, "model_"):
            not_fitted = of_sklearn("NotFittedError", ValueError, AttributeError)
            raise not_fitted(f"This {type(self).__name__} is not fitted yet. Call fit first")
        return self.model_

    def _adopt(self, model: Model, labels: Array) -> None:
        self.model_, self._labels, self._positions = model, labels, np.argsort(labels)
        self.classes_, self.n_features_in_ = labels[self._positions], len(model.predictors.firsts)
        values = labels.tolist()
        are_numbers = labels.dtype.kind not in "mM" and all(isinstance(label, (int, float)) for label in values)
        self.unclassified_ = min([0, *map(int, values)]) - 1 if are_numbers else refusal_name(model.classes)

    def _answers(self, X: Any) -> Prediction:
        """With NaN for the rows that have too few values."""
        rows = self._rows(X)
        asked = np.flatnonzero(rows.valid)
        answers = self._model.network.predict(rows.values[asked].astype(np.float64)).doubting(rows.lost[asked])
        return answers.spread_over(asked, len(rows.valid))

    def _rows(self, X: Any) -> Completed:
        """The columns of a data frame are found by their names. The values are finite, and X stays as it is."""
        predictors, columns = self._model.predictors, list(getattr(X, "columns", ()))
        if set(predictors.kinds) == {NUMBER}:
            is_named = columns and all(isinstance(name, str) for name in columns)
            values = number_rows(X, predictors.find_in_raster(columns) if is_named else None)
        else:
            values = predictor_values(predictors, as_table(X, list(dict.fromkeys(predictors.titles))), Feedback())
        if values.shape[1] != len(predictors):
            name = type(self).__name__
            raise InputError(
                f"X has {values.shape[1]} features, but {name} is expecting {len(predictors)} features as input"
            )
        missing = np.isnan(values)
        return predictors.completed(np.where(missing, 0, values) if missing.any() else values, missing)


class ProbabilisticEstimator(Estimator):
    def predict_proba(self, X: Any) -> Floats:
        """(rows, classes) by the float64 formula, in the order of `classes_`."""
        probabilities = self._answers(X).probabilities
        return np.asarray(probabilities)[:, self._positions]


def _literal(text: str) -> Any:
    """A setting's number, truth value or numbers; or else its text."""
    with suppress(ValueError, RecursionError):
        value = json.loads(text.lower().replace(",)", ")").replace("(", "[").replace(")", "]"))
        return value if not isinstance(value, list) else tuple(value) if len(value) > 1 else next(iter(value), None)
    return text
