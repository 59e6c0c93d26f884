"""The least patch: the smaller patches of a class map join their largest neighbours.

A patch is the pixels of a class that are joined by their sides. In a round, every small patch links itself to its
largest neighbour. A chain of links ends in a patch that is large enough, or in two small ones that chose each other,
and all of it takes the class of its largest patch. Each round at least doubles the smallest patch, so few are needed.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from ..numerics import Array, Bools, chunks
from ..runtime import Feedback, InputError, limits, tr
from .runs import Links, Runs
from .seams import StripGraph, StripTotals, Total, maxima, sums, whole_totals
from .spool import Spool
from .window import Window

STRIP_PIXELS, LEAST_ROWS = 2**19, 4
# A patch's rank is its size times this, plus the place of its last run. So no two are equal, whatever their classes.
PLACES = limits.SIEVED_PIXELS


@dataclass(frozen=True)
class Sieve:
    """It works on labels, which are the classes' positions. Any other value is in no patch, and does not change."""

    least: int  # pixels
    class_count: int
    area: Window  # of the map

    def __post_init__(self) -> None:
        if self.is_needed and self.area.width * self.area.height > PLACES:
            raise InputError(
                "A least patch can be applied to at most {limit} pixels, and the map has {count}.",
                limit=PLACES,
                count=self.area.width * self.area.height,
            )

    @property
    def is_needed(self) -> bool:
        return self.least > 1

    def stream(self, strips: Iterable[Array], feedback: Feedback) -> Generator[Array, None, None]:
        """The sieved map, for one that arrives as strips of whole rows. Its progress starts when all have arrived."""
        if not self.is_needed:
            yield from strips
            return
        with ExitStack() as opened, closing(Spool()) as original:
            strips, changed = self._overlapping(strips, original), 0
            for number in count():
                turn = SieveRound(self, opened)
                strips = turn.stream(strips, feedback.part(1 - 0.5**number, 1 - 0.5 ** (number + 1)))
                strips = chain([next(strips)], strips)  # by then it has seen the whole map
                if turn.is_idle:
                    break
            for rows, [before] in zip(strips, original):
                changed += int(np.count_nonzero(rows[1:] != before))
                yield rows[1:]
        feedback.step(1)
        feedback.info(tr("Pixels changed by the least patch: {count}.", count=changed))
        feedback.tally(
            "Patches that stay below the least size, as they have no classified neighbour: {count}.", turn.islands
        )

    def _overlapping(self, strips: Iterable[Array], original: Spool) -> Iterator[Array]:
        """Cut to size, each with the row above it."""
        above = None
        for strip in strips:
            for part in chunks(len(strip), max(STRIP_PIXELS // self.area.width, LEAST_ROWS)):
                rows = strip[part]
                original.append([rows])
                yield np.vstack([np.full_like(rows[0], self.class_count) if above is None else above, rows])
                above = rows[-1]


class SieveRound:
    """Three totals over the whole map: the size of each patch, its largest neighbour, and the class of each chain."""

    def __init__(self, sieve: Sieve, opened: ExitStack) -> None:
        self._sieve, self._width, self._opened = sieve, sieve.area.width, opened
        self.is_idle, self.islands = True, 0  # whether no patch has to move; the small ones that cannot

    def stream(self, strips: Iterable[Array], feedback: Feedback) -> Iterator[Array]:
        patches = self._totals(self._runs(strips), [sums, maxima], feedback.part(0, 0.4))
        choices = self._totals(self._choices(patches), [maxima], feedback.part(0.4, 0.7))
        for chains, [labels], [rows, members] in self._totals(self._chains(choices), [maxima], feedback.part(0.7, 1)):
            yield rows if self.is_idle else Runs(rows).painted(labels.take(chains).take(members))

    def _totals(self, graphs: Iterable[StripGraph], totals: list[Total], feedback: Feedback) -> Iterator[StripTotals]:
        return self._opened.enter_context(closing(whole_totals(graphs, self._width, totals, feedback)))

    def _runs(self, strips: Iterable[Array]) -> Iterator[StripGraph]:
        """Runs, linked into patches, with their sizes and places."""
        first = -self._width
        for runs in map(Runs, strips):
            # The first row was counted with the strip above.
            sizes = runs.lengths * ((runs.starts >= self._width) & (runs.labels < self._sieve.class_count))
            yield StripGraph(runs.along(0), runs.along(-1), [runs.alike()], [sizes, runs.starts + first], [runs.rows])
            first += runs.rows.size - self._width

    def _choices(self, patches: Iterable[StripTotals]) -> Iterator[StripGraph]:
        """Patches, each small one with the rank of its largest neighbour in this strip."""
        for members, [sizes, places], [rows] in patches:
            runs, ranks = Runs(rows), np.where(sizes > 0, sizes * PLACES + places, 0)
            these, those = _neighbours(runs, members, self._are_small(ranks))
            offered, best = ranks.take(those), np.zeros_like(ranks)
            np.maximum.at(best, these, offered)
            chosen, choices = np.flatnonzero(offered == best.take(these)), np.arange(len(ranks), dtype=np.int32)
            choices[these.take(chosen)] = those.take(chosen)
            labels = np.empty(len(ranks), rows.dtype)
            labels[members] = runs.labels
            top, bottom = members[runs.along(0)], members[runs.along(-1)]
            yield StripGraph(top, bottom, [], [best], [rows, members, top, bottom, ranks, choices, labels])

    def _chains(self, patches: Iterable[StripTotals]) -> Iterator[StripGraph]:
        """Patches, linked to the neighbours that they join. Only the one that ends a chain keeps its label."""
        first = 0
        for groups, [best], [rows, members, top, bottom, ranks, choices, labels] in patches:
            best = best.take(groups)
            linked = np.flatnonzero((best > 0) & (best == ranks.take(choices)))  # the others meet theirs elsewhere
            chosen, keeps = choices.take(linked), best == 0
            keeps[linked] = (best.take(chosen) == ranks.take(linked)) & (best.take(linked) < ranks.take(linked))
            self.is_idle &= not len(linked)
            # An island may lie in many strips, and is counted in that of its last run.
            places, own = np.unique(ranks[self._are_small(ranks) & (best == 0)]) % PLACES - first, rows[1:].size
            self.islands, first = self.islands + int(np.count_nonzero((places >= 0) & (places < own))), first + own
            yield StripGraph(top, bottom, [(linked, chosen)], [labels * keeps], [rows, members])

    def _are_small(self, ranks: Array) -> Bools:
        small: Bools = (ranks > 0) & (ranks < min(self._sieve.least, PLACES + 1) * PLACES)
        return small


def _neighbours(runs: Runs, patches: Array, small: Bools) -> Links:
    """Pairs of a small patch and one that it touches, of which `patches` has that of each run."""
    above, below = map(patches.take, runs.stacked())
    within = np.flatnonzero(runs.starts[1:] % runs.width)
    one, other = np.append(above, patches.take(within)), np.append(below, patches[1:].take(within))
    these, those = np.append(one, other), np.append(other, one)
    asking = np.flatnonzero(small.take(these) & (these != those))
    return these.take(asking), those.take(asking)
