"""A saved model, and how another raster is matched to it."""

from __future__ import annotations

from dataclasses import replace

from qgis.core import QgsProcessingParameterFile

from ... import core
from ...core.raster.settings import SceneMatch
from ...core.runtime import tr
from . import definitions as p
from . import inputs
from .values import Values


def model(title: str = "", optional: bool = False) -> p.Definition:
    kinds = tr("PNN Classifier models (*.pnn)")
    return QgsProcessingParameterFile("MODEL", title or tr("Model"), optional=optional, fileFilter=kinds)


def read(values: Values) -> core.Model:
    """It goes with `inputs.additional_rasters`, whose no-data value replaces that of training."""
    return core.load_model(values.read("File", "MODEL")).with_nodata(inputs.read_nodata(values))


def read_for_table(values: Values) -> core.Model:
    """It goes with `inputs.empty_is_absent`."""
    model = read(values)
    return replace(model, predictors=model.predictors.with_absences()) if values.switch("EMPTY_IS_ABSENT") else model


def match_scene() -> p.Definition:
    """Optional, or QGIS 3.22 would refuse the saved models that do not set it."""
    return p.explained(
        p.choice("MATCH_SCENE", tr("Correct a shift against the training scene"), SceneMatch, optional=True),
        "Such as haze, other light, or the offset of 1000 in newer Sentinel-2 products. The log gives the shift.",
    )


def read_match(values: Values) -> SceneMatch:
    return values.choice("MATCH_SCENE", SceneMatch)


def check_scale() -> p.Definition:
    return p.switch("CHECK_SCALE", tr("Stop if the input is on quite another scale than the samples"), True)
