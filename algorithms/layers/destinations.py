"""A run's outputs: its files and tables, their styles, and the results that name them."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingContext, QgsProcessingOutputLayerDefinition, QgsProcessingUtils

from ...core.data import Column
from ...core.data.dialects import Dialect
from ...core.runtime import Feedback
from ...core.runtime.outputs import Outputs
from ...core.runtime.sidecars import style_of
from ..parameters.values import Values
from .addresses import PACKAGES, DatabaseTable, FileTable, read_destination
from .csv_text import csv_text, local_dialect
from .databases import replace_table
from .geometry import Geometries
from .inputs import Inputs
from .loaded import Replaced, closable_files, closed, show_anew
from .packages import source_of
from .sinks import as_features, file_writer, fill, require_written
from .styles import style_on_loading
from .table_files import TableFiles
from .temporary import name_temporary_layers
from .vectors import Copy, Layer


class Destinations:
    def __init__(self, values: Values, inputs: Inputs, feedback: Feedback) -> None:
        """On the main thread."""
        self._values, self._feedback, self._transforms = values, feedback, inputs.locator.transforms
        self._vectors, self._local_dialect = inputs.vectors, local_dialect()
        self.results: dict[str, Any] = {}
        self.files: dict[str, Path] = {}  # where each output that was asked for is to be written
        self._loaded = closable_files()
        self.staged = Outputs(self._loaded)
        self._table_files = TableFiles(self.staged)
        self._tables: dict[str, FileTable | DatabaseTable] = {}  # those that do not stay in memory
        self._styles: dict[str, str] = {}
        self._places: dict[str, tuple[Path, str | None]] = {}  # the file, and the layer in a package
        name_temporary_layers(values, inputs.first_title)
        self.staged.protect(values.read("File", name) for name in values.given_of("file"))
        for vector in inputs.vectors.values():
            self._table_files.protect(vector.path, vector.table_name)
        for name in values.given_of("sink"):
            if table := read_destination(str(values.raw(name)), values.definitions[name].defaultFileExtension()):
                self._tables[name] = table
            if isinstance(table, FileTable):
                self._places[name] = Path(table.path), table.layer if table.driver in PACKAGES else None
                Replaced(*self._places[name], None).require_saved(values.context.project())

    @contextmanager
    def written_aside(self) -> Iterator[None]:
        """The outputs are moved into place if the block ends without an error."""
        values = self._values
        with ExitStack() as during_the_move, self.staged:
            for name, definition in values.definitions.items():
                if definition.type() == "fileDestination" and (path := values.read("FileOutput", name)):
                    self.files[name], self.results[name] = self.staged.stage(path), path
                elif definition.type() == "rasterDestination" and values.given(name):
                    self.results[name] = values.read("OutputLayer", name)
                    self.stage_raster(name, Path(self.results[name]))
                elif isinstance(table := self._tables.get(name), FileTable):
                    self.files[name] = self._table_files.stage(table)
            yield
            # Any of them, since the user may have loaded one during the run. Without layers, no user is there.
            if self._loaded and (older := list(filter(Path.exists, self.staged.replaced))):
                during_the_move.enter_context(closed(older))
        for name, table in self._tables.items():
            self._announce(name, source_of(table) if isinstance(table, FileTable) else table.source)

    def stage_raster(self, name: str, path: Path) -> Path:
        self.files[name], self._places[name] = self.staged.stage_raster(path), (path, None)
        return self.files[name]

    def write_table(
        self,
        name: str,
        columns: Sequence[Column],
        kept: Copy | None = None,
        shapes: Geometries | None = None,
        feedback: Feedback | None = None,
    ) -> None:
        """If it was asked for. `kept` are columns of an input, which go first. `feedback` shows the progress."""
        if not self._values.given(name):
            return
        table = self._tables.get(name)
        text = csv_text(table, kept, columns, self.dialect, self._feedback)
        features, layout = as_features(kept, columns, shapes, table, text, feedback or self._feedback.part(0, 0))
        if isinstance(table, DatabaseTable):
            self.staged.defer(partial(replace_table, table, list(features), *layout))
        elif table:
            staged = self.files[name]
            fill(file_writer(table, staged, text, self._transforms, *layout), features, name)
            self._table_files.rows[staged] += len(columns[0].cells)
            require_written(staged, self._table_files.rows[staged], self._feedback)
        else:
            sink, self.results[name] = self._values.read("Sink", name, *layout)
            fill(sink, features, name)

    def write_copy(
        self,
        name: str,
        layer: Layer,
        columns: Sequence[Column],
        without: Container[int] = (),
        feedback: Feedback | None = None,
    ) -> None:
        """The layer, without the columns at these places, and with the new ones."""
        self.write_table(name, columns, layer.columns(without=without), Geometries.of(layer), feedback)

    def set_style(self, name: str, style: str) -> None:
        """For when the output is loaded now, and beside the file for when it is opened later."""
        self._styles[name] = style
        # QGIS would give the style beside a file to each of its layers.
        if name in self.files and not self._table_files.has_other_layers(self.files[name]):
            style_of(self.files[name]).write_text(style, encoding="utf-8")

    def style_loaded_layers(self, context: Any) -> None:
        """Those that Processing is about to load, and those of the project that show what was replaced."""
        for name in self._styles.keys() & self.results.keys():
            style_on_loading(context, self.results[name], self._styles[name])
        for name, (path, layer) in self._places.items():
            show_anew(Replaced(path, layer, self._styles.get(name)))

    @property
    def dialect(self) -> Dialect:
        """Of the run's CSV files. Whatever reads its input can read these too."""
        return next((vector.dialect for vector in self._vectors.values() if vector.dialect), self._local_dialect)

    def _announce(self, name: str, source: str) -> None:
        """Make a finished table the result, and have it loaded if that was asked for."""
        self.results[name], asked = source, self._values.parameters.get(name)
        if isinstance(asked, QgsProcessingOutputLayerDefinition) and asked.destinationProject:
            title = asked.destinationName or self._values.definitions[name].description()
            details = QgsProcessingContext.LayerDetails(
                title, asked.destinationProject, name, QgsProcessingUtils.LayerHint.Vector
            )
            self._values.context.addLayerToLoadOnCompletion(source, details)
