"""Which raster a dialog opens with."""

from __future__ import annotations

from typing import Any

import qgis.utils
from qgis.core import QgsProject, QgsRasterLayer

from ...core.raster.settings import OUTPUT_TAGS


class PreselectsImage:
    """For algorithms whose INPUT is an image. QGIS would preselect the active layer, which is the map just made."""

    def createCustomParametersWidget(self: Any, parent: Any = None) -> None:
        """QGIS calls it on the main thread before it builds a dialog. With None it builds the usual one."""
        iface = qgis.utils.iface  # None until QGIS has started
        layers = [iface.activeLayer() if iface else None, *QgsProject.instance().layerTreeRoot().layerOrder()]
        image = next(filter(_is_image, layers), None)
        self.parameterDefinition("INPUT").setGuiDefaultValueOverride(image.id() if image else None)


def _is_image(layer: Any) -> bool:
    if not (isinstance(layer, QgsRasterLayer) and layer.isValid() and layer.providerType() == "gdal"):
        return False
    tags = layer.dataProvider().htmlMetadata()
    return not any(f"{tag}=" in tags for tag in OUTPUT_TAGS)
