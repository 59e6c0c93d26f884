"""The fields in which a designed sample keeps its strata, and what they say of the map that is assessed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..data import Part, Table
from ..data.cells import find_column
from ..numerics import Bools, Floats, Ints
from ..runtime import Feedback, InputError, localized
from .accuracy import ratio
from .areas import AreaEstimate, Strata

STRATUM = "stratum"


def size_field(in_hectares: bool) -> str:
    """It holds the area of each point's stratum, so that the sample needs nothing of the map that it was drawn from."""
    return "stratum_ha" if in_hectares else "stratum_px"


@dataclass(frozen=True)
class Design:
    """As the fields of a sample tell it, with all its points."""

    names: tuple[str, ...]  # of the strata
    sizes: Floats
    members: Ints  # the stratum of each point
    xy: Floats  # (points, 2)
    labelled: Bools

    def strata_on(self, on_map: Bools, mapped: float) -> Strata:
        """For a map of this area, which has data at some of the points. The others need no label to add nothing."""
        drawn, inside, answered = (
            np.bincount(self.members, kept, len(self.sizes)) for kept in (None, on_map, on_map & self.labelled)
        )
        whole = Strata(self.names, self.sizes * (drawn > 0), drawn)
        covered = AreaEstimate.sampled(inside[:, None], whole)
        # At twice the interval's reach, chance is ruled out. A map's area also moves a little with its projection.
        [area], [low], [high] = covered.areas, covered.low, covered.high
        if 2 * low - area > 1.02 * mapped:
            raise InputError(
                "The points stand for {times} times the area of this map. If it is a part of the map that they were "
                "drawn from, keep the points outside it in the layer. They need no class.",
                times=localized(area / mapped, ".2f"),
            )
        beyond = mapped - area if 2 * high - area < 0.999 * mapped else 0
        return replace(whole, points=np.where(inside > 0, ratio(answered * drawn, inside), drawn), beyond=beyond)


def read_design(
    table: Table, parts: Sequence[Part], labelled: Bools, in_hectares: bool, feedback: Feedback
) -> tuple[Design, list[Part]] | None:
    """With those of the parts that belong to it; None if the table is no designed sample. `labelled` goes by row."""
    field = size_field(in_hectares)
    if find_column(table.names, STRATUM) is None:
        return None
    if find_column(table.names, field) is None:
        feedback.note(
            "'{name}' has the field '{stratum}' but not '{field}', so its strata were not used. The figures hold only "
            "if the strata are the classes of this very map.",
            name=table.title,
            stratum=STRATUM,
            field=field,
        )
        return None
    [(texts, written)], row_sizes = table.distinct([STRATUM]), table.numbers([field])[:, 0]
    cells = np.array(texts, object)[written]
    drawn = (cells != "") & (row_sizes > 0)
    names, first, members = np.unique(cells[drawn], return_index=True, return_inverse=True)
    sizes = row_sizes[drawn][first]
    if not (drawn.any() and np.allclose(row_sizes[drawn], sizes[members], rtol=1e-3)):
        raise InputError(
            "In '{name}', the points of a stratum must all have the same area in '{field}'. Was it edited, or were "
            "two samples merged?",
            name=table.title,
            field=field,
        )
    feedback.tally(
        "Points left out because they have no stratum, and so were not drawn at random: {count}.",
        np.count_nonzero(labelled & ~drawn),
    )
    parts = [part for part in parts if drawn[part.row]]
    rows, xy = [part.row for part in parts], np.array([part.point for part in parts]).reshape(-1, 2)
    return Design(tuple(names), sizes, members[drawn.cumsum()[rows] - 1], xy, labelled[rows]), parts
