"""The names of a map's classes as other programs have them: GDAL's category names and attribute table.

A GeoTIFF has no place for them, and rasterio no call. So they are read from a VRT, and written to the `.aux.xml`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape, unescape
from pathlib import Path
from typing import NamedTuple

from ..data.cells import tidy, whole_number

LONGEST_LIST = 2**16
WHOLE, TEXT = 0, 2  # GDALRATFieldType
NAME, LEAST, CODE, RED, GREEN, BLUE = 2, 3, 5, 6, 7, 8  # GDALRATFieldUsage
COLUMNS = [
    ("Value", WHOLE, CODE),
    ("Class", TEXT, NAME),
    ("Red", WHOLE, RED),
    ("Green", WHOLE, GREEN),
    ("Blue", WHOLE, BLUE),
]


class Category(NamedTuple):
    code: int
    title: str  # may be empty
    colour: tuple[int, ...]  # red, green and blue; may be empty


def read_categories(vrt: str) -> dict[int, list[Category]]:
    """Of each band that has an attribute table or category names, from a VRT that GDAL wrote."""
    _, *pieces = re.split(r'<VRTRasterBand [^>]*\bband="(\d+)"', vrt)
    described = {}
    for number, band in zip(pieces[::2], pieces[1::2]):
        categories = {category.code: category for category in _table_rows(band)}
        for code, title in enumerate(_texts("Category", band)):
            known = categories.get(code, Category(code, "", ()))
            if title and not known.title:
                categories[code] = known._replace(title=title)
        if categories:
            described[int(number)] = sorted(categories.values())
    return described


def _table_rows(band: str) -> list[Category]:
    """Tables of Esri's declare no usages, so columns are also known by their names."""
    columns = "".join(_contents("FieldDefn", band))
    names = [name.casefold() for name in _texts("Name", columns)]
    kinds, usages = (list(map(int, _texts(tag, columns))) for tag in ("Type", "Usage"))
    rows = [_texts("F", row) for row in _contents("Row", band)]

    def column(usage: int, *patterns: str, among: Sequence[int] = range(len(names))) -> list[str]:
        places = [place for place in among if usages[place] == usage]
        places += [place for pattern in patterns for place in among if re.search(pattern, names[place])]
        return [row[places[0]] for row in rows] if places else []

    texts = [place for place, kind in enumerate(kinds) if kind == TEXT]
    titles = column(NAME, "name|label", "class|cover|categ|descr", "", among=texts)
    binning = re.search(r'Row0Min="([^"]*)" BinSize="([^"]*)"', band)
    first, step = map(float, binning.groups()) if binning else (0, 1)
    codes = column(CODE, "^value$") or column(LEAST) or [str(first + step * place) for place in range(len(rows))]
    colours = list(zip(column(RED, "^r(ed)?$"), column(GREEN, "^g(reen)?$"), column(BLUE, "^b(lue)?$")))
    if not (titles or colours or column(CODE, "^value$")):  # a mere histogram, which ERDAS gives any image
        return []
    return [
        Category(code, title, colour)
        for code, title, colour in zip(map(whole_number, codes), titles or [""] * len(rows), _bytes(colours, len(rows)))
        if code is not None
    ]


def _bytes(colours: Sequence[Sequence[str]], count: int) -> list[tuple[int, ...]]:
    """A table's colours run to 255, or to 1."""
    if not colours or not all(re.fullmatch(r"\d+(\.\d+)?", part) for colour in colours for part in colour):
        return [()] * count
    scale = 255 if max(float(part) for colour in colours for part in colour) <= 1 else 1
    return [tuple(min(round(scale * float(part)), 255) for part in colour) for colour in colours]


def _contents(tag: str, xml: str) -> list[str]:
    """Without Python's XML parsers, which the plugin repository does not admit."""
    return re.findall(rf"<{tag}(?: [^>]*?)?(?:/>|>(.*?)</{tag}>)", xml, re.DOTALL)


def _texts(tag: str, xml: str) -> list[str]:
    return [tidy(unescape(content)) for content in _contents(tag, xml)]


def write_categories(raster: Path, categories: Sequence[Category]) -> None:
    """Beside a raster that is closed. GDAL may have started the sidecar, for a CRS that a GeoTIFF cannot hold."""
    sidecar, end = Path(f"{raster}.aux.xml"), "</PAMDataset>"
    start = sidecar.read_text(encoding="utf-8").rpartition(end)[0] if sidecar.exists() else "<PAMDataset>"
    band = f'<PAMRasterBand band="1">{_names(categories)}{_attribute_table(categories)}</PAMRasterBand>'
    sidecar.write_text(f"{start}{band}{end}\n", encoding="utf-8")


def _names(categories: Sequence[Category]) -> str:
    """A name's place in the list is its code, so negative and huge codes are in the table alone."""
    titles = {category.code: category.title for category in categories if 0 <= category.code < LONGEST_LIST}
    names = (_element("Category", titles.get(code, "")) for code in range(max(titles, default=-1) + 1))
    return f"<CategoryNames>{''.join(names)}</CategoryNames>"


def _attribute_table(categories: Sequence[Category]) -> str:
    columns = "".join(
        f'<FieldDefn index="{place}"><Name>{name}</Name><Type>{kind}</Type><Usage>{usage}</Usage></FieldDefn>'
        for place, (name, kind, usage) in enumerate(COLUMNS)
    )
    rows = "".join(
        f'<Row index="{place}">{"".join(_element("F", cell) for cell in (code, title, *colour))}</Row>'
        for place, (code, title, colour) in enumerate(categories)
    )
    return f'<GDALRasterAttributeTable tableType="thematic">{columns}{rows}</GDALRasterAttributeTable>'


def _element(tag: str, text: object) -> str:
    return f"<{tag}>{escape(str(text), quote=False)}</{tag}>"
