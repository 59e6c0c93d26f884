"""The reader of predictors. Sampling, mapping, tables and arrays all get their bands through it.

It reads a stack as measurements: without its fill, its clouds and its bands that measure nothing.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ..data import Predictors
from ..data.band_files import distinguishing_words
from ..data.terms import CodeNames, level_key
from ..numerics import Array, Scaling
from ..runtime import Feedback, InputError, tr, worded
from .captions import band_captions
from .fill import Fill, Positions
from .probe import Probe
from .raster import Raster
from .roles import Roles, settle_alpha
from .source import Source
from .stack import Block, Stack
from .takes import spoken_for
from .window import Window

# Higher ground or a warmer climate is no fault of the image, and must reach the model as it is.
NOT_IMAGERY = re.compile(
    r"(?<![a-z])(bio|d[est]m|chm|srtm|elev\w*|alt\w*|height|depth|slope|aspect|t[wpr]i|dist\w*|soil\w*|clay|sand|ph"
    r"|te?mp\w*|t(min|max|avg|mean)|tas\w*|[ls]st|pr|ppt|prec\w*|rain\w*|высот\w*|темп\w*|осадк\w*)(?![a-z])",
    re.IGNORECASE,
)


class PredictorReader(Stack):
    """`numbers` are the bands that the user chose of the first raster. `trained` are a model's predictors.

    A value of `nodata` replaces all that would be decided here about undeclared fill.
    Unless the raster is a `whole` scene, its edge tells nothing, and each pixel is judged by itself.
    """

    def __init__(
        self,
        sources: Sequence[Source | Raster],
        feedback: Feedback,
        nodata: Sequence[float] = (),
        numbers: Sequence[int] = (),
        trained: Predictors | None = None,
        whole: bool = True,
    ) -> None:
        super().__init__(sources)
        self.nodata = trained.nodata if trained else tuple(nodata)
        for file in self.files:
            for band in file.types:
                file.declare_nodata(band, self.nodata)
        self._feedback, self._numbers, self._trained, self._whole = feedback, numbers, trained, whole
        self.fill = Fill()
        self.corrections: dict[int, tuple[float, float]] = {}  # offset and factor, to match the scene of a model
        self._coded: set[int] = set()

    def _prepare(self) -> None:
        verbatim = self._trained is not None and self._trained.verbatim
        # A model that cannot fill gaps was trained before clouds were told by their date, or without a name.
        self._fills = self._trained is None or self._trained.filler is not None
        roles = [Roles(file, self._feedback, guesses_clouds=self._fills) for file in self.files]
        for role in roles:
            if not verbatim:
                role.settle_palette(is_first=role is roles[0])
        settle_alpha(roles, self._numbers, self._trained)
        for role in roles[1:]:
            role.align(self.grid, average=not verbatim)
        super()._prepare()
        quality = [role.quality.get(band) for role in roles for band in role.file.bands]
        self.quality = {position: kind for position, kind in enumerate(quality) if kind}
        everything = set(range(len(self.bands)))
        self._spoken_for = {
            place: spoken_for(self.bands, self.quality, place) if self._fills else everything for place in self.quality
        }
        self.names = tuple(
            file.names[band] or (kind.name if kind and kind.is_named and not verbatim else "")
            for (file, band), kind in zip(self.bands, quality)
        )
        self.file_words = tuple(distinguishing_words([file.file_names[band] for file, band in self.bands]))
        if not self.nodata:
            self.fill.find(self, lambda: self._probe, self.scenes, self._whole, self._feedback)

    def choose(self) -> list[int]:
        """The chosen bands of the first raster (all of them if there are none), and all additional bands."""
        first = self.files[0]
        for number in self._numbers:
            if number not in first.names:
                raise InputError(
                    "The raster '{name}' has no band {number}: it has {count}.",
                    name=first.title,
                    number=number,
                    count=len(first.names),
                )
        for position, kind in self.quality.items():
            self._feedback.note(
                "'{name}' has the quality band {kind}. It hides fill, cloud and shadow, and is not a predictor.",
                name=self.bands[position][0].title,
                kind=kind.name,
            )
        numbers = () if first.palette else self._numbers
        chosen = [
            place
            for place, (file, band) in enumerate(self.bands)
            if (file is not first or not numbers or band in numbers) and place not in self.quality
        ]
        if not chosen:
            raise InputError(worded(tr("No band is left to classify by."), *self._feedback.notes))
        return chosen

    def find(self, predictors: Predictors) -> list[int]:
        """The band that holds each of a model's predictors."""
        return predictors.find_in_raster(self.names, self.file_words)

    def captioned(self, predictors: Predictors) -> Predictors:
        """A model's predictors, with what their bands are called here."""
        captions = band_captions(self.bands)
        found = zip(predictors.bands, self.find(predictors))
        return replace(predictors, band_captions={band: captions[place] for band, place in found})

    @cached_property
    def scenes(self) -> list[list[int]]:
        """The bands that were taken together: those of a raster of three or more, or a file for each."""
        scenes = defaultdict(list)
        for position, (file, band) in enumerate(self.bands):
            if position not in self.quality:
                scenes[file if len(file.bands) >= 3 else file.types[band]].append(position)
        return list(scenes.values())

    @property
    def imagery(self) -> set[int]:
        """The bands of images. A single layer beside one is none, and neither are terrain, soil and climate."""
        return self._imagery - self._coded

    @cached_property
    def _imagery(self) -> set[int]:
        images = [scene for scene in self.scenes if len(scene) >= 3] or self.scenes[:1]
        names = [file.description(band) for file, band in self.bands]
        return {position for scene in images for position in scene if not NOT_IMAGERY.search(names[position])}

    def code_names(self, position: int) -> CodeNames:
        """What its attribute table calls a band's codes, where that tells them apart."""
        file, band = self.bands[position]
        named = [category for category in ([] if file.in_colours else file.categories(band)) if category.title]
        counts = Counter(level_key(category.title) for category in named)
        return {float(code): title if counts[level_key(title)] == 1 else str(code) for code, title, _ in named}

    def take_as_codes(self, position: int) -> CodeNames:
        """The band is then not averaged, nor is it an image."""
        file, band = self.bands[position]
        if band in file.averaged:
            file.averaged.remove(band)
            vars(self).pop("_probe", None)
        self._coded.add(position)
        return self.code_names(position)

    def may_hold_codes(self, position: int) -> bool:
        """Not so the bands of a picture of a few colours."""
        if not self._probe.holds_codes(position):
            return False
        own = [place for place, (file, _) in enumerate(self.bands) if file is self.bands[position][0]]
        return not (len(own) >= 3 and position in self._imagery and all(map(self._probe.holds_codes, own)))

    def _block(self, bands: Sequence[int], window: Window) -> Block:
        return self._measured(
            super()._block(bands, window),
            list(bands),
            lambda band: self.stored([band], window)[0].ravel(),
            lambda pixels: (pixels // window.width + window.row_off, pixels % window.width + window.col_off),
        )

    def probed(self, bands: Sequence[int], area: Window | None = None) -> tuple[Probe, Block]:
        """The probe of the whole grid or of an area, with its pixels as `read` gives them."""
        probe = self._probe if area is None else self._probe_of(area)
        values, missing = (part.reshape(-1, len(self.bands)) for part in (probe.values, probe.missing))
        return probe, self._measured(
            Block(values[:, list(bands)], missing[:, list(bands)], *np.zeros((2, len(values)), bool)),
            list(bands),
            lambda band: values[:, band],
            lambda pixels: (probe.rows[pixels // len(probe.columns)], probe.columns[pixels % len(probe.columns)]),
        )

    @cached_property
    def _probe(self) -> Probe:
        return self._probe_of(self.grid.window)

    def _probe_of(self, area: Window) -> Probe:
        return Probe.of(partial(self.stored, range(len(self.bands))), area)

    def _measured(self, block: Block, bands: list[int], stored: Callable[[int], Array], places: Positions) -> Block:
        """`stored` gives a band that the block lacks."""
        self.fill.mark(block, bands, stored, places)
        for band in self.quality.keys() - set(bands):
            pixels = np.flatnonzero(self.quality[band].hides(stored(band)))
            block.hidden[block.blank(pixels, np.isin(bands, list(self._spoken_for[band])))] = True
        block.hidden[block.fill] = False
        if 0 < (of_images := np.isin(bands, list(self.imagery))).sum() < len(bands):
            # Terrain and climate reach beyond an image, but the map does not.
            pixels = np.flatnonzero(block.missing[:, of_images.argmax()])
            block.missing[pixels[block.missing[pixels][:, of_images].all(axis=1)]] = True
        if not self.corrections:
            return block
        correction = Scaling(*np.array([self.corrections.get(band, (0, 1)) for band in bands]).T)
        return replace(block, values=correction(block.values))
