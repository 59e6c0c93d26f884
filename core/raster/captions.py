"""What reports and messages call a band. Models and tables know it by its own name or its number."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from ..data.cells import name_key
from ..runtime import tr
from .raster import Raster

STOCK_NAME = re.compile(r"((band|layer|lyr|канал)[ ._]*\d*)?", re.IGNORECASE)  # which a program gave, or none


def band_captions(bands: Sequence[tuple[Raster, int]]) -> list[str]:
    """Its name if that tells it from the others, and otherwise its file's. All differ."""
    names = ["" if STOCK_NAME.fullmatch(file.names[band]) else file.names[band] for file, band in bands]
    counts = Counter(map(name_key, names))
    captions = [
        name if name and counts[name_key(name)] == 1 else _by_file(file, band, name)
        for name, (file, band) in zip(names, bands)
    ]
    counts = Counter(captions)  # files of one name may lie in different folders
    return [text if counts[text] == 1 else f"{text} ({number})" for number, text in enumerate(captions, 1)]


def _by_file(file: Raster, band: int, name: str) -> str:
    own = file.file_names[band]
    is_alone = list(map(file.file_names.get, file.bands)).count(own) == 1
    title = own if is_alone and len(file.bands) > 1 else file.title  # a VRT may stack a file for each band
    title = PurePath(title).stem if title == own else title
    if name:
        return f"{title}: {name}"
    return title if is_alone and title else tr("{file} band {number}", file=title, number=band).strip()
