"""The raster layer that shows the newest frame."""

from __future__ import annotations

import shutil
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from qgis.core import QgsDataProvider, QgsProject, QgsProjectDirtyBlocker, QgsRasterLayer
from qgis.PyQt.QtCore import QStandardPaths

from ..algorithms.layers.styles import RAMPS, apply_style, class_style, ramp_style
from ..algorithms.parameters.preselection import is_our_raster
from ..core.data import Classes
from ..core.live.frames import Frame
from ..core.live.settings import Shown
from ..core.raster.settings import ANSWER_TAG
from ..core.runtime import tr

PROPERTY, SETTLED = "pnn/live", "pnn/settled"
ABANDONED = 30 * 86_400  # seconds, after which a folder of frames must be that of a QGIS that crashed
# What a saved project has in place of the temporary file, so that it opens anywhere without a missing layer.
BLANK = (
    '<VRTDataset rasterXSize="1" rasterYSize="1"><GeoTransform>0,1,0,0,0,-1</GeoTransform>'
    f'<Metadata><MDI key="{ANSWER_TAG}">preview</MDI></Metadata>'
    '<VRTRasterBand dataType="Byte" band="1"><NoDataValue>0</NoDataValue></VRTRasterBand></VRTDataset>'
)


class Preview:
    """Each frame is a file of its own, because QGIS may still be drawing the one before."""

    def __init__(self, rasters: Sequence[QgsRasterLayer], opacity: float) -> None:
        self._project, self._rasters, self._opacity = QgsProject.instance(), rasters, opacity
        self._id, self._hidden = "", list[str]()
        self._style: Classes | Shown | None = None
        self.frame: Frame | None = None
        self._remove([layer for layer in self._project.mapLayers().values() if layer.customProperty(PROPERTY)])
        self._project.writeMapLayer.connect(self._save_blank)

    @property
    def layer(self) -> QgsRasterLayer | None:
        """If the user has removed it, the next frame brings it back."""
        return self._project.mapLayer(self._id)

    def show(self, frame: Frame | None, classes: Classes) -> None:
        """`classes` are the frame's, with their titles and colours."""
        clean = QgsProjectDirtyBlocker(self._project)
        if frame is None:
            self._remove([self.layer])
        elif frame is not self.frame:
            self._load(frame)
        self.frame, layer = frame, self.layer
        if frame and layer:
            style = classes if frame.shown is Shown.CLASSES else frame.shown
            if style != self._style:
                self._style = style
                ramp = RAMPS.get(frame.shown.name.lower())
                apply_style(
                    layer, ramp_style(*ramp) if ramp else class_style(replace(frame.legend, classes=classes), False)
                )
                self.set_opacity(self._opacity)
            layer.setName(tr("Live preview (coarse)") if frame.is_coarse else tr("Live preview"))
        del clean

    def mark(self, is_settled: bool) -> None:
        """For scripts."""
        if layer := self.layer:
            layer.setCustomProperty(SETTLED, is_settled)

    def set_opacity(self, opacity: float) -> None:
        self._opacity = opacity
        if layer := self.layer:
            # Through shades of one ramp, the light and dark of the image would pass for numbers.
            layer.renderer().setOpacity(opacity**0.25 if isinstance(self._style, Shown) else opacity)
            layer.triggerRepaint()

    def peek(self, is_peeking: bool) -> None:
        """At the image, under the preview and any finished maps."""
        root = self._project.layerTreeRoot()
        if is_peeking:
            shown = (node for node in root.findLayers() if node.itemVisibilityChecked())
            self._hidden += [node.layerId() for node in shown if is_our_raster(node.layer())]
        for node in filter(None, map(root.findLayer, self._hidden)):
            node.setItemVisibilityChecked(not is_peeking)
        self._hidden = self._hidden if is_peeking else []

    def close(self) -> None:
        self.peek(False)
        self._project.writeMapLayer.disconnect(self._save_blank)
        self._remove([self.layer])

    def _load(self, frame: Frame) -> None:
        if layer := self.layer:
            layer.setDataSource(str(frame.path), layer.name(), "gdal", QgsDataProvider.ProviderOptions())
        else:
            layer = self._new_layer(frame.path)
        layer.setCrs(self._rasters[0].crs())
        layer.triggerRepaint()
        for path in frame.path.parent.iterdir():
            if path < (self.frame or frame).path:
                with suppress(OSError):  # Windows keeps what is open. The next frame tries again
                    path.unlink()

    def _new_layer(self, path: Path) -> QgsRasterLayer:
        """Just above the rasters."""
        options, root = QgsRasterLayer.LayerOptions(False), self._project.layerTreeRoot()
        options.skipCrsValidation = True
        layer = QgsRasterLayer(str(path), tr("Live preview"), "gdal", options)
        layer.setCrs(self._rasters[0].crs())
        layer.setCustomProperty(PROPERTY, True)
        self._id, self._style = self._project.addMapLayer(layer, False).id(), None
        below = next((node for node in root.findLayers() if node.layer() in self._rasters), None)
        group, place = (below.parent(), below.parent().children().index(below)) if below else (root, 0)
        group.insertLayer(place, layer)
        return layer

    def _remove(self, layers: Sequence[Any]) -> None:
        if ids := [layer.id() for layer in layers if layer is not None]:
            clean = QgsProjectDirtyBlocker(self._project)
            self._project.removeMapLayers(ids)
            del clean

    def _save_blank(self, layer: Any, element: Any, document: Any) -> None:
        if layer.id() == self._id:
            element.firstChildElement("datasource").firstChild().setNodeValue(BLANK)


def frames_folder() -> Path:
    """A new one in the cache. Of a layer in the temporary folder, QGIS would warn that its contents are lost."""
    cache = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.CacheLocation)) / "pnn_classifier"
    cache.mkdir(parents=True, exist_ok=True)
    for folder in cache.iterdir():
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > ABANDONED:
                shutil.rmtree(folder)
    return Path(tempfile.mkdtemp(dir=cache))
