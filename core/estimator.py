"""The Python interface: a classifier with scikit-learn's conventions that needs neither it nor QGIS."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from .arrays import Array, Floats, chunks, renumber
from .cells import tidy
from .classes import read_labels
from .errors import InputError
from .features import STOCK_FILL, Features
from .feedback import Feedback
from .holdout import Holdout
from .models.file import load_model, save_model
from .models.model import Model, train
from .models.pnn import PNNNetwork, PNNTrainer
from .observations import copies
from .outputs import Outputs, PathLike
from .parallel import in_parallel
from .samples import Samples, require_size
from .settings import Chosen, FilterKind, Priors, ScalingRule, SceneMatch, SigmaRule
from .validation.accuracy import Accuracy
from .validation.schemes import Scheme, run_check


class NotFittedError(ValueError, AttributeError):
    """Both, as scikit-learn's own is."""


class PNN:
    """A probabilistic neural network. With the defaults there is nothing to tune.

    >>> vipers = [[61, 82], [60, 50], [60, 100], [75, 90], [75, 83], [82, 70]]
    >>> pnn = PNN(sigma=0.3, scaling="min_max").fit(vipers, list("fffmmm"))
    >>> pnn.predict_proba([[73, 70]]).round(3).tolist()
    [[0.131, 0.869]]

    `sigma` is in scaled units, and wins over `sigma_rule`: "automatic", "one_width", "per_feature",
    "silverman" or "fraction_of_sd". `scaling` is "z_score", "min_max" or "none". `priors` is "equal",
    "proportional", or a prior for each class by its label.
    """

    _estimator_type = "classifier"

    def __init__(
        self,
        sigma: float | None = None,
        sigma_rule: str = "automatic",
        scaling: str = "z_score",
        priors: str | Mapping[Any, float] = "equal",
        seed: int = 0,
    ) -> None:
        self.sigma, self.sigma_rule, self.scaling, self.priors, self.seed = sigma, sigma_rule, scaling, priors, seed

    def fit(self, X: Any, y: Any, groups: Any = None, feature_names: Sequence[str] | None = None) -> PNN:
        """Samples that share a value of `groups`, such as a polygon's pixels, never vouch for each other."""
        values, y = _finite(X).astype(np.float64), np.asarray(y)
        require_size(*values.shape)
        if y.shape != (len(values),) or (groups is not None and len(groups) != len(y)):
            raise InputError(f"y and groups need one value for each of the {len(values)} rows of X")
        found, member = np.unique(y, return_inverse=True)
        classes, columns = read_labels(found.tolist(), "y", Feedback(), keep_case=True)
        if len(classes) < max(len(found), 2):
            raise InputError(
                f"y needs at least two classes, none blank or spelled like another; it has {found.tolist()}"
            )
        names = getattr(X, "columns", [""] * values.shape[1]) if feature_names is None else feature_names
        if len(names) != values.shape[1]:
            raise InputError(f"feature_names needs one name for each of the {values.shape[1]} columns of X")
        features = Features(
            tuple(tidy(name) if isinstance(name, str) else "" for name in names),
            tuple(range(len(names))),
            verbatim=True,
        )
        rows = np.arange(len(y))
        holdout = Holdout(renumber(copies(values, member) if groups is None else np.asarray(groups)))
        samples = Samples(values, columns[member], classes, features, holdout, rows).shuffled()
        trainer = self._trainer(found[np.argsort(columns)])
        self._adopt(train(trainer, samples, Feedback()), found, columns)
        self._training: tuple[PNNTrainer, Samples] | None = trainer, samples
        return self

    def predict(self, X: Any) -> Array:
        """The classes of the float64 formula, by the fast path on all cores."""
        pixels, network = self._queries(X), self._model.network
        parts = list(chunks(len(pixels), 2**20))
        answers = in_parallel(
            lambda part, own: np.asarray(network.predict_pixels(pixels[part], False, own).labels), parts, Feedback()
        )
        labels: Array = self.classes_[np.argsort(self._columns)][np.concatenate(list(answers))]
        return labels

    def predict_proba(self, X: Any) -> Floats:
        """(rows, classes) by the float64 formula, in the order of `classes_`."""
        queries = self._queries(X).astype(np.float64)
        return np.asarray(self._model.network.predict(queries).probabilities)[:, self._columns]

    def score(self, X: Any, y: Any) -> float:
        return float(np.mean(self.predict(X) == np.asarray(y)))

    def check(self) -> Accuracy:
        """The leave-one-out check of the training samples: see `overall`, `kappa`, `matrix` and `interval()`."""
        network = self._model.network
        if self._training is None:
            raise InputError("A loaded model cannot be checked: its file does not say which samples belong together")
        check = run_check(*self._training, network, Scheme(seed=self.seed), Feedback())
        if check is None or check.accuracy is None:
            raise InputError("Nothing can be checked: no class has two observations")
        return check.accuracy

    def save(self, path: PathLike) -> None:
        """As a model that the QGIS algorithms can apply too."""
        with Outputs() as outputs:
            save_model(self._model, outputs.stage(path))

    @classmethod
    def load(cls, path: PathLike) -> PNN:
        model = load_model(path)
        if not isinstance(model.network, PNNNetwork):
            raise InputError(f"{path} holds another kind of network than a PNN")
        loaded = cls()
        loaded._adopt(model, np.array(model.classes.values), np.arange(len(model.classes)))
        loaded._training = None
        return loaded

    def map_raster(
        self,
        raster: PathLike | Sequence[PathLike],
        output: PathLike,
        filter: str = "median",
        filter_size: int = 3,
        nodata: float | None = None,
        match_scene: str = "automatic",
        **more: PathLike,
    ) -> list[str]:
        """Write the class GeoTIFF of one raster file, or of several stacked. Returns notes on what was left out.

        `more` are paths for `confidence`, `probabilities` and `novelty`.
        """
        from .raster.filters import Filter
        from .raster.mapping import MapFiles, MapOptions, map_raster
        from .raster.predictors import Predictors
        from .raster.scenes import match_scene as match
        from .raster.source import Source

        paths = raster if isinstance(raster, (list, tuple)) else [raster]
        options, feedback = MapOptions(Filter(_named(FilterKind, filter), filter_size)), Feedback()
        model, sources = self._model, [Source(str(path)) for path in paths]
        stack = Predictors(
            sources, feedback, model.features.nodata if nodata is None else (nodata,), (), model.features
        )
        with Outputs() as outputs, stack:
            outputs.protect(path for file in stack.files for path in file.files)
            files = MapFiles(**{name: outputs.stage_raster(path) for name, path in {"classes": output, **more}.items()})
            match(model, stack, stack.find(model.features), _named(SceneMatch, match_scene), True, feedback)
            map_raster(model, stack, files, options, feedback)
        return feedback.notes

    def map_array(self, image: Any, filter: str = "median", filter_size: int = 3) -> Array:
        """The class codes (rows, columns) of an image (bands, rows, columns), with NaN or a mask for no-data."""
        from .raster.classmap import Legend
        from .raster.filters import Filter

        legend, count = Legend.of(self._model.classes), len(self._model.classes)
        features, values = self._model.features, np.ma.getdata(image)
        # An array may be one chunk of a scene, so its edge tells nothing: only 0 in every band is taken as fill.
        zero_is_data = features.nodata or not self._model.novelty.samples.any(axis=1).all()
        may_be_fill = len(values) >= 3 and values.itemsize > 1 and not zero_is_data
        valid = values.any(axis=0) if may_be_fill else np.ones(values.shape[1:], bool)
        if len(values) == len(features.band_names) and not features.fields:
            image, values = image[list(features.bands)], values[list(features.bands)]
        valid &= (
            np.isfinite(values) & ~np.ma.getmaskarray(image) & ~np.isin(values, features.nodata or STOCK_FILL)
        ).all(axis=0)
        labels: Array = np.full(valid.shape, count + 1, legend.label_type)
        if valid.any():
            pixels = self._queries(values.transpose(1, 2, 0)[valid])
            labels[valid] = self._model.network.predict_pixels(pixels, False, Feedback()).labels
        codes: Array = legend.codes[Filter(_named(FilterKind, filter), filter_size)(labels, count)]
        return codes

    @property
    def map_nodata_(self) -> Any:
        """The code of no-data in this model's maps, as a number of their type."""
        from .raster.classmap import Legend

        return Legend.of(self._model.classes).codes[-1]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> PNN:
        unknown = params.keys() - self.get_params().keys()
        if unknown:
            raise ValueError(f"PNN has no parameters {sorted(unknown)}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        return f"PNN({', '.join(f'{name}={value!r}' for name, value in self.get_params().items())})"

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it is there to import."""
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())

    @property
    def _model(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFittedError("This PNN is not fitted yet. Call fit first")
        return self.model_

    def _adopt(self, model: Model, classes: Array, columns: Array) -> None:
        self.model_, self.classes_, self._columns = model, classes, columns
        self.n_features_in_, self.sigma_ = len(model.features), cast(PNNNetwork, model.network).sigma

    def _trainer(self, labels: Array) -> PNNTrainer:
        scaling, given = _named(ScalingRule, self.scaling), None
        if scaling is ScalingRule.FIXED_LIMITS:
            raise InputError('For fixed limits, scale X yourself and use scaling="none"')
        if self.priors not in ("equal", "proportional"):
            given = np.array(
                [self.priors.get(label, 0) for label in labels.tolist()] if isinstance(self.priors, Mapping) else [0.0]
            )
            if not (given > 0).all():
                raise InputError(
                    f'priors must be "equal", "proportional", or a number above 0 for each of {labels.tolist()}'
                )
        priors = _named(Priors, str(self.priors)) if given is None else Priors.GIVEN
        return PNNTrainer(
            scaling, self.sigma, _named(SigmaRule, self.sigma_rule), priors, self.seed, class_priors=given
        )

    def _queries(self, X: Any) -> Array:
        features = self._model.features
        columns = list(getattr(X, "columns", ()))
        queries = _finite(X)
        if columns and all(isinstance(name, str) for name in columns):
            return np.ascontiguousarray(queries[:, features.find_in_raster(columns)])
        if queries.shape[1] != len(features):
            raise InputError(
                f"X has {queries.shape[1]} features, but PNN is expecting {len(features)} features as input"
            )
        return queries


def _finite(X: Any) -> Array:
    values = np.ascontiguousarray(X)
    values = values if values.dtype.kind in "iuf" else values.astype(np.float64)
    if values.ndim != 2 or not values.size:
        raise InputError(f"X must be a table of rows and features, and has the shape {values.shape}")
    if np.ma.is_masked(X) or not np.isfinite(values).all():
        raise InputError("X has NaN, infinity or masked values. Leave these rows out")
    return values


def _named(choices: type[Chosen], name: str) -> Chosen:
    if str(name).upper() not in choices.__members__:
        raise InputError(f"{name!r} is not one of {[choice.name.lower() for choice in choices]}")
    return choices[name.upper()]
