"""A report's tables and figures as files of their own."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Sequence
from html import escape
from itertools import zip_longest

from ..data.cells import as_spreadsheet_text
from ..data.dialects import Dialect
from ..runtime import tr
from .figures import INK
from .lettering import FONT_SIZE, text_width
from .page import Cell, Numeral, ReportTable

LEGEND_ROW, SYMBOL, LEGEND_GAP = 20, 26, 18  # pixels
SYMBOLS = {
    "line": 'd="M{x} {y}h20" stroke-width="3"',
    "dashes": 'd="M{x} {y}h20" stroke-width="2" stroke-dasharray="7 5"',
    "dots": 'd="M{x} {y}m14 0h.1" stroke-width="10" stroke-linecap="round"',
    "bars": 'd="M{x} {y}m9 0h11" stroke-width="11"',
}


def as_csv(table: ReportTable, dialect: Dialect) -> str:
    """With all its rows. Numbers are not rounded, shares run from 0 to 1, and an interval takes two columns."""
    rows = [[_fields(cell, dialect) for cell in row] for row in table.rows]
    names = [" / ".join(filter(None, [table.header[0], table.over])), *table.header[1:]]
    # A heading that comes twice, as that of an interval does, belongs to the column before it.
    names = [f"{before}: {name}" if names.count(name) > 1 else name for before, name in zip(["", *names], names)]
    columns: list[tuple[str, ...]] = []
    for name, *cells in zip_longest(names, *rows, fillvalue=""):
        is_interval = any(len(fields) > 1 for fields in cells)
        headings = [tr("{name}, from", name=name), tr("{name}, to", name=name)] if is_interval else [str(name)]
        columns += zip_longest(map(as_spreadsheet_text, headings), *cells, fillvalue="")
    text = io.StringIO()
    csv.writer(text, delimiter=dialect.separator).writerows(zip(*columns))
    # Excel knows UTF-8 only by its byte-order mark.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()


def _fields(cell: object, dialect: Dialect) -> list[str]:
    shown = cell.text if isinstance(cell, Cell) else cell
    if isinstance(shown, Numeral):
        return ["" if math.isnan(value) else dialect.number(value) for value in shown.values]
    return [as_spreadsheet_text(str(shown).strip())]


def as_svg_file(svg: str, legend: Sequence[tuple[str, str, str]]) -> str:
    """A figure of the page with what the page lends it: a font, white paper, and the legend (name, colour, shape)."""
    width, height = (int(size) for size in re.findall(r'viewBox="0 0 (\d+) (\d+)"', svg)[0])
    lengths = [SYMBOL + round(text_width(name)) for name, _, _ in legend]
    width, entries = max([width, *lengths]), []
    x = width  # so that the first entry starts a row
    for (name, colour, shape), length in zip(legend, lengths):
        if x + length > width:
            x, height = 0, height + LEGEND_ROW
        y = height - LEGEND_ROW // 2
        entries.append(
            f'<path {SYMBOLS[shape].format(x=x, y=y)} stroke="{colour}"/>'
            f'<text x="{x + SYMBOL}" y="{y + 0.35 * FONT_SIZE:g}" fill="{INK}">{escape(name)}</text>'
        )
        x += length + LEGEND_GAP
    root = (
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" '
        f'height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="{FONT_SIZE}">'
    )
    return "\n".join([root, f'<rect width="{width}" height="{height}" fill="#fff"/>', svg, *entries, "</svg>\n"])
