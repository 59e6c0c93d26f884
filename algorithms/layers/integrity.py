"""Whether a table file is whole: one that a user gives, or one that was just written."""

from __future__ import annotations

import re
import sqlite3
from collections import deque
from contextlib import closing, suppress
from pathlib import Path

from osgeo import gdal
from qgis.core import Qgis, QgsProviderRegistry

from ...core.runtime import Feedback, InputError
from .vector_files import has_companion


def is_whole(path: Path, rows: int, feedback: Feedback) -> bool:
    """What fails while a file is being closed is not reported. A layer would keep the file open, so none is made."""
    kind = path.suffix.lower()
    if kind == ".gpkg":  # QGIS cannot open one with %20 in its path
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as package:
            return package.execute("SELECT total(feature_count) FROM gpkg_ogr_contents").fetchall() == [(rows,)]
        return False
    if kind == ".csv":
        return _ended_rows(path, feedback) > rows  # one is the header
    if _cut_file(path):
        return False
    ogr = QgsProviderRegistry.instance().providerMetadata("ogr")
    tables = ogr.querySublayers(str(path), Qgis.SublayerQueryFlag.CountFeatures)
    # A header of numbers is read as one more row.
    return sum(int(table.featureCount()) for table in tables) >= rows


def _ended_rows(path: Path, feedback: Feedback) -> int:
    """The line ends outside quotation marks. OGR could not be cancelled while it counts."""
    rows = quotes = 0
    with path.open("rb") as file:
        for line in file:
            feedback.check()
            quotes += line.count(b'"')
            rows += line.endswith(b"\n") and not quotes % 2
    return rows


def require_whole(path: Path) -> None:
    if cut := _cut_file(path):
        raise InputError("The file '{name}' is incomplete. Copy or download it again.", name=cut.name)


def _cut_file(path: Path) -> Path | None:
    """QGIS reads a Shapefile as far as it goes, without a word. OGR's errors name the file that ends early."""
    if path.suffix.lower() not in (".shp", ".dbf"):
        return None
    errors: list[str] = []
    gdal.PushErrorHandler(lambda level, number, message: errors.append(message))
    try:
        if dataset := gdal.OpenEx(str(path), gdal.OF_VECTOR):
            deque(dataset.GetLayer(), maxlen=0)
            # A table whose very header is cut is passed over.
            if has_companion(path, "dbf") and not any(file.lower().endswith(".dbf") for file in dataset.GetFileList()):
                errors.append("dbf file")
    except RuntimeError as error:  # if somebody has switched GDAL's exceptions on
        errors.append(str(error))
    finally:
        gdal.PopErrorHandler()
    named = re.search(r"\b(shp|shx|dbf) file", " ".join(errors).lower())
    return path.with_suffix(f".{named[1]}") if named else None
