"""A table's columns of coordinates: which they are, by their names, and what they hold."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..numerics import Floats
from ..runtime import InputError, listing
from . import cells
from .coordinate_names import AXES, DEGREE_AXES, EVERYDAY, AxisName, Evidence, Pair, axis_names, in_latin, pairs
from .tables import Table

MAP_METRES = 1e4  # projected coordinates are beyond this, and few measurements are
JUDGED_ROWS = 1000
SHAPE_COLUMNS = (".geo", "wkt", "wkt_geom", "geojson", "geometry", "geom", "the_geom")

_NUMBER = r"\d+(?:[.,]\d+)?"
_ANGLE = re.compile(
    rf"(?P<before>[-+nsew])? ?(?P<degrees>{_NUMBER})"
    rf"(?:(?: ?[°º˚:] ?| )(?P<minutes>{_NUMBER})(?:(?: ?['′’:] ?| )(?P<seconds>{_NUMBER}))?)?"
    r"[ °º˚'′’\"″”]*(?:lat |lon )?(?P<after>[nsew])?"
)


def named_axes(table: Table) -> list[AxisName]:
    """The columns that are named as coordinates, where their values agree. Plain x and y are among them."""
    axes = axis_names(table.names)
    paired = {axis for pair in pairs(axes) for axis in pair}
    axes = [axis for axis in axes if axis in paired or axis.evidence is not Evidence.WEAK]
    return [axis for axis in axes if _values_agree(axis, _sizes(table, axis.name), axis in paired)]


def look_like_places(table: Table, names: Sequence[str]) -> bool:
    """Whether a plain x and y hold a map's metres, or the exact degrees of one region."""
    sizes = [_sizes(table, name) for name in names]
    if not all(map(len, sizes)):
        return False
    are_degrees = all(map(_are_degrees, sizes)) and any(np.ptp(size) < size.min() / 5 for size in sizes)
    return are_degrees or all(size.min() >= MAP_METRES for size in sizes)


def _sizes(table: Table, name: str) -> Floats:
    """Of some of a column's numbers, without signs and zeros."""
    values = rough_axis(table.thinned(JUDGED_ROWS), name)
    sizes: Floats = np.abs(values[np.isfinite(values) & (values != 0)])
    return sizes


def _are_degrees(size: Floats) -> bool:
    """Few measurements are written to a thousandth."""
    return bool(np.median(size) <= 360 and np.mean(size.round(2) != size) > 0.5)


def _values_agree(axis: AxisName, size: Floats, paired: bool) -> bool:
    if axis.word.startswith(("east", "north")) and not axis.subject and (size <= 1).all():  # the sine of an aspect
        return False
    if axis.evidence is not Evidence.WEAK and (paired or axis.subject or axis.word not in EVERYDAY):
        return True
    if not len(size):
        return False
    are_metres = size.max() > 10 * MAP_METRES and size.min() > size.max() / 10
    of_one_region = np.ptp(size) < size.min() / 5 and not axis.subject
    return bool(are_metres or (_are_degrees(size) and (axis.word in DEGREE_AXES or of_one_region)))


def best_pairs(axes: Sequence[AxisName], degrees: bool | None) -> list[Pair]:
    """The pair of columns to locate the rows by, or several that are equally fit. `degrees`: if the CRS is known."""

    def rank(pair: Pair) -> tuple[int, ...]:
        x, y = pair
        # Degrees need no guess at their CRS, so only bare names such as x and y go before them.
        kind = 1 if x.in_degrees else 2 if x.subject else 0
        is_unfit = degrees is not None and x.in_degrees != degrees
        return is_unfit, x.subject != y.subject, kind, bool(x.subject), list(AXES).index(x.word) * (not x.subject)

    best = min(map(rank, pairs(axes)), default=None)
    return [pair for pair in pairs(axes) if rank(pair) == best]


def only_pair(table: Table, candidates: Sequence[Pair]) -> list[str]:
    if len(candidates) > 1:
        raise InputError(
            "'{name}' has several pairs of coordinates: {pairs}. Choose the X and Y fields.",
            name=table.title,
            pairs=listing(f"{x.name}, {y.name}" for x, y in candidates),
        )
    return [axis.name for axis in candidates[0]]


def read_xy(table: Table, names: Sequence[str]) -> tuple[Floats, bool]:
    """(rows, 2) with NaN for missing values, and whether they are degrees, by their names or their notation."""
    try:
        xy, has_angles = table.numbers(names), False
    except InputError:
        pair = table.only(list(map(table.place, names)))
        angles = replace(pair, rows=pair.rows.map(lambda row: list(map(_angle, row, ("ew", "ns")))))
        xy, has_angles = angles.numbers(names), True
    axes = axis_names(names)
    for axis in axes:
        if axis.is_reversed:
            xy[:, names.index(axis.name)] = -np.abs(xy[:, names.index(axis.name)])
    in_degrees = has_angles or any(axis.in_degrees for axis in axes)
    return xy, in_degrees and bool((np.abs(xy) <= 360).all(axis=1).any())


def rough_xy(table: Table, names: Sequence[str]) -> tuple[Floats, bool]:
    """As `read_xy`, but a row with a bad cell only has no place."""
    try:
        xy, in_degrees = read_xy(table, names)
    except InputError:
        xy, in_degrees = np.column_stack([rough_axis(table, table.names[table.place(name)]) for name in names]), False
    xy[np.isnan(xy).any(axis=1)] = np.nan
    return xy, in_degrees


def rough_axis(table: Table, name: str) -> Floats:
    """For telling what a column is: never an error, but NaN for what is neither a number nor an angle."""
    place = table.names.index(name)
    return cells.rough_numbers(_angle(row[place], "nsew") for row in table.rows)


def _angle(cell: object, sides: str) -> object:
    """The degrees in a text such as 54°08′12″N, W 3 15.2 or 54.1°. Any other cell comes back as it is."""
    if not isinstance(cell, str) or cells.is_number(cell):
        return cell
    angle = _ANGLE.fullmatch(cells.name_key(in_latin(cell)).replace("−", "-"))
    if not angle:
        return cell
    parts = [float(part.replace(",", ".")) for part in angle.group("degrees", "minutes", "seconds") if part]
    signs = "".join(filter(None, angle.group("before", "after")))
    if len(signs) > 1 or signs not in f"+-{sides}" or any(part % 1 for part in parts[:-1]):
        return cell
    if parts[0] > 360 or any(part > 60 for part in parts[1:]):  # 60 seconds come of rounding
        return cell
    return (-1 if signs in ("-", "s", "w") else 1) * sum(part / 60**order for order, part in enumerate(parts))


def shape_column(table: Table) -> str:
    """The column with each row's geometry as text, as in Earth Engine's tables; "" if there is none."""
    for place, name in enumerate(table.names):
        texts = (cells.tidy(row[place]) for row in table.rows)
        if cells.name_key(name) in SHAPE_COLUMNS and any(text.endswith(("}", ")")) for text in texts):
            return name
    return ""
