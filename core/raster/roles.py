"""What the bands of a file are: measurements, colours, codes, a mask or a verdict on quality."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from ..data import Predictors
from ..data.cells import name_key
from ..runtime import Feedback
from .grid import Grid
from .probe import Probe
from .quality import Quality, named_in, unnamed_fmask
from .raster import Raster

NAMELESS = re.compile(r"(band[ _]?\d+)?", re.IGNORECASE)


class Roles:
    """It looks at the file's values only where names and tags leave a doubt."""

    def __init__(self, file: Raster, feedback: Feedback, guesses_clouds: bool) -> None:
        self.file, self.feedback, self.title = file, feedback, file.title
        self.quality = {band: kind for band in file.bands if (kind := self._quality(band))}
        last = len(file.types)
        may_be_mask = guesses_clouds and last > 4 and not self.quality and NAMELESS.fullmatch(file.names[last])
        if may_be_mask and (kind := unnamed_fmask(self._probe, last - 1)):
            self.quality[last] = kind

    @cached_property
    def _probe(self) -> Probe:
        return Probe.of(partial(self.file.decoded, list(self.file.types)), self.file.grid.window)

    def _quality(self, band: int) -> Quality | None:
        """By a word of its name, unless its values are measurements, as those of "ndvi_QA60_masked" are."""
        kind = named_in(self.file.description(band))
        if kind is None:
            return None
        kind = kind.as_stored(self._probe.present(band - 1), *self.file.units[band])
        is_named_so = name_key(self.file.names[band]) == name_key(kind.name)
        return kind if is_named_so or kind.fits(self._probe, band - 1) else None

    def settle_palette(self, is_first: bool) -> None:
        """The indices of a picture mean nothing. A map of classes beside the image has a colour table too."""
        file = self.file
        may_be_picture = file.palette and len(file.types) == 1 and not (self.quality or file.is_our_output)
        if may_be_picture and (is_first or not self._probe.holds_codes(0)):
            file.use_colours()
            self.feedback.note("'{name}' has a palette, and was read as its colours.", name=self.title)

    def holds_an_image(self, alpha: int) -> bool:
        """A mask is opaque nearly wherever it is not clear."""
        shown = self._probe.values[..., alpha - 1]
        shown = shown[shown > 0]
        return bool(2 * np.count_nonzero(shown == shown.max(initial=0)) < len(shown))

    def _holds_measurements(self, band: int) -> bool:
        file = self.file
        return file.in_colours or not (band in self.quality or file.palette or self._probe.holds_codes(band - 1))

    def align(self, grid: Grid, average: bool) -> None:
        file, averaged = self.file, []
        if average and not grid.matches(file.grid) and file.cells_per_pixel(grid) > 1:
            averaged = [band for band in file.bands if self._holds_measurements(band)]
        file.align(grid, averaged)
        if averaged:
            self.feedback.note(
                "'{name}' is finer than the first raster, and was averaged onto its grid. "
                "For a map at the finer resolution, give it as the first raster.",
                name=self.title,
            )


def settle_alpha(roles: Sequence[Roles], numbers: Sequence[int], trained: Predictors | None) -> None:
    """GDAL tags the fourth band of any 8-bit file as alpha, so it may well be the near infrared.

    It is data if it holds an image or was chosen, and for a model if the model's bands call for it.
    """
    tagged = [(role, band, role.holds_an_image(band)) for role in roles for band in role.file.alpha]
    lacking = len(trained.band_names) - sum(len(role.file.bands) for role in roles) if trained else 0
    for rank, (role, band, image) in enumerate(sorted(tagged, key=lambda entry: not entry[2])):
        is_data = rank < lacking if trained else image or (role is roles[0] and band in numbers)
        if is_data or image:
            role.file.alpha.remove(band)
        if is_data:
            role.file.bands = sorted([*role.file.bands, band])
            role.feedback.note(
                "Band {number} of '{name}' is tagged as alpha, and was used as data.", number=band, name=role.title
            )
        elif not image:
            role.feedback.note(
                "Band {number} of '{name}' is an alpha band. It is used as a mask, not as a predictor.",
                number=band,
                name=role.title,
            )
