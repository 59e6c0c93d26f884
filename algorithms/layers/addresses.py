"""Where a table is to go: a file, one layer of a file, or a table of a database."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from qgis.core import QgsDataSourceUri, QgsProcessing, QgsVectorFileWriter

from ...core.runtime import InputError

PACKAGES = ("GPKG", "SQLite", "SpatiaLite")  # databases in a file, in which a layer can be replaced alone
WORKBOOKS = ("XLSX", "ODS")


@dataclass(frozen=True)
class FileTable:
    path: str
    driver: str
    named_layer: str = ""

    @property
    def layer(self) -> str:
        return self.named_layer or Path(self.path).stem


@dataclass(frozen=True)
class DatabaseTable:
    provider: str
    uri: str
    source: str


def read_destination(text: str, usual_extension: str) -> FileTable | DatabaseTable | None:
    """None for a table that stays in memory."""
    prefixed = re.fullmatch(r"([a-zA-Z]{2,}):(?://)?(.*)", text)  # one letter is a drive
    provider, uri = prefixed.groups() if prefixed else ("ogr", text)
    if text == QgsProcessing.TEMPORARY_OUTPUT or provider == "memory":
        return None
    if provider not in ("ogr", "spatialite"):
        return DatabaseTable("postgres" if provider == "postgis" else provider, uri, text)
    if prefixed and "dbname=" in uri:
        path, layer = QgsDataSourceUri(uri).database(), QgsDataSourceUri(uri).table()
    else:
        path, _, layer = uri.partition("|layername=")
    path += "" if Path(path).suffix else f".{usual_extension}"
    driver = "SpatiaLite" if provider == "spatialite" else QgsVectorFileWriter.driverForExtension(Path(path).suffix)
    if not driver or "|" in path + layer:
        raise InputError(
            "No table can be written under the name '{path}'. Let it end in .gpkg, .csv or .xlsx.", path=text
        )
    return FileTable(path, driver, layer if driver in PACKAGES + WORKBOOKS else "")
