"""The user's layer of labels. Every change goes through its edit buffer, as one step of Undo."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from qgis.core import (
    QgsFeature,
    QgsFeatureRequest,
    QgsGeometry,
    QgsProject,
    QgsRasterLayer,
    QgsVectorDataProvider,
    QgsVectorLayer,
    QgsVectorLayerFeatureSource,
    QgsVectorLayerUtils,
)
from qgis.PyQt.QtCore import QVariant

from ..algorithms.layers.geometry import Locator
from ..algorithms.layers.vectors import Layer
from ..core.data import Part, Stream, Table
from ..core.data.cells import label_key
from ..core.live.labelling import Labelling
from ..core.raster.grid import Grid
from ..core.runtime import Feedback, InputError, tr
from .shapes import POINT, POLYGON, as_polygon, moved, pixel_side


class LabelLayer:
    """Geometries are given to it in the raster's CRS."""

    def __init__(self, layer: QgsVectorLayer, field: str, raster: QgsRasterLayer) -> None:
        self.layer, self.field, self._raster = layer, field, raster

    @property
    def place(self) -> int:
        """Of the class field."""
        if (place := int(self.layer.fields().lookupField(self.field))) < 0:
            raise InputError("'{table}' has no field '{name}'.", table=self.layer.name(), name=self.field)
        return place

    @property
    def can_be_edited(self) -> bool:
        adds = self.layer.dataProvider().capabilities() & QgsVectorDataProvider.Capability.AddFeatures
        return bool(adds and not self.layer.readOnly())

    def takes(self, kind: Any) -> bool:
        return self.can_be_edited and self.layer.geometryType() in (POLYGON, kind)

    @contextmanager
    def editing(self, title: str) -> Iterator[None]:
        if not (self.layer.isEditable() or self.layer.startEditing()):
            raise self._refusal()
        self.layer.beginEditCommand(title)
        try:
            yield
        except BaseException:
            self.layer.destroyEditCommand()
            raise
        self.layer.endEditCommand()
        self.layer.triggerRepaint()

    def add(self, geometry: QgsGeometry, value: object) -> None:
        """No pixel is left with two classes, since it would then count for neither."""
        if geometry.type() == POINT and (earlier := self._points_in_pixel(geometry)):
            self.relabel(earlier, value)
            return
        with self.editing(tr("Add a label")):
            if self.layer.geometryType() == POLYGON:
                shape = self._with_room(self._in_layer(as_polygon(geometry, self._raster)), value)
            else:
                shape = self._in_layer(geometry)
            self._insert(self._as_stored(shape), {self.place: value})

    def _with_room(self, shape: QgsGeometry, value: object) -> QgsGeometry:
        """It is cut out of the polygons of other classes. Their points stay, and are cut out of it."""
        for other in self._touching(shape):
            if label_key(_plain(other[self.place])) == label_key(value):
                continue
            if self._is_point(other.geometry()):
                shape = shape.difference(other.geometry())
            elif not (rest := other.geometry().makeValid().difference(shape)).isNull():
                first, *more = self._as_stored(rest) or [None]
                self._require(
                    self.layer.changeGeometry(other.id(), first) if first else self.layer.deleteFeature(other.id())
                )
                self._insert(more, dict(enumerate(other.attributes())))
        return shape

    def _as_stored(self, shape: QgsGeometry) -> list[QgsGeometry]:
        """A layer of single parts needs a feature for each."""
        return [] if shape.isEmpty() else list(shape.coerceToType(self.layer.wkbType()))

    def _insert(self, shapes: Sequence[QgsGeometry], cells: dict[int, object]) -> None:
        for shape in shapes:
            feature = QgsVectorLayerUtils.createFeature(self.layer, shape, cells, self.layer.createExpressionContext())
            self._require(self.layer.addFeature(feature))

    def relabel(self, ids: Sequence[int], value: object) -> None:
        with self.editing(tr("Change the class")):
            self.set_class(ids, value)

    def set_class(self, ids: Sequence[int], value: object) -> None:
        place = self.place
        self._require(all(self.layer.changeAttributeValue(number, place, value) for number in ids))

    def erase(self, area: QgsGeometry, only_one: bool) -> None:
        """All that it touches; or the one that is nearest to its middle, and of several there the smallest."""
        area = self._in_layer(area)
        found, middle = self._touching(area), area.centroid()
        if only_one:
            found.sort(key=lambda one: (one.geometry().centroid().distance(middle), one.geometry().area()))
            del found[1:]
        if found:
            with self.editing(tr("Erase labels")):
                self.delete([feature.id() for feature in found])

    def delete(self, ids: Sequence[int]) -> None:
        self._require(self.layer.deleteFeatures(list(ids)))

    def save(self) -> None:
        if self.layer.isModified() and not self.layer.commitChanges(False):
            reason = " ".join(" ".join(self.layer.commitErrors()).split())
            raise InputError("The labels could not be saved, and are still in the layer: {reason}", reason=reason)

    def with_shape(self, shape: bytes) -> list[QgsFeature]:
        geometry = QgsGeometry()
        geometry.fromWkb(shape)
        near = self.layer.getFeatures(QgsFeatureRequest(geometry.boundingBox()))
        return [feature for feature in near if bytes(feature.geometry().asWkb()) == shape]

    def snapshot(self, grid: Grid) -> Callable[[Feedback], Labelling]:
        """The layer as it is now, with its unsaved edits, for any thread to read."""
        layer, place, source = self.layer, self.place, QgsVectorLayerFeatureSource(self.layer)
        table = Table(layer.name(), [], Stream.over([], Feedback()))
        empty = Layer(table, None, None, layer.wkbType(), layer.crs())
        transforms, field = QgsProject.instance().transformContext(), self.field

        def read(feedback: Feedback) -> Labelling:
            features = source.getFeatures(QgsFeatureRequest().setSubsetOfAttributes([place]))
            rows = Stream.held(((feature.attribute(place), feature.geometry()) for feature in features), feedback)
            cells, geometries = [_plain(cell) for cell, _ in rows], [geometry for _, geometry in rows]
            shapes = [bytes(geometry.asWkb()) for geometry in geometries]
            return Labelling(field, cells, shapes, partial(_parts, empty, geometries, transforms, grid))

        return read

    def _in_layer(self, geometry: QgsGeometry) -> QgsGeometry:
        return moved(geometry, self._raster.crs(), self.layer.crs())

    def _touching(self, area: QgsGeometry) -> list[QgsFeature]:
        near = [] if area.isEmpty() else self.layer.getFeatures(QgsFeatureRequest(area.boundingBox()))
        return [feature for feature in near if feature.geometry().intersects(area)]

    def _points_in_pixel(self, centre: QgsGeometry) -> list[int]:
        pixel = self._in_layer(QgsGeometry.fromRect(centre.boundingBox().buffered(pixel_side(self._raster) / 2)))
        near = ((feature.id(), feature.geometry()) for feature in self._touching(pixel))
        return [number for number, shape in near if self._is_point(shape) and pixel.contains(shape.centroid())]

    def _is_point(self, shape: QgsGeometry) -> bool:
        return bool(moved(shape, self.layer.crs(), self._raster.crs()).length() < 3 * pixel_side(self._raster))

    def _require(self, is_done: bool) -> None:
        if not is_done:
            raise self._refusal()

    def _refusal(self) -> InputError:
        return InputError("'{name}' cannot be edited.", name=self.layer.name())


def _plain(cell: object) -> object:
    return None if cell is None or isinstance(cell, QVariant) else cell if isinstance(cell, (int, float)) else str(cell)


def _parts(
    empty: Layer,
    geometries: Sequence[QgsGeometry],
    transforms: Any,
    grid: Grid,
    rows: Sequence[int],
    feedback: Feedback,
) -> list[Part]:
    chosen = Stream.over([geometries[row] for row in rows], feedback)
    layer = replace(empty, table=replace(empty.table, rows=chosen.map(lambda _: ())), geometries=chosen)
    return [replace(part, row=rows[part.row]) for part in Locator(transforms, feedback).parts_on_grid(layer, grid)]
