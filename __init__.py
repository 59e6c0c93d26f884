"""PNN Classifier: a QGIS plugin, and a Python package that needs no QGIS."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .core.api.classifiers import PNN, RBF, FuzzyRules, Perceptron, Portrait, load
    from .core.api.regressor import Regressor
    from .plugin import Plugin
else:
    # When it reloads a plugin, QGIS forgets only the modules that it saw in import statements.
    for stale in [name for name in list(sys.modules) if name.startswith(f"{__name__}.")]:
        del sys.modules[stale]
    from .core.runtime.late import late_imports

    __getattr__ = late_imports(__name__)

__all__ = ["PNN", "RBF", "FuzzyRules", "Perceptron", "Portrait", "Regressor", "load"]


def classFactory(iface: object) -> object:
    """What QGIS calls to load the plugin. `qgis_process` passes None."""
    return sys.modules[__name__].Plugin(iface)
