"""Maps from Python: of files, of their windows, and of arrays. All are read by the same reader."""

from __future__ import annotations

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Union

import numpy as np

from ... import core
from ..model import Model
from ..numerics import Array
from ..raster.settings import FilterKind, SceneMatch
from ..runtime import Feedback, InputError
from ..runtime.outputs import Outputs, PathLike
from .arguments import named

Rasters = Union[PathLike, Sequence[PathLike]]  # one file, or several that are stacked


class Maps(ABC):
    """The filters are "median", "majority", "median_of_codes" and "none". `match_scene` may be "never" or "always"."""

    @property
    @abstractmethod
    def _model(self) -> Model: ...

    def map_raster(
        self,
        raster: Rasters,
        output: PathLike,
        filter: str = "median",
        filter_size: int = 3,
        nodata: float | None = None,
        match_scene: str = "automatic",
        min_patch: int = 0,
        **more: PathLike,
    ) -> list[str]:
        """Write the class GeoTIFF, or for a model without classes its values. Returns notes on what was left out.

        Patches of fewer than `min_patch` pixels join their largest neighbour.
        `more` are paths for `confidence`, `probabilities`, `novelty` and `values`.
        """
        model, options, feedback = self._model, _options(filter, filter_size, min_patch), Feedback()
        known = {known.name: known for known in core.FLOAT_OUTPUTS}
        if not more.keys() <= known.keys():
            raise TypeError(f"map_raster writes {list(known)}, and not {sorted(more.keys() - known.keys())}")
        if "values" in more and not model.classes:
            raise InputError("This model has no classes, so its values go to output. Leave out values")
        with Outputs() as outputs:
            floats = {known[name]: outputs.stage_raster(path) for name, path in more.items()}
            staged = outputs.stage_raster(output)
            with _reader(model, _sources(raster), nodata, match_scene, feedback) as reader:
                outputs.protect(reader.paths)
                classes, floats = (staged, floats) if model.classes else (None, {**floats, core.VALUES: staged})
                core.map_raster(model, reader, classes, floats, options, feedback)
        return feedback.notes

    def map_windows(
        self,
        raster: Rasters,
        filter: str = "median",
        filter_size: int = 3,
        nodata: float | None = None,
        match_scene: str = "automatic",
    ) -> Callable[[Any], Array]:
        """A function that gives any rasterio window of the map of `map_raster`. It can be sent to other processes."""
        with _reader(self._classifier, _sources(raster), nodata, match_scene, Feedback(warn=warnings.warn)) as reader:
            return core.Mapper(self._model, reader, _options(filter, filter_size)).codes

    def map_array(
        self, image: Any, filter: str = "median", filter_size: int = 3, whole_scene: bool = False, min_patch: int = 0
    ) -> Array:
        """The class codes (rows, columns) of an image (bands, rows, columns), with NaN or a mask for no-data.

        It may be one chunk of a scene. Only a `whole_scene` is searched for a collar and corrected for a shift,
        and can have a `min_patch`.
        """
        options = _options(filter, filter_size, min_patch)
        if min_patch and not whole_scene:
            raise InputError("min_patch needs whole_scene=True, since the edge of a chunk would cut its patches")
        model, image = self._classifier, np.asanyarray(image)
        predictors, count = model.predictors, len(model.predictors.firsts)
        if image.ndim != 3 or len(image) not in (count, count if predictors.fields else len(predictors.band_names)):
            raise InputError(f"The image must be ({count} bands, rows, columns), and has the shape {image.shape}")
        if not image.size:
            return np.full(image.shape[1:], self.map_nodata_)
        if predictors.fields or len(image) != len(predictors.band_names):  # just the predictors, in their order
            unnamed = replace(
                predictors, band_names=("",) * count, file_words=(), fields=(), bands=tuple(predictors.sources)
            )
            model = replace(model, predictors=unnamed)
        image = image if image.dtype.kind in "iuf" else image.astype(np.float64)
        bands = core.ComputedRaster.of_array(image, model.predictors.band_names)
        match, feedback = ("automatic", Feedback(warn=warnings.warn)) if whole_scene else ("never", Feedback())
        with _reader(model, [bands], None, match, feedback, whole_scene) as reader:
            return core.Mapper(model, reader, options).codes(reader.grid.window)

    @property
    def map_nodata_(self) -> Any:
        """The code of no-data in this model's maps, as a number of their type."""
        return core.Legend.of(self._model.classes).codes[-1]

    @property
    def _classifier(self) -> Model:
        if not self._model.classes:
            raise InputError("This model has no classes. Use map_raster or predict_values")
        return self._model


def _sources(raster: Any) -> list[core.Source]:
    return [core.Source(str(path)) for path in (raster if isinstance(raster, (list, tuple)) else [raster])]


def _options(filter: str, size: int, min_patch: int = 0) -> core.MapOptions:
    if not isinstance(min_patch, (int, np.integer)) or min_patch < 0:
        raise InputError(f"min_patch must be a whole number of pixels, 0 or more, and is {min_patch!r}")
    return core.MapOptions(core.Filter(named(FilterKind, filter), size), min_patch=int(min_patch))


@contextmanager
def _reader(
    model: Model, sources: Sequence[Any], nodata: float | None, match: str, feedback: Feedback, whole: bool = True
) -> Iterator[core.PredictorReader]:
    trained = model.with_nodata(() if nodata is None else (nodata,)).predictors
    with core.PredictorReader(sources, feedback, trained=trained, whole=whole) as reader:
        core.match_scene(model, reader, named(SceneMatch, match), check_scale=whole, feedback=feedback)
        yield reader
