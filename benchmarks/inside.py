"""The algorithms, in a QGIS that runs inside this process."""

from __future__ import annotations

import atexit
from functools import cache
from pathlib import Path
from typing import Any

from qgis.core import QgsApplication, QgsProcessingContext, QgsProcessingFeedback

import pnn_classifier


@cache
def provider() -> Any:
    application = QgsApplication([], False)
    application.initQgis()
    plugin = pnn_classifier.classFactory(None)
    plugin.initProcessing()
    atexit.register(lambda: (plugin.unload(), application.exitQgis()))
    return plugin.provider


def run(name: str, **parameters: Any) -> dict[str, Any]:
    plain = {key: str(value) if isinstance(value, Path) else value for key, value in parameters.items()}
    algorithm = provider().algorithm(name)
    context, feedback = QgsProcessingContext(), QgsProcessingFeedback()
    results, done = algorithm.run(plain, context, feedback)
    if not done:
        raise RuntimeError(feedback.textLog())
    return results
