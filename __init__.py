"""PNN Classifier: a QGIS plugin, and a Python package that needs no QGIS."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .core.estimator import PNN
    from .plugin import Plugin

__all__ = ["PNN"]


def classFactory(iface: Any) -> Plugin:
    """What QGIS calls to load the plugin. `qgis_process` passes None."""
    from .plugin import Plugin

    return Plugin(iface)


def __getattr__(name: str) -> Any:
    # On demand, so that loading the plugin does not import numpy.
    if name in __all__:
        return getattr(import_module(".core.estimator", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
