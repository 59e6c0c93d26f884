"""The encoding of a layer's text: the one that the user names, or that QGIS has assumed."""

from __future__ import annotations

import codecs
import sys
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO

from qgis.core import QgsVectorDataProvider, QgsVectorLayer

from ...core.data import Table
from ...core.runtime import Feedback, InputError

BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
# What QGIS calls "System". The locale's encoding would not do: OSGeo4W runs Python in its UTF-8 mode.
SYSTEM_ENCODING = "mbcs" if sys.platform == "win32" else sys.getfilesystemencoding()


def takes_encoding(layer: QgsVectorLayer) -> bool:
    """Formats such as GeoPackage are always Unicode."""
    return bool(layer.dataProvider().capabilities() & QgsVectorDataProvider.Capability.SelectEncoding)


def encoding_named(name: str) -> str:
    """As QGIS calls it. Given a name that it does not know, QGIS would use the system's without a word."""
    for known in QgsVectorDataProvider.availableEncodings():
        if _standard_name(known) == _standard_name(name):
            return str(known)
    raise InputError(
        "There is no encoding '{name}' (TEXT_ENCODING). Give a name such as windows-1251 or UTF-8.", name=name
    )


def _standard_name(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name
    except LookupError:
        return encoding.casefold()


def note_own_encoding(layer: QgsVectorLayer, encoding: str, feedback: Feedback) -> None:
    if encoding_named(encoding) != layer.dataProvider().encoding():
        feedback.note(
            "TEXT_ENCODING was not used for '{name}', as a layer has its own (Layer Properties > Source).",
            name=layer.name(),
        )


def note_assumed_encoding(table: Table, feedback: Feedback) -> None:
    """Any bytes are valid ISO-8859-1, so only the user can see whether it was right."""
    texts = (cell for cell in chain(table.names, chain.from_iterable(table.rows)) if isinstance(cell, str))
    example = next((text for text in texts if not text.isascii()), None)
    if example:
        feedback.note(
            "'{name}' does not name its encoding, so it was read as ISO-8859-1, as in '{text}'. "
            "If that is garbled, give the right one in TEXT_ENCODING, such as windows-1251.",
            name=table.title,
            text=example,
        )


def text_opener(layer: QgsVectorLayer, path: Path) -> Callable[[], TextIO] | None:
    """It opens the file in the layer's encoding. None for one that only Qt knows."""
    encoding = layer.dataProvider().encoding() or "UTF-8"
    try:
        return partial(_opened, path, SYSTEM_ENCODING if encoding == "System" else codecs.lookup(encoding).name)
    except LookupError:
        return None


def _opened(path: Path, encoding: str) -> TextIO:
    """As in Qt, a byte-order mark wins over the layer's encoding."""
    with path.open("rb") as file:
        beginning = file.read(4)
    marked = (name for mark, name in BYTE_ORDER_MARKS.items() if beginning.startswith(mark))
    unmarked = f"{encoding}-le" if encoding in ("utf-16", "utf-32") else encoding  # Python would insist on a mark
    return path.open(encoding=next(marked, unmarked), errors="replace", newline="")
