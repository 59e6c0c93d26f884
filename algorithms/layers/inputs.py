"""A run's input layers. All that is needed of the project's layers is copied on the main thread."""

from __future__ import annotations

from ... import core
from ...core.runtime import Feedback
from ..parameters.values import Values
from .geometry import Locator
from .rasters import raster_inputs
from .vectors import VectorInput


class Inputs:
    def __init__(self, values: Values, feedback: Feedback) -> None:
        self.rasters = {name: raster_inputs(values, name) for name in values.given_of("raster", "multilayer")}
        self.vectors = {name: VectorInput(values, name, feedback) for name in values.given_of("source")}
        self.locator = Locator(values.context.transformContext(), feedback)
        self._order = list(values.definitions)

    @property
    def first_title(self) -> str:
        """Of the layer that comes first in the dialog; empty if there is none."""
        titles = {name: rasters[0].source.title for name, rasters in self.rasters.items()}
        titles |= {name: vector.title for name, vector in self.vectors.items()}
        return next((titles[name] for name in self._order if name in titles), "")

    @property
    def titles(self) -> list[str]:
        rasters = [raster.source.title for rasters in self.rasters.values() for raster in rasters]
        return rasters + [vector.title for vector in self.vectors.values()]

    def sources(self, name: str) -> list[core.Source]:
        """The raster with the additional ones."""
        return [raster.source for raster in self.rasters[name] + self.rasters.get("EXTRA_RASTERS", [])]
