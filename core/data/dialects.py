"""The ways in which CSV files write numbers, and how the columns that are copied into one come to share its way."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from ..runtime import limits
from .cells import MISSING
from .classes import is_legend
from .tables import Row

OTHER_MARK = {".": ",", ",": "."}
SPACES = " \xa0\u202f\u2009'’"  # between thousands
END = "\0"  # of a cell among joined ones, which one call of a pattern then judges

_GAP = "|".join(map(re.escape, sorted(MISSING)))
# A number has no leading zero, which makes 007 and 01.02 codes. No cell fits in two ways, so a miss is found at once.
_NUMBERS = {
    mark: re.compile(
        rf"(?:(?:[-+−]?(?=\{mark}?\d)(?:[1-9]\d*|0|[1-9]\d{{0,2}}(?:[{SPACES}{other}]\d{{3}})+)?(?:\{mark}\d*)?"
        rf"(?:e[-+]?\d+)?|{_GAP}|[-+]?inf) *{END})*",
        re.IGNORECASE,
    )
    for mark, other in OTHER_MARK.items()
}
_GROUPING = {mark: re.compile(rf"(?<=\d)[{SPACES}{other}](?=\d)") for mark, other in OTHER_MARK.items()}
_LIKE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str

    @staticmethod
    def with_decimal(mark: str) -> Dialect:
        """As Excel expects it where numbers have this mark."""
        return Dialect(";", ",") if mark == "," else Dialect(",", ".")

    def number(self, value: float) -> str:
        """With the 15 digits that GDAL writes and Excel keeps."""
        return self._marked(f"{value:.15g}")

    def rewritten(self, cell: str, mark: str) -> str:
        """A number that has this decimal mark, digit for digit. A word for a gap stays."""
        if cell.strip().casefold() in MISSING:
            return cell
        plain = _GROUPING[mark].sub("", cell).replace("−", "-").strip()
        return plain if mark == self.decimal else self._marked(plain.replace(mark, "."))

    def _marked(self, number: str) -> str:
        text = number.replace(".", self.decimal)
        is_doubtful = text[-4:-3] == "," and _LIKE_THOUSANDS.fullmatch(text)
        return text + "0" if is_doubtful else text  # 1,2500 can be read in only one way


@dataclass
class _Spelling:
    """What the cells so far have shown of a column of text."""

    marks: str = ".,"  # the decimal marks with which every cell is a number
    signs: set[str] = field(default_factory=set)  # the marks, spaces and minus signs that occur
    codes: set[str] = field(default_factory=set)  # its different cells, until they are too many for a legend

    def read(self, texts: set[str], joined: str) -> None:
        self.marks = "".join(mark for mark in self.marks if _NUMBERS[mark].fullmatch(joined))
        self.signs.update(sign for sign in f".,−{SPACES}" if sign in joined)
        if self.marks and len(self.codes) <= limits.CLASSES:
            self.codes.update(texts)

    @property
    def decimals(self) -> str:
        """The marks that occur, and may be its decimal mark. Dotted codes such as CORINE's 1.1 have none."""
        marks = "".join(mark for mark in self.marks if mark in self.signs)
        filled = [code.strip() for code in self.codes if code.strip().casefold() not in MISSING]
        return "" if marks == "." and len(self.codes) <= limits.CLASSES and is_legend(filled) else marks


class Spellings:
    """How the text cells of a table are written, from one pass over batches of its rows."""

    def __init__(self, batches: Iterable[Sequence[Row]]) -> None:
        self.is_ascii, self._columns = True, dict[int, _Spelling]()
        for rows in batches:
            for place, cells in enumerate(zip_longest(*rows)):
                texts = {cell for cell in cells if isinstance(cell, str)}
                joined = END.join([*texts, ""])
                self.is_ascii &= joined.isascii()
                self._columns.setdefault(place, _Spelling()).read(texts, joined)

    @property
    def decimal(self) -> str:
        """The table's decimal mark; "" if it shows none, or both. Alone, 1.250 shows a point and 1,250 nothing."""
        sure = {column.decimals for column in self._columns.values() if len(column.marks) == 1} - {""}
        marks = sure or {column.decimals for column in self._columns.values()} & {"."}
        return marks.pop() if len(marks) == 1 else ""

    def foreign_to(self, dialect: Dialect) -> dict[int, str]:
        """The decimal mark of each column of numbers that are written in another way."""
        usual, foreign = self.decimal, {}
        for place, column in self._columns.items():
            mark = column.marks if len(column.marks) < 2 else usual
            # Whole numbers in groups may be codes, as 10.100.200 is, and stay unless the output would misread them.
            is_misread = mark == usual != dialect.decimal and dialect.decimal in column.signs
            if mark and (mark in column.decimals or is_misread) and column.signs != {mark} & {dialect.decimal}:
                foreign[place] = mark
        return foreign
