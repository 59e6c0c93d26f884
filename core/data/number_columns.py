"""Whole columns as numbers, each with the decimal mark that its cells, or else the other columns, show."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np

from ..numerics import Bools, Floats
from ..runtime import InputError, limits
from .cells import digits, doubtful_mark, is_empty_or_dash, number_in

FLOAT32_LIMIT = 3.4028235e38  # the no-data of the raster that a column was sampled from
Batch = Sequence[Sequence[object]]  # the cells of each column in some consecutive rows

_PLAIN = {mark: re.compile(rf"[-+0-9eE{mark}]*") for mark in ".,"}


def numbers(columns: Mapping[str, Sequence[object]]) -> Floats:
    """(rows, columns) of some whole columns."""
    whole = list(columns.values())
    return batched_numbers(list(columns), len(whole[0]), lambda: [whole])


def batched_numbers(
    names: Sequence[str], count: int, batches: Callable[[], Iterable[Batch]], blanks: Bools | None = None
) -> Floats:
    """(count, names), with NaN for the missing values. Those that are empty or a dash are marked in `blanks`.

    Whether 1,234 is above a thousand or below two is settled by the column's other cells, then by
    the other columns. If nothing settles it, the user is asked.
    """
    values, columns = np.empty((count, len(names))), [_Reading(name) for name in names]
    _fill(values, columns, batches(), blanks)
    # Only now, so that it does not depend on the batches which of several faults is told.
    if fault := next((column.fault for column in columns if column.fault), None):
        raise fault
    settled = {column.marks for column in columns if len(column.marks) == 1}
    marks = [column.settle(settled) for column in columns]
    if any(column.used - {mark} for column, mark in zip(columns, marks)):
        _fill(values, list(map(_Reading, names, marks)), batches(), None)
    return values


def _leading_numbers(cells: Sequence[Any], decimal: str) -> list[float]:
    """Up to the first cell that is no number."""
    with suppress(TypeError, ValueError):  # all at once, unless there is a gap or anything else to think about
        if _PLAIN[decimal].fullmatch("".join(cells)):
            return list(map(float, cells if decimal == "." else (cell.replace(",", ".") for cell in cells)))
    return list(iter(map(number_in, cells, repeat(decimal)).__next__, None))


@dataclass
class _Reading:
    """What the rows so far have shown of a column."""

    name: str
    marks: str = ".,"  # those with which every cell is a number
    used: set[str] = field(default_factory=set)  # those with which the values were read, where that matters
    examples: dict[str, str] = field(default_factory=dict)  # the first number with each mark in it
    fault: InputError | None = None

    def read(self, cells: Sequence[object], above: int) -> Sequence[float]:
        """With the first of the marks that still fit. `above` counts the rows before these."""
        readings = {mark: _leading_numbers(cells, mark) for mark in self.marks}
        self.marks = "".join(mark for mark, values in readings.items() if len(values) == len(cells))
        if not self.marks:
            row = max(map(len, readings.values()))
            self.fault = _no_number(self.name, cells[row], above + row + 1)
            return [np.nan] * len(cells)
        if len(self.marks) == 1:
            self.used.add(self.marks)
        elif readings["."] != readings[","]:
            self.used.add(".")
            self._find_examples(cells)
        return readings[self.marks[0]]

    def _find_examples(self, cells: Sequence[object]) -> None:
        for cell in cells:
            for mark in ".,":
                if mark not in self.examples and isinstance(cell, str) and mark in cell and digits(cell) != ".":
                    self.examples[mark] = digits(cell)

    def settle(self, settled: set[str]) -> str:
        """Its decimal mark. `settled` are those of the columns that can be read with only one."""
        comma, point = self.examples.get(",", ""), self.examples.get(".", "")
        if len(self.marks) == 1:
            return self.marks
        if len(settled) == 1 and (comma or settled == {"."}):
            return next(iter(settled))
        if not comma and not (point and settled == {","}):
            return "."
        raise doubtful_mark(self.name, comma or point)


def _fill(values: Floats, columns: Sequence[_Reading], batches: Iterable[Batch], blanks: Bools | None) -> None:
    above = 0
    for batch in batches:
        block = values[above : above + len(batch[0])]
        for place, (column, cells) in enumerate(zip(columns, batch)):
            block[:, place] = np.nan if column.fault else column.read(cells, above)
            if blanks is not None and len(rows := np.flatnonzero(np.isnan(block[:, place]))):
                blanks[above + rows, place] = [is_empty_or_dash(cells[row]) for row in rows.tolist()]
        size = np.abs(block)
        block[~(size < limits.VALUE) | np.isclose(size, FLOAT32_LIMIT)] = np.nan
        above += len(block)


def _no_number(name: str, cell: object, row: int) -> InputError:
    if not isinstance(cell, str):
        return InputError("The field '{name}' holds dates or other values that are not numbers.", name=name)
    return InputError(
        "The field '{name}' has '{value}' in data row {row}, which is not a number or is written "
        "with another decimal mark than the rows above. Correct the cell, or leave it empty. If the field holds "
        "categories, name it in CATEGORICAL.",
        name=name,
        value=cell,
        row=row,
    )
