"""A run's tables that go to files, written aside like its other outputs."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from ...core.runtime import InputError
from ...core.runtime.outputs import Outputs, also_an_input
from . import packages
from .addresses import PACKAGES, FileTable


class TableFiles:
    def __init__(self, outputs: Outputs) -> None:
        self.rows: Counter[Path] = Counter()  # written so far to each staged file
        self._outputs = outputs
        self._inputs: set[tuple[Path, str]] = set()
        self._packages: dict[Path, tuple[Path, list[str]]] = {}  # each one's staged file and its layers

    def protect(self, path: str, layer: str) -> None:
        """An output may be another layer of an input's package, but not this one. Without a name, it is the first."""
        self._outputs.protect([path])
        self._inputs.add((Path(path).resolve(), layer.casefold()))

    def stage(self, table: FileTable) -> Path:
        """The file to write it in, which the run's other layers for the same package share."""
        target, layer = Path(table.path).resolve(), table.layer.casefold()
        if table.driver not in PACKAGES or (target.exists() and not packages.is_package(target)):
            staged = self._outputs.stage(table.path)
            packages.require_alone(table)
            return staged
        if target.exists():
            is_first = [layer] == [name.casefold() for name in packages.layer_names(target)[:1]]
            if (target, layer) in self._inputs or (is_first and (target, "") in self._inputs):
                raise also_an_input(packages.source_of(table))
            packages.require_free_name(table)
        if target not in self._packages:
            self._packages[target] = self._outputs.stage(table.path, merge=packages.add_layers), []
        staged, layers = self._packages[target]
        if layer in layers:
            raise InputError("Two outputs have the same name, '{path}'.", path=packages.source_of(table))
        layers.append(layer)
        return staged

    def has_other_layers(self, staged: Path) -> bool:
        """Whether the file will hold more than one, of this run or from before."""
        return any(
            len(layers) > 1 or (target.exists() and packages.other_tables(target, layers[0]))
            for target, (file, layers) in self._packages.items()
            if file == staged
        )
