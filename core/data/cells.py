"""What the cells of a table mean, in the ways that people type and save them."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..numerics import Floats
from ..runtime import InputError, limits, listing
from .alphabets import unmixed

# These are missing anywhere. "Na", "none" or "-" can be a class, so they are missing only among numbers.
BLANK = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "н/д", "#Н/Д"}
MISSING = {text.casefold() for text in BLANK} | {"none", "-", "--", "–", "—", ".", "?"}
FLOAT32_LIMIT = 3.4028235e38  # the no-data of the raster that a column was sampled from
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\ufeff]")
_SPACED = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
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


def name_key(cell: object) -> str:
    """What two spellings of one name have in common."""
    return tidy(cell).casefold()


def label_key(cell: object, keep_case: bool = False) -> str:
    """What two spellings of one label have in common, such as "Carex sp." and "carex sp"."""
    text = unmixed(unicodedata.normalize("NFKC", tidy(cell))).removesuffix(".")
    return text if keep_case else text.casefold()


def as_spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will not run as a formula when it opens a CSV file."""
    is_formula = len(text) > 1 and text.startswith(FORMULA_STARTS)
    return "'" + text if is_formula and _parse(_digits(text), ".") is None is _parse(_digits(text), ",") else text


def require_decoded(texts: Iterable[object], place: str) -> None:
    """Refuse text with the character that stands for bytes which could not be decoded."""
    for text in texts:
        if isinstance(text, str) and "\ufffd" in text:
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
    return any(_parse(_digits(text), mark) is not None for mark in ".,")


def numbers(columns: Mapping[str, Sequence[object]]) -> Floats:
    """The named columns as an array (rows, columns), with NaN for the missing values.

    Whether 1,234 is above a thousand or below two is settled by the column's other cells, then by
    the other columns. If nothing settles it, the user is asked.
    """
    texts = {
        name: {cell: _digits(cell) for cell in dict.fromkeys(cells) if isinstance(cell, str)}
        for name, cells in columns.items()
    }
    marks = {name: _decimal_marks(name, columns[name], spelled) for name, spelled in texts.items()}
    settled = {possible for possible in marks.values() if len(possible) == 1}
    result = []
    for name, cells in columns.items():
        mark = marks[name] if len(marks[name]) == 1 else _settle(name, texts[name], settled)
        values = {cell: _parse(text, mark) for cell, text in texts[name].items()}
        result.append([values[cell] if isinstance(cell, str) else _typed(name, cell) for cell in cells])
    table = np.array(result, np.float64).T
    size = np.abs(table)
    return np.where((size < limits.VALUE) & ~np.isclose(size, FLOAT32_LIMIT), table, np.nan)


def rough_numbers(cells: Sequence[object]) -> Floats:
    """For telling what a column is: never an error, but NaN for what is no number. 1,234 is below two."""

    def rough(cell: object) -> float:
        if not isinstance(cell, str):
            return cell if isinstance(cell, (int, float)) else math.nan
        readings = (_parse(_digits(cell), mark) for mark in (",." if "," in cell else ".,"))
        return next((reading for reading in readings if reading is not None), math.nan)

    values = np.array(list(map(rough, cells)), np.float64)
    return np.where(np.abs(values) < limits.VALUE, values, np.nan)


def _digits(cell: str) -> str:
    return _SPACED.sub("", tidy(cell)).replace("−", "-")


def _parse(text: str, decimal: str) -> float | None:
    """The number in a text with this decimal mark: NaN if it is missing, None if it is no number."""
    if text.casefold() in MISSING or text.casefold().lstrip("+-") in ("inf", "infinity"):
        return math.nan
    thousands = "," if decimal == "." else "."
    if thousands in text and not _GROUPED[thousands].fullmatch(text):
        return None
    plain = text.replace(thousands, "").replace(",", ".")
    return float(plain) if _NUMBER.fullmatch(plain) else None


def _typed(name: str, cell: object) -> float:
    if cell is None:
        return math.nan
    if isinstance(cell, (int, float)):
        return cell
    raise InputError("The field '{name}' holds dates or other values that are not numbers.", name=name)


def _decimal_marks(name: str, cells: Sequence[object], texts: Mapping[str, str]) -> str:
    """The decimal marks with which every cell of a column is a number."""
    marks = ".,"
    for cell, text in texts.items():
        marks = "".join(mark for mark in marks if _parse(text, mark) is not None)
        if not marks:
            raise InputError(
                "The field '{name}' has '{value}' in data row {row}, which is not a number or is written "
                "with another decimal mark than the rows above. Correct the cell, or leave it empty.",
                name=name,
                value=cell,
                row=cells.index(cell) + 1,
            )
    return marks


def _settle(name: str, texts: Mapping[str, str], settled: set[str]) -> str:
    """The decimal mark of a column that can be read with either."""
    commas = [text for text in texts.values() if "," in text]
    points = [text for text in texts.values() if "." in text and text != "."]
    if len(settled) == 1 and (commas or settled == {"."}):
        return next(iter(settled))
    if not commas and not (points and settled == {","}):
        return "."
    raise doubtful_mark(name, (commas or points)[0])


def doubtful_mark(name: str, value: str) -> InputError:
    return InputError(
        "In the field '{name}', the mark in '{value}' may separate decimals or thousands. "
        "Save the numbers with one kind of decimal mark and without thousands separators.",
        name=name,
        value=value,
    )
