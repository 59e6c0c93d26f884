"""What the cells of a table mean, in the ways that people type and save them."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np

from ..numerics import Bools, Floats
from ..runtime import InputError, limits, listing
from .alphabets import unmixed

# These are missing anywhere. "Na", "none" or "-" can be a class, so they are missing only among numbers.
BLANK = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "н/д", "#Н/Д"}
DASHES = {"-", "--", "–", "—", "."}  # as an empty cell may, they can stand for an absent taxon
MISSING = {text.casefold() for text in BLANK} | DASHES | {"none", "?"}
FLOAT32_LIMIT = 3.4028235e38  # the no-data of the raster that a column was sampled from
UNDECODED = "\ufffd"  # stands for bytes that could not be decoded
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Batch = Sequence[Sequence[object]]  # the cells of each column in some consecutive rows

_PLAIN = {mark: re.compile(rf"[-+0-9eE{mark}]*") for mark in ".,"}
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\ufeff]")
_SPACED = re.compile(r"((?<![\d.,])[1-9]\d{0,2}|(?<=[.,])\d{3})([ '’]\d{3})+(?!\d)")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{decimal}\d*)?") for mark, decimal in (",.", ".,")
}


def tidy(cell: object) -> str:
    """A cell as text, without the differences that nobody can see."""
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    text = unicodedata.normalize("NFC", str(cell))
    text = " ".join(_INVISIBLE.sub("", text).split())
    return text[1:] if text[:1] == "'" and text[1:].startswith(FORMULA_STARTS) else text


def as_text(cell: object) -> str:
    """As `tidy`, and a date of Qt's too."""
    return tidy(cell.toString("yyyy-MM-dd") if hasattr(cell, "daysTo") and hasattr(cell, "toString") else cell)


def name_key(cell: object) -> str:
    """What two spellings of one name have in common."""
    return tidy(cell).casefold()


def label_key(cell: object, keep_case: bool = False) -> str:
    """What two spellings of one label have in common, such as "Carex sp." and "carex sp"."""
    text = unmixed(unicodedata.normalize("NFKC", tidy(cell))).removesuffix(".")
    text = re.sub(" ?(→|-+>) ?", "→", text)  # the classes of a from-to map, as a keyboard has them
    return text if keep_case else text.casefold()


def value_key(cell: object) -> int | str:
    """As `label_key`, and "7.0" is 7."""
    code = whole_number(tidy(cell))
    return label_key(cell) if code is None else code


def name_words(name: str) -> str:
    """Its words alone, such as "site code" for "Site_Code2"."""
    return " ".join(re.findall(r"[^\W\d_]+", name_key(name)))


def as_spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will not run as a formula when it opens a CSV file."""
    is_formula = text.startswith(FORMULA_STARTS) and len(text) > 1
    return "'" + text if is_formula and not is_number(text) else text


def require_decoded(texts: Iterable[object], place: str) -> None:
    for text in texts:
        if isinstance(text, str) and UNDECODED in text:
            raise InputError(
                "The text '{text}' in {place} could not be decoded. Name its encoding, such as windows-1251: "
                "in TEXT_ENCODING for a file that is given by its path, or else in Layer Properties > Source. "
                "Or save the file as UTF-8.",
                text=text,
                place=place,
            )


def find_column(names: Sequence[str], wanted: str) -> int | None:
    """Where a column is, however its name is spaced or capitalised."""
    if names.count(wanted) == 1:
        return names.index(wanted)
    places = [place for place, name in enumerate(names) if name_key(name) == name_key(wanted)]
    if len(places) > 1:
        raise InputError(
            "The name '{name}' fits several columns: {columns}. Rename one of them.",
            name=wanted,
            columns=listing(names[place] for place in places),
        )
    return places[0] if places else None


def whole_number(text: str) -> int | None:
    """The value of "7", "7.0", "7,0" or "7 000"; None for anything else."""
    match = re.fullmatch(r"([+-]?[0-9]{1,18})([.,]0*)?", _digits(text))
    return int(match[1]) if match else None


def is_number(text: str) -> bool:
    return _number(text, ".") is not None or _number(text, ",") is not None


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


def rough_numbers(cells: Iterable[object]) -> Floats:
    """For telling what a column is: never an error, but NaN for what is no number. 1,234 is below two."""

    def rough(cell: object) -> float:
        if not isinstance(cell, str):
            return cell if isinstance(cell, (int, float)) else math.nan
        readings = (_number(cell, mark) for mark in (",." if "," in cell else ".,"))
        return next((reading for reading in readings if reading is not None), math.nan)

    values = np.array(list(map(rough, cells)), np.float64)
    return np.where(np.abs(values) < limits.VALUE, values, np.nan)


def _digits(cell: str) -> str:
    return _SPACED.sub(lambda groups: re.sub(r"\D", "", groups[0]), tidy(cell)).replace("−", "-")


def _leading_numbers(cells: Sequence[Any], decimal: str) -> list[float]:
    """Up to the first cell that is no number."""
    with suppress(TypeError, ValueError):  # all at once, unless there is a gap or anything else to think about
        if _PLAIN[decimal].fullmatch("".join(cells)):
            return list(map(float, cells if decimal == "." else (cell.replace(",", ".") for cell in cells)))
    return list(iter(map(_number, cells, repeat(decimal)).__next__, None))


def _number(cell: object, decimal: str) -> float | None:
    """The number in a cell with this decimal mark: NaN if it is missing, None if it is no number."""
    if not isinstance(cell, str):
        return math.nan if cell is None else cell if isinstance(cell, (int, float)) else None
    value = _parse(cell, decimal)  # most cells need no tidying, which takes ten times as long
    if value is not None:
        return value
    text = _digits(cell)
    is_missing = text.casefold() in MISSING or text.casefold().lstrip("+-") in ("inf", "infinity")
    return math.nan if is_missing else _parse(text, decimal)


def _parse(text: str, decimal: str) -> float | None:
    thousands = "," if decimal == "." else "."
    if thousands in text:
        if not _GROUPED[thousands].fullmatch(text):
            return None
        text = text.replace(thousands, "")
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if value == value and "_" not in text else None  # Python also reads "-nan" and "1_000"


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
                if mark not in self.examples and isinstance(cell, str) and mark in cell and _digits(cell) != ".":
                    self.examples[mark] = _digits(cell)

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


def is_empty_or_dash(cell: object) -> bool:
    return cell is None or cell == "" or (isinstance(cell, str) and tidy(cell) in {"", *DASHES})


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


def doubtful_mark(name: str, value: str) -> InputError:
    return InputError(
        "In the field '{name}', the mark in '{value}' may separate decimals or thousands. "
        "Save the numbers with one kind of decimal mark and without thousands separators.",
        name=name,
        value=value,
    )
