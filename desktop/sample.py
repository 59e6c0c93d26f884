"""The sample data, as layers of the project."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

from qgis.core import QgsApplication, QgsProject, QgsRasterLayer, QgsVectorLayer

from ..core.runtime import tr
from .label_files import add_on_top, offer_classes, write_labels

FOLDER = Path(__file__).parents[1] / "sample_data"


def sample_copy() -> Path:
    """A folder of the user's profile, where edits harm no installed file and outlast an update of the plugin."""
    folder = Path(QgsApplication.qgisSettingsDirPath()) / "pnn_classifier" / "sample_data"
    folder.mkdir(parents=True, exist_ok=True)
    for file in FOLDER.iterdir():
        if not (folder / file.name).exists():
            shutil.copyfile(file, folder / ".unfinished").replace(folder / file.name)
    return folder


def sample_layers() -> tuple[QgsRasterLayer, QgsVectorLayer]:
    """The points are copied into a layer that takes polygons too."""
    folder = sample_copy()
    raster = _layer(QgsRasterLayer, folder / "itaipu.tif", tr("Itaipu, Landsat 8"))
    labels = folder / "itaipu_labels.gpkg"
    if not labels.exists():
        write_labels(labels, raster, QgsVectorLayer(str(folder / "itaipu_points.geojson")), "class")
    layer = _layer(QgsVectorLayer, labels, tr("Itaipu, labels"))
    offer_classes(layer, "class")
    return raster, layer


def _layer(kind: type, path: Path, title: str) -> Any:
    loaded = [layer for layer in QgsProject.instance().mapLayers().values() if Path(layer.source()) == path]
    return loaded[0] if loaded else add_on_top(kind(str(path), title))
