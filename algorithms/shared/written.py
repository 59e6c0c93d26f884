"""Whether a table file was written to its end."""

from __future__ import annotations

import sqlite3
import struct
from contextlib import closing, suppress
from pathlib import Path

from qgis.core import Qgis, QgsProviderRegistry


def is_whole(path: Path, rows: int) -> bool:
    """What fails while a file is being closed is not reported. A layer would keep the file open, so none is made."""
    kind = path.suffix.lower()
    if kind == ".gpkg":  # QGIS cannot open one with %20 in its path
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as package:
            return package.execute("SELECT total(feature_count) FROM gpkg_ogr_contents").fetchall() == [(rows,)]
        return False
    if kind == ".csv" and not path.read_bytes().endswith(b"\n"):
        return False
    if kind == ".shp" and not _is_whole_shapefile(path, rows):
        return False
    ogr = QgsProviderRegistry.instance().providerMetadata("ogr")
    tables = ogr.querySublayers(str(path), Qgis.SublayerQueryFlag.CountFeatures)
    # A header of numbers is read as one more row.
    return sum(int(table.featureCount()) for table in tables) >= rows


def _is_whole_shapefile(path: Path, rows: int) -> bool:
    """Its rows are counted from the index alone, so the other two files are held against their own headers."""
    shapes, table = path.read_bytes(), path.with_suffix(".dbf").read_bytes()
    if len(shapes) < 100 or len(table) < 32:
        return False
    records, start, width = struct.unpack_from("<IHH", table, 4)
    words = int.from_bytes(shapes[24:28], "big")
    return len(shapes) == 2 * words and records == rows and 0 < start <= len(table) - rows * width
