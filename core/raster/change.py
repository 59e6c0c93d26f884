"""What became of each pixel between two class maps."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np

from ..data import Classes, Column, class_colours, hex_colour, rgb
from ..data.columns import refusal_name
from ..numerics import Array, Floats, Ints, rank_within
from ..runtime import Feedback, InputError, limits
from ..runtime.lists import Written
from .classmap import ClassMap, Legend, write_classes
from .coverage import measure
from .legends import joint_classes
from .stack import Block, strips
from .window import Window

ARROW = " → "
PALE = 0.7  # the share of white in what stayed as it was


@dataclass(frozen=True)
class Transitions:
    """The pairs that occur. Those with an unclassified side come last, and are no class of the from-to map."""

    sides: Classes  # of both maps; the label after them is "unclassified"
    before: Ints
    after: Ints
    pixels: Ints
    hectares: Floats | None

    @property
    def _known(self) -> int:
        return int(np.count_nonzero(np.maximum(self.before, self.after) < len(self.sides)))

    @property
    def has_unclassified(self) -> bool:
        return self._known < len(self.before)

    @property
    def changed_share(self) -> float:
        """Of what both maps classify."""
        sizes, known = self.pixels if self.hectares is None else self.hectares, slice(self._known)
        return float(np.average((self.before != self.after)[known], weights=sizes[known]))

    @cached_property
    def legend(self) -> Legend:
        before, after, titles = self.before[: self._known], self.after[: self._known], self.sides.titles
        names = tuple(titles[earlier] + ARROW + titles[later] for earlier, later in zip(before, after))
        colours = _colours(before, after, class_colours(self.sides))
        return Legend.of(Classes(names, tuple(range(1, len(names) + 1)), colours=colours))

    def columns(self) -> list[Column]:
        titles = np.array([*self.sides.titles, refusal_name(self.sides)], object)
        return [
            Column("from", str, titles[self.before]),
            Column("to", str, titles[self.after]),
            Column("ha", float, np.full(len(self.pixels), np.nan) if self.hectares is None else self.hectares),
            Column("pixels", int, self.pixels),
            Column("code", int, self.legend.codes[np.arange(len(self.pixels)).clip(max=self._known)]),
        ]


def _colours(before: Ints, after: Ints, colours: list[str]) -> tuple[str, ...]:
    """A change has the colour of what it became, in a shade for what it was. All else is pale, so changes stand out."""
    own, stayed = np.array(list(map(rgb, colours)))[after], before == after
    shades = rank_within(after, np.where(stayed, len(colours), before)) / np.bincount(after)[after]
    mixed = np.where(stayed[:, None], own + PALE * (255 - own), own * (1 - 0.8 * shades[:, None]))
    return tuple(map(hex_colour, mixed.round().astype(int).tolist()))


def with_all_transitions(titles: Mapping[str, str]) -> dict[str, str]:
    """The titles of a map's classes by their names; for a from-to map, also those of the pairs that it lacks."""
    sides = sorted({side for name in titles if ARROW in name for side in name.split(ARROW)})
    return {name: titles.get(name, name) for name in map(ARROW.join, product(sides, sides))} | dict(titles)


def map_change(
    before: ClassMap, after: ClassMap, matches: Written, path: Path | None, feedback: Feedback
) -> Transitions:
    """`after` lies on the grid of `before`, and `matches` pair their classes. The from-to map goes to the path."""
    stack = after.stack
    if not (before.legend.classes and after.legend.classes):
        raise _nothing_in_common(before, after)
    if after.file.onto:
        feedback.note(
            "'{name}' lies on another grid. Each pixel of the earlier map was given the class under its centre.",
            name=after.file.title,
        )
        stack.area = stack.grid.window  # to count what it does not cover
    sides, joint, guessed = joint_classes(before.legend.classes, after.legend.classes, matches, feedback)
    count = len(sides) + 2  # with "unclassified" and no-data
    earlier, later = (np.append(own, [count - 2, count - 1]) for own in np.split(joint, [len(before.legend.classes)]))

    def pairs(block: Block, window: Window) -> Array:
        found: Array = (count * earlier).take(before.labels(before.stack.read([0], window)))
        found += later.take(after.labels(block))
        return found

    pixels, hectares = measure(stack, pairs, count**2, feedback.part(0, 0.4))
    first, second = np.divmod(np.arange(count**2), count)
    worse = np.maximum(first, second)
    known, blank = (np.flatnonzero((pixels > 0) & kind) for kind in (worse < count - 2, worse == count - 2))
    if not len(known):
        raise _nothing_in_common(before, after)
    if len(known) > limits.CLASSES:
        raise InputError(
            "The maps have {count} different transitions, and the limit is {limit}. Merge classes first.",
            count=len(known),
            limit=limits.CLASSES,
        )
    one_sided = pixels[(worse == count - 1) & (first != second)].sum()
    feedback.tally("Pixels left out because only one of the maps has data there: {count}.", one_sided)
    if hectares is None:
        feedback.note("The map has no CRS, so its areas in hectares are unknown.")
    listed = np.append(known, blank)
    found = Transitions(
        sides, first[listed], second[listed], pixels[listed], None if hectares is None else hectares[listed]
    )
    if guessed and found.changed_share > 0.5:
        raise InputError(
            "Matched by their codes, the maps would differ on most of their area, so the codes probably mean other "
            "classes. Pair all classes in CLASS_MATCHES."
        )
    if path:
        labels: Array = np.full(count**2, len(known) + 1, found.legend.label_type)
        labels[listed] = np.arange(len(listed)).clip(max=len(known))
        windows = stack.scan([0], lambda block, window, _: labels.take(pairs(block, window)), feedback.part(0.4, 1))
        write_classes(path, stack.grid, found.legend, strips(windows), stack.area)
    return found


def _nothing_in_common(before: ClassMap, after: ClassMap) -> InputError:
    return InputError(
        "'{before}' and '{after}' have no classified pixel in common. Check that they overlap, and the CRS of both.",
        before=before.file.title,
        after=after.file.title,
    )
