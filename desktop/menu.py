"""The menu entry that opens the sample data with the dialog filled in."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

from qgis.core import QgsApplication, QgsProject, QgsRasterLayer, QgsVectorLayer
from qgis.PyQt.QtWidgets import QAction

from ..algorithms.algorithm import icon
from ..core.runtime import tr

FOLDER = Path(__file__).parents[1] / "sample_data"


def sample_copy() -> Path:
    """A folder of the user's profile, where edits harm no installed file and outlast an update of the plugin."""
    folder = Path(QgsApplication.qgisSettingsDirPath()) / "pnn_classifier" / "sample_data"
    folder.mkdir(parents=True, exist_ok=True)
    for file in FOLDER.iterdir():
        if not (folder / file.name).exists():
            shutil.copyfile(file, folder / ".unfinished").replace(folder / file.name)
    return folder


def add_menu_entry(iface: Any) -> QAction:
    action = QAction(icon("classify"), tr("PNN Classifier: try it on sample data…"), iface.mainWindow())
    action.triggered.connect(lambda: open_sample_data(iface))
    iface.rasterMenu().addAction(action)
    return action


def open_sample_data(iface: Any) -> None:
    import processing  # a plugin of QGIS, which `qgis_process` may not have loaded

    project, folder = QgsProject.instance(), sample_copy()
    layers = []
    for kind, name, title in (
        (QgsRasterLayer, "itaipu.tif", tr("Itaipu, Landsat 8")),
        (QgsVectorLayer, "itaipu_points.geojson", tr("Itaipu, sample points")),
    ):
        loaded = (layer for layer in project.mapLayers().values() if Path(layer.source()) == folder / name)
        layers.append(next(loaded, None) or project.addMapLayer(kind(str(folder / name), title)))
    iface.setActiveLayer(layers[0])
    iface.zoomToActiveLayer()
    processing.execAlgorithmDialog("pnn:classify", {"INPUT": layers[0], "SAMPLES": layers[1], "CLASS_FIELD": "class"})
