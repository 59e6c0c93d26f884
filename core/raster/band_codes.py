"""Which bands hold categories: by the user's word, by their attribute tables, or by what held-out samples prefer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

from ..data import Samples, band_titles
from ..data.categories import is_named, require_named, with_codes
from ..data.settings import SampleSettings
from ..data.terms import CodeNames
from ..runtime import Feedback
from .captions import band_captions
from .reader import PredictorReader


def coded_bands(reader: PredictorReader, bands: Sequence[int], settings: SampleSettings) -> dict[int, CodeNames]:
    """Those that are known to, with the names of their codes. It must be settled before they are read."""
    titles = band_titles(reader.names)
    aliases = [
        [*names, *_aliases(reader, place)] for place, names in enumerate(zip(titles, band_captions(reader.bands)))
    ]
    require_named(settings.categorical, list(chain(*aliases, settings.fields)), [*titles, *settings.fields])
    return {
        band: reader.take_as_codes(band)
        for band in bands
        if reader.code_names(band) or any(is_named(alias, settings.categorical) for alias in aliases[band])
    }


def _aliases(reader: PredictorReader, place: int) -> list[str]:
    """Its number in the stack, and the layer's or the file's name if it is the only band there."""
    file, band = reader.bands[place]
    names = [file.title, file.file_names[band]] if len(file.bands) == 1 else []
    numbered = (f"{word}{place + 1}" for word in ("", "band ", "band_"))
    return [*numbered, *names, *(Path(name).stem for name in names)]


def with_band_codes(
    samples: Samples,
    reader: PredictorReader,
    coded: Mapping[int, CodeNames],
    settings: SampleSettings,
    feedback: Feedback,
) -> Samples:
    bands = samples.predictors.bands
    known = {place: coded[band] for place, band in enumerate(bands) if band in coded}
    possible = [place for place, band in enumerate(bands) if reader.may_hold_codes(band)]
    return with_codes(samples, known, [*possible, *range(len(bands), len(samples.predictors))], settings, feedback)
