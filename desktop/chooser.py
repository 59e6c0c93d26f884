"""The form in which the rasters and the labels are chosen."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from qgis.core import QgsFeatureRequest, QgsFieldProxyModel, QgsMapLayerProxyModel, QgsProject, QgsVectorLayer
from qgis.gui import QgsCheckableComboBox, QgsFieldComboBox, QgsMapLayerComboBox
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox, QFormLayout, QPushButton, QWidget

from ..algorithms.parameters.preselection import is_image
from ..core.runtime import InputError, tr
from .label_files import NEW_FIELD, ask_for_new_layer
from .state import LiveState
from .widgets import reporting, text_label

GLANCE = 100  # features


class Chooser(QWidget):  # type: ignore[misc]
    chosen = pyqtSignal(object)  # a LiveState

    def __init__(self, iface: Any) -> None:
        super().__init__()
        self._iface = iface
        self.raster, self.labels = QgsMapLayerComboBox(), QgsMapLayerComboBox()
        self.extras, self.field = QgsCheckableComboBox(), QgsFieldComboBox()
        self.start, self.message = QPushButton(tr("Start")), text_label()
        self.raster.setFilters(QgsMapLayerProxyModel.Filter.RasterLayer)
        self.extras.setDefaultText(tr("None"))
        self.extras.setToolTip(tr("Another season, a DEM, or one file per band."))
        self.labels.setFilters(QgsMapLayerProxyModel.Filter.HasGeometry)
        self.labels.setAllowEmptyLayer(True, tr("Make a new layer"))
        kinds = QgsFieldProxyModel.Filter
        self.field.setFilters(kinds.String | kinds.Numeric)
        form = QFormLayout(self)
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        form.addRow(text_label(tr("Label a few places of each class, and the map follows every click.")))
        titles = tr("Raster"), tr("Additional rasters"), tr("Labels"), tr("Class field")
        for title, box in zip(titles, (self.raster, self.extras, self.labels, self.field)):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            form.addRow(title, box)
        form.addRow(self.start)
        form.addRow(self.message)
        self.raster.layerChanged.connect(self._list_extras)
        self.labels.layerChanged.connect(self._list_fields)
        self.start.clicked.connect(self._choose)
        for signal in (QgsProject.instance().layersAdded, QgsProject.instance().layersRemoved):
            signal.connect(self._list_rasters)

    def fill_in(self, state: LiveState, message: str = "") -> None:
        """What the state lacks is taken from the active layer."""
        project, active = QgsProject.instance(), self._iface.activeLayer()
        self._list_rasters()
        if raster := project.mapLayer(state.raster) or (active if is_image(active) else None):
            self.raster.setLayer(raster)
        self._list_extras(checked=state.extras)
        labels = project.mapLayer(state.labels)
        self.labels.setLayer(active if labels is None and isinstance(active, QgsVectorLayer) else labels)
        self._list_fields(field=state.class_field)
        self.message.setText(message)

    def _list_rasters(self, *_: object) -> None:
        self.raster.setExceptedLayerList(
            [one for one in QgsProject.instance().mapLayers().values() if not is_image(one)]
        )
        self._list_extras()

    def _list_extras(self, *_: object, checked: list[str] | None = None) -> None:
        checked, first = self.extras.checkedItemsData() if checked is None else checked, self.raster.currentLayer()
        self.extras.clear()
        for layer in (self.raster.layer(place) for place in range(self.raster.count())):
            if layer is not None and layer is not first:
                self.extras.addItem(layer.name(), layer.id())
                state = Qt.CheckState.Checked if layer.id() in checked else Qt.CheckState.Unchecked
                self.extras.setItemCheckState(self.extras.count() - 1, state)
        self.extras.setEnabled(self.extras.count() > 0)
        self.start.setEnabled(first is not None)
        self.start.setText(tr("Add a raster to the project first") if first is None else tr("Start"))

    def _list_fields(self, *_: object, field: str = "") -> None:
        layer = self.labels.currentLayer()
        self.field.setLayer(layer)
        self.field.setEnabled(layer is not None)
        if layer is not None:
            self.field.setField(field or _likeliest_field(layer))

    def _choose(self) -> None:
        raster, labels, field = self.raster.currentLayer(), self.labels.currentLayer(), self.field.currentField()
        extras = self.extras.checkedItemsData()
        with reporting(self._iface):
            if labels is None:
                labels, field = ask_for_new_layer(self, raster), NEW_FIELD
            if not field:
                raise InputError("Choose the field that holds the class.")
            if labels is not None:
                state = replace(
                    LiveState.read(), raster=raster.id(), extras=extras, labels=labels.id(), class_field=field
                )
                self.chosen.emit(state)


def _likeliest_field(layer: QgsVectorLayer) -> str:
    """That of the layer's categories; or one that is named so, whose values repeat, and that holds text."""
    styled = getattr(layer.renderer(), "classAttribute", str)().strip('"')
    rows = [feature.attributes() for feature in layer.getFeatures(QgsFeatureRequest().setLimit(GLANCE))]

    def doubts(place: int) -> tuple[bool, ...]:
        field, distinct = layer.fields().at(place), len({str(row[place]) for row in rows})
        is_key, repeats = place in layer.primaryKeyAttributes(), 1 < distinct <= len(rows) / 2
        return field.name() != styled, NEW_FIELD not in field.name().lower(), is_key, not repeats, field.isNumeric()

    return str(layer.fields().at(min(range(len(layer.fields())), key=doubts)).name()) if len(layer.fields()) else ""
