"""The base of all algorithms."""

from __future__ import annotations

import html
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingAlgorithm, QgsProcessingException
from qgis.PyQt.QtGui import QIcon

from ..core.runtime import Cancelled, InputError, label_of, tr
from ..core.runtime.naming import own_labels
from ..core.runtime.packages import require
from . import layers, steps
from .help_page import help_url
from .parameters import arranged, preselect

ICONS = Path(__file__).parents[1] / "icons"


def icon(name: str) -> QIcon:
    return QIcon(str(ICONS / f"{name}.svg"))


class Algorithm(QgsProcessingAlgorithm):  # type: ignore[misc]
    """A subclass is named as its module is, and gives its texts in English, its `definitions` and `execute`."""

    GROUP = "classify"
    TAKES_IMAGE = False  # as its INPUT
    TITLE: str
    HELP: str  # plain text, with an empty line between paragraphs

    def displayName(self) -> str:
        return tr(self.TITLE)

    def help(self) -> list[str]:
        return [tr(" ".join(paragraph.split())) for paragraph in self.HELP.split("\n\n")]

    def definitions(self) -> list[Any]:
        """The parameters and the outputs."""
        raise NotImplementedError

    def execute(self, run: steps.Run) -> None:
        raise NotImplementedError

    def name(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    def createInstance(self) -> Algorithm:
        return type(self)()

    def createCustomParametersWidget(self, parent: Any = None) -> None:
        """QGIS calls it on the main thread before it builds a dialog. With None it builds the usual one."""
        preselect(self)

    def groupId(self) -> str:
        return self.GROUP

    def group(self) -> str:
        return {
            "classify": tr("Classify"),
            "understand": tr("Understand and verify"),
            "networks": tr("Other networks"),
        }[self.GROUP]

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def svgIconPath(self) -> str:
        path = ICONS / f"{self.name()}.svg"
        return str(path if path.exists() else ICONS / "classify.svg")

    def shortDescription(self) -> str:
        return self.help()[0]

    def shortHelpString(self) -> str:
        return "\n".join(html.escape(paragraph, quote=False) for paragraph in self.help())

    def helpUrl(self) -> str:
        return help_url(self)

    def tags(self) -> list[str]:
        return tr("classification,land cover,neural network,supervised,machine learning").split(",")

    def initAlgorithm(self, config: Any = None) -> None:
        definitions = self.definitions()
        parameters = [definition for definition in definitions if hasattr(definition, "defaultValue")]
        for parameter in arranged(parameters):
            self.addParameter(parameter)
        for output in definitions:
            if output not in parameters:
                self.addOutput(output)

    def labels(self) -> dict[str, str]:
        """What messages on the desktop call the algorithm and its parameters: their titles, without a closing hint."""
        titles = {one.name(): one.description() for one in self.parameterDefinitions()}
        titles[f"pnn:{self.name()}"] = self.displayName()
        return {name: tr("“{label}”", label=re.sub(r" \([^(]*\)$", "", title)) for name, title in titles.items()}

    def checkParameterValues(self, parameters: dict[str, Any], context: Any) -> tuple[bool, str]:
        accepted, message = super().checkParameterValues(parameters, context)
        try:
            for definition in [] if accepted else self.parameterDefinitions():
                layers.explain_unopened(definition, parameters.get(definition.name()), context)
        except (InputError, OSError) as error:
            with own_labels(self.labels()):
                message = f"{label_of(definition.name())}: {error}"
        return accepted, message

    def prepareAlgorithm(self, parameters: dict[str, Any], context: Any, feedback: Any) -> bool:
        try:
            with _plain_errors(), own_labels(self.labels()):
                require("numpy", "scipy")
                self._run = steps.Run(self, parameters, context, feedback)
        finally:
            del parameters, context  # see `_release_frames`
        return True

    def processAlgorithm(self, parameters: dict[str, Any], context: Any, feedback: Any) -> dict[str, Any]:
        del parameters  # see `_release_frames`
        with _plain_errors(), own_labels(self.labels()), self._run.running(context):
            if "OUTPUT_REPORT" in self._run.files:
                require("jinja2", "matplotlib")
            self.execute(self._run)
        return self._run.results

    def postProcessAlgorithm(self, context: Any, feedback: Any) -> dict[str, Any]:
        self._run.outputs.style_loaded_layers(context)
        return {}


def _release_frames(error: BaseException | None) -> None:
    """QGIS never frees an exception, so its traceback must not hold on to the run's layers and arrays."""
    while error:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        _release_frames(error)
        if message := plain_message(error):
            raise QgsProcessingException(message) from None
        raise


def plain_message(error: Exception) -> str:
    """Empty for a fault of ours, which keeps its traceback."""
    if isinstance(error, Cancelled):  # not an empty result, with which `qgis_process` would report success
        return tr("Cancelled. Nothing was written.")
    if isinstance(error, OSError):
        return tr("A file could not be read or written: {reason}", reason=error)
    if isinstance(error, MemoryError):
        return tr("There is not enough memory. Use fewer samples or predictors.")
    if isinstance(error, ImportError):
        return installation_advice(error, sys.platform)
    return str(error) if isinstance(error, InputError) else ""


def installation_advice(error: ImportError, platform: str) -> str:
    if (Path(sys.prefix) / "conda-meta").is_dir():
        advice = tr("In the environment of QGIS, run: conda install -c conda-forge scipy matplotlib-base")
    elif platform in ("win32", "darwin"):
        advice = tr("Install a current QGIS with its standard installer, which includes all that is needed.")
    elif Path("/.flatpak-info").exists():
        advice = tr("The Flatpak of QGIS has no scipy. Install QGIS from your distribution or from conda-forge.")
    else:
        advice = tr(
            "Install your distribution's packages. On Debian or Ubuntu, run: sudo "
            "apt install python3-scipy python3-matplotlib"
        )
    return tr(
        "PNN Classifier needs a Python package that could not be loaded ({reason}). Add it, and restart QGIS. {advice}",
        reason=error,
        advice=advice,
    )
