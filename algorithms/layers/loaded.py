"""Layers of the project whose data a run has replaced."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qgis.core import QgsDataProvider, QgsProject, QgsRasterLayer
from qgis.PyQt.QtCore import QCoreApplication, QObject, pyqtSignal, pyqtSlot

from ...core.runtime import InputError
from .styles import apply_style
from .vector_files import address


@dataclass(frozen=True)
class Replaced:
    path: Path
    layer: str | None  # None for the whole file
    style: str | None

    def shares_file_with(self, layer: Any) -> bool:
        return Path(address(layer).get("path") or "").resolve() == self.path.resolve()

    def is_shown_by(self, layer: Any) -> bool:
        name = address(layer).get("layerName") or self.path.stem
        return self.shares_file_with(layer) and (self.layer is None or name.casefold() == self.layer.casefold())

    def require_saved(self, project: Any) -> None:
        """Edits that were saved later would go into the rows of the new table."""
        for layer in project.mapLayers().values() if project else ():
            if layer.isModified() and self.is_shown_by(layer):
                raise InputError(
                    "The output would replace '{name}', which has unsaved edits. Save them or choose another name.",
                    name=layer.name(),
                )


class _Refresher(QObject):  # type: ignore[misc]
    """It lives on the main thread, because a step of a model may finish on a worker."""

    asked = pyqtSignal(object)

    def __init__(self) -> None:
        super().__init__()
        self.moveToThread(QCoreApplication.instance().thread())
        self.asked.connect(self._refresh)

    @pyqtSlot(object)  # type: ignore[untyped-decorator]
    def _refresh(self, replaced: Replaced) -> None:
        for layer in filter(replaced.shares_file_with, QgsProject.instance().mapLayers().values()):
            if replaced.is_shown_by(layer):
                _reopen(layer, replaced)
            else:  # QGIS keeps one connection to the file, which does not know of the new layer
                layer.reload()


def _reopen(layer: Any, replaced: Replaced) -> None:
    statistics = Path(f"{replaced.path}.aux.xml")
    is_new = statistics.exists()
    layer.reload()
    if isinstance(layer, QgsRasterLayer) and not is_new:
        statistics.unlink(missing_ok=True)  # of the older raster, which GDAL saved as it closed it
    if not layer.isEditable():  # or the unsaved edits would be lost
        # A reload keeps the older size, extent, CRS and fields.
        layer.setDataSource(layer.source(), layer.name(), layer.providerType(), QgsDataProvider.ProviderOptions())
    if replaced.style:
        apply_style(layer, replaced.style)
    layer.triggerRepaint()


_refresher = _Refresher()


def show_anew(replaced: Replaced) -> None:
    _refresher.asked.emit(replaced)
