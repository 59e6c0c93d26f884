"""The design of a stratified sample (Olofsson et al. 2014): its points in each stratum, and the fields that keep it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data import Part, Table
from ..data.cells import find_column
from ..numerics import Bools, Floats, Ints
from ..runtime import Feedback, InputError, limits
from .accuracy import ratio
from .areas import Z95, AreaEstimate, Strata

STRATUM = "stratum"
LEAST, FEWEST = 50, 2  # points of a rare class: as the paper advises, and to show any variance


def size_field(in_hectares: bool) -> str:
    """It holds the area of each point's stratum, so that the sample needs nothing of the map that it was drawn from."""
    return "stratum_ha" if in_hectares else "stratum_px"


def allocate_count(count: int, least: int | None, sizes: Floats, pixels: Ints, feedback: Feedback) -> Ints:
    """So many points in proportion to the sizes, except that each stratum has the `least`, or all its pixels."""
    if count > pixels.sum():
        feedback.tally("The map has fewer pixels than the points that were asked for: {count}.", pixels.sum())
        return pixels
    points: Ints = np.minimum(least or _affordable(count, sizes, pixels), pixels)
    if points.sum() > count:
        raise InputError(
            "{count} points are too few to give each of the map's {classes} classes {least}. Raise COUNT to "
            "{needed} or more, or merge classes first.",
            count=count,
            classes=np.count_nonzero(pixels),
            least=points.max(),
            needed=points.sum(),
        )
    for _ in range(count - points.sum()):  # as seats are dealt by Sainte-Laguë's method
        points[np.argmax(np.where(points < pixels, sizes / (points + 0.5), -1))] += 1
    return points


def _affordable(count: int, sizes: Floats, pixels: Ints) -> int:
    """The least number that leaves half of the points to the large strata, on which every area's precision rests."""
    for least in range(LEAST, FEWEST, -1):
        floors = np.minimum(least, pixels)
        if floors.sum() <= count and floors[floors > count * sizes / sizes.sum()].sum() <= count / 2:
            return least
    return FEWEST


def allocate_precision(margin: float, accuracy: float, least: int | None, sizes: Floats, pixels: Ints) -> Ints:
    """The points that tell an overall accuracy to ± `margin` (equation 13), and more for the rare strata."""
    count = accuracy * (1 - accuracy) * (Z95 / margin) ** 2
    points: Ints = np.ceil(count * sizes / sizes.sum()).clip(least or LEAST).clip(max=pixels).astype(np.int64)
    if points.sum() > limits.SAMPLES:
        raise InputError(
            "That takes {count} points, and the limit is {limit}. Ask for less.",
            count=points.sum(),
            limit=limits.SAMPLES,
        )
    return points


def expected_margin(points: Ints, sizes: Floats, accuracy: float) -> float:
    """Half of the overall accuracy's 95 % interval, if every class is so accurate."""
    weights = sizes[points > 0] / sizes.sum()
    return float(Z95 * np.sqrt(accuracy * (1 - accuracy) * (weights**2 / points[points > 0]).sum()))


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
        covered = AreaEstimate.sampled(inside[:, None], Strata(self.names, self.sizes * (drawn > 0), drawn))
        # At twice the interval's reach, chance is ruled out. A map's area also moves a little with its projection.
        [area], [low], [high] = covered.areas, covered.low, covered.high
        if 2 * low - area > 1.02 * mapped:
            raise InputError(
                "The points stand for {times} times the area of this map. If it is a part of the map that they were "
                "drawn from, keep the points outside it in the layer. They need no class.",
                times=f"{area / mapped:.2f}",
            )
        beyond = mapped - area if 2 * high - area < 0.999 * mapped else 0
        points = np.where(inside > 0, ratio(answered * drawn, inside), drawn)
        return Strata(self.names, self.sizes * (drawn > 0), points, beyond)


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
