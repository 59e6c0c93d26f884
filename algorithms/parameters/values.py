"""The values of a run's parameters, by their types."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from qgis.core import QgsProcessingOutputLayerDefinition, QgsProperty
from qgis.PyQt.QtCore import QVariant

from ...core.runtime import InputError, label_of
from ...core.runtime.choices import Chosen
from ...core.runtime.lists import Written, read_numbers, read_words


class Values:
    """To ask for a parameter that the algorithm does not define is a KeyError."""

    def __init__(self, algorithm: Any, parameters: dict[str, Any], context: Any) -> None:
        self.algorithm, self.parameters, self.context = algorithm, dict(parameters), context
        self.definitions = {definition.name(): definition for definition in algorithm.parameterDefinitions()}

    def release(self) -> None:
        """The algorithm outlives the run, and so does an error's traceback. If they held the context and its open
        layers, the garbage collector might close these on any thread, or after QGIS is gone."""
        vars(self).clear()

    def read(self, kind: str, name: str, *more: Any, value: Any = None) -> Any:
        """By QGIS's `parameterAs<kind>`. A `value` stands in for the given one, as one item does for a list."""
        parameters = self.parameters if value is None else {name: value}
        return getattr(self.algorithm, f"parameterAs{kind}")(
            parameters, self.definitions[name].name(), self.context, *more
        )

    def raw(self, name: str) -> Any:
        """The value as it was given, or else the default; None if there is neither."""
        default, value = self.definitions[name].defaultValue(), self.parameters.get(name)
        if isinstance(value, QgsProcessingOutputLayerDefinition):  # a batch gives one for skipped outputs too
            value = value.sink
        if isinstance(value, QgsProperty):
            value = value.value(self.context.expressionContext())[0]
        if value is None or isinstance(value, QVariant):
            value = default
        return None if isinstance(value, QVariant) else value

    def given(self, name: str) -> bool:
        value = self.raw(name)
        return value is not None and not (isinstance(value, (str, list)) and not value)

    def either(self, one: str, other: str) -> str:
        """The name of the one that is given, of two that stand in place of each other; empty if neither is."""
        if self.given(one) and self.given(other):
            raise InputError("Choose either {one} or {other}, not both.", one=label_of(one), other=label_of(other))
        return next(filter(self.given, (one, other)), "")

    def given_of(self, *types: str) -> list[str]:
        """The names of the given parameters of these types."""
        return [
            name for name, definition in self.definitions.items() if definition.type() in types and self.given(name)
        ]

    def integer(self, name: str) -> int:
        return int(self.read("Int", name))

    def optional_integer(self, name: str) -> int | None:
        return self.integer(name) if self.given(name) else None

    def number(self, name: str) -> float:
        given = self.raw(name)
        if isinstance(given, str) and "," in given:  # QGIS would read an optional one as 0
            raise InputError(
                "Write {name} with a decimal point, and not as '{value}'.", name=label_of(name), value=given
            )
        return float(self.read("Double", name))

    def optional_number(self, name: str) -> float | None:
        return self.number(name) if self.given(name) else None

    def switch(self, name: str) -> bool:
        return bool(self.read("Boolean", name))

    def text(self, name: str) -> str:
        return str(self.read("String", name)) if self.given(name) else ""

    def choice(self, name: str, among: type[Chosen]) -> Chosen:
        return among(self.read("Enum", name))

    def fields(self, name: str) -> list[str]:
        return list(dict.fromkeys(read_words(self.written(name), ";")))

    def written(self, name: str) -> Written:
        """As one text, or as the filled cells of a list or a matrix.

        QGIS's readers would split 0,5 at its comma, and drop an expression's array and the modeler's lists of lists.
        """
        texts = [cell for cell in self.cells(name) if cell is not None]
        return texts[0] if len(texts) == 1 else list(filter(str.strip, texts))

    def cells(self, name: str) -> list[str | None]:
        """Those of a list or a matrix, row after row. One that was never filled is None."""
        value = self.raw(name)
        items = value if isinstance(value, list) else [value]
        cells = [cell for item in items for cell in (item if isinstance(item, list) else [item])]
        return [None if cell is None or isinstance(cell, QVariant) else str(cell) for cell in cells]

    def numbers(self, name: str, fits: Callable[[list[float]], bool]) -> list[float]:
        """`fits` tells which readings of a comma make sense for the parameter."""
        return read_numbers(self.written(name), name, fits)
