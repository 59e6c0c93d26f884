"""Which library serves."""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ...runtime.packages import require
from .interface import Library

if TYPE_CHECKING:
    from . import with_osgeo, with_rasterio

    ADAPTERS: list[Library] = [with_rasterio, with_osgeo]  # so that mypy holds both to the interface


@cache
def library() -> Library:
    adapter: Library = import_module(f".with_{_choose()}", __package__)
    return adapter


def _choose() -> str:
    """rasterio; but in QGIS `osgeo.gdal`, unless there is a rasterio that works on QGIS's own GDAL."""
    package = "osgeo" if "qgis.core" in sys.modules and not _rasterio_suits_qgis() else "rasterio"
    require(package)
    return package


def _rasterio_suits_qgis() -> bool:
    with suppress(Exception):  # one that was built for another numpy or GDAL fails in any way
        found = find_spec("rasterio")
        # That of pip brings a second GDAL and PROJ. Merely to import it can crash QGIS.
        if found and not Path(str(found.origin)).with_name("gdal_data").is_dir():
            require("rasterio")
            return True
    return False
