"""A report as one HTML file. All text is escaped here, so users' text stays text."""

from __future__ import annotations

import base64
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from .. import report
from ..data.dialects import Dialect
from ..runtime import language, tr
from .diagram import Diagram
from .diagram_drawing import diagram_svg
from .downloads import as_csv, as_svg_file
from .figures import Figure
from .map_drawing import map_svg
from .page import LONG, ReportTable, Section

UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
MEDIA = {"csv": "text/csv", "svg": "image/svg+xml"}


def write_page(path: Path, title: str, subtitle: str, sections: Sequence[Section], dialect: Dialect) -> None:
    """It needs no network and no script. Its links hold the files that they save, and CSV files are in `dialect`."""
    loader = report.FileSystemLoader(Path(__file__).parent)
    environment = report.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters.update(
        kind=lambda block: type(block).__name__,
        svg=_svg,
        map_svg=map_svg,
        svg_file=as_svg_file,
        csv=partial(as_csv, dialect=dialect),
        address=_address,
        file_name=partial(_file_name, taken=Counter()),
        omission=_omission,
    )
    shown = [section for section in sections if section.blocks]
    saving = {"csv": tr("Save as CSV"), "svg": tr("Save as SVG")}
    template = environment.get_template("page.html")
    page = template.render(
        title=title, subtitle=subtitle, sections=shown, language=language(), long=LONG, saving=saving
    )
    path.write_text(_printable(page), encoding="utf-8")


def _svg(figure: Figure | Diagram, subject: str) -> str:
    if isinstance(figure, Diagram):
        return diagram_svg(figure, subject)
    return report.as_svg(figure, subject)  # late: it needs matplotlib


def _printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text)


def _address(content: str, extension: str) -> str:
    return f"data:{MEDIA[extension]};base64,{base64.b64encode(_printable(content).encode()).decode()}"


def _file_name(subject: str, extension: str, taken: Counter[tuple[str, str]]) -> str:
    stem = "-".join(re.findall(r"\w+(?:[.,]\d+)?", subject.lower()))
    taken[stem, extension] += 1
    return f"{stem}-{count}.{extension}" if (count := taken[stem, extension]) > 1 else f"{stem}.{extension}"


def _omission(table: ReportTable) -> str:
    if len(table.shown) == len(table.rows):
        return ""
    return tr(
        "Rows shown: {count} of {total}. The CSV file has all rows.", count=len(table.shown), total=len(table.rows)
    )
