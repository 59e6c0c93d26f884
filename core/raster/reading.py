"""A raster as the predictors of one model: with its categories told apart, and its gaps filled."""

from __future__ import annotations

import numpy as np

from ..data import Predictors
from ..data.gaps import Completed
from ..data.terms import CATEGORY, encoded
from ..numerics import Floats
from ..runtime import InputError
from .probe import Probe
from .reader import PredictorReader
from .stack import Block
from .window import Window


class Reading:
    def __init__(self, reader: PredictorReader, predictors: Predictors) -> None:
        self.reader, self.predictors, self.places = reader, predictors, reader.find(predictors)
        self.bands = [self.places[first] for first in predictors.firsts]  # each is read once
        coded = {band for band, kind in zip(self.places, predictors.kinds) if kind == CATEGORY}
        names = {band: reader.take_as_codes(band) for band in coded}
        self._codes = [term.code_in_band(names.get(band, {})) for band, term in zip(self.places, predictors.terms)]
        for band, term, title in zip(self.places, predictors.terms, predictors.titles):
            if band in coded and term.code is None and not names[band]:
                raise InputError(
                    "The model knows the categories of '{name}' by their names, such as '{level}', and the band has "
                    "only numbers. Give it an attribute table with the names, or train on the numbers.",
                    name=title,
                    level=term.level,
                )

    def encoded(self, block: Block) -> Block:
        """Of its `bands`, with a column for each predictor."""
        sources, terms = self.predictors.sources, self.predictors.terms
        values = encoded(block.values, sources, terms, self._codes)
        if values is block.values:
            return block
        return Block(values, block.missing.take(sources, axis=1), block.fill, block.hidden)

    def completed(self, block: Block) -> Completed:
        block = self.encoded(block)
        return self.predictors.completed(block.values, block.missing)

    def read(self, window: Window) -> Completed:
        return self.completed(self.reader.read(self.bands, window))

    def probed(self, area: Window | None = None) -> tuple[Probe, Completed]:
        probe, block = self.reader.probed(self.bands, area)
        return probe, self.completed(block)

    def glance(self) -> Floats:
        """(pixels, predictors): the valid pixels of the probe."""
        pixels = self.probed()[1]
        return pixels.values[pixels.valid].astype(np.float64)
