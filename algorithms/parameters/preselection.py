"""Which layers a dialog opens with."""

from __future__ import annotations

from typing import Any

import qgis.utils
from qgis.core import QgsProject, QgsRasterLayer, QgsVectorLayer

from ...core.raster.settings import OUTPUT_TAGS


def preselect(algorithm: Any) -> None:
    """QGIS would take the map just made for the image, as it is active; and no labels, as they are optional."""
    iface = qgis.utils.iface  # None until QGIS has started
    project = QgsProject.instance()
    layers = [
        iface.activeLayer() if iface else None,
        *project.layerTreeRoot().layerOrder(),
        *project.mapLayers().values(),
    ]
    image, labels = ("INPUT",) if algorithm.TAKES_IMAGE else (), ("SAMPLES", "REFERENCE")
    for names, fits in ((image, is_image), (labels, lambda layer: isinstance(layer, QgsVectorLayer))):
        for definition in filter(None, map(algorithm.parameterDefinition, names)):
            layer = next((layer for layer in layers if fits(layer)), None)
            definition.setGuiDefaultValueOverride(None if layer is None else layer.id())


def is_image(layer: Any) -> bool:
    return _is_raster_file(layer) and not is_our_raster(layer)


def is_our_raster(layer: Any) -> bool:
    tags = layer.dataProvider().htmlMetadata() if _is_raster_file(layer) else ""
    return any(f"{tag}=" in tags for tag in OUTPUT_TAGS)


def _is_raster_file(layer: Any) -> bool:
    return isinstance(layer, QgsRasterLayer) and layer.isValid() and layer.providerType() == "gdal"
