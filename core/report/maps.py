"""The section on a finished map and its areas."""

from __future__ import annotations

from collections.abc import Sequence

from ..data import UNCLASSIFIED
from ..runtime import tr
from ..validation.coverage import Coverage, MapView
from .accuracy import class_cells
from .figures import WIDEST_NAME
from .lettering import shortened
from .page import NOTHING, Cell, Element, Pictures, ReportTable, Section, number, percent


def map_section(view: MapView) -> Section:
    covered, rows = view.coverage, []
    for label, cell in map_class_cells([covered]):
        hectares = NOTHING if covered.hectares is None else number(covered.hectares[label])
        share = percent(covered.sizes[label] / covered.sizes.sum())
        rows.append([cell, number(covered.pixels[label]), hectares, share])
    blocks: list[Element] = [
        pictures([tr("The class map")], [view]),
        ReportTable([tr("Class"), tr("Pixels"), tr("Area, ha"), tr("Share")], rows),
        tr("Rasters of confidence, probabilities and novelty describe each pixel before the filter."),
    ]
    return Section(tr("The map"), blocks)


def pictures(captions: Sequence[str], views: Sequence[MapView]) -> Pictures:
    cells = map_class_cells([view.coverage for view in views])
    legend = [(shortened(cell.text, WIDEST_NAME), cell.colour, "bars") for _, cell in cells]
    return Pictures(list(zip(captions, views)), legend)


def map_class_cells(maps: Sequence[Coverage]) -> list[tuple[int, Cell]]:
    unclassified = [Cell(tr("unclassified"), UNCLASSIFIED)] if any(covered.pixels[-1] for covered in maps) else []
    return list(enumerate([*class_cells(maps[0].classes), *unclassified]))


def area_unit(covered: Coverage) -> str:
    return tr("pixels") if covered.hectares is None else tr("ha")
