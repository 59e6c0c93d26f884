"""New label layers. They hold polygons, so that every tool can add to them."""

from __future__ import annotations

import itertools
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsEditorWidgetSetup,
    QgsFeature,
    QgsFields,
    QgsProject,
    QgsProviderRegistry,
    QgsRasterLayer,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.PyQt.QtWidgets import QFileDialog, QWidget

from ..core.runtime import InputError, tr
from .shapes import as_polygon, moved

NEW_FIELD = "class"


def write_labels(path: Path, raster: QgsRasterLayer, copied: QgsVectorLayer | None, field: str) -> str:
    """A new layer of a GeoPackage, with the places and classes of the `copied` one. It gives the layer's name."""
    options, fields = QgsVectorFileWriter.SaveVectorOptions(), QgsFields()
    source = QgsVectorLayer(f"None?field={field}:string", "", "memory") if copied is None else copied
    fields.append(source.fields().field(field))
    present = QgsProviderRegistry.instance().querySublayers(str(path)) if path.exists() else []
    taken = {layer.name().casefold() for layer in present}
    names = itertools.chain([path.stem], (f"{path.stem}_{number}" for number in itertools.count(2)))
    options.driverName, options.layerName = "GPKG", next(name for name in names if name.casefold() not in taken)
    if path.exists():
        options.actionOnExistingFile = QgsVectorFileWriter.ActionOnExistingFile.CreateOrOverwriteLayer
    transforms = QgsProject.instance().transformContext()
    writer = QgsVectorFileWriter.create(
        str(path), fields, QgsWkbTypes.Type.MultiPolygon, raster.crs(), transforms, options
    )
    for original in source.getFeatures():
        feature = QgsFeature(fields)
        feature[field] = original[field]
        feature.setGeometry(as_polygon(moved(original.geometry(), source.crs(), raster.crs()), raster))
        writer.addFeature(feature)
    if writer.hasError():
        raise InputError(
            "The labels could not be written to '{name}': {reason}", name=path, reason=writer.errorMessage()
        )
    return str(options.layerName)


def ask_for_new_layer(
    parent: QWidget, raster: QgsRasterLayer, copied: QgsVectorLayer | None = None, field: str = NEW_FIELD
) -> QgsVectorLayer | None:
    """In a file that the user names. One that exists gets another layer, and loses nothing."""
    image = Path(raster.source())
    folder = QgsProject.instance().homePath() or (image.parent if image.is_file() else Path.home())
    proposed = Path(folder) / f"{image.stem if image.is_file() else 'new'}_labels.gpkg"
    keeps = QFileDialog.Option.DontConfirmOverwrite
    name = QFileDialog.getSaveFileName(
        parent, tr("Where to keep the labels"), str(proposed), "GeoPackage (*.gpkg)", options=keeps
    )[0]
    if not name:
        return None
    path = Path(name if name.lower().endswith(".gpkg") else f"{name}.gpkg")
    title = write_labels(path, raster, copied, field)
    options = QgsVectorLayer.LayerOptions(QgsProject.instance().transformContext())
    options.skipCrsValidation = True
    layer = QgsVectorLayer(f"{path}|layername={title}", title, "ogr", options)
    layer.setCrs(raster.crs())  # a GeoPackage cannot be without one
    offer_classes(layer, field)
    return add_on_top(layer)


def offer_classes(layer: QgsVectorLayer, field: str) -> None:
    """As a drop-down in the forms of QGIS, so that nobody types one there either."""
    layer.setEditorWidgetSetup(layer.fields().lookupField(field), QgsEditorWidgetSetup("Classification", {}))


def add_on_top(layer: Any) -> Any:
    QgsProject.instance().addMapLayer(layer, False)
    QgsProject.instance().layerTreeRoot().insertLayer(0, layer)
    return layer
