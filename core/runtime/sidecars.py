"""The files that belong to an output, and go when it is replaced."""

from __future__ import annotations

from pathlib import Path

from .moves import patiently

RASTER_SUFFIXES = (".tif", ".tiff")
RASTER_SIDECARS = (".aux.xml", ".ovr", ".msk", ".vat.dbf")
VECTOR_SIDECARS = {
    ".shp": (".dbf", ".shx", ".qix", ".sbn", ".sbx", ".prj", ".cpg"),
    ".csv": (".csvt",),
    ".gpkg": (".gpkg-wal", ".gpkg-shm"),
}


def is_raster(path: Path) -> bool:
    return path.suffix.lower() in RASTER_SUFFIXES


def with_sidecars(path: Path) -> list[Path]:
    """Those that exist, without the style. They would misdescribe a new file of the same name."""
    if is_raster(path):
        sidecars = [Path(f"{path}{suffix}") for suffix in RASTER_SIDECARS]
    else:
        sidecars = [path.with_suffix(suffix) for suffix in VECTOR_SIDECARS.get(path.suffix.lower(), ())]
    return list(filter(Path.exists, [path, *sidecars]))


def style_of(path: Path) -> Path:
    return path.with_suffix(".qml")


def has_foreign_style(path: Path) -> bool:
    """`site.qml` serves `site.tif` and `site.gpkg` alike, and may have been written for the other kind."""
    style = style_of(path)
    return style.is_file() and (b"<rasterrenderer" in patiently(Path.read_bytes, style)) != is_raster(path)
