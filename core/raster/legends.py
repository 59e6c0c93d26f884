"""Which classes of two legends are the same."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data import NO_CLASS, Classes, class_colours
from ..numerics import Bools, Ints
from ..runtime import Feedback, InputError, limits, listing
from ..runtime.lists import Pairs, Written, read_pairs, read_words, require_once


def titled(classes: Classes) -> Bools:
    """Which of them have a name beside their code."""
    return np.array([title != str(code) for code, title in zip(classes.codes, classes.titles)], bool)


def namesakes(some: Classes, among: Classes) -> list[int]:
    """For each of them, the class of the same name; NO_CLASS if there is none."""
    found = list(map(among.find, some.titles))
    if some.numeric:
        return found
    # A map of ours, whose names may lie under other captions.
    return [among.find(name) if label == NO_CLASS else label for label, name in zip(found, some.names)]


def given_matches(matches: Written, reference: Classes, mapped: Classes) -> dict[int, int]:
    """The map's label for each label of the reference that CLASS_MATCHES names."""

    def fits(pairs: Pairs) -> bool:
        return all(NO_CLASS not in (reference.find(label), mapped.find(name)) for label, name in pairs)

    pairs = read_pairs(matches, "CLASS_MATCHES", fits)
    if read_words(matches) and not pairs:
        raise InputError("CLASS_MATCHES needs pairs of a reference label and a map class.")
    labels = [reference.require(label) for label, _ in pairs]
    require_once(pairs, labels, "CLASS_MATCHES")
    return {label: mapped.require(name) for label, (_, name) in zip(labels, pairs)}


def joint_classes(earlier: Classes, later: Classes, matches: Written, feedback: Feedback) -> tuple[Classes, Ints]:
    """The classes of two maps, and the label among them of each earlier class and then of each later one."""
    named = bool(titled(earlier).any()), bool(titled(later).any())
    # Legends that share no name share no class, but a map without names can be matched only by its codes.
    found = namesakes(later, earlier) if all(named) else list(map(earlier.find, later.codes))
    if named[0] != named[1]:
        feedback.note("Only one of the maps names its classes, so they were matched by their codes.")
    given, count = given_matches(matches, later, earlier), len(earlier)
    # Counted through both legends, the first class that is the same. A legend may repeat a name.
    same = namesakes(earlier, earlier)
    for label, twin in enumerate(namesakes(later, later)):
        match = given.get(label, found[label])
        same.append(count + twin if match == NO_CLASS else same[match])
    firsts, labels = np.unique(same, return_inverse=True)
    if len(firsts) > limits.CLASSES:
        raise InputError("The maps have more than {limit} classes between them.", limit=limits.CLASSES)

    def joined(of_earlier: Sequence[str], of_later: Sequence[str], earlier_wins: bool) -> tuple[str, ...]:
        entries = [*zip(same[:count], of_earlier), *zip(same[count:], of_later)]
        chosen = dict(entries[::-1] if earlier_wins else entries)
        return tuple(chosen[first] for first in firsts)

    titles = joined(earlier.titles, later.titles, named[0])
    # A from-to map shows what became of a place, and the later map's colours tell that apart.
    colours = joined(class_colours(earlier), class_colours(later), named == (True, False))
    if len(lone := np.setxor1d(labels[:count], labels[count:])):
        feedback.note(
            "Classes that only one of the maps has, all of whose pixels count as change: {names}. If they are just "
            "named differently, pair them in CLASS_MATCHES.",
            names=listing(titles[label] for label in lone),
        )
    return Classes(titles, tuple(range(len(titles))), colours=colours), labels
