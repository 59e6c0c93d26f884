"""The menu entry that opens the sample data with the dialog filled in."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsProject, QgsRasterLayer, QgsVectorLayer

from ..core.i18n import tr

FOLDER = Path(__file__).parents[1] / "sample_data"


def open_sample_data(iface: Any) -> None:
    import processing

    project = QgsProject.instance()
    layers = []
    for kind, name, title in (
        (QgsRasterLayer, "itaipu.tif", tr("Itaipu, Landsat 8")),
        (QgsVectorLayer, "itaipu_points.geojson", tr("Itaipu, sample points")),
    ):
        loaded = (layer for layer in project.mapLayers().values() if Path(layer.source()) == FOLDER / name)
        layers.append(next(loaded, None) or project.addMapLayer(kind(str(FOLDER / name), title)))
    iface.setActiveLayer(layers[0])
    iface.zoomToActiveLayer()
    processing.execAlgorithmDialog("pnn:classify", {"INPUT": layers[0], "SAMPLES": layers[1], "CLASS_FIELD": "class"})
