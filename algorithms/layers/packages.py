"""Files of several layers, of which an output may replace only its own.

They are opened through QGIS's GDAL alone. Closing a file that was opened in another way would drop the locks that
SQLite holds on it for the project's layers.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from osgeo import gdal

from ...core.runtime import InputError
from .addresses import PACKAGES, FileTable

LEAST_SIZE = 512  # of an SQLite file
UPDATE = gdal.OF_VECTOR | gdal.OF_RASTER | gdal.OF_UPDATE | gdal.OF_VERBOSE_ERROR


def is_package(path: Path) -> bool:
    """By its size, for one that GDAL cannot open may only be locked, and must not be replaced."""
    return path.is_file() and path.stat().st_size >= LEAST_SIZE


def layer_names(path: Path) -> list[str]:
    dataset = _or_none(gdal.OpenEx, str(path), gdal.OF_VECTOR, [], _all_tables(path))
    numbers = range(dataset.GetLayerCount() if dataset else 0)
    return [dataset.GetLayer(number).GetName() for number in numbers if not dataset.IsLayerPrivate(number)]


def _all_tables(path: Path) -> list[str]:
    """An SQLite file lists its tables without geometry only on request, and then its own ones too."""
    return ["LIST_ALL_TABLES=YES"] * (path.suffix.lower() in (".sqlite", ".db"))


def other_tables(path: Path, layer: str) -> list[str]:
    """Of a package, the layers and rasters besides this one."""
    rasters = _first_column(path, "SELECT table_name FROM gpkg_tile_matrix_set")
    return [name for name in (*layer_names(path), *rasters) if name.casefold() != layer.casefold()]


def source_of(table: FileTable) -> str:
    """What QGIS opens it by, once it is written. A path is enough for a file that holds nothing else."""
    is_part = table.named_layer or (table.driver in PACKAGES and other_tables(Path(table.path), table.layer))
    return f"{table.path}|layername={table.layer}" if is_part else table.path


def require_free_name(table: FileTable) -> None:
    """In a package, a table replaces only a layer: no raster, and none of the package's own tables."""
    path = Path(table.path)
    try:
        _call(gdal.OpenEx, table.path, UPDATE)
    except RuntimeError as error:
        raise _unwritable(path, error) from None
    taken = {name.casefold() for name in _first_column(path, "SELECT name FROM sqlite_master")}
    if table.layer.casefold() in taken - {name.casefold() for name in layer_names(path)}:
        raise InputError(
            "In '{path}', the name '{name}' belongs to something that is not a vector layer. "
            "Give the table another name: {path}|layername=NAME",
            path=table.path,
            name=table.layer,
        )


def require_alone(table: FileTable) -> None:
    """Any other file is replaced as a whole. Adding a sheet would cost a workbook its formulas and formats."""
    dataset = _or_none(gdal.OpenEx, table.path, gdal.OF_VECTOR) if Path(table.path).is_file() else None
    if not dataset or (dataset.GetLayerCount() < 2 and not table.named_layer):
        return
    layers = map(dataset.GetLayer, range(dataset.GetLayerCount()))
    filled = {layer.GetName() for layer in layers if layer.GetFeatureCount()}
    if len(filled | ({table.named_layer} - {""})) > 1:
        raise InputError(
            "'{path}' has other sheets or layers, which would be lost. Choose a new file, or a GeoPackage.",
            path=table.path,
        )


def add_layers(staged: Path, package: Path) -> None:
    """Add or replace the layers of `staged`, in one transaction."""
    options = ["-overwrite", "-gt", "unlimited", "-lco", "LAUNDER=NO", *layer_names(staged)]
    try:
        # Given a name that it cannot open, GDAL would make a new file in its place.
        _call(
            gdal.VectorTranslate,
            _call(gdal.OpenEx, str(package), UPDATE, [], _all_tables(package)),
            _call(gdal.OpenEx, str(staged), gdal.OF_VECTOR, [], _all_tables(staged)),
            options=options,
        )
    except RuntimeError as error:
        failure = _unwritable(package, error)
    else:
        return
    _forget_sizes(package, layer_names(staged))  # only now has the traceback let go of the package
    raise failure


def _unwritable(package: Path, reason: Exception) -> InputError:
    return InputError(
        "No table can be written to '{path}'. Is the disk full, or the file damaged or in use? ({reason})",
        path=package,
        reason=str(reason),
    )


def _forget_sizes(package: Path, layers: list[str]) -> None:
    """After a rollback, GDAL still notes the row count and extent of the new layer under the older one's name."""
    names = ", ".join("lower('{}')".format(layer.replace("'", "''")) for layer in layers)
    dataset = _or_none(gdal.OpenEx, str(package), UPDATE, ["GPKG"])
    for change in (
        "UPDATE gpkg_ogr_contents SET feature_count = NULL",
        "UPDATE gpkg_contents SET min_x = NULL, min_y = NULL, max_x = NULL, max_y = NULL",
    ):
        if dataset:
            _or_none(dataset.ExecuteSQL, f"{change} WHERE lower(table_name) IN ({names})")


def _first_column(package: Path, query: str) -> list[str]:
    dataset = _or_none(gdal.OpenEx, str(package), gdal.OF_VECTOR | gdal.OF_RASTER)
    rows = _or_none(dataset.ExecuteSQL, query) if dataset else None
    if rows is None:
        return []
    cells = [row.GetField(0) for row in rows]
    dataset.ReleaseResultSet(rows)
    return cells


def _call(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """GDAL fails with an exception or with None or 0, by a switch that all of QGIS shares. This always raises."""
    gdal.PushErrorHandler("CPLQuietErrorHandler")
    try:
        result = function(*arguments, **options)
    finally:
        gdal.PopErrorHandler()
    if result in (None, 0):
        raise RuntimeError(gdal.GetLastErrorMsg())
    return result


def _or_none(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return _call(function, *arguments)
    except RuntimeError:
        return None
