"""One run of an algorithm: its parameter values, its input layers and its outputs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeVar

from qgis.core import (
    QgsDataSourceUri,
    QgsProcessing,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingParameterBand,
    QgsProperty,
    QgsVectorFileWriter,
)
from qgis.PyQt.QtCore import QVariant

from ...core.errors import InputError
from ...core.feedback import Feedback
from ...core.i18n import tr
from ...core.lists import Written, read_numbers, read_whole_numbers
from ...core.outputs import Outputs, also_an_input
from ...core.settings import Chosen

if TYPE_CHECKING:
    from .rasters import RasterInput
    from .vectors import VectorInput

Opened = TypeVar("Opened")


class Job:
    def __init__(self, algorithm: Any, parameters: dict[str, Any], context: Any, feedback: Any) -> None:
        """On the main thread. All that is needed of the project's layers is copied here."""
        self.algorithm, self.parameters, self.context = algorithm, dict(parameters), context
        self.feedback = Feedback(
            lambda done: feedback.setProgress(max(100 * done, feedback.progress())),
            feedback.isCanceled,
            feedback.pushInfo,
            feedback.pushWarning,
        )
        self.results: dict[str, Any] = {}
        self.outputs = Outputs()
        self.files: dict[str, Path] = {}  # where each output that was asked for is to be written
        self.rasters: dict[str, list[RasterInput]] = {}
        self.vectors: dict[str, VectorInput] = {}
        self._styles: dict[str, str] = {}
        self._input_tables: set[tuple[Path, str]] = set()
        for definition in algorithm.parameterDefinitions():
            name = definition.name()
            if definition.type() in ("raster", "multilayer") and self.given(name):
                from .rasters import raster_inputs

                self.rasters[name] = raster_inputs(self, name)
            elif definition.type() == "source" and self.given(name):
                from .vectors import VectorInput

                self.vectors[name] = VectorInput(self, name)
            elif definition.type() == "file" and self.given(name):
                self.outputs.protect([self.path(name)])

    @contextmanager
    def running(self, context: Any) -> Iterator[None]:
        """On the worker thread, which has a context of its own."""
        self.context = context
        try:
            with self.outputs, ExitStack() as self._opened:
                self._stage_outputs()
                yield
                self.feedback.step(1)
        finally:
            # The algorithm holds this job. Were the job to hold on to it, the context and its open layers
            # would be left to the garbage collector, which may close them on any thread, or after QGIS is gone.
            self.vectors.clear()
            self.parameters.clear()
            self.algorithm = self.context = None

    def _stage_outputs(self) -> None:
        for definition in self.algorithm.destinationParameterDefinitions():
            name, kind = definition.name(), definition.type()
            if kind == "fileDestination":
                path = self._read("FileOutput", name)
            elif kind == "rasterDestination" and self.given(name):
                path = self._read("OutputLayer", name)
            elif kind == "sink" and self.given(name):
                path = self._table_file(name)
            else:
                continue
            if path:
                stage = self.outputs.stage_raster if kind == "rasterDestination" else self.outputs.stage
                self.files[name], self.results[name] = stage(path), path

    def _table_file(self, name: str) -> str:
        """Empty for a table that goes to memory or into a database."""
        destination = self.destination(name)
        if destination.startswith("ogr:"):
            address = QgsDataSourceUri(destination.removeprefix("ogr:"))
            if (Path(address.database()).resolve(), address.table().casefold()) in self._input_tables:
                raise also_an_input(address.table())
        if re.match(rf"{QgsProcessing.TEMPORARY_OUTPUT}$|\w\w+:", destination):
            return ""
        path = str(self._read("OutputLayer", name))
        if not QgsVectorFileWriter.driverForExtension(Path(path).suffix):
            raise InputError(
                tr("No table can be written under the name '{path}'. Let it end in .gpkg, .csv or .xlsx.", path=path)
            )
        return path

    def protect_table(self, path: str, table: str) -> None:
        """An output may be another table of an input's GeoPackage, but not the same one."""
        self._input_tables.add((Path(path).resolve(), table.casefold()))

    def destination(self, name: str) -> str:
        return str(self.raw(name))

    def raw(self, name: str) -> Any:
        """The value as it was given, or else the default; None if there is neither."""
        definition = self.algorithm.parameterDefinition(name)
        value = self.parameters.get(name) if definition else None
        if isinstance(value, QgsProcessingOutputLayerDefinition):  # a batch gives one for skipped outputs too
            value = value.sink
        if isinstance(value, QgsProperty):
            value = value.value(self.context.expressionContext())[0]
        if value is None or isinstance(value, QVariant):
            value = definition.defaultValue() if definition else None
        return None if isinstance(value, QVariant) else value

    def given(self, name: str) -> bool:
        value = self.raw(name)
        return value is not None and not (isinstance(value, (str, list)) and not value)

    def _read(self, kind: str, name: str) -> Any:
        return getattr(self.algorithm, f"parameterAs{kind}")(self.parameters, name, self.context)

    def integer(self, name: str) -> int:
        return int(self._read("Int", name))

    def number(self, name: str) -> float:
        return float(self._read("Double", name))

    def optional_number(self, name: str) -> float | None:
        return self.number(name) if self.given(name) else None

    def switch(self, name: str) -> bool:
        return bool(self._read("Boolean", name))

    def text(self, name: str) -> str:
        return str(self._read("String", name)) if self.given(name) else ""

    def path(self, name: str) -> str:
        return str(self._read("File", name))

    def choice(self, name: str, among: type[Chosen]) -> Chosen:
        return among(self._read("Enum", name))

    def written(self, name: str) -> Written:
        """The value as one text, or as the filled cells of a list or a matrix."""
        value = self.raw(name)
        items = value if isinstance(value, list) else [value]
        cells = [cell for item in items for cell in (item if isinstance(item, list) else [item])]
        texts = [str(cell) for cell in cells if cell is not None and not isinstance(cell, QVariant)]
        return texts[0] if len(texts) == 1 else list(filter(str.strip, texts))

    def words(self, name: str, separators: str = ",;") -> list[str]:
        """The items of a list, or of a text that stands for one."""
        written = self.written(name)
        return list(filter(str.strip, re.split(f"[{separators}]", written) if isinstance(written, str) else written))

    def fields(self, name: str) -> list[str]:
        return list(dict.fromkeys(self.words(name, ";")))

    def numbers(self, name: str, fits: Callable[[list[float]], bool] = lambda _: True) -> list[float]:
        """`fits` tells which readings of a comma make sense for the parameter."""
        if isinstance(self.algorithm.parameterDefinition(name), QgsProcessingParameterBand):
            return read_whole_numbers(self.written(name), name)
        return read_numbers(self.written(name), name, fits)

    def keep_open(self, resource: AbstractContextManager[Opened]) -> Opened:
        """Until the run ends."""
        return self._opened.enter_context(resource)

    def scratch_folder(self) -> Path:
        """It is removed when the run ends."""
        return Path(self.keep_open(TemporaryDirectory()))

    def set_style(self, name: str, style: str) -> None:
        """For when the output is loaded now, and beside the file for when it is opened later."""
        self._styles[name] = style
        if name in self.files:
            self.files[name].with_suffix(".qml").write_text(style, encoding="utf-8")

    def style_loaded_layers(self, context: Any) -> None:
        from .styles import style_on_loading

        for name, style in self._styles.items():
            style_on_loading(context, self.results[name], style)
