"""What the user knows the rows of a table by."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..runtime import tr
from .cells import BLANK, as_text, is_number, name_key
from .tables import Table

# As a word of its own or in camel case, so that neither "humid" nor "Aeshnid" is one.
ID_WORD = re.compile(
    r"(?i:(?<![^\W\d_])([fo]?id|objectid|name|code|no|nr|site|plot|station|sample"
    r"|имя|название|код|номер|станция|проба)(?![^\W\d_]))|[a-z](ID|Id|Name)\b|№"
)


@dataclass(frozen=True)
class RowNames:
    title: str
    names: Sequence[str]  # for each row of the table


def names_of_rows(
    table: Table, taken: Collection[str], key_fields: Collection[str], feature_ids: Sequence[int]
) -> RowNames:
    """By the first column that tells all rows apart, and has an id's name or is a leading column of text.

    The columns `taken` are measurements or answers. Without such a column: the format's key, the feature's id, or the
    number of the row.
    """
    others = set(map(name_key, (*taken, *key_fields)))
    for place, name in enumerate(table.names):
        if name_key(name) not in others and ((is_id := bool(ID_WORD.search(name))) or place == len(key_fields)):
            cells = _cells(table, place)
            if len(set(cells) - BLANK) == len(cells) and (is_id or not any(map(is_number, cells))):
                return RowNames(name, cells)
    for place, name in enumerate(table.names):
        if name in key_fields:
            return RowNames(name, _cells(table, place))
    if feature_ids:
        return RowNames(tr("Feature id"), list(map(str, feature_ids)))
    return RowNames(tr("Data row"), [str(row + 1) for row in range(len(table))])


def _cells(table: Table, place: int) -> list[str]:
    return [as_text(row[place]) for row in table.rows]
