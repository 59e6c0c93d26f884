"""The classes of a map merged into a final legend, by pairs of a class and its new class."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from ..data import LARGEST_CODE, NO_CLASS, Classes, class_colours
from ..data.alphabets import look
from ..data.cells import label_key, tidy, whole_number
from ..numerics import Array
from ..runtime import Feedback, InputError, listing, tr
from ..runtime.lists import Pairs, Written, read_pairs, read_words, require_once
from .classmap import Legend


class LegendEntry(NamedTuple):
    code: int
    name: str
    title: str
    colour: str


@dataclass(frozen=True)
class Merger:
    legend: Legend  # the final one
    relabel: Array | None = None  # the new label for each of the map's; None if all stay

    def __call__(self, labels: Array) -> Array:
        return labels if self.relabel is None else self.relabel.take(labels)


def read_merger(written: Written, legend: Legend, feedback: Feedback) -> Merger:
    """All pairs apply at once to the classes as they were, so 1=2; 2=1 is a swap, and their order moves no pixel."""
    classes = legend.classes
    targets = _targets(written, classes)
    if not targets:
        return Merger(legend)
    old = list(map(LegendEntry, classes.codes, classes.names, classes.titles, class_colours(classes)))
    # What each class becomes, with None for "unclassified".
    becomes: dict[int, LegendEntry | None] = {label: entry for label, entry in enumerate(old) if label not in targets}
    new: dict[str | int, list[int]] = {}
    for label, target in targets.items():
        if (known := classes.find(target)) != NO_CLASS:
            becomes[label] = old[known]
            if known in targets and classes.find(targets[known]) != known:
                feedback.note(
                    "In MERGE, the class '{name}' takes in other classes, and its own pixels go to '{target}'. "
                    "The pairs apply at once, not one after another.",
                    name=old[known].title,
                    target=targets[known],
                )
        elif label_key(target) in ("unclassified", label_key(tr("unclassified"))):
            becomes[label] = None
        else:
            code = whole_number(target)
            new.setdefault(look(label_key(target)) if code is None else code, []).append(label)
    for key in sorted(new, key=lambda key: isinstance(key, str)):  # the codes that were asked for are taken first
        taken, members = set(filter(None, becomes.values())), [old[label] for label in new[key]]
        entry = _new_entry(key if isinstance(key, int) else targets[new[key][0]], members, taken, legend)
        becomes.update(dict.fromkeys(new[key], entry))
    return _merger(legend, [becomes[label] for label in range(len(old))], feedback)


def _targets(written: Written, classes: Classes) -> dict[int, str]:
    """The new class of each label that is named, in the order of the pairs."""

    def is_whole(pairs: Pairs) -> bool:
        """Or "pine, spruce, oak = forest" would pass for two pairs."""
        return not isinstance(written, str) or written.count("=") in (0, len(pairs))

    def fits(pairs: Pairs) -> bool:
        return is_whole(pairs) and all(classes.find(name) != NO_CLASS for name, _ in pairs)

    pairs = read_pairs(written, "MERGE", fits)
    if read_words(written) and not (pairs and is_whole(pairs)):
        raise InputError("MERGE needs pairs of a class and its new class, such as pine=forest; oak=forest.")
    labels = [classes.require(name) for name, _ in pairs]
    require_once(pairs, labels, "MERGE")
    return {label: tidy(target) for label, (_, target) in zip(labels, pairs)}


def _new_entry(target: str | int, members: list[LegendEntry], taken: set[LegendEntry], legend: Legend) -> LegendEntry:
    """A number is its own code. Otherwise the code, as the colour, is that of the first member that leaves it free."""
    name, codes, colours = str(target), {entry.code for entry in taken}, {entry.colour for entry in taken}
    unused = (code for code in count(1) if code not in legend.codes and code not in codes)
    free = (member.code for member in members if member.code not in codes)
    code = target if isinstance(target, int) else next(chain(free, unused))
    if abs(code) > LARGEST_CODE:
        raise InputError("In MERGE, {code} is too large to be the code of a class.", code=code)
    spare = [member.colour for member in members if member.colour not in colours]
    return LegendEntry(code, name, name, (spare or class_colours(Classes((name,), (code,)), colours))[0])


def _merger(legend: Legend, becomes: Sequence[LegendEntry | None], feedback: Feedback) -> Merger:
    entries = sorted(set(filter(None, becomes)))
    if not entries:
        raise InputError("MERGE leaves no class in the map.")
    codes, names, titles, colours = zip(*entries)
    merged = _with_classes(legend, Classes(names, codes, titles, colours))
    labels = [entries.index(entry) if entry else len(entries) for entry in becomes]
    for label, title in enumerate([*(f"{entry.title} ({entry.code})" for entry in entries), tr("unclassified")]):
        if members := [own for own, goes_to in zip(legend.classes.titles, labels) if goes_to == label]:
            feedback.info(f"{listing(members)} → {title}")
    return Merger(merged, np.array([*labels, len(entries), len(entries) + 1], merged.label_type))


def _with_classes(legend: Legend, classes: Classes) -> Legend:
    """The map keeps its type and its two special codes, if the new codes allow."""
    stored = np.array(classes.codes).astype(legend.dtype)
    fits = stored.tolist() == list(classes.codes) and not np.isin(legend.codes[-2:], stored).any()
    form = legend if fits else Legend.of(classes)
    return replace(legend, classes=classes, dtype=form.dtype, nodata=form.nodata, unclassified=form.unclassified)
