"""What the cells of a table mean, in the ways that people type and save them."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from ..numerics import Floats
from ..runtime import InputError, limits, listing
from .alphabets import unmixed

# These are missing anywhere. "Na", "none" or "-" can be a class, so they are missing only among numbers.
BLANK = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "н/д", "#Н/Д"}
DASHES = {"-", "--", "–", "—", "."}  # as an empty cell may, they can stand for an absent taxon
MISSING = {text.casefold() for text in BLANK} | DASHES | {"none", "?"}
UNDECODED = "\ufffd"  # stands for bytes that could not be decoded
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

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
    match = re.fullmatch(r"([+-]?[0-9]{1,18})([.,]0*)?", digits(text))
    return int(match[1]) if match else None


def is_number(text: str) -> bool:
    return number_in(text, ".") is not None or number_in(text, ",") is not None


def rough_numbers(cells: Iterable[object]) -> Floats:
    """For telling what a column is: never an error, but NaN for what is no number. 1,234 is below two."""

    def rough(cell: object) -> float:
        if not isinstance(cell, str):
            return cell if isinstance(cell, (int, float)) else math.nan
        readings = (number_in(cell, mark) for mark in (",." if "," in cell else ".,"))
        return next((reading for reading in readings if reading is not None), math.nan)

    values = np.array(list(map(rough, cells)), np.float64)
    return np.where(np.abs(values) < limits.VALUE, values, np.nan)


def digits(cell: str) -> str:
    return _SPACED.sub(lambda groups: re.sub(r"\D", "", groups[0]), tidy(cell)).replace("−", "-")


def number_in(cell: object, decimal: str) -> float | None:
    """The number in a cell with this decimal mark: NaN if it is missing, None if it is no number."""
    if not isinstance(cell, str):
        return math.nan if cell is None else cell if isinstance(cell, (int, float)) else None
    value = _parse(cell, decimal)  # most cells need no tidying, which takes ten times as long
    if value is not None:
        return value
    text = digits(cell)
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


def is_empty_or_dash(cell: object) -> bool:
    return cell is None or cell == "" or (isinstance(cell, str) and tidy(cell) in {"", *DASHES})


def doubtful_mark(name: str, value: str) -> InputError:
    return InputError(
        "In the field '{name}', the mark in '{value}' may separate decimals or thousands. "
        "Save the numbers with one kind of decimal mark and without thousands separators.",
        name=name,
        value=value,
    )
