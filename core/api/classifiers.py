"""The five classifiers, and `load`. Their parameters are those of the dialogs, with choices by name."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Union, cast

import numpy as np

from ..data.samples import Samples
from ..data.settings import ValidationKind
from ..model import Trainer
from ..model.file import load_model
from ..model.kinds import kind_of
from ..model.model import Model
from ..model.settings import Priors, ScalingRule
from ..networks import fuzzy, perceptron, pnn, portrait, rbf
from ..networks.fuzzy.settings import CONDITIONS, FITS, MOST_LEVELS
from ..networks.perceptron.settings import (
    CONTROL_SHARE,
    HIDDEN_SIZE,
    MOST_CONTROL_SHARE,
    MOST_DECAY,
    MOST_STEPS,
    STEPS,
    Activation,
    Criterion,
    Method,
    read_architecture,
)
from ..networks.pnn.settings import SigmaRule
from ..networks.portrait.settings import INTERVALS, LEAST_GAP, MOST_DROPPED, MOST_INTERVALS, Encoding, Margin
from ..networks.rbf.settings import MOST_RIDGE, MOST_UNITS, NEIGHBOURS, CentreRule, RadiusRule
from ..runtime import InputError, listing
from ..runtime.feedback import Feedback
from ..runtime.outputs import PathLike
from .arguments import named
from .estimator import Estimator, ProbabilisticEstimator

Levels = Union[float, Sequence[float]]  # one number, or one for each level


@dataclass(eq=False)
class PNN(ProbabilisticEstimator):
    """A probabilistic neural network. With the defaults there is nothing to tune.

    >>> vipers = [[61, 82], [60, 50], [60, 100], [75, 90], [75, 83], [82, 70]]
    >>> pnn = PNN(sigma=0.3, scaling="min_max").fit(vipers, list("fffmmm"))
    >>> pnn.predict_proba([[73, 70]]).round(3).tolist()
    [[0.131, 0.869]]

    `sigma` is in scaled units, and wins over `sigma_rule`: "automatic", "one_width", "per_feature",
    "silverman" or "fraction_of_sd". `scaling` is "z_score", "min_max" or "none". `priors` is "automatic",
    "equal", "proportional", or a prior for each class by its label.
    """

    KIND, VALIDATION = "pnn", ValidationKind.LEAVE_ONE_OUT

    sigma: float | None = None
    sigma_rule: str = "automatic"
    scaling: str = "z_score"
    priors: str | Mapping[Any, float] = "automatic"
    seed: int = 0

    @property
    def sigma_(self) -> float:
        return cast("pnn.PNNNetwork", self._model.network).sigma

    def _trainer(self, labels: list[Any]) -> Trainer:
        scaling = named(ScalingRule, self.scaling)
        if scaling is ScalingRule.FIXED_LIMITS:
            raise InputError('For fixed limits, scale X yourself and use scaling="none"')
        return pnn.PNNTrainer(
            scaling,
            sigma_rule=named(SigmaRule, self.sigma_rule),
            **_priors(self.priors, labels),
            **_same(self, "sigma", "seed"),
        )

    def _restored(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        priors = settings.get("class_priors") or cast("pnn.PNNNetwork", self._model.network).priors.tolist()
        return {"priors": _restored_priors(settings, self._labels.tolist(), priors)}


@dataclass(eq=False)
class RBF(Estimator):
    """A radial basis function network. What is None is chosen from the samples.

    `centre_rule` is "k_means", "all_samples" or "random_samples". `radius` is in scaled units, and wins over
    `radius_rule`: "searched", or "neighbours" for the mean distance to so many `neighbours`.
    """

    KIND = "rbf"
    RANGES: ClassVar = {"units": (1, MOST_UNITS), "neighbours": (1, math.inf), "ridge": (0, MOST_RIDGE)}

    units: int | None = None
    centre_rule: str = "k_means"
    radius: float | None = None
    radius_rule: str = "searched"
    neighbours: int = NEIGHBOURS
    ridge: float | None = None
    standardise: bool = True
    seed: int = 0

    def _trainer(self, labels: list[Any]) -> Trainer:
        return rbf.RBFTrainer(
            centre_rule=named(CentreRule, self.centre_rule),
            radius_rule=named(RadiusRule, self.radius_rule),
            radii=None if self.radius is None else (float(self.radius),),
            **_same(self, "units", "neighbours", "ridge", "standardise", "seed"),
        )

    def _restored(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        return {"radius": settings["radii"]} if isinstance(settings.get("radii"), float) else {}


@dataclass(eq=False)
class Perceptron(ProbabilisticEstimator):
    """A multilayer perceptron with `hidden` layers of these sizes, or with one that suits the method.

    `activation` is "relu", "logistic", "linear" or "tanh", or one for each layer. `criterion` is "entropy" or
    "squared_error", and `method` is "automatic", "levenberg_marquardt" or "quasi_newton". With two classes, a row is
    refused if the probability of the one with the higher code is from `reject` up to `accept`. `priors` are as
    for the PNN.
    """

    KIND = "perceptron"
    RANGES: ClassVar = {"steps": (1, MOST_STEPS), "decay": (0, MOST_DECAY), "control_share": (0, MOST_CONTROL_SHARE)}

    hidden: Sequence[int] | None = None
    activation: str | Sequence[str] = "relu"
    criterion: str = "entropy"
    method: str = "automatic"
    steps: int = STEPS
    decay: float | None = None
    control_share: float = CONTROL_SHARE
    final_fit: bool = True
    reject: float = 0.5
    accept: float = 0.5
    seed: int = 0
    priors: str | Mapping[Any, float] = "automatic"

    def _trainer(self, labels: list[Any]) -> Trainer:
        sizes = HIDDEN_SIZE if self.hidden is None else self.hidden
        layers = ", ".join(f"{size} {name}" for size, name in np.broadcast(sizes, self.activation))
        hidden = read_architecture(layers or "0", Activation.RELU)
        return perceptron.PerceptronTrainer(
            hidden=hidden[0][1] if self.hidden is None and len(hidden) == 1 else hidden,
            criterion=named(Criterion, self.criterion),
            method=named(Method, self.method),
            **_priors(self.priors, labels),
            **_same(self, "steps", "decay", "control_share", "final_fit", "reject", "accept", "seed"),
        )

    def _restored(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        layers = cast("perceptron.PerceptronNetwork", self._model.network).layers[:-1]
        names = tuple(Activation(layer.activation).name.lower() for layer in layers) or ("relu",)
        return {
            "hidden": None if settings.get("hidden") in names else tuple(len(layer.biases) for layer in layers),
            "activation": names if len(set(names)) > 1 else names[0],
            "priors": _restored_priors(settings, self._labels.tolist(), settings.get("class_priors", ())),
        }


@dataclass(eq=False)
class Portrait(Estimator):
    """The generalized portrait: one plane between two classes. `predict_values` gives the distance from it.

    That is an index of well-being if the `favourable` label is named. `encoding` is "continuous", "intervals" or
    "presence", and `encodings` gives columns their own, by name or by position from 0. `margin` is "automatic", "soft",
    or "hard" to drop the samples that obstruct a gap of `least_gap`, up to the share `most_dropped`. `priors` are as
    for the PNN.
    """

    KIND = "portrait"
    RANGES: ClassVar = {"intervals": (2, MOST_INTERVALS), "least_gap": (0, math.inf), "most_dropped": (0, 1)}

    favourable: Any = None
    encoding: str = "continuous"
    intervals: int = INTERVALS
    least_gap: float = LEAST_GAP
    most_dropped: float = MOST_DROPPED
    stepwise: bool = False
    seed: int = 0
    encodings: Mapping[Any, str] | None = None
    margin: str = "automatic"
    priors: str | Mapping[Any, float] = "automatic"

    def _trainer(self, labels: list[Any]) -> Trainer:
        if len(labels) != 2:
            raise InputError(f"Only binary classification is supported. The classes are {listing(labels)}")
        if self.favourable not in (None, *labels):
            raise InputError(f"favourable must be one of {labels}, and is {self.favourable!r}")
        return portrait.PortraitTrainer(
            favourable=None if self.favourable is None else labels.index(self.favourable),
            encoding=named(Encoding, self.encoding),
            margin=named(Margin, self.margin),
            **_priors(self.priors, labels),
            **_same(self, "intervals", "least_gap", "most_dropped", "stepwise", "seed"),
        )

    def _train(self, trainer: Any, samples: Samples, feedback: Feedback) -> tuple[Trainer, Model]:
        titles, columns = dict(enumerate(samples.predictors.titles)), dict[Encoding, list[str]]()
        for column, encoding in (self.encodings or {}).items():
            columns.setdefault(named(Encoding, encoding), []).append(titles.get(column, str(column)))
        encodings = portrait.read_encodings(columns, samples.predictors)
        return super()._train(replace(trainer, encodings=encodings), samples, feedback)

    def _restored(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        network, labels = cast("portrait.PortraitNetwork", self._model.network), self._labels.tolist()
        encodings = enumerate(Encoding(kind).name.lower() for kind in network.coordinates.encodings)
        return {
            "favourable": labels[network.favourable] if network.sided else None,
            "encodings": {column: name for column, name in encodings if name != settings.get("encoding")} or None,
            "margin": settings.get("margin", "hard"),
            "priors": _restored_priors({"priors": "automatic", **settings}, labels, settings.get("class_priors", ())),
        }

    def _more_tags(self) -> dict[str, bool]:
        return {**super()._more_tags(), "binary_only": True}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


@dataclass(eq=False)
class FuzzyRules(Estimator):
    """The growing classifier, whose `rules_` a person can read. A row that fits no rule is refused.

    The first six parameters are P1 to P6, and to set any of them is to ask for the plain formulas. `most_features` is
    the most in a rule, or 0 for all. `levels` is chosen if it is 0.
    """

    KIND = "fuzzy"
    RANGES: ClassVar = {
        "least_membership": (0, 1),
        "least_lead": (0, 1),
        "most_features": (0, math.inf),
        "levels": (0, MOST_LEVELS),
    }

    deviation: Levels | None = None
    similarity: Levels | None = None
    neuron_lead: Levels = 0.0
    least_rows: Levels | None = None
    least_membership: float = FITS
    least_lead: float = 0.0
    most_features: int = CONDITIONS
    levels: int = 0
    guided: bool = True
    seed: int = 0

    @property
    def rules_(self) -> str:
        return fuzzy.Wording(cast("fuzzy.FuzzyNetwork", self._model.network), self._model).text()

    def _trainer(self, labels: list[Any]) -> Trainer:
        by_level = _same(self, "deviation", "similarity", "neuron_lead", "least_rows")
        settings: dict[str, Any] = {
            name: tuple(np.ravel(value).tolist()) for name, value in by_level.items() if value is not None
        }
        return fuzzy.FuzzyTrainer(
            **settings, **_same(self, "least_membership", "least_lead", "most_features", "levels", "guided", "seed")
        )

    def _train(self, trainer: Any, samples: Samples, feedback: Feedback) -> tuple[Trainer, Model]:
        """A search or a cross-validation should not stop at a fold that is too small for rules of several rows."""
        try:
            return super()._train(trainer, samples, feedback)
        except InputError:
            if self.least_rows is not None:
                raise
        feedback.note("No two rules of several rows were found, so least_rows=1 was used.")
        return super()._train(replace(trainer, least_rows=(1,)), samples, feedback)


def load(path: PathLike) -> Estimator:
    """Any model file. One of numbers or components has no classifier of its own, and gives `predict_values`."""
    model = load_model(path)
    classifiers = {kind.KIND: kind for kind in (PNN, RBF, Perceptron, Portrait, FuzzyRules) if model.classes}
    other = ProbabilisticEstimator if model.has_probabilities else Estimator
    return classifiers.get(kind_of(model.network), other).of(model)


def _priors(priors: str | Mapping[Any, float], labels: list[Any]) -> dict[str, Any]:
    """The two settings of a trainer."""
    if priors in ("automatic", "equal", "proportional"):
        return {"priors": named(Priors, str(priors))}
    given = tuple(float(priors.get(label, 0)) for label in labels) if isinstance(priors, Mapping) else (0,)
    if not all(prior > 0 for prior in given):
        raise InputError(
            f'priors must be "automatic", "equal", "proportional", or a number above 0 for each of {labels}'
        )
    return {"priors": Priors.GIVEN, "class_priors": given}


def _restored_priors(settings: Mapping[str, Any], labels: list[Any], given: Sequence[float]) -> Any:
    """A model that names no rule has learned its samples' shares."""
    rule = settings.get("priors", "proportional")
    return dict(zip(labels, given)) if rule == "given" else rule


def _same(estimator: Estimator, *names: str) -> dict[str, Any]:
    """Parameters that the trainer takes as they are. A search may give numpy's numbers, which no setting records."""
    values = (getattr(estimator, name) for name in names)
    return {name: value.item() if isinstance(value, np.generic) else value for name, value in zip(names, values)}
