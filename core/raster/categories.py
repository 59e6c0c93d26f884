"""The names of a map's classes as other programs read them, in GDAL's sidecar `.aux.xml`.

A GeoTIFF has no place for them, and rasterio no call.
"""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

LONGEST_LIST = 2**16
# The name, GDALRATFieldType and GDALRATFieldUsage of each column.
COLUMNS = [("Value", 0, 5), ("Class", 2, 2), ("Red", 0, 6), ("Green", 0, 7), ("Blue", 0, 8)]


class Category(NamedTuple):
    code: int
    title: str
    colour: tuple[int, ...]  # red, green, blue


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
