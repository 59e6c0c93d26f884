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
from ..data.colours import filled_colours
from ..numerics import Array
from ..runtime import Feedback, InputError, listing, tr
from ..runtime.lists import Pairs, Written, read_pairs, read_words, require_once
from .classmap import Legend


class LegendEntry(NamedTuple):
    code: int
    name: str
    title: str
    colour: str  # empty until one is chosen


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
    _note_chains(targets, classes, feedback)
    old = list(map(LegendEntry, classes.codes, classes.names, classes.titles, class_colours(classes)))
    becomes = _outcomes(targets, old, legend)
    entries = sorted(set(filter(None, becomes)))
    if not entries:
        raise InputError("MERGE leaves no class in the map.")
    for entry in [*entries, None]:
        members = [own for own, outcome in zip(old, becomes) if outcome == entry]
        if members and members != [entry]:
            title = f"{entry.title} ({entry.code})" if entry else tr("unclassified")
            feedback.info(f"{listing(member.title for member in members)} → {title}")
    merged = _with_classes(legend, _classes(entries))
    labels = [entries.index(entry) if entry else len(entries) for entry in becomes]
    return Merger(merged, np.array([*labels, len(entries), len(entries) + 1], merged.label_type))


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


def _note_chains(targets: dict[int, str], classes: Classes, feedback: Feedback) -> None:
    """Whoever writes a=b; b=c may expect a to end in c."""
    for label in map(classes.find, targets.values()):
        if label in targets and classes.find(targets[label]) != label:
            feedback.note(
                "In MERGE, the class '{name}' takes in other classes, and its own pixels go to '{target}'. "
                "The pairs apply at once, not one after another.",
                name=classes.titles[label],
                target=targets[label],
            )


def _outcomes(targets: dict[int, str], old: list[LegendEntry], legend: Legend) -> list[LegendEntry | None]:
    """What each class becomes, with None for "unclassified"."""
    becomes: dict[int, LegendEntry | None] = {label: entry for label, entry in enumerate(old) if label not in targets}
    new: dict[str | int, list[int]] = {}
    for label, target in targets.items():
        if (known := legend.classes.find(target)) != NO_CLASS:
            becomes[label] = old[known]
        elif label_key(target) in ("unclassified", label_key(tr("unclassified"))):
            becomes[label] = None
        else:
            code = whole_number(target)
            new.setdefault(look(label_key(target)) if code is None else code, []).append(label)
    for key in sorted(new, key=lambda key: isinstance(key, str)):  # the codes that were asked for are taken first
        taken, members = set(filter(None, becomes.values())), [old[label] for label in new[key]]
        entry = _new_entry(key if isinstance(key, int) else targets[new[key][0]], members, taken, legend)
        becomes.update(dict.fromkeys(new[key], entry))
    return [becomes[label] for label in range(len(old))]


def _new_entry(target: str | int, members: list[LegendEntry], taken: set[LegendEntry], legend: Legend) -> LegendEntry:
    """A number is its own code. Otherwise the code, as the colour, is that of the first member that leaves it free."""
    codes, colours = {entry.code for entry in taken}, {entry.colour for entry in taken}
    unused = (code for code in count(1) if code not in legend.classes.codes)
    offered = chain((member.code for member in members), unused)
    code = target if isinstance(target, int) else next(code for code in offered if code not in codes)
    if abs(code) > LARGEST_CODE:
        raise InputError("In MERGE, {code} is too large to be the code of a class.", code=code)
    inherited = [] if _is_bare(legend.classes) else [member.colour for member in members]
    return LegendEntry(code, str(target), str(target), next((own for own in inherited if own not in colours), ""))


def _is_bare(classes: Classes) -> bool:
    """Whether they came as codes alone. Their colours then mean nothing, and would make a town blue."""
    bare = Classes(tuple(map(str, classes.codes)), classes.codes)
    return classes.titles == bare.titles and class_colours(classes) == class_colours(bare)


def _classes(entries: Sequence[LegendEntry]) -> Classes:
    """Those without a colour get one by their names."""
    codes, names, titles, colours = zip(*entries)
    return Classes(names, codes, titles, filled_colours(names, colours))


def _with_classes(legend: Legend, classes: Classes) -> Legend:
    """The map keeps its type and its two special codes, if the new codes allow."""
    stored = np.array(classes.codes).astype(legend.dtype)
    fits = stored.tolist() == list(classes.codes) and not np.isin(legend.codes[-2:], stored).any()
    form = legend if fits else Legend.of(classes)
    return replace(legend, classes=classes, dtype=form.dtype, nodata=form.nodata, unclassified=form.unclassified)
