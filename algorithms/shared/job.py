"""One run of an algorithm: its parameter values, its input layers and its outputs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeVar

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingParameterBand,
    QgsProcessingUtils,
    QgsProperty,
)
from qgis.PyQt.QtCore import QVariant

from ...core.feedback import Feedback
from ...core.lists import Written, read_numbers, read_whole_numbers
from ...core.outputs import Outputs
from ...core.settings import Chosen
from .destinations import PACKAGES, DatabaseTable, FileTable, read_destination
from .table_files import TableFiles

if TYPE_CHECKING:
    from ...core.report.page import Verdict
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
        self.tables: dict[str, FileTable | DatabaseTable] = {}  # those that do not stay in memory
        self.table_files = TableFiles(self.outputs)
        self.rasters: dict[str, list[RasterInput]] = {}
        self.vectors: dict[str, VectorInput] = {}
        self._styles: dict[str, str] = {}
        self._places: dict[str, tuple[Path, str | None]] = {}  # the file, and the layer in a package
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
            elif definition.type() == "sink" and self.given(name):
                self._read_table(name, definition)

    @contextmanager
    def running(self, context: Any) -> Iterator[None]:
        """On the worker thread, which has a context of its own."""
        self.context = context
        try:
            with self.outputs, ExitStack() as self._opened:
                self._stage_outputs()
                yield
                self.feedback.step(1)
            for name, table in self.tables.items():
                self._announce(name, table.source)
        finally:
            # The algorithm holds this job. Were the job to hold on to it, the context and its open layers
            # would be left to the garbage collector, which may close them on any thread, or after QGIS is gone.
            self.vectors.clear()
            self.parameters.clear()
            self.algorithm = self.context = None

    def _stage_outputs(self) -> None:
        for definition in self.algorithm.destinationParameterDefinitions():
            name, kind = definition.name(), definition.type()
            if kind == "fileDestination" and (path := self._read("FileOutput", name)):
                self.files[name], self.results[name] = self.outputs.stage(path), path
            elif kind == "rasterDestination" and self.given(name):
                self.results[name] = self._read("OutputLayer", name)
                self.stage_raster(name, Path(self.results[name]))
            elif isinstance(table := self.tables.get(name), FileTable):
                self.files[name] = self.table_files.stage(table)

    def stage_raster(self, name: str, path: Path) -> Path:
        self.files[name], self._places[name] = self.outputs.stage_raster(path), (path, None)
        return self.files[name]

    def _read_table(self, name: str, definition: Any) -> None:
        from .loaded import Replaced

        table = read_destination(str(self.raw(name)), definition.defaultFileExtension())
        if table is None:
            return
        self.tables[name] = table
        if isinstance(table, FileTable):
            self._places[name] = Path(table.path), table.layer if table.driver in PACKAGES else None
            Replaced(*self._places[name], None).require_saved(self.context.project())

    def _announce(self, name: str, source: str) -> None:
        """Make a finished table the result, and have it loaded if that was asked for."""
        self.results[name], asked = source, self.parameters.get(name)
        if isinstance(asked, QgsProcessingOutputLayerDefinition) and asked.destinationProject:
            title = asked.destinationName or self.algorithm.parameterDefinition(name).description()
            details = QgsProcessingContext.LayerDetails(
                title, asked.destinationProject, name, QgsProcessingUtils.LayerHint.Vector
            )
            self.context.addLayerToLoadOnCompletion(source, details)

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

    def tell(self, found: Verdict) -> None:
        (self.feedback.warn if found.tone == "bad" else self.feedback.info)(found.text)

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
        """Those that Processing is about to load, and those of the project that show what was replaced."""
        from .loaded import Replaced, show_anew
        from .styles import style_on_loading

        for name in self._styles.keys() & self.results.keys():
            style_on_loading(context, self.results[name], self._styles[name])
        for name, (path, layer) in self._places.items():
            show_anew(Replaced(path, layer, self._styles.get(name)))
