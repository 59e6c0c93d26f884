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


def given_matches(matches: Written, reference: Classes, mapped: Classes, feedback: Feedback) -> dict[int, int]:
    """The map's label for each label of the reference that CLASS_MATCHES names. A rare one may not occur in it."""

    def present(pairs: Pairs) -> Pairs:
        return [(label, name) for label, name in pairs if reference.find(label) != NO_CLASS]

    def fits(pairs: Pairs) -> bool:
        return bool(present(pairs)) and all(mapped.find(name) != NO_CLASS for _, name in pairs)

    written = read_pairs(matches, "CLASS_MATCHES", fits)
    if read_words(matches) and not written:
        raise InputError("CLASS_MATCHES needs pairs of a reference label and a map class.")
    pairs = present(written) or written
    labels = [reference.require(label) for label, _ in pairs]
    require_once(pairs, labels, "CLASS_MATCHES")
    if unused := [pair[0] for pair in written if pair not in pairs]:
        feedback.note("Labels in CLASS_MATCHES that do not occur, and were not used: {names}.", names=listing(unused))
    return {label: mapped.require(name) for label, (_, name) in zip(labels, pairs)}


def joint_classes(earlier: Classes, later: Classes, matches: Written, feedback: Feedback) -> tuple[Classes, Ints, str]:
    """The classes of two maps; the label among them of each earlier class and then of each later one; and a listing of
    the pairs that are only a guess."""
    named = bool(titled(earlier).any()), bool(titled(later).any())
    # Legends that share no name share no class, but a map without names can be matched only by its codes.
    found = namesakes(later, earlier) if all(named) else list(map(earlier.find, later.codes))
    given, count = given_matches(matches, later, earlier, feedback), len(earlier)
    guessed = listing(
        f"{title} = {earlier.titles[match]}"
        for label, (title, match) in enumerate(zip(later.titles, found))
        if named[0] != named[1] and match != NO_CLASS and label not in given
    )
    if guessed:
        feedback.note(
            "Only one of the maps names its classes, so they were matched by their codes: {pairs}. If that is wrong, "
            "pair them in CLASS_MATCHES.",
            pairs=guessed,
        )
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
    return Classes(titles, tuple(range(len(titles))), colours=colours), labels, guessed
