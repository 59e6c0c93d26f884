"""Why a file cannot serve as a layer. Whatever the cause, QGIS says that it was not found."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsMapLayer, QgsRasterLayer

from ...core.runtime import InputError, listing, tr, worded
from .integrity import require_whole
from .vector_files import layers_in


def explain_unopened(definition: Any, value: Any, context: Any) -> None:
    """Raise the true cause if this parameter's value is a file that is there, but is not accepted."""
    if definition.type() not in ("source", "raster", "multilayer"):
        return
    for item in value if isinstance(value, list) else [value]:
        source = item.source() if isinstance(item, QgsMapLayer) else item
        if not isinstance(source, str) or definition.checkValueIsAcceptable(item, context):
            continue
        path = Path(source.partition("|")[0])
        if source and path.exists():
            raise InputError(worded(_no_vector(path, source) if definition.type() == "source" else _no_raster(path)))


def _no_vector(path: Path, source: str) -> str:
    require_whole(path)
    layers = layers_in(str(path))
    if layers and "|" in source:
        return tr(
            "'{file}' has no layer that fits '{options}'. Its layers are {names}.",
            file=path.name,
            options=source.partition("|")[2],
            names=listing((layer.name() for layer in layers), 20),
        )
    if layers_in(str(path), "gdal"):
        return tr(
            "'{name}' is a raster, and a vector layer or table is needed here. Labels, a reference or a mask go into "
            "SAMPLES_RASTER, REFERENCE_RASTER or MASK_RASTER.",
            name=path.name,
        )
    return tr(
        "'{name}' cannot be opened as a vector layer or table. It is empty or damaged, lacks a file that goes with "
        "it, such as a Shapefile's .shx, or is in a format that QGIS does not read.",
        name=path.name,
    )


def _no_raster(path: Path) -> str:
    rasters = layers_in(str(path), "gdal")
    if len(rasters) > 1:
        return tr(
            "'{name}' holds several rasters: {names}. Add the one you need as a layer, or give it as {example}",
            name=path.name,
            names=listing(raster.name() for raster in rasters),
            example=rasters[0].uri(),
        )
    if layers_in(str(path)):
        return tr("'{name}' is a vector layer or table, and a raster is needed here.", name=path.name)
    reason = " ".join(QgsRasterLayer(str(path)).error().summary().split())
    return tr("'{name}' cannot be opened as a raster. {reason}", name=path.name, reason=reason)
