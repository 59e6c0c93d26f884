"""Layers of the project whose data a run replaces."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import QgsDataProvider, QgsProject

from ...core.runtime import InputError
from ...core.runtime.moves import patiently
from .main_thread import on_main_thread
from .styles import apply_style
from .vector_files import address

PATIENCE = 10  # seconds, for a main thread that may itself be waiting for the run


@dataclass(frozen=True)
class Replaced:
    path: Path
    layer: str | None  # None for the whole file
    style: str | None

    def shares_file_with(self, layer: Any) -> bool:
        return _file_of(layer) == self.path.resolve()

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


def closable_files() -> set[Path]:
    """Those that the project has open and can let go of. On the main thread."""
    return {file for layer in _layers() if not layer.isEditable() and (file := _file_of(layer))}


@contextmanager
def closed(files: Collection[Path]) -> Iterator[None]:
    """The project lets go of these files for a moment, since Windows replaces no open file."""
    closing: Future[None] = Future()
    before: dict[str, tuple[Any, str]] = {}  # the CRS and the source by id, as a layer may be removed meanwhile

    def close() -> None:
        if closing.set_running_or_notify_cancel():
            try:
                for layer in _layers():
                    if _file_of(layer) in files and not layer.isEditable():
                        before[layer.id()] = layer.crs(), _close(layer)
            finally:
                closing.set_result(None)

    def reopen() -> None:
        for layer in _layers():
            if layer.id() in before:
                crs, source = before[layer.id()]
                _point(layer, source)
                layer.setCrs(crs)  # the move may have failed, and the older file be back

    on_main_thread(close)
    wait([closing], PATIENCE)
    if not closing.cancel():
        closing.result()
    try:
        yield
    finally:
        on_main_thread(reopen)


def show_anew(replaced: Replaced) -> None:
    on_main_thread(partial(_refresh, replaced))  # a step of a model may finish on a worker


def _refresh(replaced: Replaced) -> None:
    for layer in filter(replaced.shares_file_with, _layers()):
        if replaced.is_shown_by(layer) and not layer.isEditable():  # or the unsaved edits would be lost
            _point(layer, _close(layer))  # a reload keeps the older size, extent, CRS and fields
        else:  # QGIS keeps one connection to the file, which does not know of the new layer
            layer.reload()
        if replaced.style and replaced.is_shown_by(layer):
            apply_style(layer, replaced.style)
        layer.triggerRepaint()


def _close(layer: Any) -> str:
    """Gives the source that it had."""
    source: str = layer.source()
    with _unchanged(Path(f"{_file_of(layer)}.aux.xml")):
        layer.reload()  # it drops the idle connections, which would outlive the layer's own
        _point(layer, "")
    return source


def _point(layer: Any, source: str) -> None:
    layer.setDataSource(source, layer.name(), layer.providerType(), QgsDataProvider.ProviderOptions())


@contextmanager
def _unchanged(sidecar: Path) -> Iterator[None]:
    """GDAL saves a raster's statistics as it closes it, even if another raster has taken its name."""

    def content() -> bytes | None:
        return patiently(Path.read_bytes, sidecar) if sidecar.is_file() else None

    before = content()
    yield
    with suppress(OSError):
        if before is None:
            patiently(os.unlink, sidecar)
        elif content() != before:
            sidecar.write_bytes(before)


def _layers() -> list[Any]:
    return list(QgsProject.instance().mapLayers().values())


def _file_of(layer: Any) -> Path | None:
    # Not `resolve`, which on Windows before Python 3.10 fails on a path such as /vsicurl/https://…
    return Path(os.path.realpath(path)) if (path := address(layer).get("path")) else None
